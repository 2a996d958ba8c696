#include "support/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <random>
#include <utility>

namespace seize {
namespace {

// A file is written through a symbolic link, not over it, even if the link leads to nothing yet.
std::filesystem::path follow_links(std::filesystem::path path) {
  constexpr int most_links = 40;
  std::error_code error;
  for (int links = 0; links < most_links && is_symlink(path, error); ++links) {
    path = path.parent_path() / read_symlink(path, error);
  }
  return path;
}

}  // namespace

OutputFile::OutputFile(const std::string& path) : name_(path == "-" ? "standard output" : path) {
  struct stat existing {};
  const bool exists = ::stat(path.c_str(), &existing) == 0;
  if (path == "-" || path == "/dev/stdout") {
    descriptor_ = ::dup(STDOUT_FILENO);
  } else if (path.empty() || (exists && !S_ISREG(existing.st_mode))) {
    descriptor_ = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (!exists || ::access(path.c_str(), W_OK) == 0) {
    target_ = follow_links(path);
    open_temporary();
    if (exists && descriptor_ >= 0) ::fchmod(descriptor_, existing.st_mode & 0777);
  }
  if (descriptor_ < 0) fail();
}

// Where the file system allows, the file has no name until it is whole, so that even SIGKILL leaves
// nothing behind.
void OutputFile::open_temporary() {
  const std::filesystem::path parent = std::filesystem::path(target_).parent_path();
  const std::filesystem::path directory = parent.empty() ? "." : parent;
  std::random_device entropy;
  temporary_ = directory / fmt::format(".seize-{:08x}{:08x}.tmp", entropy(), entropy());
  if (::access("/proc/self/fd", X_OK) == 0) {
    descriptor_ = ::open(directory.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
  }
  is_nameless_ = descriptor_ >= 0;
  if (is_nameless_) return;
  descriptor_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  constexpr std::size_t block_bytes = 1 << 18;
  for (; buffer_.size() + bytes.size() >= block_bytes; flush()) {
    const std::size_t room = block_bytes - buffer_.size();
    buffer_ += bytes.substr(0, room);
    bytes.remove_prefix(room);
  }
  buffer_ += bytes;
}

void OutputFile::commit() {
  flush();
  if (!temporary_.empty() && ::fsync(descriptor_) != 0) fail();
  if (is_nameless_ && ::linkat(AT_FDCWD, fmt::format("/proc/self/fd/{}", descriptor_).c_str(),
                               AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
    fail();
  }
  if (::close(std::exchange(descriptor_, -1)) != 0) fail();
  if (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  temporary_.clear();
}

void OutputFile::commit_all(std::initializer_list<OutputFile*> files) {
  for (const auto step : {&OutputFile::flush, &OutputFile::commit}) {
    for (OutputFile* const file : files) {
      if (file != nullptr) (file->*step)();
    }
  }
}

void OutputFile::flush() {
  for (std::string_view left = buffer_; !left.empty();) {
    const ssize_t count = ::write(descriptor_, left.data(), left.size());
    if (count < 0 && errno != EINTR) fail();
    if (count > 0) left.remove_prefix(static_cast<std::size_t>(count));
  }
  buffer_.clear();
}

void OutputFile::fail() const {
  throw OutputError(fmt::format("{}: cannot write: {}", name_, std::strerror(errno)));
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace seize
