// A formula made from another, and what its variables say about that one.
#pragma once

#include <vector>

#include "reductions/formula.hpp"

namespace seize::reductions::sat {

// Any model, read through `sources`, is a model of the input, and any model of the input extends to
// one of `formula`.
struct Derived {
  Formula formula;
  std::vector<Literal> sources;  // variable i + 1 is the input's literal sources[i], or new if 0

  int add_variable(Literal source) {
    sources.push_back(source);
    return ++formula.variable_count;
  }
  [[nodiscard]] Literal source_of(Literal literal) const {
    return literal > 0 ? sources[literal - 1] : -sources[-literal - 1];
  }
};

}  // namespace seize::reductions::sat
