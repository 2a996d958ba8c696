// Follows an enemy exactly once the Lord has woken it, in place of calling it a stray.
//
// This applies while the Lord is alone in her room, the room has no strays, and neither she nor any
// of its mobile enemies, the *duellists*, can run out of uses. No strays means that no duellist
// survives a combat with another unit. So each is fresh at its post, or dead, or has survived a
// combat with the Lord. The invariant of solo.hpp gains: at most one is of the last kind, and the
// Status has its real tile and HP as the *pursuer*.
//
// Duellists play by the real rules, in file order. One that is at its post and contested may die
// at any time, so both cases are kept. A pursuer that is off its post must be out of every other
// unit's range, so that they neither meet it nor find it in a striker's way, and must have no
// better target than the Lord. Whenever that cannot be shown, or its move cannot be foreseen, or a
// second pursuer arises, the enemy is *let go* as a stray. The next sweep of the survey then does
// without duels, so a survey that ends with them has let none go in any real play.
#include <algorithm>

#include "engine/pruning/relaxation/solo.hpp"

namespace seize::pruning::relaxation {

bool SoloRules::can_duel() const {
  if (witness_.self() != field_.runner() || !focus_.duels) return false;
  const int room = field_.room(self_.post);
  if (!witness_.doings().strays(room).empty()) return false;
  const auto joins_her = [&](UnitId other) {
    return other != witness_.self() && field_.room(field_.unit(other).post) == room;
  };
  if (witness_.keeps(Condition::duels_need_solitude) &&
      std::ranges::any_of(field_.players(), joins_her)) {
    return false;
  }
  const auto wears_out = [&](const Fighter& unit) {
    return unit.uses > 0 && !unit.tireless() && witness_.keeps(Condition::duels_need_uses);
  };
  bool survivable = false;  // If every strike kills her, the simpler rules do as well.
  for (const UnitId enemy : field_.enemies()) {
    const Fighter& foe = field_.unit(enemy);
    if (!foe.can_chase || field_.room(foe.post) != room) continue;
    if (wears_out(foe)) return false;
    survivable = survivable || foe.damage_to(self_) < self_.best_hp();
  }
  return survivable && !wears_out(self_);
}

bool SoloRules::is_duellist(UnitId enemy) const {
  const Fighter& foe = field_.unit(enemy);
  return duels_ && foe.can_chase && field_.room(foe.post) == field_.room(self_.post);
}

bool SoloRules::may_fall(const Pursuer& pursuer) {
  return pursuer.tile == field_.unit(pursuer.enemy).post &&
         witness_.keeps(Condition::pursuers_may_fall) && witness_.contested(pursuer.enemy);
}

Pursuer SoloRules::duellist(const Status& status, UnitId enemy) const {
  if (enemy == status.pursuer.enemy) return status.pursuer;
  return {enemy, field_.unit(enemy).post, field_.unit(enemy).hp};
}

// Returns false if the counter kills her.
bool SoloRules::attack_duellist(Status& status, Tile tile, UnitId enemy) {
  const Fighter& foe = field_.unit(enemy);
  Pursuer after = duellist(status, enemy);
  after.hp -= self_.damage_to(foe);
  if (after.hp > 0 && field_.counters() && foe.uses > 0 &&
      foe.range.contains(field_.distance(tile, after.tile))) {
    status.hp -= foe.damage_to(self_);
  }
  if (status.hp <= 0) return false;
  touch(status, enemy);
  follow(status, after);
  return true;
}

// Plays the duellists' turns in each of `cases`, and adds the cases in which some are dead.
void SoloRules::play_duellists(std::vector<Status>& cases, Tile tile) {
  absl::InlinedVector<UnitId, 4> movers(field_.threats(tile).begin(), field_.threats(tile).end());
  const UnitId pursuer = cases.front().pursuer.enemy;
  if (pursuer != no_unit && !field_.threatens(pursuer, tile)) {
    movers.insert(std::ranges::lower_bound(movers, pursuer), pursuer);
  }
  for (const UnitId enemy : movers) {
    if (!is_duellist(enemy)) continue;
    for (std::size_t index = cases.size(); index-- > 0;) {
      if (cases[index].hp <= 0) continue;
      Status after = cases[index];
      take_duellist_turn(after, tile, enemy);
      walker_.count(cases.size());
      if (enemy == pursuer || trusts(cases[index], enemy)) {
        cases[index] = after;
      } else if (std::ranges::count(cases, after) == 0) {
        cases.push_back(after);
      }
    }
  }
}

void SoloRules::take_duellist_turn(Status& status, Tile tile, UnitId enemy) {
  const Fighter& foe = field_.unit(enemy);
  Pursuer after = duellist(status, enemy);
  const bool at_post = after.tile == foe.post;
  if (!at_post && witness_.keeps(Condition::pursuers_get_drawn) &&
      judge_.may_be_drawn_off(foe, after.tile)) {
    return let_go(status, enemy);
  }
  walker_.reach(after.tile, foe.mov, duel_tiles_, [&](Tile step) { return step == tile; });
  for (const Tile end : duel_tiles_) {
    const int gap = field_.distance(end, tile);
    if (foe.uses == 0 || !foe.range.contains(gap)) continue;
    if (end != foe.post && field_.enemy_posted_at(end) != no_unit &&
        witness_.keeps(Condition::duels_need_free_tiles)) {
      return let_go(status, enemy);
    }
    if (end == status.pursuer.tile && enemy != status.pursuer.enemy) continue;
    status.hp -= foe.damage_to(self_);
    if (status.hp <= 0) return;
    after.tile = end;
    if (field_.counters() && self_.uses > 0 && self_.range.contains(gap)) {
      after.hp -= self_.damage_to(foe);
    }
    return follow(status, after);
  }
  // It cannot attack her. A fresh enemy stays, and so does a pursuer that is next to her.
  const bool stays = at_post && field_.distance(after.tile, tile) == 1;
  if (enemy == status.pursuer.enemy && !stays) let_go(status, enemy);
}

// Records how a duellist came out of a combat with her.
void SoloRules::follow(Status& status, const Pursuer& after) {
  if (after.hp <= 0) return drop_duellist(status, after.enemy);
  bool exposed = false;
  if (after.tile != field_.unit(after.enemy).post &&
      witness_.keeps(Condition::pursuers_meet_allies)) {
    walker_.for_each_in_range(after.tile, {1, field_.longest_range()}, [&](Tile near) {
      exposed = exposed || witness_.ally_may_stand(near);
    });
  }
  const bool second = status.pursuer.enemy != no_unit && status.pursuer.enemy != after.enemy;
  if (exposed || second) return let_go(status, after.enemy);
  status.pursuer = after;
}

void SoloRules::let_go(Status& status, UnitId enemy) {
  if (witness_.keeps(Condition::duellists_stray)) stirs_.insert(enemy);
  drop_duellist(status, enemy);
}

// A contested enemy is not trusted anyway, and a Scar for it would follow her all over the map.
void SoloRules::drop_duellist(Status& status, UnitId enemy) {
  if (status.pursuer.enemy == enemy) status.pursuer = {};
  if (!witness_.contested(enemy)) lose_track(status, enemy);
}

}  // namespace seize::pruning::relaxation
