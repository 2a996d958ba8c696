// A replay that takes marches at once must end as one that takes every step.
#include <boost/test/unit_test.hpp>

#include "engine/rules/replay.hpp"
#include "engine/rules/stage_file.hpp"
#include "engine/rules/timetable.hpp"
#include "support/random.hpp"

namespace seize::testing {
namespace {

// The Scout has the top row to itself, and shoots the leader from its far end.
const std::string march_stage = R"(stage 1
objective leader
map
............#.
##############
######.#######
######.#######
######.#######
end
player Scout 0 0 hp=1 atk=1 mov=2 range=2
enemy Chief 13 0 hp=1 mov=0 range=none leader
)";

Timetable march_and_shoot(Point to) {
  Timetable plan;
  plan.begin_round();
  for (Rounds rounds = plan.add({0, to}, {0, 0}, 2); rounds > 0; --rounds) plan.begin_round();
  plan.add({0, to, Deed::attack, 1}, to, 2);
  return plan;
}

ReplayResult step_by_step(const Stage& stage, const Timetable& timetable) {
  Plan plan;
  timetable(plan);
  return replay(stage, plan);
}

bool is_taken_at_once(const Stage& stage, Point to) {
  const Board board(stage.map);
  Replay replayer(stage, board);
  replayer.begin_round();
  return replayer.march(0, to);
}

}  // namespace

BOOST_AUTO_TEST_CASE(a_march_that_nobody_can_notice_is_taken_at_once) {
  const Stage stage = parse_stage(march_stage + "enemy Far 6 4 hp=1 atk=1 range=1\n");
  BOOST_TEST(is_taken_at_once(stage, {11, 0}));
  const ReplayResult result = replay(stage, march_and_shoot({11, 0}));
  BOOST_TEST(result.won());
  BOOST_TEST(result.rounds == 7U);
}

BOOST_AUTO_TEST_CASE(a_march_that_somebody_may_notice_is_played_out) {
  for (const char* const other : {"enemy Sniper 6 4 hp=9 atk=1 range=2 patient",
                                  "enemy Post 5 0 hp=1 mov=0 range=none", "player Ally 6 0 hp=1"}) {
    BOOST_TEST_INFO_SCOPE(other);
    const Stage stage = parse_stage(march_stage + other + "\n");
    BOOST_TEST(!is_taken_at_once(stage, {11, 0}));
    BOOST_TEST(!replay(stage, march_and_shoot({11, 0})).won());
  }
  BOOST_TEST(!is_taken_at_once(parse_stage(march_stage), {13, 0}));
  BOOST_TEST(
      !is_taken_at_once(parse_stage(march_stage + "player Cleric 6 4 hp=1 heal=1\n"), {11, 0}));
}

BOOST_AUTO_TEST_CASE(a_unit_may_not_act_before_it_has_arrived) {
  const Stage stage = parse_stage(march_stage);
  Timetable plan;
  plan.begin_round();
  for (Rounds rounds = plan.add({0, {11, 0}}, {0, 0}, 2); rounds > 1; --rounds) plan.begin_round();
  plan.add({0, {11, 0}, Deed::attack, 1}, {11, 0}, 2);
  BOOST_CHECK_THROW(static_cast<void>(replay(stage, plan)), std::logic_error);
}

BOOST_AUTO_TEST_CASE(marches_change_no_replay_on_random_maps) {
  Random random(14);
  std::array<int, 2> taken{};
  for (int trial = 0; trial < 600; ++trial) {
    Stage stage = parse_stage(march_stage);
    for (int tiles = random.between(0, 5); tiles > 0; --tiles) {
      stage.map.set_floor({random.between(1, 11), random.between(0, 4)}, random.percent(85));
    }
    stage.units.push_back({.name = "Other",
                           .side = random.percent(80) ? Side::enemy : Side::player,
                           .at = {random.between(1, 11), random.between(0, 4)},
                           .atk = 1,
                           .mov = random.between(0, 3),
                           .range = {1, random.between(1, 3)}});
    stage.map.set_floor(stage.units.back().at);
    const Timetable plan = march_and_shoot({11, 0});
    const ReplayResult quick = replay(stage, plan);
    const ReplayResult slow = step_by_step(stage, plan);
    BOOST_TEST(quick.reason == slow.reason, format_stage(stage));
    BOOST_TEST(quick.rounds == slow.rounds);
    ++taken[is_taken_at_once(stage, {11, 0}) ? 1 : 0];
  }
  BOOST_TEST(std::ranges::min(taken) > 100);
}

}  // namespace seize::testing
