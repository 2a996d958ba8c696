// Exact numbers for users' figures: 0.1 is a tenth, never the nearest double.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace seize::planners {

// Holds any product of two 64-bit figures.
__extension__ using Wide = __int128;

// units / 10^places
struct Decimal {
  std::int64_t units = 0;
  int places = 0;

  friend bool operator==(const Decimal&, const Decimal&) = default;
};

struct Fraction {
  std::int64_t numerator = 0;
  std::int64_t denominator = 1;  // Positive.
};

// Reads "-12", "0.50" or "1.5e3". Empty if it is no number or needs over 63 bits.
std::optional<Decimal> parse_decimal(std::string_view text);
// Reads a decimal (with a point or a comma) or a quotient such as "1/3", in lowest terms.
std::optional<Fraction> parse_fraction(std::string_view text);

std::int64_t power_of_ten(int exponent);
// The number in units of 10^-places, for places >= number.places.
Wide scaled(Decimal number, int places);
// Refuses, as bad input, a figure that needs more than 63 bits. `what` names it.
std::int64_t narrow(Wide figure, std::string_view what);

double to_double(Fraction number);
// Exact if the decimal expansion ends, and otherwise the nearest double.
std::string to_text(Fraction number);
std::string to_text(Decimal number);

}  // namespace seize::planners
