#include "engine/heuristics/stage_heuristics.hpp"

#include <algorithm>

#include "engine/bmc/model_checker.hpp"
#include "engine/heuristics/annealing.hpp"
#include "engine/heuristics/estimator.hpp"

namespace seize::heuristics {

std::unique_ptr<search::Estimator> StageHeuristics::make_estimator(std::uint64_t seed) const {
  return std::make_unique<StageEstimator>(rules_, bounds(), walks_.get(rules_.layout.terrain()),
                                          seed);
}

std::unique_ptr<search::LocalSearch> StageHeuristics::make_local_search(std::uint64_t seed) const {
  return make_annealer(rules_, bounds(), walks_.get(rules_.layout.terrain()), seed);
}

std::unique_ptr<search::ModelChecker> StageHeuristics::make_model_checker(
    const Word* state, Rounds least, Rounds most, const Budget& budget) const {
  return bmc::make_model_checker(rules_, state, least, most, budget);
}

double StageHeuristics::branching() const {
  const packed::Terrain& terrain = rules_.layout.terrain();
  double moves = 1;
  for (const UnitId id : rules_.relevant.party) {
    const Piece& piece = rules_.layout.piece(id);
    const double room_size = terrain.room_size(terrain.room_of(piece.first_spot));
    moves *= std::min(room_size, 1 + packed::Terrain::area({1, piece.steps}) / 2);
  }
  return moves;
}

}  // namespace seize::heuristics
