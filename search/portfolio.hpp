// Schedules the anytime searches and the complete search.
//
// The anytime searches go first, on all threads. Then the complete search runs, and between its
// batches its threads give them a share of their time. Whoever answers first ends the run.
//
// Where a round can be played in very many ways, each further round costs the complete search far
// more than all before it. So once a plan is near the lower bound, it *climbs*: it asks for a win
// in exactly the lower bound's rounds, then in one more, and so on. That search is depth first, so
// the half-played rounds take bounded memory. Across ranks it is breadth first, which makes it
// breadth-first iterative-deepening A* (Zhou and Hansen): keys are expanded in order of their cost.
#pragma once

#include "search/anytime.hpp"

namespace seize::search {

class Portfolio {
 public:
  // Is given each win that would be news, by one thread at a time, and told if it is surely the
  // last. False if it cannot keep it.
  using Keep = std::function<bool(Trail trail, Mode mode, bool is_last)>;
  using Members = AnytimeSearches::Members;
  using Effort = AnytimeSearches::Effort;

  // `budget` is that of the anytime searches.
  Portfolio(const Space& space, const Heuristics& heuristics, Members members, Bracket& bracket,
            Keep keep, const Budget& budget);

  // Runs the anytime searches alone, for work that is small beside the first rounds of a complete
  // search. They try to shorten a plan of their own, and with `shortens` the bracket's too.
  void open(bool shortens);
  // Gives the model checker some seconds, for a complete search that will not share its time.
  void check_alone();
  // Frees their memory. The complete search then runs alone and is never cut short by them.
  void retire() { anytime_.keep_only({false, false, false}); }
  // Gives the last result of the complete search, without its trail.
  Result complete(const Options& options, const Budget& budget);

  [[nodiscard]] Effort effort();

 private:
  [[nodiscard]] bool climbs() const;
  void work_alone(std::uint64_t work, const AnytimeSearches::Condition& condition);
  void seek_plan(std::uint64_t work);
  void shorten();
  [[nodiscard]] Options next_search(Options options);
  Result share(const Options& options, const Budget& budget);
  void share_time(std::uint64_t expanded, const Budget& search_budget);
  void take(Result& result, Rounds limit);

  const Space& space_;
  const Heuristics& heuristics_;
  Bracket& bracket_;
  Keep keep_;
  const Budget& budget_;
  AnytimeSearches anytime_;
  bool is_wide_;
  std::atomic<std::uint64_t> due_ = 0;  // the work that the anytime searches may have done by now
  std::optional<Rounds> rung_;          // the limit of the complete search, while it climbs
  std::uint64_t states_ = 0;            // the most that a complete search has met
};

}  // namespace seize::search
