#include "engine/pruning/relaxation/solo.hpp"

#include <algorithm>

namespace seize::pruning::relaxation {
namespace {

constexpr std::size_t max_statuses = max_options;  // each may be an option
constexpr int max_times_forgotten = 2;

int after_one_use(int uses) { return uses == unlimited_uses ? uses : uses - 1; }

Scar lost_track_of(UnitId enemy) { return {enemy, 0, 0}; }

}  // namespace

SoloRules::SoloRules(const Field& field, Witness& witness, Walker& walker, const Focus& focus)
    : field_(field),
      witness_(witness),
      walker_(walker),
      focus_(focus),
      self_(field.unit(witness.self())),
      judge_(field, witness, walker) {
  Status first{.hp = self_.hp, .uses = self_.uses, .scars = {}, .touched = {}};
  heal(first);
  intern(first);
}

void SoloRules::moves(Tile from, StatusId id, std::vector<Tile>& tiles) {
  walker_.reach(from, self_.mov, tiles, [&](Tile step) {
    const UnitId enemy = field_.enemy_posted_at(step);
    return enemy != no_unit && trusts(statuses_[id], enemy);
  });
}

void SoloRules::outcomes(Tile tile, StatusId id, std::vector<StatusId>& ids) {
  ids.clear();
  targets_.clear();
  if (statuses_[id].uses > 0) {
    walker_.for_each_in_range(tile, self_.range, [&](Tile post) {
      const UnitId enemy = field_.enemy_posted_at(post);
      if (enemy != no_unit && anchored(enemy)) targets_.push_back(enemy);
    });
  }
  if (targets_.empty() && field_.threats(tile).empty() && statuses_[id].scars.empty() &&
      !self_.healable) {
    ids.push_back(id);
    return;
  }
  targets_.push_back(no_unit);
  for (const UnitId target : targets_) {
    Status next = statuses_[id];
    heal(next);
    if (target != no_unit && !attack(next, tile, target)) continue;
    if (next.hp > 0) {
      heal(next);
      enemy_phase(next, tile);
    }
    if (next.hp <= 0 && !witness_.keeps(Condition::last_touch_counts)) continue;
    ids.push_back(intern(next));
  }
}

bool SoloRules::anchored(UnitId enemy) const {
  return !field_.unit(enemy).loose() || !witness_.keeps(Condition::chasers_are_loose);
}

bool SoloRules::trusts(const Status& status, UnitId enemy) {
  return focus_.trusts_anyone && anchored(enemy) && scar_of(status, enemy).hp > 0 &&
         !focus_.forgotten.contains(enemy) && !witness_.contested(enemy);
}

bool SoloRules::tracks(UnitId enemy) const {
  return focus_.tracks_touches && field_.unit(enemy).at_stake;
}

void SoloRules::touch(Status& status, UnitId enemy) {
  touches_.insert(enemy);
  if (!tracks(enemy)) return;
  const auto place = std::ranges::lower_bound(status.touched, enemy);
  if (place == status.touched.end() || *place != enemy) status.touched.insert(place, enemy);
}

// An attack that leaves the enemy as it was can only cost the attacker.
bool SoloRules::attack_matters(const Fighter& foe, int gap) const {
  const bool wears = field_.counters() && !foe.tireless() && foe.range.contains(gap);
  return self_.damage_to(foe) > 0 ||
         (foe.can_chase && witness_.keeps(Condition::blunt_attacks_wake)) ||
         (wears && witness_.keeps(Condition::blunt_attacks_wear));
}

// Returns whether the attack is worth a successor.
bool SoloRules::attack(Status& status, Tile tile, UnitId enemy) {
  const Fighter& foe = field_.unit(enemy);
  if (!attack_matters(foe, field_.distance(tile, foe.post))) return false;
  const bool trusted = trusts(status, enemy);
  if (trusted && !attack_trusted(status, tile, enemy)) return false;
  if (foe.can_chase && self_.damage_to(foe) < foe.hp) stirs_.insert(enemy);

  const std::size_t touched_before = status.touched.size();
  if (witness_.keeps(Condition::attacks_disturb) && (trusted || may_be_first_to_attack(enemy))) {
    touch(status, enemy);
  }
  if (!trusted && status.touched.size() == touched_before) return false;
  status.uses = after_one_use(status.uses);
  return true;
}

// Returns false if the counter kills the Lord.
bool SoloRules::attack_trusted(Status& status, Tile tile, UnitId enemy) {
  const Fighter& foe = field_.unit(enemy);
  Scar scar = scar_of(status, enemy);
  scar.hp -= self_.damage_to(foe);
  if (scar.hp > 0 && field_.counters() && scar.uses > 0 &&
      foe.range.contains(field_.distance(tile, foe.post))) {
    status.hp -= foe.damage_to(self_);
    if (witness_.keeps(Condition::weapons_wear_out)) scar.uses = after_one_use(scar.uses);
  }
  record(status, scar);
  return status.hp > 0 || !self_.lord;
}

bool SoloRules::may_be_first_to_attack(UnitId enemy) {
  if (!self_.lord) return true;
  if (witness_.counts_options()) return false;  // Her touches are known by then.
  const auto [entry, fresh] = approachable_.try_emplace(enemy);
  if (fresh) entry->second = judge_.lord_may_approach(enemy);
  return entry->second;
}

void SoloRules::enemy_phase(Status& status, Tile tile) {
  const int hp_at_start = status.hp;
  absl::InlinedVector<UnitId, 4> kept_at_post;
  for (const UnitId enemy : field_.threats(tile)) {
    if (!anchored(enemy)) continue;
    const Fighter& foe = field_.unit(enemy);
    if (!self_.lord || foe.damage_to(self_) < hp_at_start) {
      if (witness_.keeps(Condition::lures_disturb)) touch(status, enemy);
      if (!foe.rooted) stirs_.insert(enemy);
    }
    if (status.hp > 0 && trusts(status, enemy) && suffer(status, tile, enemy, hp_at_start)) {
      kept_at_post.push_back(enemy);
    }
  }
  if (!witness_.keeps(Condition::woken_enemies_leave)) return;
  for (Scar& scar : status.scars) {
    if (field_.unit(scar.enemy).can_chase && std::ranges::count(kept_at_post, scar.enemy) == 0) {
      scar = lost_track_of(scar.enemy);
    }
  }
}

// Plays a trusted enemy's turn. Returns whether it struck from its post.
bool SoloRules::suffer(Status& status, Tile tile, UnitId enemy, int hp_at_start) {
  if (scar_of(status, enemy).uses == 0) return false;
  const int damage = field_.unit(enemy).damage_to(self_);
  switch (judge_.foresee(enemy, tile, hp_at_start)) {
    case Strike::from_post:
      strike_from_post(status, tile, enemy);
      return true;
    case Strike::fatal:
      status.hp = 0;
      return false;
    case Strike::after_a_walk:
      status.hp -= damage;
      break;
    case Strike::doubtful:
      if (damage >= status.hp) return false;
      break;
  }
  if (witness_.keeps(Condition::attackers_leave)) record(status, lost_track_of(enemy));
  return false;
}

void SoloRules::strike_from_post(Status& status, Tile tile, UnitId enemy) {
  const Fighter& foe = field_.unit(enemy);
  Scar scar = scar_of(status, enemy);
  status.hp -= foe.damage_to(self_);
  if (witness_.keeps(Condition::weapons_wear_out)) scar.uses = after_one_use(scar.uses);
  if (field_.counters() && status.uses > 0 &&
      self_.range.contains(field_.distance(tile, foe.post))) {
    if (witness_.keeps(Condition::counters_wound)) scar.hp -= self_.damage_to(foe);
    status.uses = after_one_use(status.uses);
  }
  record(status, scar);
}

Scar SoloRules::scar_of(const Status& status, UnitId enemy) const {
  const auto found = std::ranges::find(status.scars, enemy, &Scar::enemy);
  if (found != status.scars.end()) return *found;
  return {enemy, field_.unit(enemy).hp, field_.unit(enemy).uses};
}

void SoloRules::record(Status& status, Scar scar) const {
  if (scar.hp <= 0) scar = lost_track_of(scar.enemy);
  if (!field_.unit(scar.enemy).can_chase && scar == scar_of(status, scar.enemy)) return;
  const auto place = std::ranges::lower_bound(status.scars, scar.enemy, {}, &Scar::enemy);
  if (place != status.scars.end() && place->enemy == scar.enemy) {
    *place = scar;
  } else {
    status.scars.insert(place, scar);
  }
}

void SoloRules::heal(Status& status) const {
  if (witness_.keeps(Condition::healers_heal))
    status.hp = self_.healable ? self_.max_hp : status.hp;
}

StatusId SoloRules::intern(Status& status) {
  if (status.hp <= 0) {
    status.hp = 0;
    status.uses = 0;
    status.scars.clear();
  }
  const auto [entry, fresh] = ids_.try_emplace(status, static_cast<StatusId>(statuses_.size()));
  if (fresh) statuses_.push_back(status);
  return entry->second;
}

bool SoloRules::overgrown() const { return statuses_.size() > max_statuses; }

Focus SoloRules::coarser_focus() const {
  Focus coarser = focus_;
  if (std::ranges::any_of(statuses_, [](const Status& seen) { return !seen.touched.empty(); })) {
    coarser.tracks_touches = false;
  } else if (coarser.times_forgotten++ < max_times_forgotten) {
    for (const Status& seen : statuses_) {
      for (const Scar& scar : seen.scars) coarser.forgotten.insert(scar.enemy);
    }
  } else {
    coarser.tracks_touches = false;
    coarser.trusts_anyone = false;
  }
  return coarser;
}

}  // namespace seize::pruning::relaxation
