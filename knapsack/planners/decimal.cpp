#include "knapsack/planners/decimal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "support/error.hpp"
#include "support/text.hpp"

namespace seize::planners {
namespace {

constexpr int max_places = 18;

bool fits(Wide figure) {
  constexpr std::int64_t largest = std::numeric_limits<std::int64_t>::max();
  return -largest <= figure && figure <= largest;
}

}  // namespace

std::optional<Decimal> parse_decimal(std::string_view text) {
  std::int64_t places = 0;
  if (const std::size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    const std::optional<std::int64_t> exponent = parse_integer(text.substr(mark + 1));
    if (!exponent || *exponent < -max_places || *exponent > max_places) return std::nullopt;
    places = -*exponent;
    text = text.substr(0, mark);
  }
  std::string digits(text);
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    if (digits.find_first_not_of("0123456789", point + 1) != std::string::npos) return std::nullopt;
    places += static_cast<std::int64_t>(digits.size() - point - 1);
    digits.erase(point, 1);
  }
  for (; places > 0 && digits.size() > 1 && digits.back() == '0'; --places) digits.pop_back();
  const std::optional<std::int64_t> units = parse_integer(digits);
  if (!units || places > max_places) return std::nullopt;
  if (*units == 0) return Decimal{};
  const Wide whole =
      Wide{*units} * power_of_ten(static_cast<int>(std::max<std::int64_t>(0, -places)));
  if (!fits(whole)) return std::nullopt;
  return Decimal{static_cast<std::int64_t>(whole),
                 static_cast<int>(std::max<std::int64_t>(0, places))};
}

std::optional<Fraction> parse_fraction(std::string_view text) {
  std::string pointed(text);
  std::replace(pointed.begin(), pointed.end(), ',', '.');
  const std::vector<std::string_view> parts = split(pointed, '/');
  if (parts.empty() || parts.size() > 2) return std::nullopt;
  const std::optional<Decimal> above = parse_decimal(trim(parts[0]));
  const std::optional<Decimal> below =
      parts.size() == 1 ? Decimal{1} : parse_decimal(trim(parts[1]));
  if (!above || !below || below->units <= 0) return std::nullopt;
  const int places = std::max(above->places, below->places);
  if (!fits(scaled(*above, places)) || !fits(scaled(*below, places))) return std::nullopt;
  const auto numerator = static_cast<std::int64_t>(scaled(*above, places));
  const auto denominator = static_cast<std::int64_t>(scaled(*below, places));
  const std::int64_t divisor = std::gcd(numerator, denominator);
  return Fraction{numerator / divisor, denominator / divisor};
}

std::int64_t power_of_ten(int exponent) {
  std::int64_t power = 1;
  for (int i = 0; i < exponent; ++i) power *= 10;
  return power;
}

Wide scaled(Decimal number, int places) {
  return Wide{number.units} * power_of_ten(places - number.places);
}

std::int64_t narrow(Wide figure, std::string_view what) {
  if (!fits(figure)) {
    throw UserError(
        fmt::format("{} would pass 2^63 once decimals are made whole; use smaller or "
                    "rounder figures",
                    what));
  }
  return static_cast<std::int64_t>(figure);
}

double to_double(Fraction number) {
  return static_cast<double>(static_cast<long double>(number.numerator) / number.denominator);
}

std::string to_text(Fraction number) {
  const std::int64_t size = std::abs(number.numerator);
  std::string text =
      fmt::format("{}{}", number.numerator < 0 ? "-" : "", size / number.denominator);
  Wide rest = size % number.denominator;
  if (rest != 0) text += '.';
  for (int place = 0; rest != 0 && place < max_places; ++place) {
    text += static_cast<char>('0' + rest * 10 / number.denominator);
    rest = rest * 10 % number.denominator;
  }
  return rest == 0 ? text : fmt::format("{}", to_double(number));
}

std::string to_text(Decimal number) {
  return to_text(Fraction{number.units, power_of_ten(number.places)});
}

}  // namespace seize::planners
