#include "engine/solve.hpp"

#include <stdexcept>

#include "engine/packed/narrator.hpp"
#include "engine/packed/stage_model.hpp"
#include "engine/pruning/relaxation/accounting.hpp"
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

Solution decide(const Stage& stage, const SolveOptions& options, const Budget& budget) {
  if (options.plain || options.search.algorithm != Algorithm::automatic) {
    return search_plainly(stage, options, budget);
  }
  const Stopwatch clock;
  pruning::Accounting found = pruning::account(stage, stage.rounds, {}, budget);
  Solution solution{.method = "relaxation", .states = found.counters.states};
  const bool is_shortest = found.plan.rounds() == found.lower_bound;
  if (found.verdict == pruning::Accounting::Verdict::loss) {
    solution.verdict = Verdict::loss;
    solution.why_lost = std::move(found.reason);
    solution.culprits = std::move(found.culprits);
  } else if (found.verdict == pruning::Accounting::Verdict::win &&
             (is_shortest || !options.optimal)) {
    solution.verdict = Verdict::win;
    solution.rounds = found.plan.rounds();
    solution.optimal = is_shortest;
    solution.no_win_within = std::max<Rounds>(found.lower_bound, 1) - 1;
    solution.plan = std::move(found.plan);
  } else {
    solution = search_plainly(stage, options, budget);
  }
  solution.seconds = clock.seconds();
  return solution;
}

}  // namespace

Solution solve(const Stage& stage, const SolveOptions& options, const Budget& budget) {
  Solution solution =
      is_won_at_start(stage)
          ? Solution{.verdict = Verdict::win, .method = "start", .optimal = true, .plan = Plan()}
          : decide(stage, options, budget);
  if (solution.verdict == Verdict::win &&
      certify(stage, solution.plan, options.plan_file) != solution.rounds) {
    throw std::logic_error("the replay and the search disagree on the length of the plan");
  }
  return solution;
}

}  // namespace seize
