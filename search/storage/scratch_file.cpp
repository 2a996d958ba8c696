#include "search/storage/scratch_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "support/output_file.hpp"

namespace seize::search {
namespace {

[[noreturn]] void fail_to_write(const std::string& directory, int error) {
  throw OutputError(fmt::format("{}: cannot write: {}", directory, std::strerror(error)));
}

}  // namespace

void make_writable_directory(const std::string& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) fail_to_write(path, error.value());
  if (::access(path.c_str(), W_OK | X_OK) != 0) fail_to_write(path, errno);
}

ScratchFile::ScratchFile(std::string directory, std::atomic<std::uint64_t>& bytes_written)
    : directory_(std::move(directory)),
      bytes_written_(bytes_written),
      descriptor_(::open(directory_.c_str(), O_RDWR | O_TMPFILE | O_CLOEXEC, 0600)) {
  if (descriptor_ >= 0) return;
  // Network file systems know no O_TMPFILE.
  std::string name = directory_ + "/.seize-spill-XXXXXX";
  descriptor_ = ::mkostemp(name.data(), O_CLOEXEC);
  if (descriptor_ < 0) fail_to_write(directory_, errno);
  ::unlink(name.c_str());
}

ScratchFile::~ScratchFile() { ::close(descriptor_); }

std::uint64_t ScratchFile::append(std::string_view bytes) {
  const std::uint64_t offset = size_.fetch_add(bytes.size());
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = ::pwrite(descriptor_, bytes.data() + done, bytes.size() - done,
                                   static_cast<off_t>(offset + done));
    if (count < 0 && errno != EINTR) fail_to_write(directory_, errno);
    if (count > 0) done += count;
  }
  bytes_written_ += bytes.size();
  return offset;
}

void ScratchFile::read(std::uint64_t offset, std::span<char> buffer) const {
  for (std::size_t done = 0; done < buffer.size();) {
    const ssize_t count = ::pread(descriptor_, buffer.data() + done, buffer.size() - done,
                                  static_cast<off_t>(offset + done));
    if (count > 0) {
      done += count;
    } else if (count == 0 || errno != EINTR) {
      throw InputError(directory_, 0, "cannot read back what was spilled");
    }
  }
}

}  // namespace seize::search
