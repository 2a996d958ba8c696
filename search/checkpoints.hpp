// Saves a search, and finds what to resume it from (docs/checkpoints.md).
//
// A checkpoint has one file for each rank that took part, and counts only once all are there and
// every checksum is right. The newest whole one is never touched while the next is written, so a
// run may be killed at any moment. What the files hold is each search's own business.
#pragma once

#include "search/cluster.hpp"
#include "search/search.hpp"
#include "search/storage/checkpoint_directory.hpp"
#include "search/storage/checkpoint_file.hpp"

namespace seize::search {

class Checkpoints {
 public:
  // What saving and loading need, beside the search's own memory.
  static constexpr std::uint64_t memory_bytes = 1 << 20;

  struct Settings {
    std::string directory;
    // From the end of one save to the next. By default a minute, or 20 times as long as a save.
    std::optional<double> interval_seconds;
    Warn warn = ignore_warning;
  };

  struct Saved {
    Algorithm algorithm;
    std::uint64_t states;
    unsigned parts;
    std::optional<Rounds> round_limit;
  };

  // Every rank makes one at the same time. It looks for the newest whole checkpoint, warns of any
  // damaged one that it passes over, and throws UserError if there are only damaged ones.
  explicit Checkpoints(Settings settings, Cluster& cluster = Cluster::alone());

  // States a fact on which the search depends. It is recorded in every save, and if the checkpoint
  // that was found says otherwise, InputError is thrown.
  void require(const std::string& name, const std::string& value);
  // Likewise the question, the round limit and the shape of the keys.
  void require(const Space& space, const Options& options);
  // Throws InputError about the checkpoint that was found.
  [[noreturn]] void refuse(std::string_view cause) const;

  [[nodiscard]] const std::string& directory() const { return settings_.directory; }
  // The checkpoint to resume from. The first save supersedes it.
  [[nodiscard]] const std::optional<Saved>& found() const { return found_; }
  [[nodiscard]] SectionReader open(unsigned part = 0) const;

  // Any thread may ask, but not during a save.
  [[nodiscard]] bool is_due() const { return since_save_.seconds() >= interval_seconds_; }
  // Every rank of `writers` calls it, and gets the same answer: none, or why it failed.
  [[nodiscard]] Stop save(Algorithm algorithm, std::uint64_t states, const SnapshotWriter& snapshot,
                          Cluster& writers = Cluster::alone());

 private:
  using Number = CheckpointDirectory::Number;

  void find_newest(const std::vector<Number>& numbers, Cluster& cluster);
  [[nodiscard]] bool check_parts(Number number, const Cluster& cluster);

  Settings settings_;
  CheckpointDirectory directory_;
  Facts facts_;
  std::optional<Saved> found_;
  Facts found_facts_;
  std::optional<Number> newest_whole_;
  Number last_number_ = 0;
  double interval_seconds_;
  Stopwatch since_save_;
};

// These three serve searches that may have no checkpoints.
[[nodiscard]] inline bool resumes(const Options& options, Algorithm algorithm) {
  return options.is_resuming() && options.checkpoints->found()->algorithm == algorithm;
}
[[nodiscard]] inline bool is_save_due(const Options& options) {
  return options.checkpoints != nullptr && options.checkpoints->is_due();
}
// Saves a search that has paused, for `stop` or for none. Returns what ends it, if anything does.
[[nodiscard]] Stop save_at(Stop stop, const Options& options, Algorithm algorithm,
                           std::uint64_t states, const SnapshotWriter& snapshot,
                           Cluster& writers = Cluster::alone());

// One section, of records that are a round and a key.
void write_trail(const Trail& trail, SectionWriter& out);
[[nodiscard]] Trail read_trail(SectionReader& in, std::size_t words);

}  // namespace seize::search
