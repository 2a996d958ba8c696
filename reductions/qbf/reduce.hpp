// Theorem 1: a quantified Boolean formula as a Simplified FE stage, which can be won exactly when
// the formula is true. docs/qbf.md describes the construction.
//
// The stage depends on the prefix and the clauses alone, and is the same on every platform.
#pragma once

#include <utility>

#include "reductions/formula.hpp"
#include "reductions/qbf/layout.hpp"
#include "reductions/qbf/prenex.hpp"

namespace seize::reductions::qbf {

struct Reduction {
  Prenex formula;
  Layout layout;

  [[nodiscard]] const Stage& stage() const { return layout.track.stage; }
};

// Throws UserError at once if the stage would pass max_stage_tiles.
[[nodiscard]] inline Reduction reduce(const Formula& formula) {
  Prenex prenex = to_prenex(formula);
  Layout layout = lay_out(prenex);
  return {std::move(prenex), std::move(layout)};
}

}  // namespace seize::reductions::qbf
