#include <boost/test/unit_test.hpp>
#include <nlohmann/json.hpp>

#include "engine/bmc/scene.hpp"
#include "engine/heuristics/bounds.hpp"
#include "engine/pruning/dominance.hpp"
#include "engine/rules/stage_file.hpp"
#include "engine/solve.hpp"
#include "tests/fixtures/locations.hpp"
#include "tests/fixtures/mutation.hpp"
#include "tests/fixtures/process.hpp"
#include "tests/pruning/checks/fuzzer.hpp"

namespace seize::testing {
namespace {

using pruning::Condition;
using pruning::Technique;

// Each in the order of its conditions. The last of the prunings' has a test of its own.
constexpr std::array bound_traps{"lord_may_detour", "only_posts_block", "allies_strike_first",
                                 "counters_wound", "targets_approach"};
constexpr std::array bmc_traps{"kills_clear_paths", "allies_make_room",   "the_fallen_do_too",
                               "heals_come_first",  "deaths_clear_paths", "chasers_fall_back",
                               "quarries_change",   "wins_are_final"};
constexpr std::array pruning_traps{
    "tiles_are_shared",   "targets_are_shared", "kills_open_ways",    "heals_need_order",
    "allies_share_rooms", "enemies_chase",      "weapons_reach_in",   "weapons_reach_out",
    "staves_reach_in",    "staves_reach_out",   "throne_is_a_door",   "every_door_counts",
    "twins_are_equal",    "twins_are_adjacent", "enemies_keep_turns", "targets_keep_rank",
    "ally_hp_may_hurt",   "uses_may_hurt",
};
static_assert(bound_traps.size() == static_cast<std::size_t>(heuristics::Condition::count));
static_assert(bmc_traps.size() == static_cast<std::size_t>(bmc::Condition::count));
static_assert(pruning_traps.size() + 1 == static_cast<std::size_t>(Condition::count));

std::string trap_path(const std::string& name) {
  return source_path("tests/pruning/traps/" + name + ".stage");
}

template <class Conditions>
void check_traps(std::span<const char* const> names) {
  for (std::size_t index = 0; index < names.size(); ++index) {
    BOOST_TEST_INFO_SCOPE(names[index]);
    const Stage stage = load_stage(trap_path(names[index]));
    FuzzTally tally;
    BOOST_TEST(check_stage(stage, 1, tally).value() == "");
    const Mutation mutation(static_cast<Conditions>(index));
    BOOST_TEST(check_stage(stage, 1, tally).value() != "");
  }
}

std::vector<Stage> shared_gadgets() {
  std::vector<Stage> gadgets;
  if (!has_shared()) return gadgets;
  for (const auto& row : read_tsv(shared_path("stages/gadgets/expected.tsv"))) {
    gadgets.push_back(load_stage(shared_path("stages/gadgets/" + row.at("file"))));
  }
  return gadgets;
}

// Without bounds it is too wide for a small memory.
constexpr const char* siege = R"(stage 1
map
............
............
............
............
............
end
throne 11 0
player Lord 0 4 hp=9 atk=5 def=1 mov=4 lord
player Knight 1 4 hp=9 atk=5 def=3 mov=4
player Archer 0 3 hp=9 atk=5 def=2 mov=4 range=2
enemy Boss 11 0 hp=12 atk=5 def=2 mov=0 range=1-2
enemy Raider 6 2 hp=6 atk=4 mov=4
)";

}  // namespace

BOOST_AUTO_TEST_CASE(fuzzed_stages_show_no_difference) {
  FuzzTally tally;
  BOOST_TEST(fuzz(2024, 1000, shared_gadgets(), tally).value_or("") == "");
  BOOST_TEST(tally.wins > 200);
  for (const auto& info : pruning::all_techniques) {
    // These two need larger stages, and tests/relaxation/ and tests/learning/ fuzz them.
    if (info.technique == Technique::corridors || info.technique == Technique::learning) continue;
    if (info.has_counter) BOOST_TEST(tally.counters[info.technique] > 0, info.name << " was idle");
  }
}

BOOST_AUTO_TEST_CASE(the_fuzzer_finds_and_shrinks_a_planted_fault) {
  std::optional<Mutation> planted(heuristics::Condition::lord_may_detour);
  FuzzTally tally;
  const auto failure = fuzz(1, 1000, {}, tally);
  BOOST_REQUIRE(failure);
  const Stage least = parse_stage(*failure);
  BOOST_TEST(check_stage(least, 1, tally).value() != "");
  planted.reset();
  BOOST_TEST(check_stage(least, 1, tally).value() == "");
  // The Lord, a post, and an ally if only that can kill the post.
  BOOST_TEST(least.unit_count() <= 3);
  for (const Unit& unit : least.units) BOOST_TEST(unit.max_hp == 1);
}

BOOST_AUTO_TEST_CASE(each_condition_is_needed) {
  check_traps<heuristics::Condition>(bound_traps);
  check_traps<bmc::Condition>(bmc_traps);
  check_traps<Condition>(pruning_traps);
}

BOOST_AUTO_TEST_CASE(a_technique_stands_down_outside_its_scope) {
  Stage stage = parse_stage(siege);
  const auto uses = [&](search::Question question, Technique technique) {
    return pruning::Settings().within_scope(stage, question).uses(technique);
  };
  for (const auto& info : pruning::all_techniques) {
    BOOST_TEST_INFO_SCOPE(info.name);
    stage.objective = Objective::rout;
    BOOST_TEST(uses(search::Question::fewest_rounds, info.technique));
    BOOST_TEST(uses(search::Question::census, info.technique) ==
               (info.technique == Technique::spans));
    stage.objective = Objective{9};
    BOOST_TEST(!uses(search::Question::fewest_rounds, info.technique));
  }
}

