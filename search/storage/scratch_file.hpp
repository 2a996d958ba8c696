// A file with no name, so that it vanishes however the process ends. Any thread may call any
// member.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace seize::search {

// Creates it, with its parents, if need be. Throws OutputError.
void make_writable_directory(const std::string& path);

class ScratchFile {
 public:
  // This and `append` throw OutputError.
  ScratchFile(std::string directory, std::atomic<std::uint64_t>& bytes_written);
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile();

  // Returns where the bytes lie.
  std::uint64_t append(std::string_view bytes);
  void read(std::uint64_t offset, std::span<char> buffer) const;
  // Reads from the start, each call going on from the last.
  [[nodiscard]] auto reader() const {
    return [this, offset = std::uint64_t{0}](std::span<char> buffer) mutable {
      read(offset, buffer);
      offset += buffer.size();
    };
  }

 private:
  std::string directory_;
  std::atomic<std::uint64_t>& bytes_written_;
  int descriptor_ = -1;
  std::atomic<std::uint64_t> size_ = 0;
};

}  // namespace seize::search
