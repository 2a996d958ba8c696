#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <nlohmann/json.hpp>

#include "cli/common_options.hpp"
#include "cli/console.hpp"
#include "cli/limits.hpp"
#include "engine/workloads.hpp"
#include "reductions/families.hpp"

namespace seize::cli {
namespace {

struct SearchKind {
  const char* name;
  Workload workload;
  const char* family;
  int size;
  std::uint64_t seed = reductions::default_seed;
};

constexpr std::array<SearchKind, 6> search_kinds{{
    {"bfs", bfs_workload, "skirmish", 6},
    {"iddfs", iddfs_workload, "skirmish", 5},
    {"best-first", best_first_workload, "skirmish", 7, 2},
    {"beam", beam_workload, "skirmish", 24},
    {"relaxation", solve_workload, "sat-random", 3000},
    {"learning", solve_workload, "qbf-random", 40},
}};

struct Timing {
  std::uint64_t work = 0;
  double seconds = 0;
  double cpu_seconds = 0;
};

Timing time_quota(const SearchKind& kind, const Stage& stage, unsigned threads, std::uint64_t work,
                  double seconds) {
  const Budget& whole = command_budget();
  const Budget budget(whole, {.threads = threads, .memory_bytes = whole.limits().memory_bytes});
  const std::clock_t cpu_before = std::clock();
  const Stopwatch clock;
  Quota quota(work, seconds);
  do {
    kind.workload(stage, quota, budget);
  } while (!quota.is_met());
  return {quota.done(), clock.seconds(),
          static_cast<double>(std::clock() - cpu_before) / CLOCKS_PER_SEC};
}

// One thread works for so many seconds, which also warms the machine's memory. Then each number of
// threads does as much work.
void add_rows(const SearchKind& kind, unsigned most_threads, double seconds, Json& rows) {
  constexpr std::uint64_t any_work = std::numeric_limits<std::uint64_t>::max();
  constexpr double any_time = std::numeric_limits<double>::infinity();
  const Stage stage =
      reductions::generate(reductions::find_family(kind.family), kind.size, kind.seed).stage;
  const std::uint64_t work = time_quota(kind, stage, 1, any_work, seconds).work;
  const Timing one = time_quota(kind, stage, 1, work, any_time);
  for (unsigned threads = 1;; threads = std::min(2 * threads, most_threads)) {
    const Timing timing = threads == 1 ? one : time_quota(kind, stage, threads, work, any_time);
    const double share = static_cast<double>(timing.work) / static_cast<double>(one.work);
    rows.push_back({{"search", kind.name},
                    {"threads", threads},
                    {"work", timing.work},
                    {"seconds", timing.seconds},
                    {"speed_up", share * one.seconds / timing.seconds},
                    {"cpu_ratio", timing.cpu_seconds / (share * one.cpu_seconds)}});
    if (threads == most_threads) return;
  }
}

std::vector<std::string> search_kind_names() {
  std::vector<std::string> names;
  std::ranges::transform(search_kinds, std::back_inserter(names), &SearchKind::name);
  return names;
}

Exit run_speedup(const Arguments& arguments) {
  const unsigned threads = read_limits(arguments).threads;
  const double seconds = arguments.seconds("--seconds");
  const std::vector<std::string> chosen =
      arguments.has("--search") ? arguments.all("--search") : search_kind_names();
  Json rows = Json::array();
  for (const SearchKind& kind : search_kinds) {
    if (std::ranges::count(chosen, kind.name) == 0) continue;
    inform(fmt::format("timing {} on {} {}", kind.name, kind.family, kind.size));
    add_rows(kind, threads, seconds, rows);
  }
  if (arguments.has("--json")) {
    print_json({{"rows", rows}});
    return Exit::answered;
  }
  std::string table = "search      threads  seconds  speed-up  CPU time\n";
  for (const Json& row : rows) {
    table +=
        fmt::format("{:<12}{:>7}{:>9.2f}{:>10.2f}{:>10.2f}\n", row["search"].get<std::string>(),
                    row["threads"].get<unsigned>(), row["seconds"].get<double>(),
                    row["speed_up"].get<double>(), row["cpu_ratio"].get<double>());
  }
  print(table);
  return Exit::answered;
}

const Registration speedup_command({
    .name = "speedup",
    .topic = Topic::experiments,
    .summary = "Measure how each kind of search gains from this machine's threads",
    .details = "Runs each kind of search on a generated stage: first on one thread, and then the "
               "same work on 2, 4 and so on up to --threads. Speed-up and CPU time are relative "
               "to one thread. The machine should be quiet.",
    .options = {{.name = "--search",
                 .value = "KIND",
                 .help = "time only this kind; may be repeated",
                 .choices = search_kind_names(),
                 .repeats = true},
                {"--seconds", "SECONDS", "the work, as the time that one thread takes", "5"},
                threads_option(),
                json_option()},
    .examples = {"seize speedup", "seize speedup --search bfs --threads 64 --seconds 30"},
    .run = run_speedup,
});

}  // namespace
}  // namespace seize::cli
