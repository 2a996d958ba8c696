#include "engine/packed/player_phase.hpp"

namespace seize::packed {

PlayerPhase::PlayerPhase(const Rulebook& rules, Ordering ordering)
    : rules_(&rules),
      ordering_(ordering),
      occupancy_(rules.layout),
      base_(rules.layout.words()),
      scratch_(rules.layout.words()) {}

void PlayerPhase::set_up(const Word* key) {
  standing_.clear();
  for (const UnitId id : rules_->cast.movers) {
    const Piece& piece = layout().piece(id);
    if (!piece.alive(key)) continue;
    standing_.push_back({id, piece.spot(key)});
    occupancy_.put(piece.spot(key), piece.is_player);
  }
  waiting_.clear();
  for (const UnitId id : rules_->cast.party) {
    const Piece& piece = layout().piece(id);
    if (piece.alive(key) && !piece.acted.any(key)) waiting_.push_back({id, piece.spot(key)});
  }
  offered_ = waiting_.size();
  if (ordering_ == Ordering::linked_units && offered_ > 1) link_waiting_units();
}

// Gathers at the front the first waiting unit and all that are linked to it.
void PlayerPhase::link_waiting_units() {
  const auto span = [&](Standing unit) { return std::int64_t{layout().piece(unit.id).span()}; };
  offered_ = 1;
  for (std::size_t linked = 0; linked < offered_; ++linked) {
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
