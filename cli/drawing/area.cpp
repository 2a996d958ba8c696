#include "cli/drawing/area.hpp"

#include <algorithm>

namespace seize::drawing {
namespace {

Area merge_runs(std::vector<Run> runs) {
  std::ranges::sort(runs);
  Area area;
  for (const Run& run : runs) {
    if (!area.empty() && area.back().y == run.y && area.back().right >= run.left) {
      area.back().right = std::max(area.back().right, run.right);
    } else {
      area.push_back(run);
    }
  }
  return area;
}

void append_floor(const Grid& map, Run run, Area& area) {
  for (int x = run.left; x < run.right; ++x) {
    if (!map.is_floor({x, run.y})) continue;
    if (area.empty() || area.back().y != run.y || area.back().right != x) {
      area.push_back({run.y, x, x});
    }
    ++area.back().right;
  }
}

}  // namespace

Area area_of(const std::vector<Point>& tiles) {
  std::vector<Run> runs;
  runs.reserve(tiles.size());
  for (const auto [x, y] : tiles) runs.push_back({y, x, x + 1});
  return merge_runs(std::move(runs));
}

Area floor_area(const Grid& map, Window window) {
  Area area;
  for (int y = window.top; y < window.bottom; ++y) {
    append_floor(map, {y, window.left, window.right}, area);
  }
  return area;
}

Area area_in_range(const Area& from, Range range, Window window) {
  if (range.empty()) return {};
  std::vector<Run> runs;
  const auto add = [&](int y, int left, int right) {
    const Run run{y, std::max(left, window.left), std::min(right, window.right)};
    if (run.left < run.right) runs.push_back(run);
  };
  for (const Run& source : from) {
    const int bottom = std::min(window.bottom, source.y + range.max + 1);
    for (int y = std::max(window.top, source.y - range.max); y < bottom; ++y) {
      const int farthest = range.max - std::abs(y - source.y);
      const int nearest = std::max(0, range.min - std::abs(y - source.y));
      add(y, source.left - farthest, source.right - nearest);
      add(y, source.left + nearest, source.right + farthest);
    }
  }
  return merge_runs(std::move(runs));
}

Area threatened_floor(const Game& game, Window window) {
  const Stage& stage = game.stage();
  std::vector<Run> runs;
  for (UnitId id = 0; id < stage.unit_count(); ++id) {
    const Unit& unit = stage.units[id];
    if (unit.is_player() || !game.position()[id].alive() || !game.is_armed(id)) continue;
    const Area threat = area_in_range(area_of(game.destinations(id)), unit.range, window);
    runs.insert(runs.end(), threat.begin(), threat.end());
  }
  Area floor;
  for (const Run& run : merge_runs(std::move(runs))) append_floor(stage.map, run, floor);
  return floor;
}

}  // namespace seize::drawing
