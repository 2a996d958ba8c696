#include "search/search.hpp"

#include <algorithm>
#include <array>

#include "search/bfs.hpp"
#include "search/deep.hpp"
#include "search/iddfs.hpp"

namespace seize::search {
namespace {

Result dispatch(const Space& space, const Options& options, const Budget& budget) {
  if (options.algorithm == Algorithm::iddfs) return iddfs(space, options, budget);
  // The deep search skips states, so it cannot count them.
  if (options.algorithm == Algorithm::bfs || options.question == Question::census) {
    return bfs(space, options, budget);
  }
  const Width width = options.algorithm == Algorithm::deep ? Width::any : Width::narrow;
  const Result narrow = deep_search(space, options, budget, width);
  if (narrow.verdict != Verdict::unknown || narrow.stop != Stop::none) return narrow;
  Result wide = bfs(space, options, budget);
  wide.no_win_within = std::max(wide.no_win_within, narrow.no_win_within);
  return wide;
}

}  // namespace

Result run(const Space& space, const Options& options, const Budget& budget) {
  Progress unwatched;
  Options watched = options;
  if (watched.progress == nullptr) watched.progress = &unwatched;
  try {
    return dispatch(space, watched, budget);
  } catch (const std::bad_alloc&) {
    // Too little memory even to begin. Later shortages are caught where there is more to report.
    return {.stop = Stop::memory_limit};
  }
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
