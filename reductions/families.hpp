// The benchmark families (docs/families.md). A family, a size and a seed fix a stage, byte for byte
// and on every platform. Any thread may call these functions.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/rules/stage.hpp"
#include "reductions/formula.hpp"

namespace seize::reductions {

inline constexpr std::uint64_t default_seed = 1;

struct Instance {
  Stage stage;
  std::optional<Formula> formula;  // if the stage is compiled from one
};

struct Family {
  std::string_view name;
  std::string_view summary;  // one line, which says what SIZE counts
  int least_size = 1;
  int most_size = 1;
  bool seeded = false;  // does the seed matter?
  Instance (*make)(int size, std::uint64_t seed) = nullptr;
  // Whether the stage can be won, from its formula and with no game search. Nothing if there is no
  // formula, or it is too large to decide.
  std::optional<bool> (*expect_win)(const Instance& instance) = nullptr;
};

[[nodiscard]] std::span<const Family> families();

// Throws UserError, with a suggestion, for an unknown name.
[[nodiscard]] const Family& find_family(std::string_view name);

// Throws UserError for a size outside the family's range, or a stage past a stated limit.
[[nodiscard]] Instance generate(const Family& family, std::int64_t size,
                                std::uint64_t seed = default_seed);

// The command that makes it again: "seize generate qbf-random 6 --seed 2".
[[nodiscard]] std::string recipe(const Family& family, std::int64_t size, std::uint64_t seed);

}  // namespace seize::reductions
