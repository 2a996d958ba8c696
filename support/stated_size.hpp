// Refuses a file that says itself that it is too large, without reading it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace seize {

// How compressed files begin.
inline constexpr std::string_view gzip_magic = "\x1F\x8B";
inline constexpr std::string_view xz_magic = "\xFD\x37zXZ";

// Throws InputError if the file's length, or the unpacked length in its gzip trailer or xz index,
// is past the limit. Any of these may understate, so the reader must still count.
void check_stated_size(const std::string& path, std::uint64_t limit_bytes);

}  // namespace seize
