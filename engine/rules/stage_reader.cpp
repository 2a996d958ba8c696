#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <limits>
#include <utility>

#include "engine/rules/stage_file.hpp"
#include "engine/rules/statements.hpp"
#include "support/error.hpp"
#include "support/memory.hpp"
#include "support/text.hpp"

namespace seize {
namespace {

constexpr std::size_t max_name_bytes = 256;

// Each enum follows the order of the words beside it.
enum class Statement : std::uint8_t {
  stage,
  objective,
  counters,
  rounds,
  throne,
  map,
  player,
  enemy
};
constexpr std::array<std::string_view, 8> statement_words{
    "stage", "objective", "counters", "rounds", "throne", "map", "player", "enemy"};

// clang-format off
enum class Trait : std::uint8_t {
  hp, max_hp, atk, def, mov, range, uses, heal, heal_range, heal_uses,
  lord, leader, patient, impatient};
constexpr std::array<std::string_view, 14> trait_words{
  "hp", "maxhp", "atk", "def", "mov", "range", "uses", "heal", "heal-range", "heal-uses",
  "lord", "leader", "patient", "impatient"};
// clang-format on

// The words after a unit's name and tile.
class TraitReader {
 public:
  TraitReader(const LineReader& input, Unit& unit) : input_(input), unit_(unit) {}

  void read(std::string_view rest) {
    for (rest = trim(rest); !rest.empty(); rest = trim(rest)) {
      word_ = rest.substr(0, rest.find_first_of(" \t\v\f="));
      rest = trim(rest.substr(word_.size()));
      const auto trait = Trait(read_keyword(input_, word_, "unit word", trait_words));
      check_allowed(trait);
      const bool has_value = rest.starts_with('=');
      if (has_value != (trait < Trait::lord)) {
        input_.fail(quote(word_) + (has_value ? " takes no value" : " needs '=' and a value"));
      }
      if (has_value) rest.remove_prefix(1);
      set(trait, has_value ? take_word(rest) : "");
    }
    if (!seen(Trait::hp)) input_.fail(quote(unit_.name) + " needs hp=");
    if (!seen(Trait::max_hp)) unit_.max_hp = unit_.hp;
  }

 private:
  [[nodiscard]] bool seen(Trait trait) const { return seen_.at(static_cast<std::size_t>(trait)); }

  void check_allowed(Trait trait) {
    if (std::exchange(seen_.at(static_cast<std::size_t>(trait)), true)) {
      input_.fail(quote(word_) + " is repeated on this line");
    }
    if (seen(Trait::patient) && seen(Trait::impatient)) {
      input_.fail("an enemy cannot be both patient and impatient");
    }
    const bool for_players = trait >= Trait::heal && trait <= Trait::lord;
    const bool for_enemies = trait >= Trait::leader;
    if (unit_.is_player() ? for_enemies : for_players) {
      input_.fail(quote(word_) + " is only for " + (for_enemies ? "enemies" : "player units"));
    }
  }

  void set(Trait trait, std::string_view value) {
    // clang-format off
    switch (trait) {
      case Trait::hp:         unit_.hp = stat(value, 1); break;
      case Trait::max_hp:     unit_.max_hp = stat(value, 1); break;
      case Trait::atk:        unit_.atk = stat(value, 0); break;
      case Trait::def:        unit_.def = stat(value, 0); break;
      case Trait::mov:        unit_.mov = stat(value, 0); break;
      case Trait::uses:       unit_.uses = stat(value, 0); break;
      case Trait::heal:       unit_.heal = stat(value, 0); break;
      case Trait::heal_uses:  unit_.heal_uses = stat(value, 0); break;
      case Trait::heal_range: unit_.heal_range = range(value); break;
      case Trait::lord:       unit_.lord = true; break;
      case Trait::leader:     unit_.leader = true; break;
      case Trait::patient:    unit_.patient = true; break;
      case Trait::impatient:  unit_.patient = false; break;
      case Trait::range:
        unit_.range = equals_ignoring_case(value, "none") ? Range::none() : range(value);
    }
    // clang-format on
  }

