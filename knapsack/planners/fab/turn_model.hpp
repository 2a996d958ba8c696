// One turn of Flesh and Blood in whole numbers, after Romão, de Paula and Ueda,
// "Optimizing for aggressive-style strategies in Flesh and Blood is NP-hard".
//
// Each card is played, pitched or kept. The cards played may cost no more than the
// cards pitched give, plus any resources in hand. The value is the attack played
// less lambda times the defense of the cards played or pitched.
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "knapsack/planners/fab/card.hpp"
#include "knapsack/planners/integer_program.hpp"

namespace seize::planners {

struct TurnRules {
  Fraction lambda;
  Decimal resources;
  bool go_again = false;  // At most one card played may lack Go again.
};

// What a card adds to the value, and takes from or gives to the resources.
struct Stake {
  std::int64_t play_gain = 0;
  std::int64_t pitch_gain = 0;
  std::int64_t cost = 0;
  std::int64_t pitch = 0;
  bool playable = true;  // False if all the resources could not pay for it.
  bool ends_turn = false;

  friend auto operator<=>(const Stake&, const Stake&) = default;
};

// No sum of gains, nor the resources with every pitch, passes 2^63.
struct TurnModel {
  // Throws UserError if the figures are too large for that.
  TurnModel(std::span<const Card> cards, const TurnRules& rules);

  std::vector<Stake> stakes;  // By card.
  std::int64_t resources = 0;
  std::int64_t most_resources = 0;  // With every card pitched.
  int value_places = 0;             // Decimals in the attacks and defenses.
  std::int64_t denominator = 1;     // Of the gains.
};

// The paper's integer program, for export.
IntegerProgram hand_program(std::span<const Card> cards, const TurnRules& rules);

}  // namespace seize::planners
