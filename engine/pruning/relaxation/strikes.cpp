#include "engine/pruning/relaxation/strikes.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

namespace seize::pruning::relaxation {

Strike StrikeJudge::foresee(UnitId enemy, Tile tile, int hp) {
  const Fighter& striker = field_.unit(enemy);
  if (striker.range.contains(field_.distance(striker.post, tile))) return Strike::from_post;

  walker_.reach(striker.post, striker.mov, attack_tiles_, [&](Tile step) {
    return step == tile ||
           (witness_.keeps(Condition::allies_block_paths) && witness_.ally_may_stand(step));
  });
  for (const Tile attack_tile : attack_tiles_) {
    if (!striker.range.contains(field_.distance(attack_tile, tile))) continue;
    const Strike strike = judge_attack_tile({enemy, tile, hp}, attack_tile);
    if (strike != Strike::doubtful) return strike;
  }
  return Strike::doubtful;
}

Strike StrikeJudge::judge_attack_tile(const Aim& aim, Tile attack_tile) {
  bool may_be_held = false;
  const auto spoils = [&](UnitId occupier) {
    may_be_held = true;
    return field_.unit(aim.enemy).damage_to(field_.unit(witness_.self())) < aim.victim_hp ||
           !occupier_kills(aim, field_.unit(occupier), attack_tile);
  };
  const UnitId holder = field_.enemy_posted_at(attack_tile);
  if (holder != no_unit && witness_.keeps(Condition::posts_are_held) && spoils(holder)) {
    return Strike::doubtful;
  }
  if (witness_.keeps(Condition::strays_hold_tiles)) {
    for (const Strays& strays : witness_.doings().strays(field_.room(attack_tile))) {
      if ((strays.several || strays.example != aim.enemy) && spoils(strays.example)) {
        return Strike::doubtful;
      }
    }
  }
  return may_be_held ? Strike::fatal : Strike::after_a_walk;
}

bool StrikeJudge::occupier_kills(const Aim& aim, const Fighter& occupier, Tile attack_tile) {
  const auto fails = [&](Condition condition, bool holds) {
    return !holds && witness_.keeps(condition);
  };
  const int gap = field_.distance(attack_tile, aim.victim_tile);
  const int damage = occupier.damage_to(field_.unit(witness_.self()));
  if (fails(Condition::occupiers_need_range, occupier.range.contains(gap)) ||
      fails(Condition::occupiers_need_uses, occupier.tireless()) ||
      fails(Condition::occupiers_need_force, damage >= aim.victim_hp)) {
    return false;
  }
  return !witness_.keeps(Condition::occupiers_get_drawn) ||
         !may_be_drawn_off(occupier, attack_tile);
}

bool StrikeJudge::may_be_drawn_off(const Fighter& striker, Tile start, Tile taken) {
  if (field_.unit(witness_.self()).prime_target) return false;
  walker_.reach(start, striker.mov, detours_);
  bool found = false;
  for (const Tile detour : detours_) {
    walker_.for_each_in_range(detour, striker.range, [&](Tile tile) {
      found = found || (tile != taken && witness_.decoy_may_stand(tile, striker));
    });
  }
  return found;
}

Approach StrikeJudge::lords_approach(UnitId enemy) {
  if (lord_may_get_past(enemy)) return Approach::open;
  const Fighter& guard = field_.unit(enemy);
  const bool may_fail =
      (witness_.keeps(Condition::guards_wear_out) && !guard.tireless()) ||
      (witness_.keeps(Condition::guards_get_drawn) && may_be_drawn_off(guard, guard.post));
  return may_fail ? Approach::after_another : Approach::barred;
}

// Searches backwards from her attack tiles through the tiles on which she might survive, until it
// finds her starting tile or leaves the guard's reach.
bool StrikeJudge::lord_may_get_past(UnitId enemy) {
  const Fighter& lord = field_.unit(witness_.self());
  const Fighter& guard = field_.unit(enemy);
  if (guard.damage_to(lord) < lord.best_hp()) return true;
  std::vector<Tile> open;
  walker_.for_each_in_range(guard.post, lord.range, [&](Tile tile) {
    if (field_.room(tile) == field_.room(lord.post)) open.push_back(tile);
  });
  absl::flat_hash_set<Tile> judged;
  std::vector<Tile> origins;
  while (!open.empty()) {
    walker_.reach(open.back(), lord.mov, origins, [&](Tile step) { return step == guard.post; });
    open.pop_back();
    for (const Tile origin : origins) {
      if (origin == lord.post || !field_.threatens(enemy, origin)) return true;
      if (judged.insert(origin).second &&
          foresee(enemy, origin, lord.best_hp()) == Strike::doubtful) {
        open.push_back(origin);
      }
    }
  }
  return false;
}

}  // namespace seize::pruning::relaxation
