// Rows of exact decimal numbers, as people and spreadsheets save them.
//
// Fields are parted by spaces, tabs, semicolons, bars or commas, and may be quoted. Where something
// else parts them, a comma between digits is a decimal comma. Blank rows and `#` comments are
// skipped.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/line_reader.hpp"

namespace seize::knapsack {

// digits / 10^decimals, with as few decimals as can be.
struct Decimal {
  std::int64_t digits = 0;
  int decimals = 0;
};

class NumberRows {
 public:
  explicit NumberRows(LineReader& input) : input_(input) {}

  // Moves to the next row. At the end of the file it gives false, and there are no fields.
  bool next();
  [[nodiscard]] std::span<const std::string_view> fields() const { return fields_; }
  [[nodiscard]] std::string_view text() const { return text_; }

  // A field that must be a number, and not negative. `what` names it in a message.
  [[nodiscard]] Decimal number(std::size_t field, std::string_view what);
  // Refuses a file whose decimal marks could as well group thousands. Call it once all is read.
  void require_clear_marks() const;

  [[noreturn]] void fail(std::string_view cause) const { input_.fail(cause); }

 private:
  // What the file has shown so far of one mark: the comma or the point.
  struct Mark {
    bool is_decimal = false;
    std::string doubtful_number;
    std::uint64_t doubtful_line = 0;
  };

  void note_mark(std::string_view number);

  LineReader& input_;
  std::string_view text_;
  std::vector<std::string_view> fields_;
  Mark comma_;
  Mark point_;
};

}  // namespace seize::knapsack
