#include "reductions/sat/families.hpp"

#include <fmt/core.h>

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

// Sweeps one side of the line. A variable's three slots first go to the innermost open clauses,
// and those left over open new ones, so nothing crosses.
void add_random_side(Formula& formula, int sign, int short_permille, Random& random) {
  constexpr int extend_percent = 70;
  std::vector<Clause> open;
  for (int variable = 1; variable <= formula.variable_count; ++variable) {
    int slots = max_occurrences;
    const bool is_last = variable == formula.variable_count;
    while (slots > 0 && !open.empty() &&
           (slots == max_occurrences || is_last || random.percent(extend_percent))) {
      --slots;
      open.back().push_back(sign * variable);
      const bool ends = open.back().size() == max_clause_length || is_last ||
                        random.between(1, 1000) <= short_permille;
      if (!ends) break;
      formula.clauses.push_back(std::move(open.back()));
      open.pop_back();
    }
    for (; slots > 0 && open.size() < 6; --slots) open.push_back({sign * variable});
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
  for (const int sign : {1, -1}) add_random_side(formula, sign, 500, random);
  return without_redundancy(formula);
}

}  // namespace seize::reductions::sat
