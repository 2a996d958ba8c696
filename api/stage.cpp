#include "seize/stage.hpp"

#include "api/translate.hpp"
#include "engine/rules/plan_file.hpp"
#include "engine/rules/stage_file.hpp"
#include "engine/solve.hpp"

namespace seize {
inline namespace v1 {
namespace {

template <class Read>
StageAnswer solve_stage(Read read, const Query& query, const Resources& resources) try {
  const Budget budget(api::limits_of(resources));
  Stage stage = read();
  if (query.rounds) stage.rounds = query.rounds;
  const Solution solution = solve(stage, {.optimal = query.optimal}, budget);
  StageAnswer answer{api::answer_of(solution.verdict, solution.stop)};
  answer.rounds = solution.rounds;
  answer.optimal = solution.optimal;
  answer.states = solution.states;
  if (answer.won()) answer.plan = format_plan(stage, solution.plan);
  return answer;
} catch (const UserError& error) {
  throw BadInput(error.what());
}

}  // namespace

StageAnswer solve_file(const std::string& path, const Query& query, const Resources& resources) {
  return solve_stage([&] { return load_stage(path); }, query, resources);
}

StageAnswer solve_text(const std::string& stage_text, const Query& query,
                       const Resources& resources) {
  return solve_stage([&] { return parse_stage(stage_text); }, query, resources);
}

}  // namespace v1
}  // namespace seize
