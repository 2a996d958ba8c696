#include "reductions/sat/families.hpp"

#include <fmt/core.h>

#include <bit>
#include <utility>
#include <vector>

#include "engine/rules/stage.hpp"
#include "reductions/sat/layout.hpp"
#include "support/error.hpp"
#include "support/random.hpp"

namespace seize::reductions::sat {
namespace {

// The upper bound only spares us from making a formula that reduce() is sure to refuse.
void check_family_size(int size) {
  constexpr int most = max_units / snipers_per_variable;
  if (size < min_family_size) {
    throw UserError(fmt::format("the size must be at least {}, not {}", min_family_size, size));
  }
  if (size > most) {
    throw UserError(
        fmt::format("a stage for {} variables would pass the limit of {} units", size, max_units));
  }
}

// Short clauses are what makes a formula false, and a longer formula has more places to go wrong.
// So they get rarer with size, which keeps both verdicts common.
int short_clause_percent(int size) {
  return 108 - 6 * static_cast<int>(std::bit_width(static_cast<unsigned>(size)));
}

// Sweeps one side of the line. The three slots of a variable first go to the innermost open
// clauses, and those left over open new ones, so nothing crosses.
void add_random_side(Formula& formula, int sign, Random& random) {
  constexpr int extend_percent = 70;
  constexpr std::size_t most_open = 4;
  const int short_percent = short_clause_percent(formula.variable_count);
  std::vector<Clause> open;
  for (int variable = 1; variable <= formula.variable_count; ++variable) {
    const bool is_last = variable == formula.variable_count;
    int slots = max_occurrences;
    for (bool extends = true; extends && slots > 0 && !open.empty(); --slots) {
      open.back().push_back(sign * variable);
      const bool ends =
          is_last || open.back().size() == max_clause_length || random.percent(short_percent);
      if (ends) {
        formula.clauses.push_back(std::move(open.back()));
        open.pop_back();
      }
      extends = ends && (is_last || random.percent(extend_percent));
    }
    for (; slots > 0 && open.size() < most_open; --slots) open.push_back({sign * variable});
  }
}

}  // namespace

Formula ring_formula(int size) {
  check_family_size(size);
  Formula formula{.variable_count = size};
  for (const int sign : {1, -1}) {
    for (int variable = 1; variable <= size; ++variable) {
      formula.clauses.push_back({sign * variable, sign * (variable % size + 1)});
    }
  }
  return without_redundancy(formula);
}

Formula random_formula(int size, std::uint64_t seed) {
  check_family_size(size);
  Random random(seed);
  Formula formula{.variable_count = size};
  for (const int sign : {1, -1}) add_random_side(formula, sign, random);
  return without_redundancy(formula);
}

}  // namespace seize::reductions::sat
