#include "search/portfolio.hpp"

#include <algorithm>
#include <utility>

#include "search/checkpoints.hpp"
#include "search/watched_space.hpp"
#include "support/team.hpp"

namespace seize::search {
namespace {

constexpr std::uint64_t least_head_start = 20'000;
constexpr std::uint64_t most_head_start = 4'000'000;
constexpr std::uint64_t most_shortening = 2'000'000;
constexpr std::uint64_t most_checking = 40'000'000;
// Ways to play a round: from about two units on, from three, and from four.
constexpr double head_start_branching = 1250;
constexpr double checking_branching = 10'000;
constexpr double wide_branching = 200'000;
constexpr Rounds most_rungs = 16;

}  // namespace

Portfolio::Portfolio(const Space& space, const Heuristics& heuristics, Members members,
                     Bracket& bracket, Keep keep, const Budget& budget)
    : space_(space),
      heuristics_(heuristics),
      bracket_(bracket),
      keep_(std::move(keep)),
      budget_(budget),
      anytime_(
          space, heuristics, members, bracket,
          [this](Trail trail, Mode mode) { return keep_(std::move(trail), mode, false); }, budget),
      is_wide_(heuristics.branching() >= wide_branching) {}

Portfolio::Effort Portfolio::effort() {
  Effort effort = anytime_.effort();
  effort.states = std::max(effort.states, states_);
  return effort;
}

// Where the complete search is soon done they need not go first, unless a plan would bound it.
void Portfolio::open(bool shortens) {
  const double work =
      std::clamp<double>(16 * heuristics_.branching(), least_head_start, most_head_start);
  if (!bracket_.is_answered() && (heuristics_.branching() >= head_start_branching ||
                                  bracket_.question == Question::fewest_rounds)) {
    seek_plan(static_cast<std::uint64_t>(work));
  }
  if (shortens || anytime_.effort().plans > 0) shorten();
}

void Portfolio::seek_plan(std::uint64_t work) {
  const bool had_plan = anytime_.effort().plans > 0;
  work_alone(work, [&](const Effort& effort, Members /*going_on*/) {
    return had_plan || effort.plans == 0;
  });
}

// Goes on while wider beams keep finding shorter plans.
void Portfolio::shorten() {
  constexpr std::uint64_t most_fruitless_beams = 6;
  work_alone(most_shortening, [](const Effort& effort, Members going_on) {
    return going_on.beam && effort.fruitless_beams < most_fruitless_beams;
  });
}

void Portfolio::check_alone() {
  if (heuristics_.branching() < checking_branching) return;
  work_alone(most_checking,
             [&](const Effort& effort, Members /*going_on*/) { return effort.is_checking; });
}

// A small job starts no thread.
void Portfolio::work_alone(std::uint64_t work, const AnytimeSearches::Condition& condition) {
  const std::uint64_t start = anytime_.effort().work;
  const auto work_until = [&](std::uint64_t end) {
    anytime_.work_while(
        [&](const Effort& effort, Members going_on) {
          Activity& activity = budget_.activity();
          activity.phase = "beam and A*";
          activity.unit = "position";
          activity.work = effort.work / heuristics_.work_per_key();
          return effort.work < end && condition(effort, going_on);
        },
        true);
  };
  work_until(start + std::min(work, least_head_start));
  if (work <= least_head_start || anytime_.effort().work < start + least_head_start) return;
  Team(budget_.threads()).run([&](unsigned /*thread*/) { work_until(start + work); });
}

bool Portfolio::climbs() const {
  return is_wide_ && bracket_.has_plan && !bracket_.is_answered() &&
         bracket_.limit - bracket_.lower_bound < most_rungs;
}

// A saved search goes on with its own limit, unless the bound has passed that.
Options Portfolio::next_search(Options options) {
  rung_.reset();
  Checkpoints* const saves = options.is_follower() ? nullptr : options.checkpoints;
  if (saves != nullptr && saves->found() != nullptr) {
    const std::optional<Rounds> limit = saves->found()->round_limit;
    if (!limit || *limit >= bracket_.lower_bound) {
      if (limit && *limit < bracket_.limit) rung_ = limit;
      options.round_limit = limit;
      return options;
    }
    saves->keep({.no_win_within = bracket_.lower_bound - 1});
    saves->pass_over();
  }
  if (options.algorithm != Algorithm::automatic || !climbs()) return options;
  anytime_.keep_only({.best_first = false});  // it would do the same work, in more memory
  rung_ = options.round_limit = bracket_.lower_bound;
  const bool has_ranks = options.cluster != nullptr && options.cluster->size() > 1;
  options.algorithm = has_ranks ? Algorithm::bfs : Algorithm::iddfs;
  if (saves == nullptr) options.question = Question::any_win;
  return options;
}

Result Portfolio::complete(const Options& options, const Budget& budget) {
  const bool is_shared = anytime_.holds([](const Effort& /*effort*/, Members on) {
    return on.beam || on.best_first || on.model_checking;
  });
  due_ = anytime_.effort().work;
  Result result;
  do {
    const Options asked = next_search(options);
    result = is_shared ? share(asked, budget) : run(space_, asked, budget);
    take(result, rung_.value_or(endless));
  } while (!bracket_.is_answered() && !budget.stopped() &&
           (result.verdict == Verdict::loss || (result.stop == Stop::cancelled && climbs())));
  if (!is_shared) return result;

  // They need little memory, so they get a last turn when the search has run out of it.
  if (!bracket_.is_answered() && result.stop == Stop::memory_limit) {
    seek_plan(anytime_.effort().work + 100'000);
  }
  if (anytime_.effort().plans > 0) shorten();
  return result;
}

Result Portfolio::share(const Options& options, const Budget& budget) {
  const Budget own(budget,
                   {.threads = budget.threads(), .memory_bytes = budget.limits().memory_bytes});
  const WatchedSpace sharing(space_, [&](std::uint64_t expanded) { share_time(expanded, own); });
  return run(sharing, options, own);
}

// In a wide space they get about half of the time, and otherwise little after the first seconds.
// The model checker earns them more. Its steps are long, so they pay off what they overdraw.
void Portfolio::share_time(std::uint64_t expanded, const Budget& search_budget) {
  constexpr std::uint64_t generous_work = 4'000'000;
  const Effort so_far = anytime_.effort();
  std::uint64_t owed = is_wide_ ? 3 * expanded : expanded / (so_far.work < generous_work ? 2 : 16);
  if (so_far.is_checking && heuristics_.branching() >= checking_branching)
    owed = (is_wide_ ? 64 : 8) * expanded;
  const std::uint64_t due = due_ = std::min<std::uint64_t>(due_, so_far.work) + owed;
  const auto is_outdated = [&] {
    return bracket_.is_answered() || (climbs() && rung_ != bracket_.lower_bound);
  };
  anytime_.work_while(
      [&](const Effort& effort, Members /*going_on*/) {
        if (is_outdated()) search_budget.cancel(Stop::cancelled);
        return effort.work < due && !is_outdated();
      },
      false);
}

// A `loss` means that there is no win within `limit`.
void Portfolio::take(Result& result, Rounds limit) {
  const std::string_view method = to_string(result.algorithm);
  states_ = std::max(states_, result.states);
  if (result.verdict == Verdict::win) {
    retire();
    if (result.rounds <= bracket_.limit && keep_(std::move(result.trail), result.mode, true)) {
      bracket_.take_plan(result.rounds, method);
    }
  }
  bracket_.take_bound((result.verdict == Verdict::loss ? limit : result.no_win_within) + 1, method);
}

}  // namespace seize::search