  [[nodiscard]] int stat(std::string_view value, int least) const {
    return static_cast<int>(read_number(input_, value, word_, least, max_stat));
  }

  [[nodiscard]] Range range(std::string_view value) const {
    const std::size_t dash = value.find('-');
    const auto min = parse_integer(value.substr(0, dash));
    const auto max = dash == std::string_view::npos ? min : parse_integer(value.substr(dash + 1));
    if (!min || !max || *min < 1 || *min > *max || *max > max_stat) {
      input_.fail(fmt::format("{} must be N or N-M with 1 <= N <= M <= {}, not {}", word_, max_stat,
                              quote(value)));
    }
    return {static_cast<int>(*min), static_cast<int>(*max)};
  }

  const LineReader& input_;
  Unit& unit_;
  std::string_view word_;
  std::array<bool, trait_words.size()> seen_{};
};

// The rows between `map` and `end`. The width is known only at the end, so they are first kept as
// bits, one row after another with no padding.
class MapReader {
 public:
  explicit MapReader(LineReader& input) : input_(input) {}

  Grid read() {
    const std::uint64_t first_line = input_.line_number();
    while (const auto row = next_statement(input_)) {
      if (equals_ignoring_case(*row, "end")) return padded();
      add(*row);
    }
    throw InputError(input_.name(), first_line, "this map has no 'end' line");
  }

 private:
  void add(std::string_view row) {
    width_ = std::max(width_, static_cast<std::int64_t>(row.size()));
    const auto height = static_cast<std::int64_t>(lengths_.size()) + 1;
    if (width_ > max_side || height > max_side || width_ * height > max_drawn_tiles) {
      input_.fail(fmt::format("the map is past the limit of {} tiles, {} a side",
                              format_count(max_drawn_tiles), format_count(max_side)));
    }
    lengths_.push_back(static_cast<int>(row.size()));
    floor_.resize((size_ + row.size()) / 64 + 1);
    for (std::size_t x = 0; x < row.size();) {
      const std::size_t count = std::min(row.size() - x, 64 - size_ % 64);
      std::uint64_t bits = 0;
      std::size_t known = 0;
      for (std::size_t i = 0; i < count; ++i) {
        bits |= std::uint64_t{row[x + i] == '.'} << i;
        known += static_cast<std::size_t>(row[x + i] == '.' || row[x + i] == '#');
      }
      if (known != count) reject(row);
      floor_[size_ / 64] |= bits << (size_ % 64);
      size_ += count;
      x += count;
    }
  }

  [[noreturn]] void reject(std::string_view row) const {
    const std::size_t column = row.find_first_not_of("#.");
    std::string_view rest = row;
    const auto is_first_word = std::bind_front(equals_ignoring_case, take_word(rest));
    const bool is_gap = row[column] == ' ' || row[column] == '\t';
    std::string_view hint =
        "units and the throne are not drawn in the map, but placed by lines such as "
        "'player NAME X Y hp=1' and 'throne X Y'";
    if (is_gap) hint = "no space comes between tiles";
    if (std::ranges::any_of(statement_words, is_first_word))
      hint = "is the map's 'end' line missing?";
    const std::string_view found = row.substr(column, row.find_first_of("#.", column) - column);
    input_.fail(fmt::format("a map row holds only '#' and '.', not {} (column {}); {}",
                            quote(found), column + 1, hint));
  }

  [[nodiscard]] Grid padded() const {
    if (lengths_.empty()) input_.fail("the map has no rows");
    Grid map(width_, static_cast<std::int64_t>(lengths_.size()));
    std::size_t bit = 0;
    for (int y = 0; y < map.height(); bit += lengths_[y++]) {
      for (int x = 0; x < lengths_[y];) {
        const std::size_t offset = (bit + x) % 64;
        const std::uint64_t ahead = floor_[(bit + x) / 64] >> offset;
        const int run = std::min(std::countr_one(ahead), lengths_[y] - x);
        if (run > 0) map.fill({{x, y}, {x + run - 1, y}});
        x += run > 0 ? run : std::min(std::countr_zero(ahead), static_cast<int>(64 - offset));
      }
    }
    return map;
  }

