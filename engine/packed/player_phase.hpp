// The player phase on packed keys, one action at a time, for one thread.
//
// Every living member of the party takes one action a round, waiting included, so the partials of a
// wave have all had as many actions and merge well. Bystanders act only to heal.
//
// Only units that can affect each other are permuted. An action reads and changes nothing outside
// its unit's span, so the actions of units whose spans do not meet commute. Take the first unit yet
// to act, and all those linked to it by meeting spans. In any way to finish the phase, the first
// action by one of them (or a bystander's heal within their spans) commutes with all before it and
// can be played first. So offering only those actions loses no state and no win. Under a `keep`
// that the order matters to, all units are permuted.
#pragma once

#include <bit>

#include "engine/packed/keeping.hpp"
#include "engine/packed/reach.hpp"
#include "engine/packed/rings.hpp"
#include "engine/packed/rulebook.hpp"
#include "engine/packed/short_list.hpp"

namespace seize::packed {

enum class Ordering : std::uint8_t { linked_units, all_units };

// Receives the steps from a key. `step` returns room holding a copy of `key`, which is then edited.
// An Action with no unit is the end of the phase. A sink is satisfied if it needs no more steps. It
// may also have `unseen`, as Successors does.
template <class Out>
concept StepSink = requires(Out out, const Action& action, const Word* key) {
  { out.step(action, key) } -> std::same_as<Word*>;
  out.win(action);
  { out.is_satisfied() } -> std::same_as<bool>;
};

class PlayerPhase {
 public:
  PlayerPhase(const Rulebook& rules, Ordering ordering);

  // From a state, or a partial that is not closed. Steps that lose the game are left out.
  template <StepSink Out>
  void expand(const Word* key, Out& out) {
    if (rules_->keep == nullptr) return offer_steps(key, out);
    Keeping<Out> keeping(*rules_, key, judged_.data(), out);
    offer_steps(key, keeping);
    keeping.flush();
  }

  // Fetches what the filter knows of the last actor's moves, which are most of all moves.
  void prefetch(const Word* key, const hashing::FamilyFilter& filter);

 private:
  template <StepSink Out>
  void offer_steps(const Word* key, Out& out) {
    set_up(key);
    for (std::size_t index = 0; index < offered_; ++index) {
      act(key, waiting_[index], out);
      // A large party's steps are not all listed for a search that already has its win.
      if (offered_ > large_party && out.is_satisfied()) return;
    }
    if (rules_->relevant.bystanders.empty() && !waiting_.empty()) return;
    heal_by_bystanders(key, out);
    if (waiting_.empty()) layout().close(out.step({}, key));
  }

  static constexpr std::size_t large_party = 32;
  // A family of moves is named by its unit and chunk, where those fit 32 bits.
  static constexpr int family_units = 1 << 11;
  static constexpr int family_chunks = 1 << 20;

  struct Standing {
    UnitId id;
    Spot spot;
  };

  [[nodiscard]] const Layout& layout() const { return rules_->layout; }
  [[nodiscard]] const Terrain& terrain() const { return rules_->layout.terrain(); }
  void set_up(const Word* key);
  void link_waiting_units();
  void find_ends(Standing actor, const Piece& piece);
  // True if it was one.
  bool drop_end(Spot spot) {
    Word dropped = 0;
    poll_.step(ends_.size());
    for (Patch& patch : ends_) {
      const Word bit = patch.chunk == Patch::chunk_of(spot) ? patch.bits & Patch::bit(spot) : 0;
      patch.bits ^= bit;
      dropped |= bit;
    }
    return dropped != 0;
  }

  template <class Visit>
  void for_each_spot(Patch patch, Visit visit) {
    poll_.step(16 * base_.size());
    for (; patch.bits != 0; patch.bits &= patch.bits - 1) {
      visit(64 * patch.chunk + std::countr_zero(patch.bits));
    }
  }

  template <class Visit>
  void for_each_end(Visit visit) {
    for (const Patch& patch : ends_) for_each_spot(patch, visit);
  }

  // The ends at a distance in `range` from `centre`.
  template <class Visit>
  void for_each_end_near(Spot centre, Range range, Visit visit) {
    for (const Patch& patch : ends_) {
      for_each_spot({patch.chunk, rings_.filter(patch, centre, range)}, visit);
    }
  }

