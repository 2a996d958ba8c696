#include "search/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "search/bfs.hpp"
#include "search/checkpoints.hpp"
#include "search/deep.hpp"
#include "search/iddfs.hpp"
#include "support/ceiling.hpp"
#include "support/team.hpp"

namespace seize::search {
namespace {

// `automatic` stands for the deep search, and then BFS if need be.
Algorithm choose_algorithm(const Options& options) {
  // The deep search skips states, so it cannot count them.
  const bool counts = options.question == Question::census;
  const Algorithm asked =
      counts && options.algorithm == Algorithm::deep ? Algorithm::bfs : options.algorithm;
  const Checkpoints* const saves = options.checkpoints;
  if (saves == nullptr || saves->found() == nullptr) {
    return counts && asked == Algorithm::automatic ? Algorithm::bfs : asked;
  }
  if (saves->found(asked) == nullptr) {
    saves->refuse(fmt::format("its algorithm is '{}', and this run's is '{}'",
                              to_string(saves->found()->algorithm), to_string(asked)));
  }
  if (asked != Algorithm::automatic) return asked;
  // BFS may have taken over from a deep search that had come further, but lacked memory.
  const Checkpoints::Saved* const deep = saves->found(Algorithm::deep);
  const bool deep_leads = deep != nullptr && deep->no_win_within >= saves->found()->no_win_within;
  return deep_leads ? asked : saves->found()->algorithm;
}

bool answers(const Result& result, Question question) {
  return result.verdict == Verdict::win ? question == Question::any_win || result.is_optimal()
                                        : result.verdict == Verdict::loss;
}

Result dispatch(const Space& space, const Options& options, const Budget& budget) {
  const Algorithm algorithm = choose_algorithm(options);
  if (algorithm == Algorithm::iddfs) return iddfs(space, options, budget);
  if (algorithm == Algorithm::bfs) return bfs(space, options, budget);
  if (algorithm == Algorithm::deep) return deep_search(space, options, budget, Width::any);

  Result narrow = deep_search(space, options, budget, Width::narrow);
  const bool spills =
      narrow.stop == Stop::memory_limit && !options.spill_directory.empty() && !budget.stopped();
  if (answers(narrow, options.question) || (narrow.stop != Stop::none && !spills)) return narrow;

  Result wide = bfs(space, options, budget);
  wide.improve(narrow);
  return wide;
}

// The limits caught here struck before a search began. It catches later ones, and has more to say.
Result dispatch_within_limits(const Space& space, const Options& options, const Budget& budget) {
  try {
    return dispatch(space, options, budget);
  } catch (const Stopped& stop) {
    return {.stop = stop.reason()};
  } catch (const std::bad_alloc&) {
    return {.stop = Stop::memory_limit};
  }
}

// An answer is saved before the caller gets it, and is never worse than that of an earlier run.
Result dispatch_and_keep(const Space& space, const Options& options, const Budget& budget) {
  Checkpoints& saves = *options.checkpoints;
  saves.require(space, options);
  if (options.question == Question::census) return dispatch_within_limits(space, options, budget);

  const Rounds limit = std::min(options.round_limit.value_or(never), never - 1);
  Result known = saves.recall();
  known.algorithm = known.verdict == Verdict::win ? known.algorithm : choose_algorithm(options);
  if (known.rounds > limit) known = {.no_win_within = known.no_win_within, .states = known.states};
  if (known.no_win_within >= limit) known.verdict = Verdict::loss;
  if (answers(known, options.question)) return known;

  options.progress->raise_depth(known.no_win_within);
  Result result = dispatch_within_limits(space, options, budget);
  if (result.verdict == Verdict::loss) result.no_win_within = limit;
  result.improve(known);
  saves.keep(result);
  return result;
}

}  // namespace

bool Result::improve(const Result& other) {
  const ceiling::Overdraft overdraft;
  const bool is_higher = other.no_win_within > no_win_within;
  const bool is_shorter =
      other.verdict == Verdict::win && (verdict == Verdict::unknown || other.rounds < rounds);
  if (is_higher) no_win_within = other.no_win_within;
  if (is_higher || (is_shorter && verdict == Verdict::unknown))
    states = std::max(states, other.states);
  if (is_shorter) {
    verdict = Verdict::win;
    algorithm = other.algorithm;
    rounds = other.rounds;
    trail = other.trail;
    mode = other.mode;
  }
  return is_higher || is_shorter;
}

void Progress::extend_census(const std::vector<std::uint64_t>& layers) {
  const std::lock_guard lock(mutex_);
  while (census_.size() < layers.size()) census_.push_back(layers[census_.size()]);
}

std::vector<std::uint64_t> Progress::census() const {
  const std::lock_guard lock(mutex_);
  return census_;
}

bool Options::is_follower() const { return cluster != nullptr && !cluster->leads(); }

Result run(const Space& space, const Options& options, const Budget& budget) {
  Progress unwatched;
  Options watched = options;
  if (watched.progress == nullptr) watched.progress = &unwatched;
  watched.progress->is_saved = options.checkpoints != nullptr;
  if (options.is_follower()) {
    for (std::string order; !(order = options.cluster->await_order()).empty();) {
      follow_bfs(space, watched, budget, order);
    }
    return {.stop = Stop::cancelled};
  }
  const Stopwatch clock;
  const double parallel_before = Team::parallel_seconds();
  Result result = options.checkpoints != nullptr ? dispatch_and_keep(space, watched, budget)
                                                 : dispatch_within_limits(space, watched, budget);
  result.serial_seconds = clock.seconds() - (Team::parallel_seconds() - parallel_before);
  return result;
}

std::string_view to_string(Algorithm algorithm) {
  constexpr std::array names{"auto", "bfs", "iddfs", "deep"};
  return names.at(static_cast<std::size_t>(algorithm));
}

std::string_view to_string(Verdict verdict) {
  constexpr std::array names{"unknown", "win", "loss"};
  return names.at(static_cast<std::size_t>(verdict));
}

}  // namespace seize::search
