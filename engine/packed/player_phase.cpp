#include "engine/packed/player_phase.hpp"

namespace seize::packed {

PlayerPhase::PlayerPhase(const Rulebook& rules, Ordering ordering)
    : rules_(&rules),
      ordering_(ordering),
      reach_(rules.layout),
      rings_(rules.layout.terrain()),
      base_(rules.layout.words()),
      scratch_(rules.layout.words()) {}

void PlayerPhase::set_up(const Word* key) {
  enemies_.clear();
  blockers_.clear();
  for (const UnitId id : rules_->cast.regulars) {
    const Piece& piece = layout().piece(id);
    if (!piece.alive(key)) continue;
    enemies_.push_back({id, piece.spot(key)});
    if (!piece.is_fixture()) blockers_.push_back(piece.spot(key));
  }
  allies_.clear();
  waiting_.clear();
  for (const UnitId id : rules_->cast.party) {
    const Piece& piece = layout().piece(id);
    if (!piece.alive(key)) continue;
    const Standing ally{id, piece.spot(key)};
    allies_.push_back(ally);
    if (!piece.acted.any(key)) waiting_.push_back(ally);
  }
  offered_ = waiting_.size();
  if (ordering_ == Ordering::linked_units && offered_ > 1) link_waiting_units();
}

void PlayerPhase::find_ends(Standing actor, const Piece& piece) {
  ends_ = reach_.of(actor.spot, piece.steps, blockers_);
  for (const Standing ally : allies_) {
    if (ally.id != actor.id) drop_end(ally.spot);
  }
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
