// How the reduction commands read a formula.
#pragma once

#include <string>

#include "cli/console.hpp"
#include "reductions/dimacs.hpp"
#include "support/error.hpp"

namespace seize::cli {

// Prints the reader's warnings and returns `use(formula)`. A refusal by `use` names the file.
template <class Use>
auto with_formula(const std::string& path, Use use) {
  LineReader input = LineReader::open(path, reductions::dimacs_limits);
  const reductions::DimacsFile file = reductions::read_dimacs(input);
  for (const std::string& warning : file.warnings) warn(warning);
  try {
    return use(file.formula);
  } catch (const UserError& refusal) {
    throw InputError(input.name(), 0, refusal.what());
  }
}

}  // namespace seize::cli
