#include "reductions/qbf/snipers.hpp"

#include <algorithm>

#include "reductions/qbf/gadgets.hpp"

namespace seize::reductions::qbf {
namespace {

bool is_intended(const std::vector<Run>& runs, Point from, Point to) {
  return std::ranges::binary_search(runs, std::pair(from, to), {},
                                    [](const Run& run) { return std::pair(run.from, run.to); });
}

// The ends of the runs that no lane takes.
Grid find_stray_ends(const Track& track) {
  const std::vector<Run> runs = track.runs();
  Grid ends(track.stage.map.width(), track.stage.map.height());
  const auto leave = [&](const Run& arrival) {
    track.explore(arrival.to, arrival.behind, stride, [&](Point tile, int steps) {
      if (steps == stride && is_intended(runs, arrival.to, tile)) return;
      // Seizing ends the game before the Dragon or a Sniper can act.
      if (tile == track.stage.throne) throw LayoutError(tile, "a stray run meets the throne");
      if (steps == stride) ends.set_floor(tile);
    });
  };
  leave(track.start);
  for (const Run& run : runs) leave(run);
  return ends;
}

bool can_hide_sniper(const Track& track, Point room) {
  const Grid& map = track.stage.map;
  return map.contains(room) && !map.is_floor(room) &&
         std::ranges::none_of(unit_steps, [&](Point step) { return map.is_floor(room + step); }) &&
         std::ranges::none_of(shots, [&](Point shot) { return track.is_stop(room + shot); });
}

// Of the tiles that could cover `end`, the one that covers most of `uncovered`.
Point best_room(const Track& track, const Grid& uncovered, Point end) {
  Point best;
  std::ptrdiff_t most = 0;
  for (const Point back : shots) {
    const Point room = end + back;
    if (!can_hide_sniper(track, room)) continue;
    const std::ptrdiff_t covered =
        std::ranges::count_if(shots, [&](Point shot) { return uncovered.is_floor(room + shot); });
    if (covered > most) {
      best = room;
      most = covered;
    }
  }
  if (most == 0) throw LayoutError(end, "no Sniper can cover the end of a stray run");
  return best;
}

}  // namespace

void post_snipers(Track& track) {
  Grid uncovered = find_stray_ends(track);
  for (int y = 0; y < uncovered.height(); ++y) {
    for (int x = 0; x < uncovered.width(); ++x) {
      if (!uncovered.is_floor({x, y})) continue;
      const Point room = best_room(track, uncovered, {x, y});
      add_sniper(track, room);
      for (const Point shot : shots) {
        if (uncovered.contains(room + shot)) uncovered.set_floor(room + shot, false);
      }
    }
  }
}

}  // namespace seize::reductions::qbf
