#include "support/stated_size.hpp"

#include <fmt/core.h>
#include <lzma.h>
#include <sys/stat.h>

#include <fstream>

#include "support/error.hpp"
#include "support/text.hpp"

namespace seize {
namespace {

// Zeros stand for what is not there.
std::string bytes_at(std::ifstream& file, std::int64_t offset, std::size_t count) {
  std::string bytes(count, '\0');
  file.seekg(offset, offset < 0 ? std::ios::end : std::ios::beg);
  file.read(bytes.data(), static_cast<std::streamsize>(count));
  return bytes;
}

const std::uint8_t* as_octets(const std::string& bytes) {
  return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

// Of the last member, modulo 2^32.
std::uint64_t size_in_gzip_trailer(std::ifstream& file, std::uint64_t file_bytes) {
  const std::string trailer = bytes_at(file, -4, 4);
  std::uint64_t size = 0;
  for (int place = 0; place < 4; ++place)
    size |= std::uint64_t{as_octets(trailer)[place]} << 8 * place;
  constexpr std::uint64_t best_ratio = 1032;  // of deflate; a greater size is no trailer's
  return size / best_ratio <= file_bytes ? size : 0;
}

// Of the last stream.
std::uint64_t size_in_xz_index(std::ifstream& file) {
  constexpr std::int64_t footer_bytes = LZMA_STREAM_HEADER_SIZE;
  std::uint64_t memory_bytes = 16 << 20;
  lzma_stream_flags footer{};
  const std::string tail = bytes_at(file, -footer_bytes, footer_bytes);
  if (lzma_stream_footer_decode(&footer, as_octets(tail)) != LZMA_OK) return 0;
  if (footer.backward_size > memory_bytes) return 0;

  const auto index_bytes = static_cast<std::int64_t>(footer.backward_size);
  const std::string packed = bytes_at(file, -footer_bytes - index_bytes, index_bytes);
  lzma_index* index = nullptr;
  std::size_t used = 0;
  if (lzma_index_buffer_decode(&index, &memory_bytes, nullptr, as_octets(packed), &used,
                               packed.size()) != LZMA_OK) {
    return 0;
  }
  const std::uint64_t size = lzma_index_uncompressed_size(index);
  lzma_index_end(index, nullptr);
  return size;
}

}  // namespace

void check_stated_size(const std::string& path, std::uint64_t limit_bytes) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return;
  std::uint64_t size = status.st_size;
  std::ifstream file(path, std::ios::binary);
  const std::string head = bytes_at(file, 0, xz_magic.size());
  if (head.starts_with(gzip_magic)) size = size_in_gzip_trailer(file, size);
  if (head.starts_with(xz_magic)) size = size_in_xz_index(file);
  if (size <= limit_bytes) return;
  // Any four bytes pass for a gzip trailer.
  throw InputError(
      path, 0,
      fmt::format("the input is larger than the limit of {}{}", format_bytes(limit_bytes),
                  head.starts_with(gzip_magic) ? ", or is cut short" : ""));
}

}  // namespace seize
