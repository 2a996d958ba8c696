#include "reductions/qbf/lane.hpp"

#include <fmt/core.h>

namespace seize::reductions::qbf {

LayoutError::LayoutError(Point where, std::string_view cause)
    : std::logic_error(fmt::format("unsound layout at {} {}: {}", where.x, where.y, cause)) {}

Lane operator+(Lane first, const Lane& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Rounds rounds_of(const Lane& lane) {
  Rounds steps = 0;
  Point at = lane.front();
  for (const Point corner : lane) {
    if (corner.x != at.x && corner.y != at.y) throw LayoutError(at, "a lane runs at a slant");
    steps += distance(at, corner);
    at = corner;
  }
  if (steps % stride != 0) throw LayoutError(at, "a lane ends between two stops");
  return steps / stride;
}

}  // namespace seize::reductions::qbf
