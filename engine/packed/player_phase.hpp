// The player phase on packed keys, one action at a time, for one thread.
//
// Every living member of the party takes one action a round, waiting included, so the partials of a
// wave have all had as many actions and merge well. Bystanders act only to heal.
//
// Only units that can affect each other are permuted. An action reads and changes nothing outside
// its unit's span, so the actions of units whose spans do not meet commute. Take the first unit yet
// to act, and all those linked to it by meeting spans. In any way to finish the phase, the first
// action by one of them (or a bystander's heal within their spans) commutes with all before it and
// can be played first. So offering only those actions loses no state and no win.
#pragma once

#include "engine/packed/occupancy.hpp"
#include "engine/packed/rulebook.hpp"

namespace seize::packed {

enum class Ordering : std::uint8_t { linked_units, all_units };

// Receives the steps from a key. `step` returns room holding a copy of `key`, which is then edited.
// An Action with no unit is the end of the phase.
template <class Out>
concept StepSink = requires(Out out, const Action& action, const Word* key) {
  { out.step(action, key) } -> std::same_as<Word*>;
  out.win(action);
};

class PlayerPhase {
 public:
  PlayerPhase(const Rulebook& rules, Ordering ordering);

  // From a state, or a partial that is not closed. Steps that lose the game are left out.
  template <StepSink Out>
  void expand(const Word* key, Out& out) {
    // An exception from `out` may have left units on the map.
    for (const Standing& unit : standing_) occupancy_.take(unit.spot);
    set_up(key);
    for (std::size_t index = 0; index < offered_; ++index) act(key, waiting_[index], out);
    if (rules_->cast.bystanders.empty() && !waiting_.empty()) return;
    heal_by_bystanders(key, out);
    if (waiting_.empty()) layout().close(out.step({}, key));
  }

 private:
  struct Standing {
    UnitId id;
    Spot spot;
  };

  [[nodiscard]] const Layout& layout() const { return rules_->layout; }
  [[nodiscard]] const Terrain& terrain() const { return rules_->layout.terrain(); }
  void set_up(const Word* key);
  void link_waiting_units();

  template <class Out>
  void act(const Word* key, Standing actor, Out& out) {
    const Piece& piece = layout().piece(actor.id);
    Word* const base = base_.data();
    hashing::copy_key(base, key, base_.size());
    piece.acted.fill(base);
    if (waiting_.size() == 1 && rules_->cast.bystanders.empty()) layout().close(base);
    piece.place.clear(base);

    const std::span<const Spot> ends = occupancy_.destinations(actor.spot, piece.steps, true);
    const Spot throne = actor.id == rules_->lord ? rules_->throne : -1;
    if (piece.armed(key)) attack_from(key, actor, ends, throne, out);
    if (piece.has_staff(key)) heal_from(key, actor, ends, throne, out);
    const Field place = piece.place;
    const Spot first_spot = piece.first_spot;
    for (const Spot end : ends) {
      const Action action{actor.id, terrain().point(end)};
      if (end == throne) {
        out.win(action);
      } else {
        out.step(action, base)[place.word] |= static_cast<Word>(end - first_spot) << place.shift;
      }
    }
  }

  template <class Out>
  void attack_from(const Word* key, Standing actor, std::span<const Spot> ends, Spot throne,
                   Out& out) {
    const Piece& piece = layout().piece(actor.id);
    const auto try_attack = [&](Spot end, UnitId enemy, Spot enemy_spot) {
      const int gap = terrain().distance(end, enemy_spot);
      if (!piece.range.contains(gap) || end == throne) return;
      Word* const result = moved_to(piece, end);
      const Action action{actor.id, terrain().point(end), Deed::attack, enemy};
      const Outcome outcome = rules_->fight(result, piece, layout().piece(enemy), gap);
      if (outcome == Outcome::win) out.win(action);
      if (outcome == Outcome::open) out.step(action, result);
    };
    for (const UnitId id : rules_->cast.regulars) {
      const Piece& enemy = layout().piece(id);
      const Spot enemy_spot = enemy.spot(key);
      if (!enemy.alive(key) || terrain().distance(actor.spot, enemy_spot) > piece.span()) continue;
      for (const Spot end : ends) try_attack(end, id, enemy_spot);
    }
    if (rules_->cast.local_enemies.empty()) return;
    for (const Spot end : ends) {
      for (const UnitId id : rules_->cast.local_enemies.at(end)) {
        if (layout().piece(id).alive(key)) try_attack(end, id, layout().piece(id).spot(key));
      }
    }
  }

  template <class Out>
  void heal_from(const Word* key, Standing actor, std::span<const Spot> ends, Spot throne,
                 Out& out) {
    const Piece& piece = layout().piece(actor.id);
    for (const UnitId id : rules_->cast.party) {
      const Piece& ally = layout().piece(id);
      if (id == actor.id || !is_wounded(key, ally)) continue;
      for (const Spot end : ends) {
        if (!piece.heal_range.contains(terrain().distance(end, ally.spot(key))) || end == throne)
          continue;
        const Action action{actor.id, terrain().point(end), Deed::heal, id};
        Rulebook::heal(out.step(action, moved_to(piece, end)), piece, ally);
      }
    }
  }

  template <class Out>
  void heal_by_bystanders(const Word* key, Out& out) {
    for (const UnitId id : rules_->cast.party) {
      const Piece& ally = layout().piece(id);
      if (!is_wounded(key, ally)) continue;
      for (const UnitId healer_id : rules_->cast.bystanders.at(ally.spot(key))) {
        const Piece& healer = layout().piece(healer_id);
        if (healer.acted.any(key) || !healer.has_staff(key)) continue;
        Word* const result =
            out.step({healer_id, terrain().point(healer.first_spot), Deed::heal, id}, key);
        healer.acted.fill(result);
        Rulebook::heal(result, healer, ally);
      }
    }
  }

  static bool is_wounded(const Word* key, const Piece& piece) {
    return piece.alive(key) && piece.health(key) < piece.max_hp;
  }

  // The actor's key with its move made, in scratch space.
  Word* moved_to(const Piece& piece, Spot end) {
    hashing::copy_key(scratch_.data(), base_.data(), base_.size());
    piece.place.set(scratch_.data(), end - piece.first_spot);
    return scratch_.data();
  }

  const Rulebook* rules_;
  Ordering ordering_;
  Occupancy occupancy_;
  std::vector<Standing> standing_;  // those that we have put on the map
  std::vector<Standing> waiting_;   // the members of the party who are yet to act
  std::size_t offered_ = 0;         // how many of them, from the front, may act next
  std::vector<Word> base_;          // the key with the actor marked as done and its place blank
  std::vector<Word> scratch_;
};

}  // namespace seize::packed
