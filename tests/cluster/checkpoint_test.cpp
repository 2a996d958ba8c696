// --checkpoint as a user meets it.
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <boost/test/unit_test.hpp>
#include <csignal>
#include <filesystem>

#include "search/storage/checkpoint_directory.hpp"
#include "search/storage/checkpoint_file.hpp"
#include "support/output_file.hpp"
#include "support/random.hpp"
#include "support/text.hpp"
#include "tests/cluster/commands.hpp"

namespace seize::testing {
namespace {

struct SavedCensus {
  TempDir scratch;
  std::string directory = scratch.path("saves");
  Words census{"census", test_stage("lane"), "--json", "--rounds", "4", "--threads", "1"};
  Words resume = census + Words{"--checkpoint", directory};
  std::string expected = answer_of(run_seize(resume + Words{"--checkpoint-interval", "0"}));

  void check_refused(const Words& command, std::string_view cause) const {
    const Finished refused = run_seize(command);
    BOOST_TEST(refused.status == 2);
    BOOST_TEST(refused.out.empty());
    BOOST_TEST(refused.err.find(directory + "/checkpoint-") != std::string::npos, refused.err);
    BOOST_TEST(refused.err.find(cause) != std::string::npos, refused.err);
  }
};

Words endless_census(const std::string& directory) {
  return {build_path("seize"), "census", test_stage("yard"), "--json", "--threads", "2",
          "--memory",          "1G",     "--checkpoint",     directory};
}

bool is_being_saved(const std::string& directory) {
  const search::CheckpointDirectory checkpoints(directory);
  return checkpoints.is_marked(checkpoints.numbers().at(0));
}

BOOST_AUTO_TEST_SUITE(checkpoint)

BOOST_FIXTURE_TEST_CASE(a_damaged_one_gives_way_to_the_one_before, SavedCensus) {
  const std::string newest = checkpoint_part(directory);
  const std::string whole = read_file(newest);
  Random random(1);
  for (int trial = 0; trial < 12; ++trial) {
    std::string damaged = whole;
    const std::size_t place = trial < 2 ? 0 : random.below(whole.size());
    damaged[place] ^= 0x40;
    write_file(newest, trial % 2 == 0 ? damaged : whole.substr(0, place));
    const Finished resumed = run_seize(resume);
    BOOST_TEST(answer_of(resumed) == expected);
    BOOST_TEST(report_of(resumed).at("resumed_states").get<int>() > 0);
    BOOST_TEST(resumed.err.find("warning: " + newest) != std::string::npos, resumed.err);
  }
  write_file(checkpoint_part(directory, 1), whole + "\n");
  check_refused(resume, "no earlier one");
}

BOOST_FIXTURE_TEST_CASE(a_foreign_one_is_refused_and_kept, SavedCensus) {
  const std::string saved = read_file(checkpoint_part(directory));
  const auto changed = [&](std::size_t index, const std::string& word) {
    Words command = resume;
    command[index] = word;
    return command;
  };
  check_refused(changed(0, "solve"), "its command is 'census'");
  check_refused(changed(1, test_stage("yard")), "its stage is");
  check_refused(changed(4, "5"), "its round limit is '4', and this run's is '5'");
  check_refused(resume + Words{"--algorithm", "iddfs"}, "its algorithm is 'bfs'");
  BOOST_TEST(read_file(checkpoint_part(directory)) == saved);

  write_file(checkpoint_part(directory), "seize checkpoint 2" + saved.substr(saved.find('\n')));
  check_refused(resume, "version 2");
}

// Leaves a part that says that it is the first of two.
void make_first_of_two(const std::string& path) {
  auto [facts, body] = search::open_checkpoint_file(path);
  facts["parts"] = "2";
  search::write_checkpoint_file(path, facts, [](search::SectionWriter& out) { out.end_section(); });
}

BOOST_FIXTURE_TEST_CASE(one_that_lacks_a_part_is_named_and_never_removed, SavedCensus) {
  const std::string newest = checkpoint_part(directory);
  make_first_of_two(newest);
  const Finished resumed = run_seize(resume + Words{"--checkpoint-interval", "0"});
  BOOST_TEST(answer_of(resumed) == expected);
  BOOST_TEST(resumed.err.find("part-1: this part, one of 2, is missing") != std::string::npos);
  BOOST_TEST(file_exists(newest));

  for (std::size_t age = 0; checkpoint_part(directory, age) != newest; ++age) {
    make_first_of_two(checkpoint_part(directory, age));
  }
  make_first_of_two(
      checkpoint_part(directory, search::CheckpointDirectory(directory).numbers().size() - 1));
  check_refused(resume, "is missing");
  check_refused({"census", test_stage("yard"), "--checkpoint", directory}, "is missing");
  BOOST_TEST(file_exists(newest));
}

BOOST_FIXTURE_TEST_CASE(a_save_that_was_cut_short_is_passed_over_in_silence, SavedCensus) {
  const std::filesystem::path newest = checkpoint_part(directory);
  make_first_of_two(newest);
  write_file(newest.parent_path() / ".unfinished-by-another-search", "");
  const Finished resumed = run_seize(resume + Words{"-q", "--checkpoint-interval", "0"});
  BOOST_TEST(answer_of(resumed) == expected);
  BOOST_TEST(resumed.err.empty(), resumed.err);
  BOOST_TEST(file_exists(newest));
}

BOOST_AUTO_TEST_CASE(the_users_own_files_are_left_alone) {
  const TempDir directory;
  const Words names{"best.plan",
                    "seize.lock",
                    "checkpoint-000002",
                    "checkpoint-100000/part-0",
                    "checkpoint-100000/part-list.txt",
                    "checkpoint-7/part-0"};
  for (const char* name : {"checkpoint-100000", "checkpoint-7", "checkpoint-000003"}) {
    std::filesystem::create_directory(directory.path(name));
  }
  for (const std::string& name : names) directory.write(name, "; my own " + name + "\n");
  const Words solve{"solve", test_stage("lane"), "--optimal", "--json"};
  const Words saving{"--checkpoint", directory.path(), "--checkpoint-interval", "0"};
  BOOST_TEST(answer_of(run_seize(solve + saving + Words{"--no-best-first", "--no-bmc"})) ==
             answer_of(run_seize(solve)));
  for (const std::string& name : names) {
    BOOST_TEST(read_file(directory.path(name)) == "; my own " + name + "\n");
  }
  BOOST_TEST(file_exists(directory.path("checkpoint-000003")));
}

BOOST_AUTO_TEST_CASE(the_lock_is_on_a_regular_file) {
  const TempDir directory;
  search::CheckpointDirectory checkpoints(directory.path());
  BOOST_REQUIRE(checkpoints.claim());
  const int file = ::open(directory.path("seize.lock").c_str(), O_RDWR);
  BOOST_REQUIRE(file >= 0);
  BOOST_TEST(::flock(file, LOCK_EX | LOCK_NB) != 0);
  ::close(file);
}

BOOST_AUTO_TEST_CASE(a_failed_save_leaves_the_last_one_whole) {
  const TempDir directory;
  const Words command = endless_census(directory.path()) + Words{"-q"};
  const Words brief = command + Words{"--time-limit", "0.05"};
  const auto first = report_of(run(brief), 3);
  const std::string newest = checkpoint_part(directory.path());
  const std::string saved = read_file(newest);
  // Room for the report, but not for a checkpoint.
  const auto cramped = report_of(
      run(Words{"prlimit", "--fsize=300"} + command + Words{"--checkpoint-interval", "0"}), 3);
  BOOST_TEST(cramped.at("reason").get<std::string>() == "disk-full");
  BOOST_TEST(read_file(newest) == saved);
  BOOST_TEST(report_of(run(brief), 3).at("resumed_states") == first.at("states"));
}

BOOST_AUTO_TEST_CASE(a_resumed_run_still_tries_the_relaxation) {
  const TempDir directory;
  const std::string ring = directory.path("ring");
  BOOST_REQUIRE(run_seize({"generate", "sat-ring", "9", "-o", ring}).status == 0);
  const Words solve{"solve", ring, "--json", "--checkpoint", directory.path("saves")};
  BOOST_TEST(run_seize(solve + Words{"--algorithm", "bfs", "--time-limit", "0.05"}).status == 3);
  const auto resumed = report_of(run_seize(solve + Words{"--time-limit", "60"}));
  BOOST_TEST(resumed.at("resumed_states").get<int>() > 0);
  BOOST_TEST(resumed.at("verdict").get<std::string>() == "loss");
}

BOOST_AUTO_TEST_CASE(the_plan_that_bounds_a_saved_search_is_kept) {
  const TempDir directory;
  const Words solve{"solve",           source_path("bench/stages/trio-12x8.stage"),
                    "--optimal",       "--json",
                    "--no-best-first", "--no-bmc",
                    "--threads",       "1",
                    "--checkpoint",    directory.path()};
  Process process(Words{build_path("seize")} + solve + Words{"--checkpoint-interval", "0.01"});
  await_checkpoint(directory.path());
  process.signal(SIGUSR1);
  const auto stopped = report_of(process.wait(), 3);
  BOOST_TEST(stopped.at("verdict").get<std::string>() == "win");
  const auto resumed = report_of(run_seize(solve + Words{"--time-limit", "0"}));
  BOOST_TEST(resumed.at("rounds") == stopped.at("rounds"));
  BOOST_TEST(!resumed.at("optimal").get<bool>());
}

BOOST_AUTO_TEST_CASE(a_signal_or_a_limit_saves_all_that_was_found) {
  for (const int signal : {SIGUSR1, SIGTERM, 0}) {
    const TempDir directory;
    const Words command = endless_census(directory.path());
    Process process(command + (signal == 0 ? Words{"--time-limit", "0.05"}
                                           : Words{"--checkpoint-interval", "0.01"}));
    if (signal != 0) await_checkpoint(directory.path());
    process.signal(signal);
    const auto stopped = report_of(process.wait(), 3);
    BOOST_TEST(stopped.at("reason").get<std::string>() ==
               (signal == 0 ? "time-limit" : "interrupted"));
    BOOST_TEST(stopped.at("resumed_states").get<int>() == 0);
    const auto resumed = report_of(run(command + Words{"--time-limit", "0"}), 3);
    BOOST_TEST(resumed.at("resumed_states").get<int>() == stopped.at("states").get<int>());
  }
}

// SEIZE_KILLS=200 makes it a campaign.
BOOST_AUTO_TEST_CASE(killed_runs_resume_to_the_same_answer) {
  const char* const asked = std::getenv("SEIZE_KILLS");
  const std::int64_t wanted = parse_integer(asked == nullptr ? "" : asked).value_or(8);
  const Words solve{"solve", test_stage("yard"), "--plain", "--optimal", "--rounds",
                    "3",     "--algorithm"};
  const Words win{"solve", test_stage("lane"), "--plain", "--optimal", "--algorithm"};
  const std::vector<Words> jobs{{"census", test_stage("yard"), "--rounds", "3"},
                                win + Words{"bfs"},
                                win + Words{"iddfs"},
                                win + Words{"deep"},
                                solve + Words{"bfs"}};
  Random random(2);
  std::int64_t kills = 0;
  std::int64_t kills_in_writing = 0;
  for (std::size_t turn = 0; kills < wanted || kills_in_writing == 0; ++turn) {
    BOOST_REQUIRE(turn < 20 * static_cast<std::size_t>(wanted));
    const TempDir directory;
    const Words job = Words{build_path("seize")} + jobs[turn % jobs.size()] + Words{"--json"};
    const Words saving = job + Words{"--checkpoint", directory.path()};
    for (int life = 0; life < 2; ++life) {
      Process process(saving + Words{"--checkpoint-interval", life == 0 ? "0" : "0.002",
                                     "--threads", std::to_string(random.between(1, 3))});
      if (life == 0) await_checkpoint(directory.path());
      ::usleep(random.between(0, 40'000));
      for (int look = 0; life == 0 && look < 1000 && !is_being_saved(directory.path());) ++look;
      process.signal(SIGKILL);
      if (process.wait().status != 128 + SIGKILL) continue;
      ++kills;
      kills_in_writing += is_being_saved(directory.path()) ? 1 : 0;
    }
    const Finished resumed = run(saving);
    BOOST_TEST(answer_of(resumed) == answer_of(run(job)));
    BOOST_TEST(report_of(resumed).at("resumed_states").get<int>() > 0);
  }
  BOOST_TEST_MESSAGE(kills << " kills, " << kills_in_writing << " of them during a save");
}

// These files stand for the checkpoints that users hold. Never make them anew to pass the test.
BOOST_AUTO_TEST_CASE(those_of_version_1_resume) {
  for (const std::string kind : {"census", "bfs", "iddfs", "deep"}) {
    const TempDir directory;
    std::filesystem::create_directory(directory.path("checkpoint-000001"));
    directory.write("checkpoint-000001/part-0",
                    read_file(source_path("tests/cluster/data/" + kind + "-1.checkpoint")));
    const Words job = (kind == "census" ? Words{kind} : Words{"solve", "--plain", "--optimal"}) +
                      Words{test_stage("lane"), "--json"};
    const Finished resumed = run_seize(job + Words{"--checkpoint", directory.path()});
    BOOST_TEST(answer_of(resumed) == answer_of(run_seize(job)));
    BOOST_TEST(report_of(resumed).at("resumed_states").get<int>() > 1);
  }
}

BOOST_AUTO_TEST_CASE(so_do_pruned_ones_and_those_of_several_ranks) {
  for (const std::string kind : {"bfs", "iddfs", "deep", "3-ranks", "census-2-ranks"}) {
    const TempDir directory;
    std::filesystem::copy(source_path("tests/cluster/data/version-1/" + kind),
                          directory.path("checkpoint-000001"));
    const Words job = (kind.starts_with("census") ? Words{"census"}
                                                  : Words{"solve", "--optimal", "--algorithm",
                                                          kind == "3-ranks" ? "bfs" : kind}) +
                      Words{test_stage("lane"), "--json"};
    const Finished resumed = run_seize(job + Words{"--checkpoint", directory.path()});
    BOOST_TEST(answer_of(resumed) == answer_of(run_seize(job)));
    BOOST_TEST(report_of(resumed).at("resumed_states").get<int>() > 1);
  }
}

BOOST_AUTO_TEST_CASE(a_plan_or_a_loss_from_the_relaxation_is_kept) {
  const TempDir directory;
  const std::string ring = directory.path("ring");
  for (const char* size : {"8", "9"}) {
    BOOST_REQUIRE(run_seize({"generate", "sat-ring", size, "-o", ring}).status == 0);
    const Words solve{"solve", ring, "--json", "--checkpoint", directory.path("saves")};
    const Finished first = run_seize(solve);
    const Finished second = run_seize(solve + Words{"--algorithm", "bfs", "--time-limit", "1"});
    BOOST_TEST(answer_of(second) == answer_of(first));
  }
}

BOOST_AUTO_TEST_CASE(a_bad_request_is_refused_at_once) {
  const TempDir scratch;
  const Words census{"census", test_stage("lane")};
  const std::string file = scratch.write("file", "kept");
  for (const Words& flags : {Words{"--checkpoint", file}, Words{"--spill", file + "/below"},
                             Words{"--checkpoint-interval", "1"}}) {
    BOOST_TEST(run_seize(census + flags).status == 2);
  }
  BOOST_TEST(read_file(file) == "kept");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace seize::testing
