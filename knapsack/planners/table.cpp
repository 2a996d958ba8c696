#include "knapsack/planners/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "knapsack/planners/names.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace seize::planners {
namespace {

using Cells = std::vector<std::string>;

// Splits a record into cells, a line at a time.
class RecordSplitter {
 public:
  explicit RecordSplitter(char separator) : separator_(separator) {}

  // Returns false if a quoted cell runs on to the next line.
  bool add_line(std::string_view line) {
    for (std::size_t at = 0; at < line.size(); ++at) {
      const char c = line[at];
      if (c == '"' && quoted_ && line.substr(at + 1).starts_with('"')) {
        cells_.back() += line[at++];
      } else if (c == '"' && (quoted_ || trim(cells_.back()).empty())) {
        quoted_ = !quoted_;
      } else if (c == separator_ && !quoted_) {
        cells_.emplace_back();
      } else {
        cells_.back() += c;
      }
    }
    if (quoted_) cells_.back() += '\n';
    return !quoted_;
  }

  // Without the blank cells at the end.
  Cells finish() {
    for (std::string& cell : cells_) cell = std::string(trim(cell));
    while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
    return std::move(cells_);
  }
  [[nodiscard]] std::size_t cell_count() const { return cells_.size(); }

 private:
  char separator_;
  bool quoted_ = false;
  Cells cells_{""};
};

std::string column_key(std::string_view heading) {
  std::string key = name_key(heading);
  std::erase_if(key, [](char c) { return c == '_' || c == '-' || c == '#' || c == ':'; });
  return key;
}

std::vector<std::size_t> matching_columns(const Cells& header, const Table::Aliases& aliases) {
  std::vector<std::size_t> matches;
  for (const std::string& alias : aliases) {
    const std::string key = column_key(alias);
    for (std::size_t column = 0; column < header.size(); ++column) {
      if (column_key(header[column]) == key) matches.push_back(column);
    }
    if (!matches.empty()) break;
  }
  return matches;
}

std::vector<std::string> missing_columns(const Cells& header,
                                         const std::vector<Table::Aliases>& required) {
  std::vector<std::string> missing;
  for (const Table::Aliases& aliases : required) {
    if (matching_columns(header, aliases).empty()) missing.push_back(quote(aliases.front()));
  }
  return missing;
}

// A numeral's last '.' or ',', and what the numeral itself says about it.
struct LastMark {
  enum class Role : std::uint8_t { none, decimal, thousands, either };
  char mark = '.';
  Role role = Role::none;
};

char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

LastMark last_mark(std::string_view numeral) {
  if (numeral.starts_with('-') || numeral.starts_with('+')) numeral.remove_prefix(1);
  const std::size_t last = numeral.find_last_of(".,");
  if (last == std::string_view::npos) return {};
  const char mark = numeral[last];
  if (numeral.find(mark) != last) return {mark, LastMark::Role::thousands};
  const bool like_thousands =
      numeral.size() - last == 4 && last >= 1 && last <= 3 && numeral[0] != '0' &&
      numeral.find_first_not_of("0123456789", last + 1) == std::string_view::npos;
  return {mark, like_thousands ? LastMark::Role::either : LastMark::Role::decimal};
}

// The numeral with a decimal point and no marks between thousands; nothing if one is misplaced.
std::optional<std::string> plain_numeral(std::string_view numeral, char decimal_mark) {
  const std::size_t end = std::min(numeral.find(decimal_mark), numeral.size());
  std::string plain;
  for (std::size_t at = 0; at < numeral.size(); ++at) {
    const char c = numeral[at];
    if (c != other_mark(decimal_mark) && c != ' ' && c != '\'') {
      plain += c == decimal_mark ? '.' : c;
    } else if (at == 0 || at > end || (end - at) % 4 != 0) {
      return std::nullopt;
    }
  }
  return plain;
}

}  // namespace

Table::Table(LineReader& input, const std::vector<Aliases>& required) : file_(input.name()) {
  find_header(input, required);
  name_column_ = column(required.front());
  std::size_t fewest_cells = 2;
  // Editors strip the tabs that end a line, but no other separator.
  for (const Aliases& aliases : required) {
    if (separator_ != '\t') fewest_cells = std::max(fewest_cells, column(aliases) + 1);
  }
  read_rows(input, fewest_cells);
  if (rows_.empty()) fail(header_, "the table has no rows under its header");
  infer_decimal_mark();
}

