// Formulas and options that several of the SAT tests use.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "reductions/formula.hpp"
#include "reductions/sat/options.hpp"
#include "support/random.hpp"

namespace seize::testing {

// Every mix of counters, durability and objective, for the repaired construction.
[[nodiscard]] std::vector<reductions::sat::Options> every_variant();
[[nodiscard]] std::string describe(const reductions::sat::Options& options);

// Up to `most_variables`, in clauses of any form: long, repeating, tautological or, rarely, empty.
[[nodiscard]] reductions::Formula messy_formula(int most_variables, Random& random);

// Calls `visit` with the true literals of each assignment.
void for_each_assignment(int variables,
                         const std::function<void(const std::vector<reductions::Literal>&)>& visit);
// By trying every assignment.
[[nodiscard]] bool has_model(const reductions::Formula& formula);

[[nodiscard]] reductions::Formula example_formula(const std::string& name);

}  // namespace seize::testing
