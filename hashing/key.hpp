// A key is a string of bits in whole words, lowest first, with the unused high bits zero.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace seize::hashing {

using Word = std::uint64_t;

[[nodiscard]] constexpr std::size_t words_for(std::size_t bits) {
  return bits == 0 ? 1 : (bits + 63) / 64;
}

// Most keys have at most three words, and for those a call to memcpy would cost more than the copy.
inline void copy_key(Word* to, const Word* from, std::size_t words) {
  to[0] = from[0];
  if (words == 1) return;
  to[1] = from[1];
  if (words == 2) return;
  to[2] = from[2];
  if (words > 3) std::memcpy(to + 3, from + 3, (words - 3) * sizeof(Word));
}

[[nodiscard]] inline bool equal_keys(const Word* a, const Word* b, std::size_t words) {
  for (std::size_t i = 0; i < words; ++i) {
    if (a[i] != b[i]) return false;
  }
  return true;
}

// Tables index by the high bits, and these depend on every bit of the input.
[[nodiscard]] constexpr Word hash_word(Word word) {
  word *= 0x9E3779B97F4A7C15;
  return (word ^ (word >> 32)) * 0xD6E8FEB86659FD93;
}

[[nodiscard]] constexpr Word hash_pair(Word first, Word second) {
  const Word mixed = second * 0xC2B2AE3D27D4EB4F;
  return hash_word(first ^ mixed ^ (mixed >> 32));
}

// XXH3.
[[nodiscard]] Word hash_bytes(const void* data, std::size_t bytes);

[[nodiscard, gnu::always_inline]] inline Word hash_key(const Word* key, std::size_t words) {
  if (words == 1) return hash_word(key[0]);
  if (words == 2) return hash_pair(key[0], key[1]);
  if (words == 3) return hash_pair(hash_pair(key[0], key[1]), key[2]);
  return hash_bytes(key, words * sizeof(Word));
}

// Maps a hash to 0 .. size - 1 by its high bits, keeping the order of hashes, for any size.
[[nodiscard]] constexpr std::size_t scale(Word hash, std::size_t size) {
  return static_cast<std::size_t>((static_cast<__uint128_t>(hash) * size) >> 64);
}

// Keys that lie `stride` words apart, each perhaps followed by other data.
struct Records {
  const Word* data = nullptr;
  std::size_t count = 0;
  std::size_t stride = 1;

  [[nodiscard]] const Word* operator[](std::size_t index) const { return data + index * stride; }
  [[nodiscard]] Records slice(std::size_t first, std::size_t length) const {
    return {(*this)[first], length, stride};
  }
};

// The most keys that a table takes in one call.
inline constexpr std::size_t batch_keys = 512;

}  // namespace seize::hashing
