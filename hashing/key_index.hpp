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
    const Word slot = slots_[probe(key, hash_key(key, words_))];
    return slot == 0 ? std::nullopt : std::optional(id_in(slot));
  }

  void prefetch(const Word* key) const {
    __builtin_prefetch(&slots_[scale(hash_key(key, words_), slots_.size())]);
  }

  // Changes nothing if it throws.
  Entry insert(const Word* key) {
    if (2 * size_ >= slots_.size()) grow();
    const Word hash = hash_key(key, words_);
    Word& slot = slots_[probe(key, hash)];
    if (slot != 0) return {id_in(slot), false};
    keys_.insert(keys_.end(), key, key + words_);
    slot = slot_for(size_, hash);
    return {size_++, true};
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

  // A slot is 0, or an id plus one under a tag from the key's hash, which spares most comparisons.
  static constexpr unsigned id_bits = 44;
  static constexpr Word slot_for(std::size_t id, Word hash) {
    return (hash >> 16 << id_bits) | (id + 1);
  }
  static constexpr std::size_t id_in(Word slot) { return (slot & ((Word{1} << id_bits) - 1)) - 1; }

  [[nodiscard]] std::size_t after(std::size_t index) const {
    return index + 1 == slots_.size() ? 0 : index + 1;
  }

  // The slot that holds the key, or the empty one where it belongs.
  [[nodiscard]] std::size_t probe(const Word* key, Word hash) const {
    const auto holds_key = [&](Word slot) {
      return slot == slot_for(id_in(slot), hash) && equal_keys((*this)[id_in(slot)], key, words_);
    };
    std::size_t index = scale(hash, slots_.size());
    while (slots_[index] != 0 && !holds_key(slots_[index])) index = after(index);
    return index;
  }

  void grow() {
    slots_.assign(2 * slots_.size(), 0);
    constexpr std::size_t lookahead = 16;
    for (std::size_t id = 0; id < size_; ++id) {
      prefetch((*this)[std::min(id + lookahead, size_ - 1)]);
      const Word hash = hash_key((*this)[id], words_);
      slots_[probe((*this)[id], hash)] = slot_for(id, hash);
    }
  }

  std::size_t words_;
  std::size_t size_ = 0;
  ChargedVector<Word> keys_;
  ChargedVector<Word> slots_;
};

}  // namespace seize::hashing
