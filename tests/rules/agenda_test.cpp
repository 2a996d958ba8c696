#include <boost/test/unit_test.hpp>

#include "engine/rules/game.hpp"
#include "tests/fixtures/random_stage.hpp"

namespace seize::testing {

BOOST_AUTO_TEST_CASE(skipping_idle_enemies_changes_no_game) {
  int rounds = 0;
  for (std::uint64_t seed = 0; seed < 1500; ++seed) {
    Random random(seed);
    const Stage stage = random_stage(
        random, {.width = 40, .height = 20, .players = 8, .enemies = 40, .mov = 6, .stat = 9});
    const Board board(stage.map);
    Game skipping(stage, board, Game::Idlers::skipped);
    Game visiting(stage, board, Game::Idlers::visited);
    for (int round = 0; round < 15 && visiting.outcome() == Outcome::open; ++round, ++rounds) {
      for (UnitId id = 0; id < stage.unit_count(); ++id) {
        if (!stage.units[id].is_player() || visiting.outcome() != Outcome::open) continue;
        const std::vector<Action> actions = visiting.legal_actions(id);
        if (actions.empty()) continue;
        const Action action = random.pick(actions);
        BOOST_REQUIRE(!skipping.why_illegal(action));
        skipping.play(action);
        visiting.play(action);
      }
      if (visiting.outcome() != Outcome::open) break;
      skipping.enemy_phase();
      visiting.enemy_phase();
      BOOST_REQUIRE_MESSAGE(skipping.position() == visiting.position(), "seed " << seed);
    }
  }
  BOOST_TEST(rounds > 5000);
}

}  // namespace seize::testing
