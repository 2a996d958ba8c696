// Numbers the HP values that one unit can ever have, from the lowest.
//
// With few HP the values are found exactly: 11 HP under strikes for 9 and 11 is one of 0, 2 and 11,
// which needs two bits. With many, they are taken to be every step of the greatest common divisor.
#pragma once

#include <cstdint>
#include <vector>

namespace seize::packed {

struct HpHistory {
  int start = 1;
  int max = 1;
  std::vector<int> losses;  // each above 0
  std::vector<int> gains;
  bool stores_death = true;  // false if the unit's death ends the game

  friend auto operator<=>(const HpHistory&, const HpHistory&) = default;
};

class HpScale {
 public:
  explicit HpScale(const HpHistory& history);

  [[nodiscard]] int size() const { return size_; }
  // If so, code 0 is HP 0.
  [[nodiscard]] bool has_death() const { return has_death_; }

  [[nodiscard]] int value(std::uint64_t code) const {
    if (!values_.empty()) return values_[code];
    const int steps = static_cast<int>(code) - (has_death_ ? 1 : 0);
    return steps < 0 ? 0 : lowest_ + steps * step_;
  }
  // `hp` is above 0.
  [[nodiscard]] std::uint64_t code(int hp) const {
    return values_.empty() ? (hp - lowest_) / step_ + (has_death_ ? 1 : 0) : codes_[hp];
  }

 private:
  void list_values(const HpHistory& history);

  int size_ = 1;
  bool has_death_ = false;
  std::vector<int> values_;
  std::vector<std::uint8_t> codes_;  // by HP
  int lowest_ = 1;
  int step_ = 1;
};

}  // namespace seize::packed
