// solve, census, replay and info, as a script sees them.
#include <fmt/core.h>

#include <boost/test/unit_test.hpp>
#include <csignal>
#include <nlohmann/json.hpp>
#include <thread>

#include "tests/fixtures/locations.hpp"
#include "tests/fixtures/process.hpp"

namespace seize::testing {
namespace {

using nlohmann::json;

std::string first_stage() { return source_path("examples/first.stage"); }

// Five units in the open, and a throne that none can reach.
constexpr const char* endless_stage = R"(stage 1
map
...............#.
...............##
...............##
...............##
...............##
...............##
end
throne 16 0
player A 0 0 hp=9 lord
player B 1 1 hp=9
player C 2 2 hp=9
player D 3 3 hp=9
player E 4 4 hp=9
enemy F 14 5 hp=9 atk=1
)";

json answer(std::vector<std::string> words, int status = 0, const std::string& input = "") {
  words.emplace_back("--json");
  const Finished result = run_seize(words, input);
  BOOST_TEST(result.status == status, result.err);
  return json::parse(result.out);
}

bool mentions(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

}  // namespace

BOOST_AUTO_TEST_CASE(solve_writes_a_plan_that_replays) {
  const TempDir directory;
  const json solved = answer(
      {"solve", first_stage(), "--optimal", "--threads", "3", "--plan", directory.path("p")});
  BOOST_TEST(solved.at("verdict") == "win");
  BOOST_TEST(solved.at("rounds") == 2);
  BOOST_TEST(solved.at("optimal") == true);
  BOOST_TEST(solved.at("threads") == 3);
  for (const char* key : {"states", "seconds", "peak_memory_bytes"})
    BOOST_TEST(solved.at(key).is_number());
  BOOST_TEST(answer({"replay", first_stage(), directory.path("p")}) ==
             json({{"verdict", "win"}, {"rounds", 2}}));
  BOOST_TEST(run_seize({"replay", first_stage(), "-"},
                       run_seize({"solve", first_stage(), "--plan", "-"}).out)
                 .status == 0);
}

BOOST_AUTO_TEST_CASE(a_plan_for_a_large_party_is_told_promptly) {
  constexpr int party = 40;
  std::string stage = "stage 1\nmap\n";
  for (int row = 0; row <= party; ++row) stage += "..\n#\n#\n#\n#\n#\n";
  stage += "end\n";
  for (int row = 0; row < party; ++row) {
    stage += fmt::format("player P{0} 0 {1} hp=1 atk=1 mov=1\nenemy E{0} 1 {1} hp=9 mov=0\n", row,
                         6 * row);
  }
  stage += fmt::format("player L 0 {0} hp=1 mov=1 lord\nthrone 1 {0}\n", 6 * party);
  BOOST_TEST(answer({"solve", "-", "--plain", "--algorithm", "iddfs"}, 0, stage).at("rounds") == 1);
}

BOOST_AUTO_TEST_CASE(a_round_limit_overrides_the_file) {
  const std::string limited = read_file(first_stage()) + "rounds 1\n";
  BOOST_TEST(answer({"solve", "-"}, 0, limited).at("verdict") == "loss");
  BOOST_TEST(answer({"solve", "-", "--rounds", "2"}, 0, limited).at("verdict") == "win");
  BOOST_TEST(answer({"solve", "-", "--rounds", "none"}, 0, limited).at("verdict") == "win");
  const json census = answer({"census", "-", "--rounds", "0"}, 0, limited);
  BOOST_TEST(census.at("census") == json({1}));
  BOOST_TEST(census.at("complete") == true);
}

BOOST_AUTO_TEST_CASE(exit_statuses_are_the_documented_ones) {
  BOOST_TEST(run_seize({"solve", first_stage(), "--sat-exit-codes"}).status == 10);
  BOOST_TEST(run_seize({"solve", first_stage(), "--sat-exit-codes", "--rounds=1"}).status == 20);
  BOOST_TEST(
      run_seize({"solve", "-", "--sat-exit-codes", "--plain", "--time-limit", "0"}, endless_stage)
          .status == 0);
  BOOST_TEST(answer({"replay", first_stage(), "-"}, 1, "plan 1\nround 1\nLord 9 1").at("verdict") ==
             "illegal");
  BOOST_TEST(answer({"replay", first_stage(), "-"}, 1, "plan 1\n").at("verdict") == "no-win");
}

BOOST_AUTO_TEST_CASE(bad_usage_is_status_2_with_the_cause) {
  for (const auto& [option, value, cause] :
       std::vector<std::array<std::string, 3>>{{"--threads", "0", "--threads needs"},
                                               {"--rounds", "-1", "--rounds needs"},
                                               {"--memory", "lots", "--memory needs"},
                                               {"--memory", "512", "such as 512M"},
                                               {"--time-limit", "nan", "--time-limit needs"},
                                               {"--algorithm", "bsf", "did you mean 'bfs'"},
                                               {"--optimla", "--json", "did you mean '--optimal'"},
                                               {"--plan", first_stage(), "name the same file"}}) {
    const Finished result = run_seize({"solve", first_stage(), option, value});
    BOOST_TEST(result.status == 2);
    BOOST_TEST(result.out.empty());
    BOOST_TEST(mentions(result.err, cause), result.err);
  }
  BOOST_TEST(mentions(run_seize({"solve", first_stage(), "--plan", "-", "--json"}).err,
                      "cannot both write to standard output"));
  BOOST_TEST(mentions(run_seize({"slove"}).err, "did you mean 'solve'"));
  BOOST_TEST(mentions(run_seize({"solve", "--help"}).out, "--time-limit SECONDS"));
}

BOOST_AUTO_TEST_CASE(only_a_win_replaces_a_plan_file) {
  const TempDir directory;
  const std::string plan = directory.write("plan", "earlier");
  const std::string broken = directory.write("broken.stage", "stage 1\nmop\n");
  const Finished refused = run_seize({"solve", broken, "--plan", plan});
  BOOST_TEST(refused.status == 2);
  BOOST_TEST(mentions(refused.err, broken + ":2: unknown keyword 'mop'"), refused.err);
  BOOST_TEST(answer({"solve", first_stage(), "--rounds", "1", "--plan", plan}).at("verdict") ==
             "loss");
  BOOST_TEST(read_file(plan) == "earlier");
}

BOOST_AUTO_TEST_CASE(a_failing_output_leaves_the_others_alone) {
  const TempDir directory;
  const std::string stage = directory.write("stage", "earlier");
  BOOST_TEST(
      run_seize({"generate", "sat-ring", "3", "-o", stage, "--formula", "/dev/full"}).status == 2);
  BOOST_TEST(read_file(stage) == "earlier");
}

BOOST_AUTO_TEST_CASE(an_output_may_not_replace_standard_input) {
  const TempDir directory;
  const std::string stage = directory.write("stage", read_file(first_stage()));
  const Finished refused =
      run({"sh", "-c", R"("$0" solve - --plan "$1" <"$1")", build_path("seize"), stage});
  BOOST_TEST(mentions(refused.err, "name the same file"), refused.err);
}

BOOST_AUTO_TEST_CASE(a_time_limit_gives_unknown) {
  const json result = answer({"solve", "-", "--plain", "--time-limit", "0.2"}, 3, endless_stage);
  BOOST_TEST(result.at("verdict") == "unknown");
  BOOST_TEST(result.at("reason") == "time-limit");
  BOOST_TEST(result.at("no_win_within").is_number());
}

#ifndef __SANITIZE_ADDRESS__  // whose own memory is past the limit
BOOST_AUTO_TEST_CASE(a_memory_limit_is_kept) {
  for (const char* threads : {"1", "8"}) {
    const json result =
        answer({"census", "-", "--memory", "64M", "--threads", threads}, 3, endless_stage);
    BOOST_TEST(result.at("complete") == false);
    BOOST_TEST(result.at("reason") == "memory-limit");
    BOOST_TEST(result.at("peak_memory_bytes") <= 64 << 20);
    BOOST_TEST(result.at("peak_memory_bytes") >= 24 << 20);
  }
}
#endif

BOOST_AUTO_TEST_CASE(ctrl_c_after_a_progress_line_gives_unknown_and_the_bound) {
  Process solver({build_path("seize"), "solve", "-", "--plain", "--algorithm", "iddfs", "--threads",
                  "1", "--memory", "1G", "--time-limit", "60"},
                 endless_stage);
  for (int waits = 0; waits < 1200 && solver.err_so_far().empty(); ++waits) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  solver.signal(SIGINT);
  const Finished result = solver.wait();
  BOOST_TEST(result.status == 3);
  BOOST_TEST(mentions(result.err, "a second, depth"), result.err);
  BOOST_TEST(result.out.starts_with("unknown: interrupted; no win within"), result.out);
}

BOOST_AUTO_TEST_CASE(info_names_the_classes) {
  const json first = answer({"info", first_stage()});
  BOOST_TEST(first.at("cycle_free") == true);
  for (const char* key : {"simplified", "monotone", "range_1"}) BOOST_TEST(first.at(key) == false);
  const json open =
      answer({"info", "-"}, 0, "stage 1\nmap\n..\n..\nend\nthrone 1 1\nplayer L 0 0 hp=8 lord");
  BOOST_TEST(open.at("cycle_free") == false);
  for (const char* key : {"simplified", "monotone", "range_1"}) BOOST_TEST(open.at(key) == true);
  BOOST_TEST(open.at("state_bits") == 2);
}

}  // namespace seize::testing
