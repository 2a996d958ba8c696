// Items with their duplicates merged. Bundles of 1, 2, 4, ... copies and a remainder can make up
// any number of them, so k equal items cost a search log2(k) steps instead of k.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "knapsack/exact/problem.hpp"

namespace seize::knapsack::exact {

// Falling efficiency, with equal items side by side.
[[nodiscard]] inline bool goes_before(const Item& a, const Item& b) {
  const Wide lead = Wide{a.profit} * b.weight - Wide{b.profit} * a.weight;
  return lead != 0 ? lead > 0 : a.weight < b.weight;
}

class Bundles {
 public:
  // Keeps the order of the entries, and drops the copies that could never fit.
  void append(std::span<const Entry> entries, std::int64_t capacity) {
    while (!entries.empty()) {
      const Item item = entries.front();
      const auto end = std::ranges::find_if(entries, [&](const Item& e) { return e != item; });
      const std::int64_t count = end - entries.begin();
      const std::int64_t useful = count == 1 ? 1 : std::min(count, capacity / item.weight);
      for (std::int64_t bundled = 0; bundled < useful;) {
        const std::int64_t copies = std::min(bundled + 1, useful - bundled);
        items_.push_back({item.profit * copies, item.weight * copies});
        for (const std::int64_t last = bundled + copies; bundled < last; ++bundled) {
          ids_.push_back(entries[static_cast<std::size_t>(bundled)].id);
        }
        ends_.push_back(ids_.size());
      }
      entries = {end, entries.end()};
    }
  }

  [[nodiscard]] std::span<const Item> items() const { return items_; }

  void flip(std::size_t bundle, Flips& flips) const {
    for (std::size_t i = bundle == 0 ? 0 : ends_[bundle - 1]; i < ends_[bundle]; ++i) {
      flips.push_back(ids_[i]);
    }
  }

 private:
  std::vector<Item> items_;
  std::vector<std::size_t> ids_;
  std::vector<std::size_t> ends_;  // Of each bundle's run in ids_.
};

// All of a remainder, in order of falling efficiency.
[[nodiscard]] inline Bundles bundle(const Remainder& rest) {
  std::vector<Entry> entries = rest.entries;
  std::ranges::sort(entries, [](const Item& a, const Item& b) { return goes_before(a, b); });
  Bundles bundles;
  bundles.append(entries, rest.capacity);
  return bundles;
}

}  // namespace seize::knapsack::exact
