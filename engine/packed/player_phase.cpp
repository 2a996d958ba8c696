#include "engine/packed/player_phase.hpp"

namespace seize::packed {

PlayerPhase::PlayerPhase(const Rulebook& rules, Ordering ordering)
    : rules_(&rules),
      ordering_(rules.order_matters ? Ordering::all_units : ordering),
      reach_(rules.layout),
      rings_(rules.layout.terrain()),
      poll_(rules.layout.budget()),
      allies_(rules.relevant.party.size()),
      enemies_(rules.relevant.regulars.size()),
      blockers_(rules.relevant.regulars.size()),
      waiting_(rules.relevant.party.size()),
      base_(rules.layout.words()),
      scratch_(rules.layout.words()),
      judged_(rules.layout.words()) {}

void PlayerPhase::set_up(const Word* key) {
  enemies_.clear();
  blockers_.clear();
  for (const UnitId id : rules_->relevant.regulars) {
    const Piece& piece = layout().piece(id);
    const bool alive = piece.alive(key);
    const Spot spot = piece.spot(key);
    enemies_.add_if(alive, {id, spot});
    blockers_.add_if(alive & !piece.is_fixture(), spot);
  }
  allies_.clear();
  waiting_.clear();
  for (const UnitId id : rules_->relevant.party) {
    const Piece& piece = layout().piece(id);
    const bool alive = piece.alive(key);
    const Standing ally{id, piece.spot(key)};
    allies_.add_if(alive, ally);
    waiting_.add_if(alive & !piece.acted.any(key), ally);
  }
  offered_ = waiting_.size();
  if (ordering_ == Ordering::linked_units && offered_ > 1) link_waiting_units();
}

void PlayerPhase::prefetch(const Word* key, const hashing::FamilyFilter& filter) {
  UnitId last = no_unit;
  for (const UnitId id : rules_->relevant.party) {
    const Piece& piece = layout().piece(id);
    if (piece.alive(key) && !piece.acted.any(key) && std::exchange(last, id) != no_unit) return;
  }
  if (last == no_unit || last >= family_units) return;
  const Piece& piece = layout().piece(last);
  hashing::copy_key(scratch_.data(), key, scratch_.size());
  layout().close(scratch_.data());
  piece.place.clear(scratch_.data());
  filter.prefetch(scratch_.data(), static_cast<std::uint32_t>(last) * family_chunks +
                                       Patch::chunk_of(piece.spot(key)));
}

void PlayerPhase::find_ends(Standing actor, const Piece& piece) {
  ends_ = reach_.of(actor.spot, piece.steps, {blockers_.begin(), blockers_.end()});
  poll_.step(allies_.size() + enemies_.size());
  for (const Standing ally : allies_) {
    if (ally.id != actor.id) drop_end(ally.spot);
  }
}

// Gathers at the front the first waiting unit and all that are linked to it.
void PlayerPhase::link_waiting_units() {
  const auto span = [&](Standing unit) { return std::int64_t{layout().piece(unit.id).span()}; };
  offered_ = 1;
  for (std::size_t linked = 0; linked < offered_; ++linked) {
    poll_.step(waiting_.size() - offered_);
    const Standing unit = waiting_[linked];
    for (std::size_t other = offered_; other < waiting_.size(); ++other) {
      if (terrain().distance(unit.spot, waiting_[other].spot) <=
          span(unit) + span(waiting_[other])) {
        std::swap(waiting_[offered_++], waiting_[other]);
      }
    }
  }
}

}  // namespace seize::packed
