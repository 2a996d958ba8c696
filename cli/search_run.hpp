// What `solve` and `census` share: their options, and the watch kept over a running search.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/signals.hpp"
#include "engine/rules/stage.hpp"
#include "search/search.hpp"

namespace seize::cli {

// The stage operand, then `own`, then the options of every search.
[[nodiscard]] std::vector<Option> search_options(std::vector<Option> own);

// Loads the stage and applies --rounds.
[[nodiscard]] Stage read_stage_operand(const Arguments& arguments);

// "the time limit was reached"
[[nodiscard]] std::string_view describe(Stop stop);
// "1,234 states in 0.52 s on 2 threads, 12 MiB at peak"
[[nodiscard]] std::string describe_effort(std::uint64_t states, double seconds, unsigned threads);

// The budget of one run. While it lives, signals stop the search, a progress line goes to standard
// error, and resident memory past the limit stops the search even if nothing charged for it.
class SearchRun {
 public:
  explicit SearchRun(const Arguments& arguments);
  SearchRun(const SearchRun&) = delete;
  SearchRun& operator=(const SearchRun&) = delete;
  ~SearchRun() { finish(); }

  [[nodiscard]] const Budget& budget() const { return budget_; }
  [[nodiscard]] const search::Options& options() const { return options_; }
  // Adds to a result the keys that describe the run.
  [[nodiscard]] Json annotated(Json report) const;

  // Counts what is resident now, such as the stage, against the memory limit.
  void begin(const Stage& stage);
  // Ends the watch and wipes the progress line.
  void finish();

 private:
  void watch();
  void show_progress(std::uint64_t resident);

  Budget budget_;
  StopOnSignal stop_on_signal_;
  search::Progress progress_;
  search::Options options_;
  bool quiet_;
  bool on_terminal_;
  bool line_shown_ = false;
  std::mutex mutex_;
  std::condition_variable finished_;
  bool is_finished_ = false;
  std::thread watcher_;
};

}  // namespace seize::cli
