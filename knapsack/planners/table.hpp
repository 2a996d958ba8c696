// A table as spreadsheets save it.
//
// The header is the first line that names every required column, under any of the
// separators comma, semicolon, tab and bar; what stands above it is a title.
// Columns may come in any order and case, among any others. Cells may be quoted,
// with line breaks inside. Blank rows, # comments, repeats of the header and a
// closing row of totals are skipped. Every fault throws InputError.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "knapsack/planners/decimal.hpp"
#include "support/line_reader.hpp"

namespace seize::planners {

class Table {
 public:
  // The names that one column goes by, the preferred first.
  using Aliases = std::vector<std::string>;

  struct Row {
    std::uint64_t line = 0;
    std::vector<std::string> cells;  // Trimmed, and as many as the header has.
  };

  // The first required column is the one that names the rows.
  Table(LineReader& input, const std::vector<Aliases>& required);

  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
  [[nodiscard]] std::optional<std::size_t> find_column(const Aliases& aliases) const;
  // For a required column.
  [[nodiscard]] std::size_t column(const Aliases& aliases) const {
    return find_column(aliases).value();
  }

  [[nodiscard]] std::string name(const Row& row) const;
  // A blank is 0. Takes a decimal point or comma, and marks between thousands. A lone
  // mark as in "1,234" means what it does elsewhere in the table, or else is refused.
  [[nodiscard]] Decimal number(const Row& row, std::size_t column) const;

  [[noreturn]] void fail(const Row& row, std::string_view cause) const;
  // Words it as "COLUMN 'CELL' COMPLAINT".
  [[noreturn]] void fail(const Row& row, std::size_t column, std::string_view complaint) const;

 private:
  void find_header(LineReader& input, const std::vector<Aliases>& required);
  void read_rows(LineReader& input, std::size_t fewest_cells);
  void infer_decimal_mark();

  std::string file_;
  char separator_ = ',';
  std::optional<char> decimal_mark_;
  Row header_;
  std::size_t name_column_ = 0;
  std::vector<Row> rows_;
};

}  // namespace seize::planners
