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
  const bool padded = row.starts_with('"') || row.find(", ") != std::string_view::npos ||
                      row.find(" ,") != std::string_view::npos || row.ends_with(',');
  return padded || row.find(' ') == std::string_view::npos ? with_comma : without_comma;
}

void split_fields(std::string_view row, std::vector<std::string_view>& fields) {
  const std::string_view separators = separators_of(row);
  for (row = trim(row); !row.empty();) {
    const std::size_t closing = row.starts_with('"') ? row.find('"', 1) : std::string_view::npos;
    const bool quoted = closing != std::string_view::npos;
    const std::size_t end = quoted ? closing : std::min(row.find_first_of(separators), row.size());
    std::string_view cell = quoted ? row.substr(1, end - 1) : row.substr(0, end);
    // A cell may hold two words, as in Pisinger's "n 50".
    for (std::string_view word = take_word(cell); !word.empty(); word = take_word(cell)) {
      fields.push_back(word);
    }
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
    if (!text_.empty()) split_fields(text_, fields_);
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
  note_mark(text);
  return *value;
}

// A point is in doubt only among semicolons, which come from locales that group with it.
void NumberRows::note_mark(std::string_view number) {
  const std::size_t at = number.find_first_of(".,");
  if (at == std::string_view::npos) return;
  const bool is_comma = number[at] == ',';
  const bool may_group = at >= 1 && at <= 3 && number.size() == at + 4 && number[0] != '0' &&
                         (is_comma || text_.find(';') != std::string_view::npos);
  Mark& mark = is_comma ? comma_ : point_;
  if (!may_group) {
    mark.is_decimal = true;
  } else if (mark.doubtful_line == 0) {
    mark.doubtful_number = number;
    mark.doubtful_line = input_.line_number();
  }
}

void NumberRows::require_clear_marks() const {
  for (const Mark& mark : {comma_, point_}) {
    if (mark.doubtful_line == 0 || mark.is_decimal) continue;
    throw InputError(input_.name(), mark.doubtful_line,
                     fmt::format("{} may have decimals or thousands; write thousands with no "
                                 "mark, or add a 0 after the decimals",
                                 quote(mark.doubtful_number)));
  }
}

}  // namespace seize::knapsack
