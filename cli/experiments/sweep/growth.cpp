#include "cli/experiments/sweep/growth.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <set>
#include <vector>

#include "support/text.hpp"

namespace seize::cli {
namespace {

constexpr double law_confidence = 0.95;

Interval powers_of_ten(Interval logs) {
  return {std::pow(10, logs.low), std::pow(10, logs.estimate), std::pow(10, logs.high)};
}

bool exponential_is_closer(const Growth& growth) {
  return growth.exponential.squared_error <= growth.polynomial.squared_error;
}

Law choose_law(const Growth& growth, std::size_t sizes) {
  constexpr double rounding = 1e-9;
  if (growth.exponential.slope.low < rounding && growth.polynomial.slope.low < rounding) {
    return Law::flat;
  }
  // The laws have two parameters each, so this is the difference in their AIC. At 6, one makes the
  // data 20 times as likely as the other does.
  const double evidence = growth.points * std::log((growth.polynomial.squared_error + rounding) /
                                                   (growth.exponential.squared_error + rounding));
  if (sizes < 4 || std::abs(evidence) < 6) return Law::undecided;
  return evidence > 0 ? Law::exponential : Law::polynomial;
}

Interval x_reaching(const FittedLine& line, double y) {
  const auto with_slope = [&](double slope) {
    return slope > 0 ? line.centre.x + (y - line.centre.y) / slope
                     : std::numeric_limits<double>::infinity();
  };
  const double steep = with_slope(line.slope.high);
  const double gentle = with_slope(line.slope.low);
  return {std::min(steep, gentle), with_slope(line.slope.estimate), std::max(steep, gentle)};
}

std::string describe_law(const Growth& growth) {
  const auto [low, factor, high] = growth.factor();
  const std::string exponential =
      fmt::format("{:.2f}× a size ({:.2f} to {:.2f})", factor, low, high);
  const auto [least, degree, most] = growth.degree();
  const std::string polynomial =
      fmt::format("degree {:.2f} ({:.2f} to {:.2f})", degree, least, most);
  switch (growth.law) {
    case Law::flat:
      return "no clear growth";
    case Law::polynomial:
      return "polynomial, " + polynomial;
    case Law::exponential:
      return "exponential, " + exponential;
    default:
      return "either " + exponential + " or " + polynomial;
  }
}

}  // namespace

std::string_view to_string(Law law) {
  constexpr std::array names{"flat", "polynomial", "exponential", "undecided"};
  return names.at(static_cast<std::size_t>(law));
}

Interval Growth::factor() const { return powers_of_ten(exponential.slope); }

double Growth::log_value_at(double size) const {
  return exponential_is_closer(*this) ? exponential.at(size) : polynomial.at(std::log10(size));
}

Interval Growth::size_reaching(double log_value) const {
  const Interval by_exponential = x_reaching(exponential, log_value);
  const Interval by_polynomial = powers_of_ten(x_reaching(polynomial, log_value));
  Interval size = exponential_is_closer(*this) ? by_exponential : by_polynomial;
  if (law == Law::undecided) {
    size.low = std::min(by_exponential.low, by_polynomial.low);
    size.high = std::max(by_exponential.high, by_polynomial.high);
  }
  return size;
}

std::optional<Growth> fit_growth(std::span<const Observation> observations) {
  std::vector<Sample> by_size;
  std::vector<Sample> by_log_size;
  std::set<double> sizes;
  for (const auto& [size, log_value, lower_bound] : observations) {
    if (lower_bound) continue;
    by_size.push_back({size, log_value});
    by_log_size.push_back({std::log10(size), log_value});
    sizes.insert(size);
  }
  if (sizes.size() < 3) return std::nullopt;

  Growth growth{.exponential = fit_line(by_size, law_confidence),
                .polynomial = fit_line(by_log_size, law_confidence),
                .least_size = *sizes.begin(),
                .most_size = *sizes.rbegin(),
                .points = static_cast<int>(by_size.size())};
  growth.law = choose_law(growth, sizes.size());
  growth.bounds_above = std::ranges::count_if(observations, [&](const Observation& seen) {
    return seen.lower_bound && seen.log_value > growth.log_value_at(seen.size) + std::log10(2);
  });
  return growth;
}

std::string describe(const std::optional<Growth>& growth) {
  if (!growth) return "too few sizes to fit";
  if (growth->bounds_above == 0) return describe_law(*growth);
  return fmt::format("{}, but well below {}", describe_law(*growth),
                     counted(growth->bounds_above, "lower bound"));
}

}  // namespace seize::cli
