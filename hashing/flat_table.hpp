// An exact, lock-free set of short keys, each held whole in its slot and found by linear probing.
//
// A slot is one or two cells, and a cell changes once, from zero, by compare-and-swap. A worker
// fills or matches the cells in order and moves to the next slot at the first mismatch. So two
// workers may fill one slot between them, neither waits, and the one that fills the last cell has
// inserted the key. No cell of a stored key may be zero, so the caller sees to that.
//
// Probes start at a group of slots within one cache line. Most keys offered by a search are already
// there, so a batch first drops those that are in their home group, with no branch to mispredict.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <span>

#include "hashing/key.hpp"
#include "hashing/slot_array.hpp"

namespace seize::hashing {

template <class Cell, std::size_t CellCount>
class FlatTable {
 public:
  using Slot = std::array<Cell, CellCount>;

  FlatTable(unsigned workers, const Budget& budget)
      : array_(sizeof(Slot), workers, budget, move_slots) {}

  // Inserts slot_of(0) .. slot_of(count - 1), lists in `fresh` the indices of those that were new,
  // and returns how many. Inserts none if it throws.
  template <class SlotOf>
  std::size_t insert(unsigned worker, std::size_t count, SlotOf slot_of, std::uint32_t* fresh) {
    SlotArray::Access access(array_, worker, count);
    Slot* const slots = array_.slots<Slot>();
    const std::size_t capacity = array_.capacity();

    assert(count <= batch_keys);
    std::array<Slot*, batch_keys + lookahead> homes;
    for (std::size_t index = 0; index < count; ++index) {
      homes[index] = home(slot_of(index), slots, capacity);
    }
    std::fill_n(&homes[count], lookahead, slots);
    for (std::size_t index = 0; index < lookahead; ++index) __builtin_prefetch(homes[index]);

    // In short runs, so that the groups of the keys that remain are still in the nearest cache.
    std::size_t inserted = 0;
    for (std::size_t first = 0; first < count; first += run) {
      std::array<std::uint32_t, run> absent;
      std::size_t absent_count = 0;
      for (std::size_t index = first; index < std::min(count, first + run); ++index) {
        __builtin_prefetch(homes[index + lookahead]);
        absent[absent_count] = static_cast<std::uint32_t>(index);
        absent_count += look(homes[index], slot_of(index)).found ? 0 : 1;
      }
      for (const std::uint32_t index : std::span(absent).first(absent_count)) {
        fresh[inserted] = index;
        inserted += find_or_insert(slot_of(index), homes[index], slots, slots + capacity) ? 1 : 0;
      }
    }
    access.count_filled(inserted);
    return inserted;
  }

  // These need that no worker is active.
  [[nodiscard]] std::uint64_t size() const { return array_.filled(); }
  void reset(std::uint64_t expected) { array_.reset(expected); }
  template <class Visit>
  void for_each(Visit visit) const {
    const Slot* const slots = array_.slots<Slot>();
    for (std::size_t index = 0; index < array_.capacity(); ++index) {
      if (slots[index][0] != 0) visit(slots[index]);
    }
  }

 private:
  static constexpr std::size_t group = 4;
  static constexpr std::size_t lookahead = 32;  // groups on their way from memory
  static constexpr std::size_t run = 32;

  static Slot* home(const Slot& key, Slot* slots, std::size_t capacity) {
    const Word hash = CellCount == 1 ? hash_word(key[0]) : hash_pair(key[0], key.back());
    return slots + scale(hash, capacity / group) * group;
  }

  struct Glance {
    bool found = false;
    std::size_t others = 0;  // slots, from the first, that are known to hold other keys
  };

  // Slots of a group fill in order. One whose first cell matches may yet become this key.
  static Glance look(Slot* first, const Slot& key) {
    Glance glance;
    bool all_others = true;
#pragma GCC unroll 4
    for (std::size_t index = 0; index < group; ++index) {
      const Cell cell = load(first[index][0]);
      const bool ends_alike = CellCount == 1 || load(first[index].back()) == key.back();
      glance.found |= (cell == key[0]) & ends_alike;
      all_others &= (cell != 0) & (cell != key[0]);
      glance.others += all_others ? 1 : 0;
    }
    return glance;
  }

  static Cell load(Cell& cell) { return std::atomic_ref(cell).load(std::memory_order_relaxed); }

  enum class Match : std::uint8_t { other, same, filled };

  // Relaxed order is enough: a cell publishes nothing but its own value.
  static Match fill_or_match(Cell& cell, Cell value) {
    const std::atomic_ref shared(cell);
    Cell found = shared.load(std::memory_order_relaxed);
    if (found == 0 && shared.compare_exchange_strong(found, value, std::memory_order_relaxed)) {
      return Match::filled;
    }
    return found == value ? Match::same : Match::other;
  }

  static bool find_or_insert(const Slot key, Slot* first, Slot* begin, Slot* end) {
    for (;; first = first + group == end ? begin : first + group) {
      for (Slot* slot = first + look(first, key).others; slot < first + group; ++slot) {
        Match match = fill_or_match((*slot)[0], key[0]);
        if (CellCount == 2 && match != Match::other)
          match = fill_or_match(slot->back(), key.back());
        if (match != Match::other) return match == Match::filled;
      }
    }
  }

  static void move_slots(const void* from, std::size_t count, void* to, std::size_t capacity) {
    const auto* const old_slots = static_cast<const Slot*>(from);
    auto* const slots = static_cast<Slot*>(to);
    std::array<Slot, 256> keys;
    for (std::size_t first = 0; first < count; first += keys.size()) {
      // Gathering the filled slots first avoids a branch that cannot be predicted.
      std::size_t filled = 0;
      for (std::size_t index = first; index < std::min(count, first + keys.size()); ++index) {
        keys[filled] = old_slots[index];
        filled += old_slots[index][0] != 0 ? 1 : 0;
      }
      for (std::size_t index = 0; index < filled; ++index) {
        find_or_insert(keys[index], home(keys[index], slots, capacity), slots, slots + capacity);
      }
    }
  }

  SlotArray array_;
};

}  // namespace seize::hashing
