#include "engine/census.hpp"

#include "engine/packed/stage_model.hpp"

namespace seize {

Census take_census(const Stage& stage, search::Options options, const Budget& budget) {
  if (is_won_at_start(stage)) return {};
  const packed::Rulebook rules(stage);
  const auto space = search::space_of(packed::StageModel(rules));
  options.question = search::Question::census;
  options.round_limit = stage.rounds;

  const Stopwatch clock;
  search::Result result = search::run(space, options, budget);
  return {std::move(result.census), result.stop, result.states, clock.seconds(),
          result.serial_seconds};
}

}  // namespace seize
