// HP or uses in the order encoding: a literal for "at least this", at each value that can occur.
#pragma once

#include <algorithm>
#include <map>

#include "engine/bmc/circuit.hpp"

namespace seize::bmc {

class Amount {
 public:
  explicit Amount(int value) : at_least_{{value, yes}} {}

  [[nodiscard]] Literal at_least(int value) const {
    const auto next = at_least_.lower_bound(value);
    return next == at_least_.end() ? no : next->second;
  }

  // It stops at 0.
  void lose(Circuit& circuit, Literal when, int loss) {
    if (when == no || loss == 0) return;
    change([&](int value) { return std::max(value - loss, 0); },
           [&](int value) {
             return circuit.any_if(at_least(value), {-when, at_least(value + loss)});
           });
  }

  // It stops at `most`, and 0 stays 0.
  void gain(Circuit& circuit, Literal when, int gain, int most) {
    if (when == no) return;
    change(
        [&](int value) { return std::min(value + gain, most); },
        [&](int value) {
          return -circuit.any_if(-at_least(value), {-when, -at_least(std::max(value - gain, 1))});
        });
  }

 private:
  // Each value may stay, or become its `image`. `reaches` defines the literal of a value above 0.
  template <class Image, class Reaches>
  void change(Image image, Reaches reaches) {
    std::map<int, Literal> changed;
    for (const auto& [old, literal] : at_least_) {
      for (const int value : {old, image(old)}) changed[value] = value == 0 ? yes : reaches(value);
    }
    std::erase_if(changed, [](const auto& entry) { return entry.second == no; });
    at_least_ = std::move(changed);
  }

  std::map<int, Literal> at_least_;
};

}  // namespace seize::bmc