  template <class Out>
  void act(const Word* key, Standing actor, Out& out) {
    const Piece& piece = layout().piece(actor.id);
    Word* const base = base_.data();
    hashing::copy_key(base, key, base_.size());
    piece.acted.fill(base);
    if (waiting_.size() == 1 && rules_->relevant.bystanders.empty()) layout().close(base);
    piece.place.clear(base);

    find_ends(actor, piece);
    if (actor.id == rules_->lord && rules_->throne != no_spot && drop_end(rules_->throne)) {
      out.win({actor.id, terrain().point(rules_->throne)});
    }
    if (!keep_unseen_ends(actor, out)) return;
    if (piece.armed(key)) attack(key, actor, out);
    if (piece.has_staff(key)) heal(key, actor, out);
    walk(actor, out);
  }

  // Whatever the actor does at an end, the result depends only on base_ and that end. So an end
  // that was offered with this base, from whichever tile, gives nothing new. False if none is left.
  template <class Out>
  bool keep_unseen_ends(Standing actor, Out& out) {
    Word left = 0;
    for (auto& [chunk, bits] : ends_) {
      if constexpr (requires { out.unseen(base_.data(), 0, bits); }) {
        if (actor.id < family_units && chunk < family_chunks) {
          bits = out.unseen(base_.data(), actor.id * family_chunks + chunk, bits);
        }
      }
      left |= bits;
    }
    return left != 0;
  }

  template <class Out>
  void walk(Standing actor, Out& out) {
    const Piece& piece = layout().piece(actor.id);
    const BitField place = piece.place;
    for_each_end([&](Spot end) {
      out.step({actor.id, terrain().point(end)}, base_.data())[place.word] |=
          static_cast<Word>(end - piece.first_spot) << place.shift;
    });
  }

  template <class Out>
  void attack(const Word* key, Standing actor, Out& out) {
    const Piece& piece = layout().piece(actor.id);
    const auto attack_from = [&](Spot end, Standing enemy) {
      Word* const result = moved_to(piece, end);
      const Action action{actor.id, terrain().point(end), Deed::attack, enemy.id};
      const int gap = terrain().distance(end, enemy.spot);
      const Outcome outcome = rules_->fight(result, piece, layout().piece(enemy.id), gap);
      if (outcome == Outcome::win) out.win(action);
      if (outcome == Outcome::open) out.step(action, result);
    };
    for (const Standing enemy : enemies_) {
      if (terrain().distance(actor.spot, enemy.spot) > piece.span()) continue;
      for_each_end_near(enemy.spot, piece.range, [&](Spot end) { attack_from(end, enemy); });
    }
    if (rules_->relevant.local_enemies.empty()) return;
    for_each_end([&](Spot end) {
      for (const UnitId id : rules_->relevant.local_enemies.at(end)) {
        const Standing enemy{id, layout().piece(id).spot(key)};
        if (layout().piece(id).alive(key) &&
            piece.range.contains(terrain().distance(end, enemy.spot))) {
          attack_from(end, enemy);
        }
      }
    });
  }

  template <class Out>
  void heal(const Word* key, Standing actor, Out& out) {
    const Piece& piece = layout().piece(actor.id);
    for (const Standing ally : allies_) {
      if (ally.id == actor.id || !is_wounded(key, layout().piece(ally.id))) continue;
      for_each_end_near(ally.spot, piece.heal_range, [&](Spot end) {
        const Action action{actor.id, terrain().point(end), Deed::heal, ally.id};
        Rulebook::heal(out.step(action, moved_to(piece, end)), piece, layout().piece(ally.id));
      });
    }
  }

  template <class Out>
  void heal_by_bystanders(const Word* key, Out& out) {
    for (const UnitId id : rules_->relevant.party) {
      const Piece& ally = layout().piece(id);
      if (!is_wounded(key, ally)) continue;
      for (const UnitId healer_id : rules_->relevant.bystanders.at(ally.spot(key))) {
        const Piece& healer = layout().piece(healer_id);
        if (healer.acted.any(key) || !healer.has_staff(key)) continue;
        poll_.step(base_.size());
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
  Reach reach_;
  Rings rings_;
  GracePoll poll_;
  ShortList<Standing> allies_;   // the living members of the party
  ShortList<Standing> enemies_;  // the living regulars
  ShortList<Spot> blockers_;     // of those, the spots of all but the fixtures
  std::span<Patch> ends_;        // where the actor may end its move
  ShortList<Standing> waiting_;  // the members of the party who are yet to act
  std::size_t offered_ = 0;      // how many of them, from the front, may act next
  std::vector<Word> base_;       // the key with the actor marked as done and its place blank
  std::vector<Word> scratch_;
  std::vector<Word> judged_;
};

}  // namespace seize::packed