BOOST_AUTO_TEST_CASE(a_better_state_counts_only_if_it_is_no_later) {
  const Stage stage = parse_stage(siege);
  const packed::Rulebook rules(stage);
  const Budget budget;
  const auto is_outdone = [&](Rounds better_left, Rounds worse_left) {
    pruning::Dominance dominance(rules, budget);
    Position position = start_position(stage);
    std::vector<hashing::Word> key(rules.layout.words());
    rules.layout.encode(position, key.data());
    BOOST_TEST(!dominance.is_outdone(key.data(), better_left));
    position[rules.lord].hp -= 4;
    rules.layout.encode(position, key.data());
    return dominance.is_outdone(key.data(), worse_left);
  };
  BOOST_TEST(is_outdone(3, 3));
  BOOST_TEST(!is_outdone(3, 4));
  const Mutation mutation(Condition::better_is_no_later);
  BOOST_TEST(is_outdone(3, 4));
}

BOOST_AUTO_TEST_CASE(corpus_keeps_verdicts_and_fewest_rounds, NEEDS_SHARED) {
  for (const std::string folder : {"stages/small/", "stages/gadgets/"}) {
    for (const auto& row : read_tsv(shared_path(folder + "expected.tsv"))) {
      const Stage stage = load_stage(shared_path(folder + row.at("file")));
      for (const Algorithm algorithm : {Algorithm::automatic, Algorithm::bfs}) {
        BOOST_TEST_INFO_SCOPE(row.at("file") << " by " << to_string(algorithm));
        const Solution found = solve(stage, {.optimal = true, .search = {.algorithm = algorithm}},
                                     Budget({.threads = 2}));
        BOOST_TEST(to_string(found.verdict) == row.at("verdict"));
        if (found.verdict == Verdict::win)
          BOOST_TEST(std::to_string(found.rounds) == row.at("rounds"));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(skirmishes_are_won_in_good_time, NEEDS_SHARED) {
  for (const auto& row : read_tsv(shared_path("stages/skirmish/expected.tsv"))) {
    BOOST_TEST_INFO_SCOPE(row.at("file"));
    const Stage stage = load_stage(shared_path("stages/skirmish/" + row.at("file")));
    const Solution found = solve(stage, {}, Budget());
    BOOST_TEST(to_string(found.verdict) == "win");
    BOOST_TEST(found.rounds <= std::stoull(row.at("win_within")));
  }
}

BOOST_AUTO_TEST_CASE(a_limit_reports_the_best_plan_and_the_lower_bound) {
  const Stage stage = parse_stage(siege);
  SolveOptions options{.optimal = true};
  const Solution best = solve(stage, options, Budget({.threads = 2}));
  BOOST_TEST(best.optimal);

  options.pruning.off = pruning::Techniques{Technique::bounds, Technique::relaxation};
  const Solution cut = solve(stage, options, Budget({.states = 20'000}));
  BOOST_TEST(to_string(cut.stop) == "state-limit");
  BOOST_TEST(to_string(cut.verdict) == "win");
  BOOST_TEST(!cut.optimal);
  BOOST_TEST(cut.no_win_within > 0U);
  BOOST_TEST(cut.no_win_within < best.rounds);
  BOOST_TEST(cut.rounds >= best.rounds);
}

BOOST_AUTO_TEST_CASE(a_search_that_is_off_gets_no_credit) {
  const auto off = pruning::Techniques::all_but(Technique::beam).with(Technique::beam);
  const Solution cut =
      solve(parse_stage(siege), {.pruning = {off}}, Budget({.memory_bytes = 2 << 20}));
  BOOST_TEST(to_string(cut.verdict) == "unknown");
  BOOST_TEST(cut.method != "best-first");
}

BOOST_AUTO_TEST_CASE(each_switch_stops_its_counter) {
  const std::map<std::string, std::string> stages{{"bounds", "lord_may_detour"},
                                                  {"zones", "throne_is_a_door"},
                                                  {"symmetry", "enemies_keep_turns"}};
  for (const auto& [name, trap] : stages) {
    const auto count = [&, &name = name, &trap = trap](const std::string& flag) {
      const Finished run = run_seize(
          {"solve", trap_path(trap), "--algorithm", "iddfs", "--optimal", "--json", flag});
      return nlohmann::json::parse(run.out).at("pruning").at(name).get<int>();
    };
    BOOST_TEST_INFO_SCOPE(name);
    BOOST_TEST(count("--quiet") > 0);
    BOOST_TEST(count("--no-" + name) == 0);
    BOOST_TEST(count("--plain") == 0);
  }
}

BOOST_AUTO_TEST_CASE(a_loss_says_why) {
  const std::string stage =
      "stage 1\nmap\n....\nend\nthrone 3 0\nplayer Lord 0 0 hp=1 lord\n"
      "enemy Guard 2 0 hp=1 mov=0 range=none\n";
  BOOST_TEST(run_seize({"solve", "-", "--plain"}, stage).out.find("exhausted after 2 states") !=
             std::string::npos);
  const auto report = nlohmann::json::parse(run_seize({"solve", "-", "--json"}, stage).out);
  BOOST_TEST(report.at("verdict") == "loss");
  BOOST_TEST(report.at("why").get<std::string>().find("Guard") != std::string::npos);
}

}  // namespace seize::testing
