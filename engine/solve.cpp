#include "engine/solve.hpp"

#include <stdexcept>

#include "engine/packed/narrator.hpp"
#include "engine/packed/stage_model.hpp"
#include "engine/rules/replay.hpp"

namespace seize {
namespace {

Solution search_plainly(const Stage& stage, const SolveOptions& options, const Budget& budget) {
  const auto rules = std::make_shared<const packed::Rulebook>(stage);
  const auto space = search::space_of(packed::StageModel(*rules));
  search::Options asked = options.search;
  asked.question = options.optimal ? search::Question::fewest_rounds : search::Question::any_win;
  asked.round_limit = stage.rounds;

  const Stopwatch clock;
  search::Result result = search::run(space, asked, budget);
  Solution solution{.verdict = result.verdict,
                    .stop = result.stop,
                    .method = std::string(to_string(result.algorithm)),
                    .rounds = result.rounds,
                    .optimal = result.is_optimal(),
                    .no_win_within = result.no_win_within,
                    .states = result.states,
                    .seconds = clock.seconds(),
                    .serial_seconds = result.serial_seconds};
  if (result.verdict == Verdict::win) {
    const auto trail = std::make_shared<const search::Trail>(std::move(result.trail));
    solution.plan = [rules, trail](PlanSink& sink) { packed::narrate(*rules, *trail, sink); };
  }
  return solution;
}

}  // namespace

Solution solve(const Stage& stage, const SolveOptions& options, const Budget& budget) {
  Solution solution =
      is_won_at_start(stage)
          ? Solution{.verdict = Verdict::win, .method = "start", .optimal = true, .plan = Plan()}
          : search_plainly(stage, options, budget);
  if (solution.verdict == Verdict::win &&
      certify(stage, solution.plan, options.plan_file) != solution.rounds) {
    throw std::logic_error("the replay and the search disagree on the length of the plan");
  }
  return solution;
}

}  // namespace seize
