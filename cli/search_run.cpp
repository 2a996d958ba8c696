#include "cli/search_run.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "cli/common_options.hpp"
#include "engine/rules/stage_file.hpp"
#include "support/resources.hpp"
#include "support/text.hpp"

namespace seize::cli {
namespace {

constexpr std::array all_algorithms{search::Algorithm::automatic, search::Algorithm::bfs,
                                    search::Algorithm::iddfs, search::Algorithm::deep};

search::Algorithm read_algorithm(const Arguments& arguments) {
  return *std::ranges::find(all_algorithms, arguments.text("--algorithm"),
                            [](search::Algorithm choice) { return to_string(choice); });
}

}  // namespace

std::vector<Option> search_options(std::vector<Option> own) {
  Option algorithm{"--algorithm", "NAME",
                   "bfs stores every state, iddfs keeps within memory by forgetting, and deep "
                   "suits stages that are narrow and very long",
                   "auto"};
  for (const auto choice : all_algorithms) algorithm.choices.emplace_back(to_string(choice));
  own.insert(own.begin(), {stage_operand(), rounds_option()});
  own.insert(own.end(), {algorithm,
                         {"--plain", "", "prune nothing: search the raw state space"},
                         threads_option(),
                         memory_option(),
                         time_limit_option(),
                         {.name = "--quiet", .help = "show no progress", .letter = 'q'},
                         json_option()});
  return own;
}

Stage read_stage_operand(const Arguments& arguments) {
  Stage stage = load_stage(arguments.text("STAGE"));
  stage.rounds = read_rounds(arguments, stage.rounds);
  return stage;
}

std::string_view describe(Stop stop) {
  switch (stop) {
    case Stop::time_limit:
      return "the time limit was reached";
    case Stop::memory_limit:
      return "the memory limit was reached";
    case Stop::disk_full:
      return "the disk is full";
    default:
      return "interrupted";
  }
}

std::string describe_effort(std::uint64_t states, double seconds, unsigned threads) {
  return fmt::format("{} in {:.3f} s on {}, {} at peak", counted(states, "state"), seconds,
                     counted(threads, "thread"), format_bytes(peak_resident_bytes()));
}

SearchRun::SearchRun(const Arguments& arguments)
    : budget_(read_limits(arguments)),
      stop_on_signal_(budget_),
      options_{.algorithm = read_algorithm(arguments), .progress = &progress_},
      quiet_(arguments.has("--quiet")),
      on_terminal_(::isatty(STDERR_FILENO) != 0) {}

Json SearchRun::annotated(Json report) const {
  report["peak_memory_bytes"] = peak_resident_bytes();
  report["threads"] = budget_.threads();
  return report;
}

void SearchRun::begin(const Stage& /*stage*/) {
  // Code not yet paged in, and each thread's stack and caches.
  const std::uint64_t uncharged =
      (std::uint64_t{3} << 20) + (std::uint64_t{budget_.threads()} << 19);
  if (!budget_.try_charge(resident_bytes() + uncharged)) budget_.cancel(Stop::memory_limit);
  watcher_ = std::thread([this] { watch(); });
}

void SearchRun::finish() {
  if (!watcher_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    is_finished_ = true;
  }
  finished_.notify_one();
  watcher_.join();
  if (line_shown_ && on_terminal_) std::fputs("\r\x1b[K", stderr);
}

// A log gets its lines ever more seldom, so that a run of days stays readable.
void SearchRun::watch() {
  double next_line = on_terminal_ ? 1 : 2;
  std::unique_lock lock(mutex_);
  while (!finished_.wait_for(lock, std::chrono::milliseconds(50), [&] { return is_finished_; })) {
    const std::uint64_t resident = resident_bytes();
    if (resident > budget_.limits().memory_bytes) budget_.cancel(Stop::memory_limit);
    const double now = budget_.elapsed_seconds();
    if (quiet_ || now < next_line) continue;
    show_progress(resident);
    next_line = now + (on_terminal_ ? 0.5 : std::clamp(now / 4, 3.0, 600.0));
  }
}

void SearchRun::show_progress(std::uint64_t resident) {
  const double seconds = budget_.elapsed_seconds();
  const std::uint64_t states = progress_.states;
  const auto rate = static_cast<std::uint64_t>(static_cast<double>(states) / seconds);
  const std::string line =
      fmt::format("{}{:.0f} s: {} states, {} a second, depth {}, memory {}{}",
                  on_terminal_ ? "\r\x1b[K" : "", seconds, format_count(states), format_count(rate),
                  format_count(progress_.depth), format_bytes(resident), on_terminal_ ? "" : "\n");
  std::fputs(line.c_str(), stderr);
  line_shown_ = true;
}

}  // namespace seize::cli
