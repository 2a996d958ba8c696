// A lane is a way along the road that the Lord is meant to take.
//
// The Dragon makes her run exactly `stride` steps a round, so a lane starts on a stop, has a stop
// every `stride` steps, and ends on one.
#pragma once

#include <array>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "engine/rules/stage.hpp"

namespace seize::reductions::qbf {

inline constexpr int stride = 6;      // every unit's Mov
inline constexpr int head_start = 2;  // the steps from the Dragon to the Lord

inline constexpr std::array<Point, 4> unit_steps{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};

// The tiles at distance 2, which is the range of all but the Dragon.
inline constexpr std::array<Point, 8> shots{
    {{-2, 0}, {2, 0}, {0, -2}, {0, 2}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}};

// A layout that breaks a condition of the construction: our fault, never the formula's.
class LayoutError : public std::logic_error {
 public:
  LayoutError(Point where, std::string_view cause);
};

// The corners, in order. Neighbouring corners share a row or a column.
using Lane = std::vector<Point>;

// One lane after the other.
[[nodiscard]] Lane operator+(Lane first, const Lane& second);

// The rounds that it takes. Throws LayoutError for a slanted side, or an end that is not a stop.
[[nodiscard]] Rounds rounds_of(const Lane& lane);

struct Step {
  Point from;
  Point to;
  int offset = 0;  // the steps from the latest stop to `to`; 0 if it is a stop itself
};

template <class Visit>
void for_each_step(const Lane& lane, Visit visit) {
  Step step{.to = lane.front()};
  for (const Point corner : lane) {
    const Point heading{(corner.x > step.to.x) - (corner.x < step.to.x),
                        (corner.y > step.to.y) - (corner.y < step.to.y)};
    while (step.to != corner) {
      step = {step.to, step.to + heading, (step.offset + 1) % stride};
      visit(step);
    }
  }
}

}  // namespace seize::reductions::qbf
