#include "engine/pruning/scouts.hpp"

#include <algorithm>

namespace seize::pruning {
namespace {

constexpr std::uint64_t most_head_start = 4'000'000;
constexpr std::uint64_t most_polishing = 4'000'000;
constexpr std::uint64_t beam_share = 4;  // times the work of the best-first search

Limits scout_limits(const Budget& budget) {
  return {.memory_bytes = budget.limits().memory_bytes / 16};
}

}  // namespace

Scouts::Scouts(const Pruner& pruner, Rounds lower_bound, Rounds limit, const Budget& budget)
    : pruner_(pruner),
      beam_budget_(budget, scout_limits(budget)),
      best_first_budget_(budget, scout_limits(budget)),
      work_per_key_(1 + pruner.rules.layout.pieces().size() / 24),
      lower_bound_(lower_bound),
      limit_(limit),
      beams_go_on_(pruner.uses(Technique::beam)),
      best_first_goes_on_(pruner.uses(Technique::best_first)) {}

// It grows with the number of ways in which the party can move in one round.
std::uint64_t Scouts::head_start() const {
  const packed::Terrain& terrain = pruner_.rules.layout.terrain();
  double moves = 1;
  for (const UnitId id : pruner_.rules.cast.party) {
    const Piece& piece = pruner_.rules.layout.piece(id);
    const double room_size = terrain.room_size(terrain.room_of(piece.first_spot));
    moves *= std::min(room_size, 1 + packed::Terrain::area({1, piece.steps}) / 2);
  }
  return static_cast<std::uint64_t>(std::min<double>(16 * moves, most_head_start));
}

bool Scouts::advance(std::uint64_t work) {
  const std::uint64_t end = work_done() + work;
  const bool had_plan = has_plan();
  while (work_done() < end && has_plan() == had_plan) {
    if (!step()) return false;
  }
  return true;
}

void Scouts::polish() {
  const std::uint64_t end = work_done() + most_polishing;
  while (beams_go_on_ && fruitless_beams_ < 3 && work_done() < end && step()) continue;
}

// False if there is no more to do.
bool Scouts::step() {
  if (is_settled() || (!beams_go_on_ && !best_first_goes_on_) || beam_budget_.stopped()) {
    return false;
  }
  const bool is_beams_turn =
      beams_go_on_ && (!best_first_goes_on_ || beam_work_ <= beam_share * best_first_work_);
  try {
    is_beams_turn ? step_beam() : step_best_first();
  } catch (const std::bad_alloc&) {
    (is_beams_turn ? beams_go_on_ : best_first_goes_on_) = false;
  }
  if (!beams_go_on_) beam_.reset();
  if (!best_first_goes_on_) best_first_.reset();
  return true;
}

void Scouts::step_beam() {
  if (!beam_) {
    const std::size_t width = std::size_t{8} << beams_;
    beam_ = std::make_unique<Beam>(pruner_, width, limit_, beams_++, beam_budget_);
  }
  const std::uint64_t states = beam_->states();
  beam_work_ += work_per_key_ * beam_->step();
  states_ += beam_->states() - states;
  ++counters_[Technique::beam];
  if (!beam_->is_over()) return;
  ++fruitless_beams_;
  accept(beam_->trail(), Technique::beam);
  beams_go_on_ = beam_->has_overflowed();
  beam_.reset();
}

void Scouts::step_best_first() {
  if (!best_first_) best_first_ = std::make_unique<BestFirst>(pruner_, limit_, best_first_budget_);
  if (!best_first_->is_over()) {
    const std::uint64_t states = best_first_->states();
    best_first_work_ += work_per_key_ * best_first_->step();
    states_ += best_first_->states() - states;
    ++counters_[Technique::best_first];
  }
  lower_bound_ = std::max(lower_bound_, best_first_->lower_bound());
  accept(best_first_->trail(), Technique::best_first);
  best_first_goes_on_ = !best_first_->is_over();
}

void Scouts::accept(const search::Trail& trail, Technique finder) {
  if (trail.empty() || trail.back().round >= limit_) return;
  trail_ = trail;
  finder_ = finder;
  limit_ = trail.back().round;
  fruitless_beams_ = 0;
}

}  // namespace seize::pruning