  LineReader& input_;
  std::int64_t width_ = 0;
  std::vector<int> lengths_;
  std::vector<std::uint64_t> floor_;
  std::size_t size_ = 0;
};

// The rest of the line "map WIDTH HEIGHT", and the lines "X Y WIDTH HEIGHT" up to `end`.
Grid read_rectangles(LineReader& input, std::string_view size, const Budget& budget) {
  constexpr std::int64_t max_floor = std::numeric_limits<int>::max();
  const std::uint64_t first_line = input.line_number();
  const auto number = [&](std::string_view& rest, std::string_view what, int least, int most) {
    return static_cast<int>(read_number(input, take_word(rest), what, least, most));
  };
  const int width = number(size, "the map's width", 1, max_side);
  const int height = number(size, "the map's height", 1, max_side);
  expect_line_end(input, size);
  Grid map(width, height);
  Charge charge(budget);
  Poll poll(budget);
  std::int64_t floor = 0;
  while (auto rest = next_statement(input)) {
    if (equals_ignoring_case(*rest, "end")) return map;
    if (std::string_view line = *rest; !parse_integer(take_word(line))) {
      input.fail("after 'map WIDTH HEIGHT' come lines 'X Y WIDTH HEIGHT' and then 'end', not " +
                 quote(*rest));
    }
    const int x = number(*rest, "X", 0, width - 1);
    const int y = number(*rest, "Y", 0, height - 1);
    const int right = x + number(*rest, "the rectangle's width", 1, width - x) - 1;
    const int bottom = y + number(*rest, "the rectangle's height", 1, height - y) - 1;
    expect_line_end(input, *rest);
    const Rect area{{x, y}, {right, bottom}};
    floor += area.area();
    if (floor > max_floor) {
      input.fail("the rectangles are past the limit of " + counted(max_floor, "tile"));
    }
    poll.step(1 + area.area() / Grid::block_side);
    charge.set(map.memory_bytes());
    try {
      map.fill(area);
    } catch (const UserError& error) {
      input.fail(error.what());
    }
  }
  throw InputError(input.name(), first_line, "this map has no 'end' line");
}

std::string_view read_name(const LineReader& input, std::string_view& rest) {
  const std::string_view name = take_word(rest);
  if (name.empty()) input.fail("the unit's name is missing");
  if (name.size() > max_name_bytes) {
    input.fail("the name is past the limit of " + counted(max_name_bytes, "byte"));
  }
  return name;
}

class StageReader {
 public:
  StageReader(LineReader& input, const Budget& budget) : input_(input), charge_(budget) {}

  Stage read() {
    version_ = read_header(input_, "stage", 2);
    line_of(Statement::stage) = input_.line_number();
    while (const auto statement = next_statement(input_)) read_statement(*statement);
    if (line_of(Statement::map) == 0) input_.fail("the stage has no map");
    if (const auto fault = find_fault(stage_)) {
      throw InputError(input_.name(), line_to_blame(*fault), fault->cause);
    }
    return std::move(stage_);
  }

 private:
  std::uint64_t& line_of(Statement kind) { return lines_.at(static_cast<std::size_t>(kind)); }

  std::uint64_t line_to_blame(const StageFault& fault) {
    if (fault.unit != no_unit) return unit_lines_[fault.unit];
    if (fault.about_throne) return line_of(Statement::throne);
    return std::max(line_of(Statement::stage), line_of(Statement::objective));
  }

  void read_statement(std::string_view rest) {
    const std::string_view word = take_word(rest);
    const auto kind = Statement(read_keyword(input_, word, "keyword", statement_words));
    if (kind == Statement::player) return add_unit(Side::player, rest);
    if (kind == Statement::enemy) return add_unit(Side::enemy, rest);
    if (const auto earlier = std::exchange(line_of(kind), input_.line_number()); earlier != 0) {
      input_.fail(fmt::format("{} was already given on line {}", quote(word), earlier));
    }
    if (kind == Statement::map) return read_map(rest);
    read_setting(kind, rest);
    expect_line_end(input_, rest);
  }

