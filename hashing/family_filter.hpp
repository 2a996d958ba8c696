// Spares a table most of its repeated keys, by asking about 64 of them at once.
//
// A *family* is up to 64 keys that differ in one field: a stem, a number that names the field and
// its range, and a bit for each member. The filter remembers which members have been offered. It
// may forget or overlook a family, which only lets repeats through; it compares stems whole, so it
// never holds back a member that was not offered. Any thread may call `unseen`, and none waits.
#pragma once

#include <atomic>

#include "hashing/key.hpp"
#include "support/memory.hpp"

namespace seize::hashing {

class FamilyFilter {
 public:
  FamilyFilter(std::size_t words, const Budget& budget) : words_(words), charge_(budget) {}

  // Makes room for the families of so many more parents, if memory is plentiful, and keeps what it
  // can. No thread may be in `unseen`.
  void reserve(std::uint64_t parents);

  // Likewise.
  void clear() { forget(capacity_); }

  // Those of `members` that were not offered before. They count as offered from now on.
  Word unseen(const Word* stem, std::uint32_t family, Word members) {
    if (capacity_ == 0) return members;
    const Word ready = Word{family} << 32 | wave_ << 1 | 1;
    const std::size_t home = home_of(stem, family);
    for (std::size_t index = home; index < home + window; ++index) {
      Word* const entry = entry_at(index);
      const std::atomic_ref header(entry[0]);
      Word found = header.load(std::memory_order_acquire);
      if (found == ready && equal_keys(entry + 2, stem, words_)) {
        const std::atomic_ref offered(entry[1]);
        if ((members & ~offered.load(std::memory_order_relaxed)) == 0) return 0;
        return members & ~offered.fetch_or(members, std::memory_order_relaxed);
      }
      if (is_current(found)) continue;
      if (header.compare_exchange_strong(found, ready - 1)) {
        entry[1] = members;
        copy_key(entry + 2, stem, words_);
        header.store(ready, std::memory_order_release);
      }
      break;
    }
    return members;
  }

  [[nodiscard]] bool is_worth_prefetching() const { return capacity_ > 1 << 16; }
  // Only if that holds.
  void prefetch(const Word* stem, std::uint32_t family) const {
    __builtin_prefetch(entry_at(home_of(stem, family)));
    __builtin_prefetch(entry_at(home_of(stem, family) + 2));
  }

 private:
  static constexpr std::size_t window = 6;

  // Neighbouring families are often asked about together.
  [[nodiscard]] std::size_t home_of(const Word* stem, std::uint32_t family) const {
    return scale(hash_key(stem, words_) + hash_word(family / 2), capacity_);
  }
  [[nodiscard]] Word* entry_at(std::size_t index) const {
    return pages_.as<Word>() + index * (2 + words_);
  }
  void forget(std::uint64_t capacity);
  [[nodiscard]] std::uint64_t estimate_filled() const;
  [[nodiscard]] bool is_current(Word header) const {
    return static_cast<std::uint32_t>(header) >> 1 == wave_;
  }

  // An entry is a header, the members offered, and the stem. The header holds the family, the wave
  // (an entry of an earlier wave is free), and in its lowest bit whether the rest is written.
  std::size_t words_;
  Charge charge_;
  Pages pages_;
  std::size_t capacity_ = 0;
  Word wave_ = 0;
};

}  // namespace seize::hashing
