#include "knapsack/number_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "knapsack/checks.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace seize::knapsack {
namespace {

constexpr int max_decimals = 18;

bool all_digits(std::string_view text) {
  return text.find_first_not_of("0123456789") == std::string_view::npos;
}

// Commas part the fields unless something else does. A space next to a comma is only padding.
std::string_view separators_of(std::string_view row) {
  constexpr std::string_view with_comma = " \t;|,";
  constexpr std::string_view without_comma = " \t;|";
  if (row.find_first_of("\t;|") != std::string_view::npos) return without_comma;
  const bool padded = row.find(", ") != std::string_view::npos ||
                      row.find(" ,") != std::string_view::npos || row.ends_with(',');
  return padded || row.find(' ') == std::string_view::npos ? with_comma : without_comma;
}

void split_fields(std::string_view row, std::vector<std::string_view>& fields) {
  const std::string_view separators = separators_of(row);
  for (row = trim(row); !row.empty();) {
    const std::size_t closing = row.starts_with('"') ? row.find('"', 1) : std::string_view::npos;
    const bool quoted = closing != std::string_view::npos;
    const std::size_t end = quoted ? closing : std::min(row.find_first_of(separators), row.size());
    const std::string_view field = trim(quoted ? row.substr(1, end - 1) : row.substr(0, end));
    if (!field.empty()) fields.push_back(field);
    row.remove_prefix(std::min(end + 1, row.size()));
  }
}

// The parts of "12.50e3".
struct Notation {
  std::string_view whole;
  std::string_view fraction;
  std::int64_t exponent = 0;
};

std::optional<Notation> parse_notation(std::string_view text) {
  Notation notation;
  if (const std::size_t e = text.find_first_of("eE"); e != std::string_view::npos) {
    const std::optional<std::int64_t> exponent = parse_integer(text.substr(e + 1));
    if (!exponent) return std::nullopt;
    notation.exponent = std::clamp<std::int64_t>(*exponent, INT32_MIN, INT32_MAX);
    text = text.substr(0, e);
  }
  const std::size_t point = text.find_first_of(".,");
  notation.whole = text.substr(0, point);
  if (point != std::string_view::npos) notation.fraction = text.substr(point + 1);
  const bool has_digits = !notation.whole.empty() || !notation.fraction.empty();
  if (!has_digits || !all_digits(notation.whole) || !all_digits(notation.fraction)) {
    return std::nullopt;
  }
  return notation;
}

// Nothing if it needs more than 63 bits or too many decimals.
std::optional<Decimal> exact_value(const Notation& notation) {
  const std::string_view fraction =
      notation.fraction.substr(0, notation.fraction.find_last_not_of('0') + 1);
  Wide digits = 0;
  for (const std::string_view part : {notation.whole, fraction}) {
    for (const char digit : part) {
      digits = 10 * digits + (digit - '0');
      if (digits > max_value) return std::nullopt;
    }
  }
  if (digits == 0) return Decimal{};
  std::int64_t decimals = std::ssize(fraction) - notation.exponent;
  for (; decimals > 0 && digits % 10 == 0; --decimals) digits /= 10;
  for (; decimals < 0 && digits <= max_value; ++decimals) digits *= 10;
  if (digits > max_value || decimals > max_decimals) return std::nullopt;
  return Decimal{static_cast<std::int64_t>(digits), static_cast<int>(decimals)};
}

}  // namespace

bool NumberRows::next() {
  fields_.clear();
  while (fields_.empty()) {
    const std::optional<std::string_view> line = input_.next();
    if (!line) return false;
    const std::string_view row = line->substr(0, line->find('#'));
    text_ = trim(row);
    split_fields(text_, fields_);
  }
  return true;
}

Decimal NumberRows::number(std::size_t field, std::string_view what) {
  const std::string_view text = fields_[field];
  const bool negative = text.starts_with('-');
  const auto notation = parse_notation(text.substr(negative || text.starts_with('+') ? 1 : 0));
  if (!notation) fail(fmt::format("the {} {} is not a number", what, quote(text)));
  if (negative) fail(fmt::format("the {} {} is negative", what, quote(text)));
  const std::optional<Decimal> value = exact_value(*notation);
  if (!value) fail(fmt::format("the {} {} has too many digits for 63 bits", what, quote(text)));
  note_comma(text);
  return *value;
}

void NumberRows::note_comma(std::string_view number) {
  const std::size_t comma = number.find(',');
  if (comma == std::string_view::npos) return;
  const bool may_group = comma >= 1 && comma <= 3 && number.size() == comma + 4 && number[0] != '0';
  if (!may_group) {
    commas_are_decimal_ = true;
  } else if (doubtful_line_ == 0) {
    doubtful_number_ = number;
    doubtful_line_ = input_.line_number();
  }
}

void NumberRows::require_clear_commas() const {
  if (doubtful_line_ == 0 || commas_are_decimal_) return;
  throw InputError(input_.name(), doubtful_line_,
                   fmt::format("the comma in {} may mark decimals or thousands; write decimals "
                               "with a point, and thousands with no mark",
                               quote(doubtful_number_)));
}

}  // namespace seize::knapsack
