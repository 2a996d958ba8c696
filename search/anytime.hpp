// The anytime searches, which narrow the fewest rounds from both sides and can stop at any step.
//
// From above come ever wider beams. Once there is a plan, half of them look for any shorter one,
// and half for one that meets the lower bound, where the bounds prune most. Beside them each
// thread may run the model's local search for a shorter plan. From below comes A*. Once there is a
// limit, the model checker works from both sides: it finds a win that meets the lower bound, or
// raises that. Work is counted in keys weighed and not in time, so on one thread it repeats
// exactly. The beams and A* each hold at most a sixteenth of the memory and the model checker
// half, and one that runs out retires.
//
// Any number of threads may call any member at once, and then work on the same searches.
#pragma once

#include <array>
#include <functional>
#include <mutex>

#include "search/beam.hpp"
#include "search/best_first.hpp"
#include "search/bracket.hpp"

namespace seize::search {

class AnytimeSearches {
 public:
  struct Members {
    bool beam = true;
    bool best_first = true;
    bool model_checking = true;
  };
  struct Effort {
    std::uint64_t work = 0;
    std::uint64_t states = 0;  // the most that any one search has met
    std::uint64_t beam_keys = 0;
    std::uint64_t best_first_keys = 0;  // both expanded
    std::uint64_t conflicts = 0;        // of the model checker
    std::uint64_t plans = 0;
    bool is_checking = false;           // the model checker has a question
    std::uint64_t fruitless_beams = 0;  // since the last plan
  };
  // Is given each win that would be news. False if it cannot keep it.
  using Keep = std::function<bool(Trail trail, Mode mode)>;
  // It is called under the lock that guards the bracket.
  using Condition = std::function<bool(const Effort&, Members going_on)>;

  AnytimeSearches(const Space& space, const Heuristics& heuristics, Members members,
                  Bracket& bracket, Keep keep, const Budget& budget);

  // Works while the condition holds and there is anything to do. If all that is in the hands of
  // other threads, it returns unless it `waits`.
  void work_while(const Condition& condition, bool waits);
  [[nodiscard]] bool holds(const Condition& condition);
  [[nodiscard]] Effort effort();
  // Frees the memory of those that do not go on.
  void keep_only(Members members);

 private:
  enum Job : std::uint8_t {
    loose_beam,
    tight_beam,
    annealing,
    best_first,
    model_checking,
    job_count
  };
  using Lock = std::unique_lock<std::mutex>;

  [[nodiscard]] const Effort& current_effort();
  [[nodiscard]] bool is_on(Job job) const;
  [[nodiscard]] std::optional<Job> next_job() const;
  // Each lets go of the lock for its work, and returns how much that was.
  std::uint64_t step(Job job, Lock& lock);
  std::uint64_t step_beam(Job job, Lock& lock);
  std::uint64_t step_annealing(Lock& lock);
  std::uint64_t step_best_first(Lock& lock);
  std::uint64_t step_model_checking(Lock& lock);
  [[nodiscard]] Rounds rounds_to_check() const;
  void drop_checker();
  void note_states(std::uint64_t states);
  void retire(Job job);
  void offer(Trail trail, Mode mode, std::string_view finder);

  const Space& space_;
  const Heuristics& heuristics_;
  Bracket& bracket_;
  Keep keep_;
  Budget beam_budget_;
  Budget best_first_budget_;
  Budget checker_budget_;

  std::mutex mutex_;
  Members members_;
  Effort effort_;
  std::array<std::uint64_t, job_count> clocks_{};  // a job's work, over its share
  std::uint64_t now_ = 0;                          // the clock of the latest job to be picked

  struct Series {
    std::shared_ptr<Beam> beam;
    Rounds limit = 0;
    std::size_t width = 8;
    std::uint64_t beams = 0;
    Rounds hopeless = 0;  // no wider beam would win within so many rounds
  };
  std::array<Series, 2> series_;
  std::shared_ptr<BestFirst> best_first_;

  ScratchPool<LocalSearch> local_searches_;
  std::uint64_t local_seeds_ = 0;
  bool has_local_search_ = true;

  std::shared_ptr<ModelChecker> checker_;
  Rounds checked_rounds_ = 0;
  Rounds too_many_rounds_ = endless;  // for the checker
};

}  // namespace seize::search
