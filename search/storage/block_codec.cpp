#include "search/storage/block_codec.hpp"

#include <zstd.h>

#include <new>
#include <stdexcept>
#include <utility>

namespace seize::search {

std::string_view BlockEncoder::encode(Records records) {
  if (!context_) {
    context_.reset(ZSTD_createCCtx(), ZSTD_freeCCtx);
    if (!context_) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
  }
  const auto [words, count, stride] = records;
  planes_.resize(count * stride * sizeof(Word));
  for (std::size_t column = 0; column < stride; ++column) {
    char* const planes = planes_.data() + column * sizeof(Word) * count;
    Word previous = 0;
    for (std::size_t row = 0; row < count; ++row) {
      const Word word = words[row * stride + column];
      const Word change = word ^ std::exchange(previous, word);
#pragma GCC unroll 8
      for (std::size_t byte = 0; byte < sizeof(Word); ++byte) {
        planes[byte * count + row] = static_cast<char>(change >> (8 * byte));
      }
    }
  }
  frame_.resize(ZSTD_compressBound(planes_.size()));
  const std::size_t size =
      ZSTD_compress2(context_.get(), frame_.data(), frame_.size(), planes_.data(), planes_.size());
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();  // the only way for it to fail
  return {frame_.data(), size};
}

void BlockDecoder::decode(std::string_view frame, std::size_t count, std::size_t stride,
                          Word* records) {
  if (!context_) context_.reset(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!context_) throw std::bad_alloc();
  planes_.resize(count * stride * sizeof(Word));
  if (ZSTD_decompressDCtx(context_.get(), planes_.data(), planes_.size(), frame.data(),
                          frame.size()) != planes_.size()) {
    throw std::runtime_error("a block of states was read back damaged");
  }
  for (std::size_t column = 0; column < stride; ++column) {
    const char* const planes = planes_.data() + column * sizeof(Word) * count;
    Word word = 0;
    for (std::size_t row = 0; row < count; ++row) {
#pragma GCC unroll 8
      for (std::size_t byte = 0; byte < sizeof(Word); ++byte) {
        word ^= Word{static_cast<unsigned char>(planes[byte * count + row])} << (8 * byte);
      }
      records[row * stride + column] = word;
    }
  }
}

}  // namespace seize::search
