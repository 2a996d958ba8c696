// The stage model with the prunings wrapped around it. Its keys are the plain model's.
//
// Every pruning keeps one promise, which is why they can be combined: if a key can be won in r
// rounds, and r are left, then some step that is kept (or for dominance, a state already passed on)
// can still be won as soon. So verdicts, round limits and fewest rounds stay exact; a census does
// not.
//
// The deep search remembers a round by its footprint and skips forced rounds. That needs successors
// which depend on nothing else, so a copy that is asked for a footprint prunes nothing from then
// on.
#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include "engine/packed/stage_model.hpp"
#include "engine/pruning/bounds.hpp"
#include "engine/pruning/dead_ends.hpp"
#include "engine/pruning/dominance.hpp"
#include "engine/pruning/ordering.hpp"
#include "engine/pruning/steps.hpp"
#include "engine/pruning/symmetry.hpp"
#include "engine/pruning/zones.hpp"

namespace seize::pruning {

// What all copies of a pruned model share. Any thread may call any member.
class Pruner {
 public:
  struct Tables {
    Bounds bounds;
    Zones zones;
    Symmetry symmetry;
  };

  Pruner(const packed::Rulebook& rules, const Settings& settings, const Budget& budget)
      : rules(rules), settings(settings), budget(budget) {}

  const packed::Rulebook& rules;
  const Settings settings;
  const Budget& budget;

  [[nodiscard]] bool uses(Technique technique) const { return !settings.off.has(technique); }
  [[nodiscard]] packed::Ordering ordering() const;
  // Built when first needed, since the deep search never does.
  [[nodiscard]] const Tables& tables() const;
  // Bounds::at, or 1 if they are off.
  [[nodiscard]] Rounds bound(const Word* key) const;
  // Turns a trail of a search that did prune into one of the plain model.
  [[nodiscard]] search::Trail restore(search::Trail trail) const;

  void count(const Counters& more) const;
  // A model reports its counts when it is destroyed.
  [[nodiscard]] Counters counters() const;

 private:
  mutable std::once_flag built_;
  mutable std::optional<Tables> tables_;
  mutable std::mutex mutex_;
  mutable Counters counters_;
};

class PrunedModel {
 public:
  // Lets other work borrow the searching thread. It is told how many keys were expanded.
  using Interlude = std::function<void(std::uint64_t)>;

  explicit PrunedModel(const Pruner& pruner, Interlude interlude = {});
  // A copy starts afresh.
  PrunedModel(const PrunedModel& other) : PrunedModel(other.pruner_, other.interlude_) {}
  PrunedModel& operator=(const PrunedModel&) = delete;
  ~PrunedModel() { pruner_.count(counters_); }

  [[nodiscard]] search::Shape shape() const { return plain_.shape(); }
  void start(Word* key) const { plain_.start(key); }
  void expand(const Word* key, search::Successors& out);
  void footprint(const Word* state, Word* mask) {
    stays_plain_ = true;
    plain_.footprint(state, mask);
  }
  // True if that changed the state.
  bool normalise(Word* state) const {
    return pruner_.uses(Technique::symmetry) && pruner_.tables().symmetry.normalise(state);
  }

 private:
  // What a thread needs once it prunes.
  struct Tools {
    explicit Tools(const Pruner& pruner);

    const Pruner::Tables& tables;
    Steps steps;
    packed::EnemyPhase enemy_phase;
    UnitOrdering ordering;
    Dominance dominance;
    DeadEnds dead_ends;
    std::vector<Word> state;
    std::vector<std::pair<Spot, std::size_t>> calm_steps;  // those that none so far is as good as
  };

  void expand_player_phase(const Word* key, search::Successors& out);
  void play_enemy_phase(const Word* key, search::Successors& out);
  [[nodiscard]] bool is_zoned(UnitId id, const Word* key) const;
  bool hold_if_calm(std::size_t step, const Word* key);
  bool is_out_of_time(const Word* key, Rounds rounds_left, search::Successors& out);

  const Pruner& pruner_;
  Interlude interlude_;
  packed::StageModel plain_;
  std::optional<Tools> tools_;
  bool stays_plain_ = false;
  std::uint64_t expanded_ = 0;
  Counters counters_;
};

static_assert(search::Model<PrunedModel> && search::LocalModel<PrunedModel> &&
              search::SymmetricModel<PrunedModel>);

}  // namespace seize::pruning
