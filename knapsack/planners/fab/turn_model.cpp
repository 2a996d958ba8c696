#include "knapsack/planners/fab/turn_model.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace seize::planners {

TurnModel::TurnModel(std::span<const Card> cards, const TurnRules& rules) {
  int resource_places = rules.resources.places;
  for (const Card& card : cards) {
    value_places = std::max({value_places, card.attack.places, card.defense.places});
    resource_places = std::max({resource_places, card.cost.places, card.pitch.places});
  }
  const auto in_resources = [&](Decimal figure) {
    return narrow(scaled(figure, resource_places), "a cost or pitch");
  };
  const auto in_gain = [&](Decimal figure, std::int64_t factor) {
    return Wide{narrow(scaled(figure, value_places), "an attack or defense")} * factor;
  };
  denominator = narrow(in_gain({1}, rules.lambda.denominator), "lambda");
  most_resources = resources = in_resources(rules.resources);
  for (const Card& card : cards) {
    most_resources = narrow(Wide{most_resources} + in_resources(card.pitch), "the total pitch");
  }

  std::int64_t total_gain = 0;
  for (const Card& card : cards) {
    Stake stake{.cost = in_resources(card.cost),
                .pitch = in_resources(card.pitch),
                .ends_turn = rules.go_again && !card.go_again};
    stake.playable = stake.cost <= most_resources - stake.pitch;
    stake.pitch_gain =
        narrow(-in_gain(card.defense, rules.lambda.numerator), "lambda times a defense");
    const std::int64_t attack = narrow(in_gain(card.attack, rules.lambda.denominator), "an attack");
    stake.play_gain = narrow(Wide{attack} + stake.pitch_gain, "an attack");
    const Wide spread =
        Wide{std::max({stake.playable ? stake.play_gain : 0, stake.pitch_gain, std::int64_t{0}})} -
        std::min<std::int64_t>(stake.pitch_gain, 0);
    total_gain = narrow(total_gain + spread, "the total attack and defense");
    stakes.push_back(stake);
  }
}

IntegerProgram hand_program(std::span<const Card> cards, const TurnRules& rules) {
  const TurnModel model(cards, rules);
  IntegerProgram program{.title = "The best turn with a Flesh and Blood hand",
                         .maximise = true,
                         .objective_denominator = model.denominator};
  Terms balance;
  Terms last_cards;
  for (std::size_t index = 0; index < cards.size(); ++index) {
    const Stake& stake = model.stakes[index];
    const auto add = [&](std::string_view use) {
      return program.add_variable(fmt::format("{}_{}", use, index + 1), cards[index].label(), 1);
    };
    const int play = add("play");
    const int pitch = add("pitch");
    const int keep = add("keep");
    program.require(fmt::format("once_{}", index + 1), {{play, 1}, {pitch, 1}, {keep, 1}},
                    Relation::equal, 1);
    program.objective.insert(program.objective.end(),
                             {{play, stake.play_gain}, {pitch, stake.pitch_gain}});
    balance.insert(balance.end(), {{play, stake.cost}, {pitch, -stake.pitch}});
    if (stake.ends_turn) last_cards.push_back({play, 1});
  }
  program.require("resources", std::move(balance), Relation::at_most, model.resources);
  if (rules.go_again) program.require("action_point", std::move(last_cards), Relation::at_most, 1);
  return program;
}

}  // namespace seize::planners
