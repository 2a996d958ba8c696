#include "engine/pruning/pruned_model.hpp"

#include <algorithm>

namespace seize::pruning {

packed::Ordering Pruner::ordering() const {
  return uses(Technique::spans) ? packed::Ordering::linked_units : packed::Ordering::all_units;
}

const Pruner::Tables& Pruner::tables() const {
  std::call_once(built_, [&] {
    const Waivers waivers = settings.waivers;
    tables_.emplace(Tables{{rules, waivers}, {rules, waivers}, {rules, waivers}});
  });
  return *tables_;
}

Rounds Pruner::bound(const Word* key) const {
  return uses(Technique::bounds) ? tables().bounds.at(key) : 1;
}

search::Trail Pruner::restore(search::Trail trail) const {
  return uses(Technique::symmetry) ? tables().symmetry.restore(std::move(trail)) : trail;
}

void Pruner::count(const Counters& more) const {
  const std::lock_guard lock(mutex_);
  counters_ += more;
}

Counters Pruner::counters() const {
  const std::lock_guard lock(mutex_);
  return counters_;
}

PrunedModel::Tools::Tools(const Pruner& pruner)
    : tables(pruner.tables()),
      steps(pruner.rules, pruner.ordering()),
      enemy_phase(pruner.rules),
      ordering(pruner.rules, pruner.settings.waivers),
      dominance(pruner.rules, pruner.settings.waivers, pruner.budget),
      dead_ends(pruner.rules, pruner.settings.asks_at_every_key, pruner.budget),
      state(pruner.rules.layout.words()) {}

PrunedModel::PrunedModel(const Pruner& pruner, Interlude interlude)
    : pruner_(pruner), interlude_(std::move(interlude)), plain_(pruner.rules, pruner.ordering()) {}

void PrunedModel::expand(const Word* key, search::Successors& out) {
  if (stays_plain_) return plain_.expand(key, out);
  if (!tools_) tools_.emplace(pruner_);
  constexpr std::uint64_t between_interludes = 2048;
  if (++expanded_ % between_interludes == 0 && interlude_) interlude_(between_interludes);

  if (pruner_.rules.layout.closed().any(key)) return play_enemy_phase(key, out);
  if (pruner_.uses(Technique::dead_ends) && tools_->dead_ends.condemns(key)) {
    ++counters_[Technique::dead_ends];
    return;
  }
  expand_player_phase(key, out);
}

void PrunedModel::expand_player_phase(const Word* key, search::Successors& out) {
  const bool is_timed = pruner_.uses(Technique::bounds) && out.rounds_left < search::never / 2;
  const bool puts_off = pruner_.uses(Technique::ordering) && tools_->ordering.examine(key);
  const bool has_zones =
      std::ranges::any_of(pruner_.rules.cast.party, [&](UnitId id) { return is_zoned(id, key); });
  // With nothing to drop, the plain model is faster.
  if (!is_timed && !puts_off && !has_zones) return plain_.expand(key, out);

  Steps& steps = tools_->steps;
  const auto pass_on = [&](std::size_t step) {
    if (is_timed && is_out_of_time(steps.key(step), out.rounds_left, out)) return;
    out.partial(steps.key(step));
  };
  // A bound cuts a step whatever its parent, so it need not be met twice. The others may not.
  steps.list(key, puts_off || has_zones ? nullptr : &out);
  if (steps.can_win()) out.win();
  tools_->calm_steps.clear();
  for (std::size_t step = 0; step < steps.size(); ++step) {
    if (puts_off && tools_->ordering.is_put_off(steps.action(step).unit)) {
      ++counters_[Technique::ordering];
    } else if (!has_zones || !hold_if_calm(step, key)) {
      pass_on(step);
    }
  }
  for (const auto& [spot, step] : tools_->calm_steps) pass_on(step);
}

bool PrunedModel::is_zoned(UnitId id, const Word* key) const {
  return pruner_.uses(Technique::zones) && tools_->tables.zones.applies_to(id, key);
}

// A move into a zone waits until it is known that no other is as good.
bool PrunedModel::hold_if_calm(std::size_t step, const Word* key) {
  const Zones& zones = tools_->tables.zones;
  const Action& action = tools_->steps.action(step);
  if (action.unit == no_unit || !is_zoned(action.unit, key)) return false;
  const Spot spot = pruner_.rules.layout.terrain().spot_at(action.to);
  if (!zones.is_in_zone(spot)) return false;

  auto& held = tools_->calm_steps;
  if (std::ranges::any_of(held, [&](auto rival) { return zones.is_as_good(rival.first, spot); })) {
    ++counters_[Technique::zones];
    return true;
  }
  counters_[Technique::zones] +=
      std::erase_if(held, [&](auto rival) { return zones.is_as_good(spot, rival.first); });
  held.emplace_back(spot, step);
  return true;
}

void PrunedModel::play_enemy_phase(const Word* key, search::Successors& out) {
  Word* const state = tools_->state.data();
  hashing::copy_key(state, key, tools_->state.size());
  const Outcome outcome = tools_->enemy_phase.play(state);
  if (outcome == Outcome::win) out.win();
  if (outcome != Outcome::open) return;

  if (pruner_.uses(Technique::symmetry) && tools_->tables.symmetry.normalise(state)) {
    ++counters_[Technique::symmetry];
  }
  if (pruner_.uses(Technique::bounds) && is_out_of_time(state, out.rounds_left - 1, out)) return;
  if (pruner_.uses(Technique::dominance) && tools_->dominance.is_outdone(state, out.rounds_left)) {
    ++counters_[Technique::dominance];
    return;
  }
  out.next(state);
}

bool PrunedModel::is_out_of_time(const Word* key, Rounds rounds_left, search::Successors& out) {
  const Rounds needed = tools_->tables.bounds.at(key, rounds_left);
  if (needed <= rounds_left) return false;
  out.cut_short |= needed != search::never;
  ++counters_[Technique::bounds];
  return true;
}

}  // namespace seize::pruning
