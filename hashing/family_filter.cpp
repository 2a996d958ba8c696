#include "hashing/family_filter.hpp"

#include <algorithm>

namespace seize::hashing {

void FamilyFilter::begin_wave(std::uint64_t parents) {
  constexpr std::uint64_t fewest_parents = 64;
  constexpr Word last_wave = (Word{1} << 31) - 1;
  const std::size_t entry_bytes = (2 + words_) * sizeof(Word);
  const std::uint64_t affordable = charge_.budget().available_bytes() / 16 / entry_bytes;
  const std::uint64_t wanted = parents < fewest_parents ? 0 : std::min(parents / 2, affordable);

  if (++wave_ == last_wave) {
    pages_.discard(0, pages_.bytes());
    wave_ = 1;
  }
  if ((wanted + window) * entry_bytes > 2 * pages_.bytes() && wanted > 0) {
    Pages larger((wanted + window) * entry_bytes);
    charge_.set(larger.bytes());
    pages_ = std::move(larger);
  }
  // A small wave uses only the front, which then stays in the cache.
  capacity_ = wanted == 0 ? 0 : std::min(2 * wanted, pages_.bytes() / entry_bytes - window);
}

}  // namespace seize::hashing
