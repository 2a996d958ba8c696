#include "engine/packed/enemy_phase.hpp"

#include <algorithm>

namespace seize::packed {

EnemyPhase::EnemyPhase(const Rulebook& rules)
    : rules_(&rules),
      pieces_(rules.layout.pieces().data()),
      occupancy_(rules.layout),
      routes_(rules.layout.terrain()),
      poll_(rules.layout.budget()),
      spots_(rules.layout.budget()) {
  for (const Piece& piece : rules.layout.pieces()) spots_.push_back(piece.first_spot);
}

Outcome EnemyPhase::play(Word* key) {
  rules_->layout.closed().clear(key);
  put_on(key, rules_->relevant.movers);
  Outcome outcome = Outcome::open;
  const Relevance& relevant = rules_->relevant;
  const std::span<const UnitId> turns =
      relevant.local_enemies.empty() ? relevant.regulars : call_up_locals(key);
  if (rules_->keep != nullptr) {
    outcome = take_kept_turns(key, turns);
  } else {
    for (const UnitId id : turns) {
      if (spots_[id] != no_spot) outcome = take_turn(key, id);
      if (outcome != Outcome::open) break;
    }
  }
  for (const UnitId id : rules_->relevant.movers) take_off(id);
  for (const UnitId id : locals_) {
    if (!pieces_[id].is_fixture()) take_off(id);
  }
  const bool meets_goal =
      rules_->goal != nullptr && outcome == Outcome::open && rules_->holds(*rules_->goal, key);
  return meets_goal ? Outcome::win : outcome;
}

// Returns all who take a turn, in file order.
std::span<const UnitId> EnemyPhase::call_up_locals(const Word* key) {
  const Relevance& relevant = rules_->relevant;
  locals_.clear();
  for (const UnitId id : relevant.party) {
    if (spots_[id] == no_spot) continue;
    poll_.step(relevant.local_enemies.at(spots_[id]).size());
    for (const UnitId local : relevant.local_enemies.at(spots_[id])) locals_.push_back(local);
  }
  std::ranges::sort(locals_);
  locals_.erase(std::unique(locals_.begin(), locals_.end()), locals_.end());
  put_on(key, locals_);
  turns_.resize(relevant.regulars.size() + locals_.size());
  std::ranges::merge(relevant.regulars, locals_, turns_.begin());
  return turns_;
}

inline Spot EnemyPhase::approach(const Piece& enemy, Spot at, Spot target) {
  const int gap = rules_->layout.terrain().distance(at, target);
  if (gap > enemy.steps + enemy.range.max) return no_spot;
  if (enemy.range.contains(gap)) return at;
  return enemy.steps == 0 ? no_spot : routes_.approach(enemy, at, target, occupancy_);
}

inline Spot EnemyPhase::take(const Approach& first, const Piece& enemy, Spot at, Spot target) {
  if (first.end == Approach::none) return no_spot;
  if (first.end != at && !occupancy_.is_free(first.end)) {
    return routes_.approach(enemy, at, target, occupancy_);
  }
  bool is_blocked = false;
#pragma GCC unroll 7
  for (const Spot spot : first.way) is_blocked |= occupancy_.holds_player(spot);
  return is_blocked ? occupancy_.first_in_range(at, enemy.steps, target, enemy.range) : first.end;
}

[[gnu::always_inline]] inline Outcome EnemyPhase::take_turn(Word* key, UnitId id) {
  const Piece& enemy = pieces_[id];
  const Spot at = spots_[id];
  const Approach* const approaches = rules_->approaches.from(id, at);
  if (approaches == nullptr) poll_.step(enemy.targets.size() + enemy.quarry.size() + enemy.steps);
  if (enemy.armed(key)) {
    for (const UnitId target : enemy.targets) {
      const Spot there = spots_[target];
      if (there == no_spot) continue;
      const Spot from = approaches != nullptr ? take(approaches[there], enemy, at, there)
                                              : approach(enemy, at, there);
      if (from != no_spot) return attack(key, id, from, target);
    }
  }
  if (enemy.patience.any(key)) return Outcome::open;
  for (const UnitId target : enemy.quarry) {
    if (spots_[target] == no_spot) continue;
    move(key, id, routes_.chase(enemy, at, spots_[target], occupancy_));
    break;
  }
  return Outcome::open;
}

// An enemy that is passed over changes nothing, so `keep` holds after its turn if it did before. It
// may not have, if nobody has acted since the start: the first living enemy must then make it true.
Outcome EnemyPhase::take_kept_turns(Word* key, std::span<const UnitId> turns) {
  if (!rules_->holds(*rules_->keep, key)) {
    const std::span<const Piece> pieces = rules_->layout.pieces();
    const auto first = std::ranges::find(pieces, false, &Piece::is_player) - pieces.begin();
    if (turns.empty() || turns.front() != first) return Outcome::loss;
  }
  for (const UnitId id : turns) {
    if (spots_[id] == no_spot) continue;
    const Outcome outcome = take_turn(key, id);
    if (outcome == Outcome::loss) return outcome;
    if (!rules_->holds(*rules_->keep, key, outcome == Outcome::win ? id : no_unit))
      return Outcome::loss;
    if (outcome == Outcome::win) return outcome;
  }
  return Outcome::open;
}

inline Outcome EnemyPhase::attack(Word* key, UnitId id, Spot from, UnitId target) {
  move(key, id, from);
  const int gap = rules_->layout.terrain().distance(from, spots_[target]);
  const Outcome outcome = rules_->fight(key, pieces_[id], pieces_[target], gap);
  for (const UnitId fighter : {id, target}) {
    if (!pieces_[fighter].alive(key)) take_off(fighter);
  }
  return outcome;
}

inline void EnemyPhase::put_on(const Word* key, std::span<const UnitId> units) {
  for (const UnitId id : units) {
    const Piece& piece = pieces_[id];
    spots_[id] = piece.spot(key) | (piece.alive(key) ? 0 : no_spot);
    occupancy_.put(spots_[id], piece.is_player);
  }
}

inline void EnemyPhase::take_off(UnitId id) { occupancy_.take(std::exchange(spots_[id], no_spot)); }

inline void EnemyPhase::move(Word* key, UnitId id, Spot to) {
  occupancy_.take(std::exchange(spots_[id], to));
  occupancy_.put(to, false);
  pieces_[id].place.set(key, to - pieces_[id].first_spot);
}

}  // namespace seize::packed
