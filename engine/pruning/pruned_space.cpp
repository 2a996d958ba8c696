#include "engine/pruning/pruned_space.hpp"

#include <algorithm>

#include "engine/packed/steps.hpp"
#include "engine/pruning/dead_ends.hpp"
#include "engine/pruning/dominance.hpp"
#include "engine/pruning/ordering.hpp"

namespace seize::pruning {

// The expander of pruned mode.
class PrunedSpace::Pruner final : public search::Expander {
 public:
  explicit Pruner(const PrunedSpace& space)
      : space_(space),
        rules_(space.rules()),
        settings_(space.settings_),
        bounds_(uses(Technique::bounds) ? &space.heuristics_.bounds() : nullptr),
        zones_(uses(Technique::zones) ? &space.zones_.get(rules_) : nullptr),
        symmetry_(uses(Technique::symmetry) ? &space.symmetry_.get(rules_) : nullptr),
        plain_(rules_, space.ordering()),
        steps_(rules_, space.ordering()),
        enemy_phase_(rules_),
        ordering_(rules_),
        dominance_(rules_, space.budget_),
        dead_ends_(rules_, settings_.asks_at_every_key, space.budget_),
        state_(rules_.layout.words()),
        poll_(rules_.layout.budget()) {}
  Pruner(const Pruner&) = delete;
  Pruner& operator=(const Pruner&) = delete;
  ~Pruner() override {
    const std::lock_guard lock(space_.mutex_);
    space_.counters_ += counters_;
  }

  void expand(search::Records parents, Rounds rounds_left, search::Successors& out) override {
    for (std::size_t index = 0; index < parents.count; ++index) {
      const Word* const key = parents[index];
      out.begin(key);
      if (rules_.layout.closed().any(key)) {
        play_enemy_phase(key, rounds_left, out);
      } else if (uses(Technique::dead_ends) && dead_ends_.condemns(key)) {
        ++counters_[Technique::dead_ends];
      } else {
        expand_player_phase(key, rounds_left, out);
      }
    }
  }

  void normalise(Word* state) override {
    if (symmetry_ != nullptr) symmetry_->normalise(state);
  }

 private:
  [[nodiscard]] bool uses(Technique technique) const { return settings_.uses(technique); }

  void expand_player_phase(const Word* key, Rounds rounds_left, search::Successors& out) {
    const bool is_timed = bounds_ != nullptr && rounds_left < search::never / 2;
    const bool puts_off = uses(Technique::ordering) && ordering_.examine(key);
    const bool has_zones =
        std::ranges::any_of(rules_.relevant.party, [&](UnitId id) { return is_zoned(id, key); });
    // With nothing to drop, the plain model is faster.
    if (!is_timed && !puts_off && !has_zones) return plain_.expand(key, out);

    const auto pass_on = [&](std::size_t step) {
      if (!is_timed || !is_out_of_time(steps_.key(step), rounds_left, out)) {
        out.partial(steps_.key(step));
      }
    };
    // A bound cuts a step whatever its parent, so it need not be met twice. The others may not.
    steps_.list(key, puts_off || has_zones ? nullptr : &out);
    if (steps_.winner()) out.win();
    calm_steps_.clear();
    for (std::size_t step = 0; step < steps_.size(); ++step) {
      poll_.step(rules_.relevant.party.size() + calm_steps_.size());
      if (puts_off && ordering_.is_put_off(steps_.action(step).unit)) {
        ++counters_[Technique::ordering];
      } else if (!has_zones || !hold_if_calm(step, key)) {
        pass_on(step);
      }
    }
    for (const auto& [spot, step] : calm_steps_) pass_on(step);
  }

  [[nodiscard]] bool is_zoned(UnitId id, const Word* key) const {
    return zones_ != nullptr && zones_->applies_to(id, key);
  }

  // A move into a zone waits until it is known that no other is as good.
  bool hold_if_calm(std::size_t step, const Word* key) {
    const Action& action = steps_.action(step);
    if (action.unit == no_unit || !is_zoned(action.unit, key)) return false;
    const Spot spot = rules_.layout.terrain().spot_at(action.to);
    if (!zones_->is_in_zone(spot)) return false;

    if (std::ranges::any_of(calm_steps_,
                            [&](auto rival) { return zones_->is_as_good(rival.first, spot); })) {
      ++counters_[Technique::zones];
      return true;
    }
    counters_[Technique::zones] += std::erase_if(
        calm_steps_, [&](auto rival) { return zones_->is_as_good(spot, rival.first); });
    calm_steps_.emplace_back(spot, step);
    return true;
  }

  void play_enemy_phase(const Word* key, Rounds rounds_left, search::Successors& out) {
    Word* const state = state_.data();
    hashing::copy_key(state, key, state_.size());
    const Outcome outcome = enemy_phase_.play(state);
    if (outcome == Outcome::win) out.win();
    if (outcome != Outcome::open) return;

    if (symmetry_ != nullptr && symmetry_->normalise(state)) ++counters_[Technique::symmetry];
    if (bounds_ != nullptr && is_out_of_time(state, rounds_left - 1, out)) return;
    if (uses(Technique::dominance) && dominance_.is_outdone(state, rounds_left)) {
      ++counters_[Technique::dominance];
      return;
    }
    out.next(state);
  }

  bool is_out_of_time(const Word* key, Rounds rounds_left, search::Successors& out) {
    const Rounds needed = bounds_->at(key, rounds_left);
    if (needed <= rounds_left) return false;
    if (needed != search::never) out.cut_off();
    ++counters_[Technique::bounds];
    return true;
  }

  const PrunedSpace& space_;
  const packed::Rulebook& rules_;
  const Settings settings_;
  const heuristics::Bounds* bounds_;  // these three are null if they are off
  const Zones* zones_;
  const Symmetry* symmetry_;
  packed::StageModel plain_;
  packed::Steps steps_;
  packed::EnemyPhase enemy_phase_;
  UnitOrdering ordering_;
  Dominance dominance_;
  DeadEnds dead_ends_;
  std::vector<Word> state_;
  std::vector<std::pair<Spot, std::size_t>> calm_steps_;  // those that none so far is as good as
  packed::GracePoll poll_;
  Counters counters_;
};

PrunedSpace::PrunedSpace(const packed::Rulebook& rules, const Settings& settings,
                         const Budget& budget)
    : StageSpace(rules, settings.uses(Technique::spans) ? packed::Ordering::linked_units
                                                        : packed::Ordering::all_units),
      settings_(settings),
      budget_(budget),
      heuristics_(rules, settings.uses(Technique::bounds)) {}

std::unique_ptr<search::Expander> PrunedSpace::make_expander(search::Mode mode) const {
  constexpr std::array prunings{Technique::dead_ends, Technique::bounds,   Technique::ordering,
                                Technique::zones,     Technique::symmetry, Technique::dominance};
  const auto is_used = [&](Technique technique) { return settings_.uses(technique); };
  if (mode == search::Mode::pruned && std::ranges::any_of(prunings, is_used)) {
    return std::make_unique<Pruner>(*this);
  }
  return StageSpace::make_expander(mode);
}

search::Trail PrunedSpace::restore(search::Trail trail, search::Mode mode) const {
  if (mode == search::Mode::exact || !settings_.uses(Technique::symmetry)) return trail;
  return symmetry_.get(rules()).restore(std::move(trail));
}

Counters PrunedSpace::counters() const {
  const std::lock_guard lock(mutex_);
  return counters_;
}

}  // namespace seize::pruning
