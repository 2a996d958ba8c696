// The techniques that `solve` adds to plain search: their names, switches and counters.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace seize::pruning {

template <class Enum>
class EnumSet {
 public:
  [[nodiscard]] constexpr bool has(Enum member) const { return (bits_ & bit(member)) != 0; }
  [[nodiscard]] constexpr EnumSet with(Enum member) const { return EnumSet(bits_ | bit(member)); }
  [[nodiscard]] static constexpr EnumSet all_but(Enum member) { return EnumSet(~bit(member)); }

  constexpr EnumSet() = default;

 private:
  explicit constexpr EnumSet(std::uint64_t bits) : bits_(bits) {}
  static constexpr std::uint64_t bit(Enum member) {
    return std::uint64_t{1} << static_cast<unsigned>(member);
  }

  std::uint64_t bits_ = 0;
};

enum class Technique : std::uint8_t {
  relaxation,
  dead_ends,
  bounds,
  spans,
  ordering,
  zones,
  symmetry,
  dominance,
  beam,
  best_first,
};
using Techniques = EnumSet<Technique>;

struct TechniqueInfo {
  Technique technique;
  std::string_view name;
  std::string_view purpose;
  bool has_counter = true;
};

inline constexpr std::array<TechniqueInfo, 10> all_techniques{{
    {Technique::relaxation, "relaxation", "try first to decide the stage a unit at a time"},
    {Technique::dead_ends, "dead-ends", "drop positions that the relaxation proves lost"},
    {Technique::bounds, "bounds", "drop positions that are too far from a win"},
    {Technique::spans, "spans", "let units that are far apart act in one order only", false},
    {Technique::ordering, "ordering", "do likewise for nearer units that cannot interact"},
    {Technique::zones, "zones", "keep a unit that nobody can notice from wandering"},
    {Technique::symmetry, "symmetry", "merge states that differ in the names of equal units"},
    {Technique::dominance, "dominance", "drop states with less of the Lord's HP or of a staff"},
    {Technique::beam, "beam", "look for a first plan by beam search"},
    {Technique::best_first, "best-first", "raise the lower bound by best-first search"},
}};

// docs/pruning.md says what each counts.
class Counters {
 public:
  [[nodiscard]] std::uint64_t& operator[](Technique technique) {
    return counts_[static_cast<std::size_t>(technique)];
  }
  [[nodiscard]] std::uint64_t operator[](Technique technique) const {
    return counts_[static_cast<std::size_t>(technique)];
  }
  Counters& operator+=(const Counters& other) {
    for (std::size_t index = 0; index < counts_.size(); ++index) {
      counts_[index] += other.counts_[index];
    }
    return *this;
  }

 private:
  std::array<std::uint64_t, all_techniques.size()> counts_{};
};

}  // namespace seize::pruning
