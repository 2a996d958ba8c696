// A turn, and a deck's distribution, as text for a player.
#pragma once

#include <span>
#include <string>

#include "knapsack/planners/fab/deck_distribution.hpp"
#include "knapsack/planners/fab/hand_solver.hpp"

namespace seize::planners {

std::string turn_report(std::span<const Card> hand, const Turn& turn);
std::string histogram_report(const DeckDistribution& distribution, std::size_t deck_size);

}  // namespace seize::planners
