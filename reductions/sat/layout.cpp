#include "reductions/sat/layout.hpp"

namespace seize::reductions::sat {
namespace {

constexpr int variable_spacing = 14;
constexpr int first_variable_x = 15;  // the road's ends are out of every literal's reach
constexpr int road_overhang = 10;     // past the last variable
constexpr int sniper_x = 2;

// Heights above the variables' row.
constexpr int spur_height = stride + 2;
constexpr int road_height = stride + 3;
constexpr int highest_literal = 14;
constexpr int highest_post = 16;

struct SlotOffsets {
  Point literal;
  Point post;
  Point toll;
};

constexpr std::array<SlotOffsets, max_occurrences> slot_offsets{{
    {.literal = {-2, -12}, .post = {-4, -12}, .toll = {-6, -12}},
    {.literal = {0, -highest_literal}, .post = {0, -highest_post}, .toll = {1, -15}},
    {.literal = {2, -12}, .post = {4, -12}, .toll = {6, -12}},
}};

}  // namespace

Layout::Layout(const Formula& formula, const Options& options)
    : combs_(combs_of(formula)),
      variable_count_(formula.variable_count),
      lift_(options.as_printed ? 1 : 0),
      middle_(margin(true)) {}

std::int64_t Layout::width() const {
  const std::int64_t last_x =
      first_variable_x + std::int64_t{variable_spacing} * (variable_count_ - 1);
  return last_x + road_overhang + 2;
}

Polyline Layout::road() const {
  const int turn = start(variable_count_).x + road_overhang;
  const int below = middle_ + road_height;
  const int above = middle_ - road_height;
  return {{1, below}, {turn, below}, {turn, above}, {1, above}};
}

Point Layout::start(int variable) const {
  return {first_variable_x + variable_spacing * (variable - 1), middle_};
}

Point Layout::choice(int variable, bool value) const {
  return place(variable, value, {0, -stride});
}

Polyline Layout::spur(int variable, bool positive) const {
  return {place(variable, positive, {0, -road_height}),
          place(variable, positive, {0, -spur_height})};
}

Point Layout::sniper(int variable, int index) const {
  return start(variable) + Point{sniper_x, index - snipers_per_variable / 2};
}

Station Layout::station(const Comb& comb, Tooth tooth) const {
  const SlotOffsets& offsets = slot_offsets.at(tooth.slot);
  const auto at = [&](Point offset) { return place(tooth.variable, comb.positive, offset); };
  return {.mouth = at({offsets.literal.x, -road_height}),
          .literal = at(offsets.literal),
          .post = at(offsets.post),
          .toll = at(offsets.toll),
          .top = at({offsets.post.x, -bar_height(comb.level)})};
}

Point Layout::place(int variable, bool positive, Point offset) const {
  return start(variable) + Point{offset.x, positive ? offset.y : -offset.y};
}

int Layout::bar_height(int level) const { return highest_post + 2 * (level + lift_); }

int Layout::margin(bool positive) const {
  const int level = top_level(combs_, positive);
  if (level < 0) return road_height + 1;
  return (level + lift_ == 0 ? highest_literal : bar_height(level)) + 1;
}

}  // namespace seize::reductions::sat
