// A stage as a search model. A round is a partial for each action, a closed partial once the player
// phase is over (so that equal outcomes share one enemy phase), and then the next state.
#pragma once

#include "engine/packed/enemy_phase.hpp"
#include "engine/packed/footprints.hpp"
#include "engine/packed/player_phase.hpp"

namespace seize::packed {

class StageModel {
 public:
  // The stage must not be won as it stands.
  explicit StageModel(const Rulebook& rules, Ordering ordering = Ordering::linked_units);

  [[nodiscard]] search::Shape shape() const { return rules_->layout.shape(); }
  void start(Word* key) const;
  void expand(const Word* key, search::Successors& out);
  // The key will soon be expanded.
  void prefetch(const Word* key, const search::Successors& out) {
    if (out.filter != nullptr && out.filter->is_worth_prefetching() &&
        !rules_->layout.closed().any(key))
      player_phase_.prefetch(key, *out.filter);
  }
  void footprint(const Word* state, Word* mask) { footprints_.fill(state, mask); }

 private:
  const Rulebook* rules_;
  PlayerPhase player_phase_;
  EnemyPhase enemy_phase_;
  Footprints footprints_;
  std::vector<Word> scratch_;
};

static_assert(search::Model<StageModel> && search::LocalModel<StageModel>);

}  // namespace seize::packed
