#include "reductions/sat/chain.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "reductions/sat/crossover.hpp"
#include "reductions/sat/monotone.hpp"
#include "reductions/sat/routing.hpp"
#include "reductions/sat/separation.hpp"
#include "reductions/sat/spine.hpp"

namespace seize::reductions::sat {
namespace {

void append_short_clauses(Derived& derived, const Clause& clause) {
  std::vector<Clause>& clauses = derived.formula.clauses;
  if (clause.empty()) {
    const int variable = derived.add_variable(0);
    clauses.insert(clauses.end(), {{variable}, {-variable}});
    return;
  }
  Clause piece;
  for (std::size_t index = 0; index < clause.size(); ++index) {
    if (piece.size() + 1 == max_clause_length && index + 1 < clause.size()) {
      const int link = derived.add_variable(0);
      piece.push_back(link);
      clauses.push_back(std::exchange(piece, {-link}));
    }
    piece.push_back(clause[index]);
  }
  clauses.push_back(std::move(piece));
}

// One seeded pass from 3-SAT to the rectilinear form.
struct Attempt {
  Drawing drawing;
  std::vector<NodeId> spine;
  int crossings = 0;
};

// Appends the formula after each step but the last to `steps`, unless that is null.
std::optional<Attempt> attempt(const Formula& formula, int seed, int crossing_limit,
                               std::vector<Formula>* steps) {
  Random random(seed);
  std::optional<Drawing> drawing = route(formula, crossing_limit, random);
  if (!drawing) return std::nullopt;
  const auto record = [&] {
    if (steps != nullptr) steps->push_back(drawing->formula(drawing->variables()));
  };
  const int crossings = drawing->count(NodeKind::crossing);
  replace_crossings(*drawing);
  record();
  separate_signs(*drawing);
  record();
  make_monotone(*drawing, random);
  record();
  std::vector<NodeId> spine = thread_spine(*drawing);
  return Attempt{std::move(*drawing), std::move(spine), crossings};
}

// Effort is counted in work, not in time, so that every machine finds the same drawing. An attempt
// searches the drawing for each clause, and then passes over it a fixed number of times.
int default_attempts(const Formula& formula, const Attempt& first) {
  constexpr std::int64_t budget = 100'000'000;
  constexpr std::int64_t fixed_passes = 200;
  constexpr std::int64_t most = 2000;
  const std::int64_t work =
      first.drawing.dart_count() * (std::ssize(formula.clauses) + fixed_passes);
  return static_cast<int>(std::min(budget / work, most));
}

std::optional<int> best_seed(const Formula& formula, int attempts, int crossing_limit) {
  std::optional<Attempt> best = attempt(formula, 0, crossing_limit, nullptr);
  if (!best) return std::nullopt;
  if (attempts == 0) attempts = default_attempts(formula, *best);
  int winner = 0;
  for (int seed = 1; seed < attempts && std::ssize(best->spine) > formula.variable_count; ++seed) {
    // A drawing with many more crossings cannot catch up, so it is not finished.
    const int hopeless = std::min(best->crossings + best->crossings / 8 + 1, crossing_limit);
    std::optional<Attempt> next = attempt(formula, seed, hopeless, nullptr);
    if (next && next->spine.size() < best->spine.size()) {
      best = std::move(next);
      winner = seed;
    }
  }
  return winner;
}

Derived straighten(const Drawing& drawing, const std::vector<NodeId>& order, const Derived& input) {
  Derived line{drawing.formula(order), {}};
  for (const NodeId variable : order) {
    const Literal source = drawing.node(variable).source;
    line.sources.push_back(source == 0 ? 0 : input.source_of(source));
  }
  return line;
}

// The spine is closed, and where it is cut decides how deep the combs nest: the map's height.
Derived lowest_cut(const Attempt& drawn, const Derived& input) {
  constexpr std::size_t most_cuts = 16;
  const std::size_t cuts = std::min(most_cuts, drawn.spine.size());
  std::optional<Derived> best;
  int best_levels = 0;
  for (std::size_t cut = 0; cut < cuts; ++cut) {
    std::vector<NodeId> order = drawn.spine;
    std::rotate(order.begin(), order.begin() + cut * order.size() / cuts, order.end());
    Derived line = straighten(drawn.drawing, order, input);
    const std::vector<Comb> combs = combs_of(line.formula);
    const int levels = top_level(combs, true) + top_level(combs, false);
    if (!best || levels < best_levels) {
      best = std::move(line);
      best_levels = levels;
    }
  }
  return std::move(*best);
}

}  // namespace

Derived to_3sat(const Formula& formula) {
  Formula plain = without_redundancy(formula);
  const std::vector<int> used = used_variables(plain);
  Derived derived;
  for (const int variable : used) derived.add_variable(variable);
  for (Clause& clause : plain.clauses) {
    for (Literal& literal : clause) literal = renumbered(literal, used);
    append_short_clauses(derived, clause);
  }
  return derived;
}

std::optional<Chain> run_chain(const Derived& three_sat, int attempts, int crossing_limit) {
  Chain chain{.three_sat = three_sat,
              .steps = {three_sat.formula},
              .direct = embed(three_sat.formula).has_value()};
  Derived line = three_sat;
  if (!chain.direct) {
    const std::optional<int> seed = best_seed(three_sat.formula, attempts, crossing_limit);
    if (!seed) return std::nullopt;
    const Attempt drawn = *attempt(three_sat.formula, *seed, crossing_limit, &chain.steps);
    chain.crossings = drawn.crossings;
    line = lowest_cut(drawn, three_sat);
  }
  chain.steps.resize(step_names.size() - 1, line.formula);
  chain.result = bound_occurrences(line);
  chain.steps.push_back(chain.result.formula);
  return chain;
}

}  // namespace seize::reductions::sat
