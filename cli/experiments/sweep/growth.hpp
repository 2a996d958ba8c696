// Growth laws. An exponential is a straight line in (size, log value) and a polynomial is one in
// (log size, log value). Both are fitted, and the one with clearly less error is named.
//
// Values are given as their base-10 logarithms throughout, since some are past any double.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "cli/experiments/statistics.hpp"

namespace seize::cli {

struct Observation {
  double size = 1;  // positive
  double log_value = 0;
  bool lower_bound = false;  // the run hit a limit
};

enum class Law : std::uint8_t { flat, polynomial, exponential, undecided };
[[nodiscard]] std::string_view to_string(Law law);

// Intervals are at 95%, and hold only as far as the law does.
struct Growth {
  Law law = Law::undecided;
  FittedLine exponential;
  FittedLine polynomial;
  double least_size = 0;  // of those fitted
  double most_size = 0;
  int points = 0;
  int bounds_above = 0;  // lower bounds at over twice the fit, which show that it is too low

  [[nodiscard]] Interval factor() const;  // for each step in size, if exponential
  [[nodiscard]] Interval degree() const { return polynomial.slope; }
  // By the better fit.
  [[nodiscard]] double log_value_at(double size) const;
  // Where the law reaches a value, which may be at infinity. If the law is undecided, the interval
  // covers both.
  [[nodiscard]] Interval size_reaching(double log_value) const;
};

// Lower bounds are kept out. Nothing if fewer than three sizes are left.
[[nodiscard]] std::optional<Growth> fit_growth(std::span<const Observation> observations);

// "exponential, 2.04× a size (1.98 to 2.10)"
[[nodiscard]] std::string describe(const std::optional<Growth>& growth);

}  // namespace seize::cli
