// Numbers distinct keys 0, 1, 2, ... in the order of their arrival. Exact, and for one thread.
#pragma once

#include <algorithm>
#include <optional>

#include "hashing/key.hpp"
#include "support/memory.hpp"

namespace seize::hashing {

class KeyIndex {
 public:
  struct Entry {
    std::size_t id;
    bool is_new;
  };

  KeyIndex(std::size_t words, const Budget& budget)
      : words_(words), keys_(budget), slots_(least_slots, 0, budget) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  // Valid until the next insertion.
  [[nodiscard]] const Word* operator[](std::size_t id) const { return &keys_[id * words_]; }

  [[nodiscard]] std::optional<std::size_t> find(const Word* key) const {
    const std::size_t slot = slots_[probe(key)];
    return slot == 0 ? std::nullopt : std::optional(slot - 1);
  }

  // Changes nothing if it throws.
  Entry insert(const Word* key) {
    if (2 * size_ >= slots_.size()) grow();
    std::size_t& slot = slots_[probe(key)];
    if (slot != 0) return {slot - 1, false};
    keys_.insert(keys_.end(), key, key + words_);
    slot = ++size_;
    return {slot - 1, true};
  }

  // Takes time in proportion to the keys held.
  void clear() {
    if (size_ == 0) return;
    slots_.assign(std::clamp(4 * size_, least_slots, slots_.size()), 0);
    keys_.clear();
    size_ = 0;
  }

 private:
  static constexpr std::size_t least_slots = 32;

  // The slot that holds the key, or the empty one where it belongs.
  [[nodiscard]] std::size_t probe(const Word* key) const {
    std::size_t index = scale(hash_key(key, words_), slots_.size());
    while (slots_[index] != 0 && !equal_keys((*this)[slots_[index] - 1], key, words_)) {
      index = index + 1 == slots_.size() ? 0 : index + 1;
    }
    return index;
  }

  void grow() {
    slots_.assign(2 * slots_.size(), 0);
    for (std::size_t id = 0; id < size_; ++id) slots_[probe((*this)[id])] = id + 1;
  }

  std::size_t words_;
  std::size_t size_ = 0;
  ChargedVector<Word> keys_;
  ChargedVector<std::size_t> slots_;  // an id plus one, or 0
};

}  // namespace seize::hashing