void Table::find_header(LineReader& input, const std::vector<Aliases>& required) {
  constexpr std::uint64_t most_title_lines = 100;
  std::vector<std::string> fewest_missing = missing_columns({}, required);
  std::optional<std::string_view> line;
  while (input.line_number() < most_title_lines && (line = input.next())) {
    for (const char separator : {',', ';', '\t', '|'}) {
      RecordSplitter splitter(separator);
      splitter.add_line(*line);
      Cells cells = splitter.finish();
      std::vector<std::string> missing = missing_columns(cells, required);
      if (missing.size() >= fewest_missing.size()) continue;
      fewest_missing = std::move(missing);
      header_ = {input.line_number(), std::move(cells)};
      separator_ = separator;
      if (fewest_missing.empty()) return;
    }
  }
  if (header_.cells.empty()) {
    throw InputError(
        file_, 1,
        fmt::format("found no header with the columns {}", fmt::join(fewest_missing, ", ")));
  }
  constexpr std::size_t most_shown = 30;
  header_.cells.resize(std::min(header_.cells.size(), most_shown));
  for (std::string& cell : header_.cells) cell = quote(cell);
  fail(header_, fmt::format("no column {}; the header has {}", fmt::join(fewest_missing, " or "),
                            fmt::join(header_.cells, ", ")));
}

void Table::read_rows(LineReader& input, std::size_t fewest_cells) {
  constexpr std::size_t most_cells = 2'000'000;
  while (std::optional<std::string_view> line = input.next()) {
    Row row{input.line_number(), {}};
    const bool comment = trim(*line).starts_with("# ");
    if (comment) continue;
    RecordSplitter splitter(separator_);
    while (!splitter.add_line(*line)) {
      line = input.next();
      if (!line) fail(row, "a quote opens here and is never closed");
    }
    const std::size_t written = splitter.cell_count();
    row.cells = splitter.finish();
    if (row.cells.empty() || row.cells == header_.cells ||
        (written == 1 && row.cells[0].starts_with('#')))
      continue;
    if (written < fewest_cells || row.cells.size() > header_.cells.size()) {
      fail(row,
           fmt::format("{} under a header of {}; cells are separated by {}, and one that "
                       "holds it needs quotes",
                       counted(written, "cell"), header_.cells.size(), quote({&separator_, 1})));
    }
    row.cells.resize(header_.cells.size());
    if (rows_.size() * row.cells.size() > most_cells) {
      fail(row, fmt::format("the table has over {} cells", format_count(most_cells)));
    }
    rows_.push_back(std::move(row));
  }
  if (rows_.size() > 1) {
    const std::string last = column_key(rows_.back().cells[name_column_]);
    if (last == "total" || last == "totals") rows_.pop_back();
  }
}

void Table::infer_decimal_mark() {
  std::set<char> seen;
  for (const Row& row : rows_) {
    for (const std::string& cell : row.cells) {
      if (cell.find_first_not_of("0123456789.,-") != std::string::npos) continue;
      const LastMark last = last_mark(cell);
      if (last.role == LastMark::Role::decimal) seen.insert(last.mark);
      if (last.role == LastMark::Role::thousands) seen.insert(other_mark(last.mark));
    }
  }
  if (seen.size() == 1) decimal_mark_ = *seen.begin();
}

std::optional<std::size_t> Table::find_column(const Aliases& aliases) const {
  const std::vector<std::size_t> matches = matching_columns(header_.cells, aliases);
  if (matches.empty()) return std::nullopt;
  if (matches.size() > 1)
    fail(header_, fmt::format("two columns are named {}", quote(header_.cells[matches[0]])));
  return matches[0];
}

std::string Table::name(const Row& row) const {
  if (!is_utf8(row.cells[name_column_])) fail(row, "the name is not UTF-8; save the file as UTF-8");
  std::string name = tidy(row.cells[name_column_]);
  if (name.empty()) fail(row, "the name is blank");
  return name;
}

Decimal Table::number(const Row& row, std::size_t column) const {
  std::string numeral = tidy(row.cells[column]);
  if (constexpr std::string_view minus = "−"; numeral.starts_with(minus))
    numeral.replace(0, minus.size(), "-");
  if (numeral.empty() || numeral == "-") return {};
  const LastMark last = last_mark(numeral);
  char decimal_mark = last.role == LastMark::Role::thousands ? other_mark(last.mark) : last.mark;
  if (last.role == LastMark::Role::either) {
    // Those who write a point between thousands separate their cells with semicolons.
    if (!decimal_mark_ && (last.mark == ',' || separator_ == ';')) {
      fail(row, column, "could be a decimal or a count of thousands; add a 0 or drop the mark");
    }
    decimal_mark = decimal_mark_.value_or('.');
  }
  const std::optional<std::string> plain = plain_numeral(numeral, decimal_mark);
  const std::optional<Decimal> number = plain ? parse_decimal(*plain) : std::nullopt;
  if (!number)
    fail(row, column, plain && parse_real(*plain) ? "has too many digits" : "is not a number");
  return *number;
}

void Table::fail(const Row& row, std::string_view cause) const {
  throw InputError(file_, row.line, cause);
}

void Table::fail(const Row& row, std::size_t column, std::string_view complaint) const {
  fail(row,
       fmt::format("{} {} {}", tidy(header_.cells[column]), quote(row.cells[column]), complaint));
}

}  // namespace seize::planners
