#include "engine/relaxation/proof/solo.hpp"

#include <algorithm>

namespace seize::relaxation {
namespace {

// A unit in a small room can afford more statuses.
constexpr std::size_t least_status_limit = 64;
constexpr std::size_t states_for_any_room = 4096;
constexpr std::size_t max_cases = 16;
constexpr int max_times_forgotten = 2;

int after_one_use(int uses) { return uses == unlimited_uses ? uses : uses - 1; }

// The entry in Status::touched for an enemy that the unit has stood in reach of.
UnitId came_near(UnitId enemy) { return ~enemy; }

bool holds(const Status& status, UnitId entry) {
  return std::ranges::binary_search(status.touched, entry);
}

void insert_sorted(absl::InlinedVector<UnitId, 4>& entries, UnitId entry) {
  const auto place = std::ranges::lower_bound(entries, entry);
  if (place == entries.end() || *place != entry) entries.insert(place, entry);
}

Scar lost_track_of(UnitId enemy) { return {enemy, 0, 0}; }

}  // namespace

SoloRules::SoloRules(const Snapshot& snapshot, Environment& environment, Walker& walker,
                     const Focus& focus)
    : snapshot_(snapshot),
      environment_(environment),
      walker_(walker),
      focus_(focus),
      self_(snapshot.unit(environment.self())),
      judge_(snapshot, environment, walker),
      duels_(can_duel()),
      charge_(walker.budget()) {
  Status first{.hp = self_.hp, .uses = self_.uses};
  if (snapshot.stage().counters && focus.tracks_touches) first.margin = {self_.hp, self_.uses};
  heal(first);
  intern(first);
}

void SoloRules::moves(Tile from, StatusId id, std::vector<Tile>& tiles) {
  const Status& status = statuses_[id];
  walker_.reach(from, self_.mov, tiles, [&](Tile step) {
    if (step == status.pursuer.tile) return !may_fall(status.pursuer);
    const UnitId enemy = snapshot_.enemy_posted_at(step);
    return enemy != no_unit && trusts(status, enemy);
  });
}

void SoloRules::outcomes(Tile tile, StatusId id, std::vector<StatusId>& ids) {
  ids.clear();
  Status status = statuses_[id];
  heal(status);
  if (status.margin.known() && environment_.interference().near_strays(tile) &&
      !is_waived(Condition::strays_wear_units)) {
    status.margin = {};
  }
  find_targets(tile, status);
  if (targets_.empty() && snapshot_.threats(tile).empty() && status.scars.empty() &&
      status.pursuer.enemy == no_unit && status == statuses_[id]) {
    ids.push_back(id);
    return;
  }
  if (tile != status.pursuer.tile) add_outcomes(tile, status, ids);
  if (status.pursuer.enemy != no_unit && may_fall(status.pursuer)) {
    status.pursuer = {};
    find_targets(tile, status);
    add_outcomes(tile, status, ids);
  }
}

// The enemies at known tiles that it may attack.
void SoloRules::find_targets(Tile tile, const Status& status) {
  targets_.clear();
  if (status.uses == 0) return;
  walker_.for_each_in_range(tile, self_.range, [&](Tile other) {
    const UnitId enemy = snapshot_.enemy_posted_at(other);
    if (other == status.pursuer.tile) {
      targets_.push_back(status.pursuer.enemy);
    } else if (enemy != no_unit && enemy != status.pursuer.enemy && anchored(enemy)) {
      targets_.push_back(enemy);
    }
  });
}

void SoloRules::add_outcomes(Tile tile, const Status& status, std::vector<StatusId>& ids) {
  targets_.push_back(no_unit);
  for (const UnitId target : targets_) {
    cases_.assign(1, status);
    Status& acted = cases_.front();
    if (target != no_unit && !attack(acted, tile, target)) continue;
    if (acted.hp > 0) {
      heal(acted);
      const int hp_at_start = acted.hp;
      lure(acted, tile);
      pay_for_lures(cases_, tile);
      for (Status& next : cases_) enemy_phase(next, tile, hp_at_start);
    }
    if (duels_) play_duellists(cases_, tile);
    for (Status& next : cases_) {
      if (next.hp > 0 || !is_waived(Condition::last_touch_counts)) ids.push_back(intern(next));
    }
    walker_.count(1 + snapshot_.threats(tile).size());
  }
}

bool SoloRules::anchored(UnitId enemy) const {
  return !snapshot_.unit(enemy).loose() || snapshot_.hunches().chasers_stay ||
         is_waived(Condition::chasers_are_loose);
}

bool SoloRules::trusts(const Status& status, UnitId enemy) {
  return focus_.trusts_anyone && anchored(enemy) && enemy != status.pursuer.enemy &&
         scar_of(status, enemy).hp > 0 && !focus_.forgotten.contains(enemy) &&
         !environment_.contested(enemy);
}

bool SoloRules::tracks(UnitId enemy) const {
  return focus_.tracks_touches && snapshot_.unit(enemy).at_stake;
}

void SoloRules::touch(Status& status, UnitId enemy, bool may_be_first) {
  touches_.insert(enemy);
  if (may_be_first && environment_.self() == snapshot_.runner()) first_touches_.insert(enemy);
  if (tracks(enemy)) insert_sorted(status.touched, enemy);
}

// Only a tracked enemy will do, since the Status must tell whether it has been paid for.
bool SoloRules::frail(UnitId enemy) const {
  return tracks(enemy) && dies_of_any_combat(snapshot_.unit(enemy), self_);
}

void SoloRules::pay_for_combat(Status& status, UnitId enemy) const {
  if (frail(enemy) && (holds(status, enemy) || holds(status, came_near(enemy)))) return;
  status.margin.pay(snapshot_.unit(enemy).damage_to(self_));
}

// An attack that leaves the enemy as it was can only cost the attacker.
bool SoloRules::attack_matters(const Fighter& foe, int gap) const {
  const bool wears = !foe.tireless() && snapshot_.counter_range(foe).contains(gap);
  return self_.damage_to(foe) > 0 || (foe.can_chase && !is_waived(Condition::blunt_attacks_wake)) ||
         (wears && !is_waived(Condition::blunt_attacks_wear));
}

// Returns whether the attack is worth a successor.
bool SoloRules::attack(Status& status, Tile tile, UnitId enemy) {
  if (is_duellist(enemy)) return attack_duellist(status, tile, enemy);
  const Fighter& foe = snapshot_.unit(enemy);
  const bool matters = attack_matters(foe, snapshot_.distance(tile, foe.post));
  if (!matters && !status.margin.known()) return false;
  pay_for_combat(status, enemy);
  const bool trusted = trusts(status, enemy);
  if (trusted) fight_at_post(Side::player, status, tile, enemy);
  if (status.hp <= 0 && self_.lord) return false;

  const std::size_t touched_before = status.touched.size();
  if (matters) {
    // If another unit has fought the enemy before, that one has stirred it or killed it.
    const Approach approach = trusted ? Approach::open : approach_to(enemy);
    if (approach == Approach::open && foe.can_chase && self_.damage_to(foe) < foe.hp) {
      stirs_.insert(enemy);
    }
    if (approach != Approach::barred && !is_waived(Condition::attacks_disturb)) {
      // A turret may have had a combat without being contested.
      touch(status, enemy, approach == Approach::open || foe.turret());
    }
  }
  // Otherwise a use is charged only where the Status changes anyway, to save counting them down.
  if (!trusted && status.touched.size() > touched_before) status.uses = after_one_use(status.uses);
  return true;
}

void SoloRules::fight(Side attacker, Status& status, Scar& foe, int gap) const {
  const Fighter& stats = snapshot_.unit(foe.enemy);
  const bool attacks = attacker == Side::player;
  const auto blow = [&](bool is_own) {
    if (is_own) {
      status.uses = after_one_use(status.uses);
      if (attacks || !is_waived(Condition::counters_wound)) foe.hp -= self_.damage_to(stats);
      return foe.hp <= 0;
    }
    if (!is_waived(Condition::weapons_wear_out)) foe.uses = after_one_use(foe.uses);
    return (status.hp -= stats.damage_to(self_)) <= 0;
  };
  const bool may_counter = (attacks ? foe.uses : status.uses) > 0 &&
                           snapshot_.counter_range(attacks ? stats : self_).contains(gap);
  resolve_combat([&] { return blow(attacks); }, [&] { return may_counter; },
                 [&] { return blow(!attacks); });
}

void SoloRules::fight_at_post(Side attacker, Status& status, Tile tile, UnitId enemy) const {
  Scar scar = scar_of(status, enemy);
  fight(attacker, status, scar, snapshot_.distance(tile, snapshot_.unit(enemy).post));
  record(status, scar);
}

Approach SoloRules::approach_to(UnitId enemy) {
  if (!self_.lord) return Approach::open;
  if (environment_.counts_options()) return Approach::barred;  // Her touches are known by then.
  const auto [entry, fresh] = approaches_.try_emplace(enemy);
  if (fresh) entry->second = judge_.lords_approach(enemy);
  return entry->second;
}

// Touches the enemies that may come for the unit, and notes those that may live to stray.
void SoloRules::lure(Status& status, Tile tile) {
  const auto may_come = [&](UnitId enemy) {
    return anchored(enemy) && (!self_.lord || snapshot_.unit(enemy).damage_to(self_) < status.hp);
  };
  for (const UnitId enemy : snapshot_.threats(tile)) {
    if (!may_come(enemy)) continue;
    pay_for_combat(status, enemy);
    if (is_waived(Condition::lures_disturb)) continue;
    if (lure_has_price(status, tile, enemy)) {
      insert_sorted(status.touched, came_near(enemy));
    } else {
      touch(status, enemy);
    }
  }
  for (const UnitId enemy : snapshot_.threats(tile)) {
    const Fighter& foe = snapshot_.unit(enemy);
    if (!may_come(enemy) || foe.rooted || is_duellist(enemy)) continue;
    if (!frail(enemy) || !status.margin.assures_counter(foe.damage_to(self_))) {
      stirs_.insert(enemy);
    }
  }
}

// The strike of an enemy that stays trusted is charged in its turn, and must not be charged twice.
bool SoloRules::lure_has_price(Status& status, Tile tile, UnitId enemy) {
  const Fighter& foe = snapshot_.unit(enemy);
  const int damage = foe.damage_to(self_);
  if (!tracks(enemy) || damage == 0 || holds(status, enemy)) return false;
  if (!trusts(status, enemy) || is_waived(Condition::strikes_land_once)) return true;
  if (damage >= status.hp || judge_.foresee(enemy, tile, status.hp) != Strike::doubtful)
    return false;
  lose_track(status, enemy);
  return true;
}

// Adds to `cases` those in which some of the enemies that it came near do attack it.
void SoloRules::pay_for_lures(std::vector<Status>& cases, Tile tile) {
  for (const UnitId enemy : snapshot_.threats(tile)) {
    if (!holds(cases.front(), came_near(enemy)) || holds(cases.front(), enemy)) continue;
    const int damage = snapshot_.unit(enemy).damage_to(self_);
    if (self_.lord && damage >= cases.front().hp) continue;
    const bool too_many = cases.size() >= max_cases;
    for (std::size_t index = cases.size(); index-- > 0;) {
      if (too_many) {
        touch(cases[index], enemy);
      } else if (cases[index].hp > 0) {
        cases.push_back(cases[index]);
        touch(cases.back(), enemy);
        cases.back().hp -= damage;
      }
    }
  }
}

void SoloRules::enemy_phase(Status& status, Tile tile, int hp_at_start) {
  absl::InlinedVector<UnitId, 4> kept_at_post;
  for (const UnitId enemy : snapshot_.threats(tile)) {
    if (status.hp > 0 && !is_duellist(enemy) && trusts(status, enemy) &&
        suffer(status, tile, enemy, hp_at_start)) {
      kept_at_post.push_back(enemy);
    }
  }
  if (is_waived(Condition::woken_enemies_leave)) return;
  for (Scar& scar : status.scars) {
    if (snapshot_.unit(scar.enemy).can_chase && std::ranges::count(kept_at_post, scar.enemy) == 0) {
      scar = lost_track_of(scar.enemy);
    }
  }
}

// Plays a trusted enemy's turn. Returns whether it struck from its post.
bool SoloRules::suffer(Status& status, Tile tile, UnitId enemy, int hp_at_start) {
  if (scar_of(status, enemy).uses == 0) return false;
  const Fighter& foe = snapshot_.unit(enemy);
  if (foe.turret() && !is_waived(Condition::decoys_draw_fire) &&
      judge_.may_be_drawn_off(foe, foe.post, tile)) {
    if (self_.can_hurt(foe)) lose_track(status, enemy);  // It may have met a counter.
    return false;
  }
  const int damage = foe.damage_to(self_);
  switch (judge_.foresee(enemy, tile, hp_at_start)) {
    case Strike::from_post:
      fight_at_post(Side::enemy, status, tile, enemy);
      return true;
    case Strike::fatal:
      status.hp = 0;
      return false;
    case Strike::after_a_walk:
      status.hp -= damage;
      break;
    case Strike::doubtful:
      if (damage >= status.hp) return false;  // It stays trusted: see "The enemy phase".
      break;
  }
  if (!is_waived(Condition::attackers_leave)) lose_track(status, enemy);
  return false;
}

Scar SoloRules::scar_of(const Status& status, UnitId enemy) const {
  const auto found = std::ranges::find(status.scars, enemy, &Scar::enemy);
  if (found != status.scars.end()) return *found;
  return {enemy, snapshot_.unit(enemy).hp, snapshot_.unit(enemy).uses};
}

void SoloRules::record(Status& status, Scar scar) const {
  if (scar.hp <= 0) scar = lost_track_of(scar.enemy);
  if (!snapshot_.unit(scar.enemy).can_chase && scar == scar_of(status, scar.enemy)) return;
  const auto place = std::ranges::lower_bound(status.scars, scar.enemy, {}, &Scar::enemy);
  if (place != status.scars.end() && place->enemy == scar.enemy) {
    *place = scar;
  } else {
    status.scars.insert(place, scar);
  }
}

void SoloRules::heal(Status& status) const {
  if (!is_waived(Condition::healers_heal)) status.hp = self_.healable ? self_.max_hp : status.hp;
}

StatusId SoloRules::intern(Status& status) {
  if (status.hp <= 0) {
    status.hp = 0;
    status.uses = 0;
    status.margin = {};
    status.pursuer = {};
    status.scars.clear();
  }
  const auto [entry, fresh] = ids_.try_emplace(status, static_cast<StatusId>(statuses_.size()));
  if (fresh) {
    // It is stored twice, in containers that double.
    bytes_ += 4 * sizeof(Status) +
              2 * (status.scars.size() * sizeof(Scar) + status.touched.size() * sizeof(UnitId));
    charge_.cover(bytes_);
    statuses_.push_back(status);
    pursued_statuses_ += std::size_t{status.pursuer.enemy != no_unit};
  }
  return entry->second;
}

// A status with a pursuer holds only near that enemy, so each enemy may have its share.
bool SoloRules::overgrown() const {
  const std::size_t tiles = std::max(snapshot_.board().room_size(snapshot_.room(self_.post)), 8);
  const std::size_t limit = std::max(least_status_limit, states_for_any_room / tiles);
  return statuses_.size() - pursued_statuses_ > limit ||
         pursued_statuses_ > limit * touches_.size();
}

Focus SoloRules::coarser_focus() const {
  Focus coarser = focus_;
  if (coarser.tracks_touches) {
    coarser.tracks_touches = false;
  } else if (duels_ && !environment_.counts_options()) {
    // Only a sweep may stop duelling: its list of strays leaves out the pursuers.
    coarser.duels = false;
  } else if (!coarser.trusts_anyone) {
    throw GaveUp();
  } else if (coarser.times_forgotten++ < max_times_forgotten) {
    for (const Status& seen : statuses_) {
      for (const Scar& scar : seen.scars) coarser.forgotten.insert(scar.enemy);
    }
  } else {
    coarser.trusts_anyone = false;
  }
  return coarser;
}

}  // namespace seize::relaxation
