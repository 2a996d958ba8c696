// The directory that holds a run's checkpoints: DIR/checkpoint-NUMBER/part-RANK.
//
// Nothing in it is ever overwritten, and only files with names of ours are ever removed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace seize::search {

class CheckpointDirectory {
 public:
  using Number = std::uint64_t;

  explicit CheckpointDirectory(std::string path) : path_(std::move(path)) {}
  CheckpointDirectory(const CheckpointDirectory&) = delete;
  CheckpointDirectory& operator=(const CheckpointDirectory&) = delete;
  ~CheckpointDirectory();

  // Creates it if need be, and locks it until destruction. Throws UserError if it cannot be
  // written or another run holds it.
  void claim();

  // Of whole checkpoints and of others, the newest first.
  [[nodiscard]] std::vector<Number> numbers() const;
  [[nodiscard]] std::string part_path(Number number, unsigned part) const;
  [[nodiscard]] bool has_part(Number number, unsigned part) const;

  // Makes room for the parts of a new one. Throws OutputError.
  void add(Number number) const;
  // Makes the names of its parts survive a loss of power.
  void sync(Number number) const;
  void remove_all_but(std::optional<Number> kept) const;

 private:
  [[nodiscard]] std::string path_of(Number number) const;

  std::string path_;
  int descriptor_ = -1;
};

}  // namespace seize::search
