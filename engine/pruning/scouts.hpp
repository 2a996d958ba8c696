// The searches that narrow the fewest rounds from both sides before the complete search ends: ever
// wider beams from above, and the best-first search from below.
//
// They are given *work*, counted in keys weighed and not in time, so a run can be repeated exactly.
// They hold at most an eighth of the memory, and one that runs out retires. For one thread at a
// time.
#pragma once

#include <memory>

#include "engine/pruning/beam.hpp"
#include "engine/pruning/best_first.hpp"

namespace seize::pruning {

class Scouts {
 public:
  // They look for wins within `limit` rounds, knowing that none is shorter than `lower_bound`.
  Scouts(const Pruner& pruner, Rounds lower_bound, Rounds limit, const Budget& budget);

  // Work that is small beside what a complete search of this stage would do in its first rounds.
  [[nodiscard]] std::uint64_t head_start() const;
  // Returns early at the first plan, or with false once nothing is left to do.
  bool advance(std::uint64_t work);
  // Goes on while wider beams keep finding shorter plans.
  void polish();

  [[nodiscard]] bool has_plan() const { return !trail_.empty(); }
  // Of the pruned model: the shortest win found.
  [[nodiscard]] const search::Trail& trail() const { return trail_; }
  [[nodiscard]] Technique finder() const { return finder_; }
  [[nodiscard]] Rounds lower_bound() const { return lower_bound_; }
  // Is it proved that there is no win within the limit, other than theirs?
  [[nodiscard]] bool is_settled() const { return lower_bound_ > limit_; }

  [[nodiscard]] std::uint64_t work_done() const { return beam_work_ + best_first_work_; }
  [[nodiscard]] std::uint64_t states() const { return states_; }
  [[nodiscard]] const Counters& counters() const { return counters_; }

 private:
  bool step();
  void step_beam();
  void step_best_first();
  void accept(const search::Trail& trail, Technique finder);

  const Pruner& pruner_;
  Budget beam_budget_;
  Budget best_first_budget_;
  std::uint64_t work_per_key_;
  Rounds lower_bound_;
  Rounds limit_;  // falls with each plan

  std::unique_ptr<Beam> beam_;
  std::unique_ptr<BestFirst> best_first_;
  bool beams_go_on_;
  bool best_first_goes_on_;
  std::uint64_t beams_ = 0;
  std::uint64_t fruitless_beams_ = 0;  // since the last plan
  std::uint64_t beam_work_ = 0;
  std::uint64_t best_first_work_ = 0;

  search::Trail trail_;
  Technique finder_ = Technique::beam;
  std::uint64_t states_ = 0;
  Counters counters_;
};

}  // namespace seize::pruning
