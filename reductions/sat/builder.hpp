// Builds Theorem 2's stage for a rectilinear, monotone, 3-bounded formula.
//
// A variable's unit must run to one end of its room in round 1, and there it kills the literals of
// that sign. A clause of k literals can touch at most k - 1 more. A literal that nobody touched is
// still at its place and kills the Lord as she passes. So she gets through exactly when every
// clause has a true literal.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "reductions/sat/layout.hpp"

namespace seize::reductions::sat {

// Who plays which part.
struct Cast {
  struct ClauseUnits {
    UnitId runner = no_unit;       // the clause's own unit, if it has one
    std::vector<UnitId> literals;  // by tooth
  };

  UnitId lord = no_unit;
  UnitId leader = no_unit;
  std::vector<UnitId> variables;     // variable i + 1 is variables[i]
  std::vector<ClauseUnits> clauses;  // by comb
};

struct Built {
  Stage stage;
  Cast cast;
};

// The units of the stage for this formula. No later step of the chain makes them fewer.
[[nodiscard]] std::uint64_t count_units(const Formula& formula, const Options& options);

// The layout must be within the stage limits.
[[nodiscard]] Built build_stage(const Derived& derived, const Layout& layout,
                                const Options& options);

// The input's literal that is true when the unit of this name runs up: "V7" is 7 and "NotV7" is -7.
[[nodiscard]] std::optional<Literal> literal_named(std::string_view name);

}  // namespace seize::reductions::sat
