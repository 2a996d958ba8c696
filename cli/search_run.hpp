// What `solve` and `census` share: their options, and the watch kept over a running search.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/signals.hpp"
#include "engine/key_traits.hpp"
#include "engine/pruning/techniques.hpp"
#include "engine/rules/stage.hpp"
#include "search/checkpoints.hpp"
#include "search/mpi/world.hpp"

namespace seize::cli {

// "--no-zones"
[[nodiscard]] std::string off_switch(const pruning::TechniqueInfo& technique);

// The stage operand, then `own`, then the options of every search.
[[nodiscard]] std::vector<Option> search_options(std::vector<Option> own);

// Loads the stage and applies --rounds. Under MPI, rank 0 reads it for all.
[[nodiscard]] Stage read_stage_operand(const Arguments& arguments);

// "the time limit was reached"
[[nodiscard]] std::string_view describe(Stop stop);
// "1,234 states in 0.52 s on 2 threads, 12 MiB at peak"
[[nodiscard]] std::string describe_effort(std::uint64_t states, double seconds, unsigned threads);

// The budget of one run. While it lives, signals stop the search, a progress line goes to standard
// error, and resident memory past the limit stops the search even if nothing charged for it.
// Under MPI every rank makes one, and calls `begin` and `finish`.
class SearchRun {
 public:
  enum class Pruning : std::uint8_t { as_asked, never };

  explicit SearchRun(const Arguments& arguments);
  SearchRun(const SearchRun&) = delete;
  SearchRun& operator=(const SearchRun&) = delete;
  ~SearchRun() { end_watch(); }

  [[nodiscard]] const Budget& budget() const { return budget_; }
  [[nodiscard]] const search::Options& options() const { return options_; }
  // Adds to a result the keys that describe the run.
  [[nodiscard]] Json annotated(Json report) const;

  // Opens the checkpoint, and counts what is resident now, such as the stage, against the memory
  // limit. The stage must outlive the search.
  void begin(const Stage& stage, Pruning pruning = Pruning::as_asked);
  // Ends the watch, wipes the progress line and dismisses the other ranks.
  void finish();

 private:
  void open_checkpoints(const Stage& stage, const KeyTraits& keys, Pruning pruning);
  void warn_of_idle_settings() const;
  void watch();
  void end_watch();
  void show_progress(std::uint64_t resident);

  const Arguments& arguments_;
  Budget budget_;
  StopOnSignal stop_on_signal_;
  search::Progress progress_;
  search::Options options_;
  std::optional<search::Checkpoints> checkpoints_;
  std::uint64_t resumed_states_ = 0;
  search::Traffic traffic_;                // of all ranks, once finished
  std::vector<std::uint64_t> rank_peaks_;  // likewise
  bool quiet_;
  bool on_terminal_;
  bool line_shown_ = false;
  std::mutex mutex_;
  std::condition_variable finished_;
  bool is_finished_ = false;
  std::thread watcher_;
};

}  // namespace seize::cli
