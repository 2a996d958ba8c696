// The bytes of an input, with compression and UTF-16 undone. Both are recognised by content.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

namespace seize {

class ByteSource {
 public:
  virtual ~ByteSource() = default;
  // Fills a front part of `buffer` and returns its length, which is 0 only at the end. The buffer
  // holds at least 16 bytes. Throws InputError.
  virtual std::size_t read(std::span<char> buffer) = 0;
};

// "-" is standard input. `name` is what messages call the input.
[[nodiscard]] std::unique_ptr<ByteSource> open_bytes(const std::string& path,
                                                     const std::string& name);
[[nodiscard]] std::unique_ptr<ByteSource> bytes_of(std::string content, const std::string& name);

}  // namespace seize
