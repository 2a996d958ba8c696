#include "knapsack/planners/fab/fab_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "support/text.hpp"

namespace seize::planners {
namespace {

// Thirds and the like are rounded for the eye; JSON has all their digits.
std::string short_value(Fraction value) {
  const std::string text = to_text(value);
  return text.size() - std::min(text.find('.'), text.size()) > 7
             ? fmt::format("{:.3f}", to_double(value))
             : text;
}

}  // namespace

std::string turn_report(std::span<const Card> hand, const Turn& turn) {
  std::size_t width = 4;
  for (const Card& card : hand) width = std::max(width, card.label().size());
  constexpr std::string_view layout = "  {:<5}  {:<{}}  {:>6}  {:>4}  {:>5}  {:>7}{}\n";
  std::string text =
      fmt::format("value {}, dealing {} damage\n\n", short_value(turn.value), to_text(turn.damage));
  text += fmt::format(layout, "", "card", width, "attack", "cost", "pitch", "defense", "");
  constexpr std::array<std::string_view, 3> verbs{"play", "pitch", "keep"};
  for (const Use use : {Use::play, Use::pitch, Use::keep}) {
    // In the order of play: a card without go again comes last.
    for (const bool go_again : {true, false}) {
      for (std::size_t index = 0; index < hand.size(); ++index) {
        const Card& card = hand[index];
        if (turn.uses[index] != use || card.go_again != go_again) continue;
        text += fmt::format(layout, verbs[static_cast<std::size_t>(use)], card.label(), width,
                            to_text(card.attack), to_text(card.cost), to_text(card.pitch),
                            to_text(card.defense), go_again ? "  go again" : "");
      }
    }
  }
  return text;
}

std::string histogram_report(const DeckDistribution& distribution, std::size_t deck_size) {
  constexpr double longest_bar = 40;
  const Outcome& best = distribution.outcomes.back();
  std::uint64_t commonest = 0;
  for (const Outcome& outcome : distribution.outcomes)
    commonest = std::max(commonest, outcome.hands);
  const auto percent = [&](std::uint64_t hands) {
    return 100.0 * static_cast<double>(hands) / static_cast<double>(distribution.hands);
  };
  const std::size_t width = std::max<std::size_t>(5, format_count(commonest).size());

  std::string text = fmt::format("{} of {} from {}, worth {:.3f} on average\n\n",
                                 counted(distribution.hands, "hand"), best.example.size(),
                                 counted(deck_size, "card"), distribution.mean);
  text +=
      fmt::format("{:>7}  {:>{}}  {:>8}  {:>8}\n", "value", "hands", width, "share", "at least");
  std::uint64_t at_least = distribution.hands;
  for (const Outcome& outcome : distribution.outcomes) {
    const double bar = std::ceil(longest_bar * static_cast<double>(outcome.hands) /
                                 static_cast<double>(commonest));
    text += fmt::format("{:>7}  {:>{}}  {:>7.3f}%  {:>7.3f}%  {}\n", short_value(outcome.value),
                        format_count(outcome.hands), width, percent(outcome.hands),
                        percent(at_least), std::string(static_cast<std::size_t>(bar), '#'));
    at_least -= outcome.hands;
  }
  text += "\nOne of the best hands:\n";
  for (const Card& card : best.example) text += fmt::format("  {}\n", card.label());
  return text;
}

}  // namespace seize::planners
