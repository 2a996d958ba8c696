// Runs the search library on puzzles whose counts are known, for comparison with other tools.
//
//   puzzles sliding ROWSxCOLS | hanoi DISCS  [--threads N] [--memory SIZE] [--json]
#include <fmt/format.h>

#include <array>
#include <bit>
#include <cstdio>
#include <span>

#include "search/search.hpp"
#include "support/error.hpp"
#include "support/resources.hpp"
#include "support/text.hpp"

namespace seize::bench {
namespace {

using search::Word;

// Four bits a cell, holding its tile's number. The blank is 0 and starts in a corner.
class Sliding {
 public:
  Sliding(int rows, int columns) : cells_(rows * columns), columns_(columns) {}

  [[nodiscard]] search::Shape shape() const { return {4UL * cells_, 4UL * cells_}; }

  void start(Word* key) const {
    for (int cell = 0; cell < cells_; ++cell) *key |= static_cast<Word>(cell) << (4 * cell);
  }

  void expand(const Word* key, search::Successors& out) const {
    constexpr Word low_bits = 0x1111111111111111;
    const Word board = *key;
    const int blank =
        std::countr_zero(~(board | board >> 1 | board >> 2 | board >> 3) & low_bits) / 4;
    const auto slide = [&](int cell) {
      const Word tile = board >> (4 * cell) & 15;
      *out.next(key) = board ^ tile << (4 * cell) ^ tile << (4 * blank);
    };
    if (blank % columns_ > 0) slide(blank - 1);
    if (blank % columns_ < columns_ - 1) slide(blank + 1);
    if (blank >= columns_) slide(blank - columns_);
    if (blank + columns_ < cells_) slide(blank + columns_);
  }

 private:
  int cells_;
  int columns_;
};

// Four pegs. Two bits a disc, the smallest first, holding its peg.
class Hanoi {
 public:
  explicit Hanoi(int discs) : discs_(discs), low_bits_(0x5555555555555555 >> (64 - 2 * discs)) {}

  [[nodiscard]] search::Shape shape() const { return {2UL * discs_, 2UL * discs_}; }
  static void start(Word* key) { *key = 0; }

  void expand(const Word* key, search::Successors& out) const {
    const Word pegs = *key;
    // The low bit of each peg's smallest disc, less one so that an empty peg is the largest.
    std::array<Word, 4> tops{};
    for (Word peg = 0; peg < 4; ++peg) {
      const Word difference = pegs ^ peg * low_bits_;
      const Word discs = ~(difference | difference >> 1) & low_bits_;
      tops[peg] = (discs & -discs) - 1;
    }
    // Between two pegs, only the smaller of their top discs can move.
    for (Word one = 0; one < 4; ++one) {
      for (Word other = one + 1; other < 4; ++other) {
        const Word disc = std::min(tops[one], tops[other]) + 1;
        if (disc != 0) *out.next(key) = pegs ^ disc * (one ^ other);
      }
    }
  }

 private:
  int discs_;
  Word low_bits_;
};

int number_in(std::string_view text, int least, int most) {
  const auto value = parse_integer(text);
  if (value && *value >= least && *value <= most) return static_cast<int>(*value);
  throw UserError(fmt::format("expected a number from {} to {}, not {}", least, most, quote(text)));
}

std::unique_ptr<search::Space> make_puzzle(std::string_view name, std::string_view size) {
  if (name == "hanoi")
    return std::make_unique<search::ModelSpace<Hanoi>>(Hanoi(number_in(size, 1, 32)));
  const auto sides = split(size, 'x');
  if (name != "sliding" || sides.size() != 2) throw UserError("unknown puzzle or size");
  const int rows = number_in(sides[0], 1, 16);
  return std::make_unique<search::ModelSpace<Sliding>>(
      Sliding(rows, number_in(sides[1], 1, 16 / rows)));
}

int run_puzzle(std::span<char* const> words) {
  Limits limits{.threads = default_threads(), .memory_bytes = default_memory_bytes()};
  bool as_json = false;
  std::vector<std::string_view> operands;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const std::string_view word = words[index];
    const bool has_value = index + 1 < words.size();
    if (word == "--json") {
      as_json = true;
    } else if (word == "--threads" && has_value) {
      limits.threads = number_in(words[++index], 1, 4096);
    } else if (word == "--memory" && has_value && parse_bytes(words[index + 1])) {
      limits.memory_bytes = *parse_bytes(words[++index]);
    } else {
      operands.push_back(word);
    }
  }
  if (operands.size() != 2) throw UserError("expected a puzzle and its size");

  const auto puzzle = make_puzzle(operands[0], operands[1]);
  const Stopwatch clock;
  const auto result = search::run(*puzzle, {.question = search::Question::census}, Budget(limits));
  const double seconds = clock.seconds();
  const bool complete = result.stop == Stop::none;
  if (as_json) {
    fmt::print(R"({{"census":[{}],"complete":{},"states":{},"seconds":{},"serial_seconds":{},)"
               R"("peak_memory_bytes":{},"threads":{}}})"
               "\n",
               fmt::join(result.census, ","), complete, result.states, seconds,
               result.serial_seconds, peak_resident_bytes(), limits.threads);
  } else {
    fmt::print("{}\n{}{} in {:.3f} s, {} at peak\n", fmt::join(result.census, " "),
               complete ? "" : "incomplete: ", counted(result.states, "state"), seconds,
               format_bytes(peak_resident_bytes()));
  }
  return complete ? 0 : 3;
}

}  // namespace
}  // namespace seize::bench

int main(int argc, char** argv) {
  try {
    return seize::bench::run_puzzle({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr,
                 "puzzles: %s\nusage: puzzles sliding ROWSxCOLS | hanoi DISCS "
                 "[--threads N] [--memory SIZE] [--json]\n",
                 error.what());
    return 2;
  }
}