  void read_map(std::string_view rest) {
    std::string_view first = rest;
    if (!parse_integer(take_word(first))) {
      expect_line_end(input_, rest);
      stage_.map = MapReader(input_).read();
    } else if (version_ == 1) {
      input_.fail("unexpected " + quote(trim(rest)) +
                  " after 'map'; a map of rectangles needs 'stage 2'");
    } else {
      stage_.map = read_rectangles(input_, rest, charge_.budget());
    }
    charge_.set(held_bytes_ += stage_.map.memory_bytes());
  }

  void read_setting(Statement kind, std::string_view& rest) {
    if (kind == Statement::objective) {
      constexpr std::array<std::string_view, 3> words{"seize", "rout", "leader"};
      stage_.objective = Objective(read_keyword(input_, take_word(rest), "objective", words));
    } else if (kind == Statement::counters) {
      constexpr std::array<std::string_view, 2> words{"off", "on"};
      stage_.counters = read_keyword(input_, take_word(rest), "counters setting", words) == 1;
    } else if (kind == Statement::rounds) {
      constexpr auto most = std::numeric_limits<std::int64_t>::max();
      stage_.rounds = read_number(input_, take_word(rest), "rounds", 0, most);
    } else if (kind == Statement::throne) {
      stage_.throne = read_point(input_, rest);
    }
  }

  void add_unit(Side side, std::string_view rest) {
    const std::size_t most = version_ == 1 ? max_units_of_version_1 : max_units;
    if (stage_.units.size() == most) {
      input_.fail(fmt::format("a stage of version {} is past the limit of {}", version_,
                              counted(most, "unit")));
    }
    Unit unit = read_like_earlier_unit(side, rest);
    // The list as it doubles, the name, and the check that names differ.
    charge_.cover(held_bytes_ += 2 * sizeof(Unit) + unit.name.size() + 64);
    stage_.units.push_back(std::move(unit));
    unit_lines_.push_back(input_.line_number());
  }

  // A large stage has few kinds of unit, so the traits of each are read once.
  Unit read_like_earlier_unit(Side side, std::string_view line) {
    constexpr std::size_t most_kinds = 256;
    std::string_view traits = line;
    const std::string_view name = read_name(input_, traits);
    const Point at = read_point(input_, traits);
    auto& kinds = kinds_[static_cast<std::size_t>(side)];
    const auto kind = kinds.find(absl::string_view(traits.data(), traits.size()));
    Unit unit = kind != kinds.end() ? kind->second : read_unit(input_, side, line);
    if (kind == kinds.end() && kinds.size() < most_kinds && traits.size() < max_name_bytes) {
      kinds.emplace(std::string(traits), unit);
    }
    unit.name = name;
    unit.at = at;
    return unit;
  }

  LineReader& input_;
  std::array<absl::flat_hash_map<std::string, Unit>, 2> kinds_;  // by side and traits
  Charge charge_;
  std::uint64_t held_bytes_ = 0;
  int version_ = 1;
  Stage stage_;
  std::array<std::uint64_t, statement_words.size()> lines_{};
  std::vector<std::uint64_t> unit_lines_;
};

}  // namespace

Grid read_map(LineReader& input) { return MapReader(input).read(); }

Unit read_unit(const LineReader& input, Side side, std::string_view rest) {
  const std::string_view name = read_name(input, rest);
  Unit unit{.name = std::string(name), .side = side, .at = read_point(input, rest)};
  TraitReader(input, unit).read(rest);
  return unit;
}

Stage read_stage(LineReader& input, const Budget& budget) {
  budget.activity().begin("loading");
  return StageReader(input, budget).read();
}

Stage load_stage(const std::string& path, const Budget& budget) {
  LineReader input = LineReader::open(path, {}, budget);
  return read_stage(input, budget);
}

Stage parse_stage(std::string text) {
  LineReader input = LineReader::of_text(std::move(text));
  return read_stage(input);
}

}  // namespace seize
