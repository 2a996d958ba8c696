// Compresses a block of records, for checkpoints and spill files. For one thread at a time.
//
// Each word is XORed with the same word of the record before it. The bytes are then laid out in
// planes: the lowest byte of every record's first word, then the next byte, and so on. Records that
// are sorted, or alike, leave most planes nearly all zeros. The planes make one Zstandard frame.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>

#include "hashing/key.hpp"

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace seize::search {

using hashing::Records;
using hashing::Word;

// Not a power of two, or the planes would all fall in one set of the cache.
inline constexpr std::size_t block_words = 4000;

[[nodiscard]] constexpr std::size_t block_records(std::size_t stride) {
  return std::max<std::size_t>(block_words / stride, 1);
}

class BlockEncoder {
 public:
  static constexpr std::size_t memory_bytes = 384 << 10;

  // Valid until the next call.
  [[nodiscard]] std::string_view encode(Records records);

 private:
  std::shared_ptr<ZSTD_CCtx_s> context_;
  std::string planes_;
  std::string frame_;
};

class BlockDecoder {
 public:
  static constexpr std::size_t memory_bytes = 224 << 10;

  // Throws std::runtime_error unless the frame is whole and holds just so many records.
  void decode(std::string_view frame, std::size_t count, std::size_t stride, Word* records);

 private:
  std::shared_ptr<ZSTD_DCtx_s> context_;
  std::string planes_;
};

}  // namespace seize::search
