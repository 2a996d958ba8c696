// From a plan to a model. Snipers kill a variable's unit anywhere but at the ends of its room,
// which are two moves apart, so round 1 settles the only literals that it can ever touch.
#include <algorithm>
#include <numeric>

#include "reductions/dimacs.hpp"
#include "reductions/sat/witness.hpp"

namespace seize::reductions::sat {
namespace {

class FirstRoundReader final : public PlanSink {
 public:
  explicit FirstRoundReader(const Stage& stage) : stage_(stage) {}

  void begin_round() override { ++round_; }
  void add(const Action& action) override {
    if (round_ != 1) return;
    const Unit& unit = stage_.units[action.unit];
    const std::optional<Literal> literal = literal_named(unit.name);
    if (literal && distance(action.to, unit.at) == stride) {
      chosen_.push_back(action.to.y < unit.at.y ? *literal : -*literal);
    }
  }

  [[nodiscard]] const std::vector<Literal>& chosen() const { return chosen_; }

 private:
  const Stage& stage_;
  Rounds round_ = 0;
  std::vector<Literal> chosen_;
};

// All that the header declares, as a SAT solver lists them, unless that is absurdly many.
std::vector<int> variables_to_list(const Formula& formula) {
  if (formula.variable_count > max_dimacs_numbers) return used_variables(formula);
  std::vector<int> variables(formula.variable_count);
  std::iota(variables.begin(), variables.end(), 1);
  return variables;
}

}  // namespace

Decoded decode(const Formula& formula, const Stage& stage, const PlanSource& plan) {
  const Board board(stage.map);
  Replay replayer(stage, board);
  FirstRoundReader reader(stage);
  replayer.forward_to(&reader);
  plan(replayer);
  Decoded decoded{.replay = replayer.finish()};
  if (!decoded.replay.won()) return decoded;

  std::vector<Literal> chosen = reader.chosen();
  std::sort(chosen.begin(), chosen.end());
  for (const int variable : variables_to_list(formula)) {
    const bool value = std::binary_search(chosen.begin(), chosen.end(), variable);
    decoded.assignment.push_back(value ? variable : -variable);
  }
  return decoded;
}

}  // namespace seize::reductions::sat
