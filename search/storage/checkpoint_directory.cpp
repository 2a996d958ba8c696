#include "search/storage/checkpoint_directory.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "search/storage/scratch_file.hpp"
#include "support/budget.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace seize::search {
namespace {

constexpr std::string_view checkpoint_prefix = "checkpoint-";

std::vector<std::string> names_in(const std::string& directory) {
  std::vector<std::string> names;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(directory, unreadable)) {
    names.push_back(entry.path().filename());
  }
  return names;
}

}  // namespace

CheckpointDirectory::~CheckpointDirectory() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void CheckpointDirectory::claim() {
  make_writable_directory(path_);
  descriptor_ = ::open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  // A run that was just killed may take a moment to go. Some file systems have no locks.
  constexpr double patience_seconds = 3;
  const Stopwatch clock;
  while (::flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    if (clock.seconds() > patience_seconds) {
      throw InputError(path_, 0, "another run keeps its checkpoints here");
    }
    ::usleep(20'000);
  }
}

std::vector<CheckpointDirectory::Number> CheckpointDirectory::numbers() const {
  std::vector<Number> found;
  for (const std::string& name : names_in(path_)) {
    if (!name.starts_with(checkpoint_prefix)) continue;
    const auto number = parse_integer(name.substr(checkpoint_prefix.size()));
    if (number && *number > 0) found.push_back(*number);
  }
  std::ranges::sort(found, std::greater());
  return found;
}

std::string CheckpointDirectory::path_of(Number number) const {
  return std::filesystem::path(path_) / fmt::format("{}{:06}", checkpoint_prefix, number);
}

std::string CheckpointDirectory::part_path(Number number, unsigned part) const {
  return fmt::format("{}/part-{}", path_of(number), part);
}

bool CheckpointDirectory::has_part(Number number, unsigned part) const {
  return ::access(part_path(number, part).c_str(), F_OK) == 0 || errno != ENOENT;
}

void CheckpointDirectory::add(Number number) const { make_writable_directory(path_of(number)); }

void CheckpointDirectory::sync(Number number) const {
  const int parts = ::open(path_of(number).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (parts >= 0) {
    ::fsync(parts);
    ::close(parts);
  }
  ::fsync(descriptor_);
}

void CheckpointDirectory::remove_all_but(std::optional<Number> kept) const {
  for (const Number number : numbers()) {
    if (number == kept) continue;
    const std::string directory = path_of(number);
    for (const std::string& name : names_in(directory)) {
      // The second kind is what OutputFile leaves when its process is killed.
      if (name.starts_with("part-") || name.starts_with(".seize-")) {
        ::unlink(fmt::format("{}/{}", directory, name).c_str());
      }
    }
    ::rmdir(directory.c_str());
  }
}

}  // namespace seize::search
