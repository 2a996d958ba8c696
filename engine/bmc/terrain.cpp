#include "engine/bmc/terrain.hpp"

#include <algorithm>

namespace seize::bmc {

Terrain::Terrain(const Board& board, Circuit& circuit)
    : board_(board),
      circuit_(circuit),
      around_(size()),
      steps_to_(size()),
      charge_(board.budget(), 2 * sizeof(int) * size() * size()) {
  for (Tile tile = 0; tile < size(); ++tile) {
    around_[tile].push_back(tile);
    std::ranges::remove_copy(board.neighbours(tile), std::back_inserter(around_[tile]), no_tile);
  }
}

std::vector<int> Terrain::steps_from(const Tiles& tiles) const {
  std::vector<int> steps(size(), far);
  std::vector<Tile> queue;
  const auto enter = [&](Tile tile, int length) {
    if (steps[tile] != far) return;
    steps[tile] = length;
    queue.push_back(tile);
  };
  for (Tile tile = 0; tile < size(); ++tile) {
    if (tiles[tile] != no) enter(tile, 0);
  }
  for (std::size_t head = 0; head < queue.size();) {
    const Tile tile = queue[head++];
    for (const Tile next : around(tile)) enter(next, steps[tile] + 1);
  }
  return steps;
}

std::size_t Terrain::first_step(Tile from, Tile to) {
  std::vector<int>& steps = steps_to_[to];
  if (steps.empty()) {
    Tiles goal = nowhere();
    goal[to] = yes;
    steps = steps_from(goal);
  }
  const auto is_nearer = [&](Tile next) { return steps[next] < steps[from]; };
  return std::ranges::find_if(around(from), is_nearer) - around(from).begin();
}

const std::vector<Tile>& Terrain::ring(Tile centre, Range range) {
  std::vector<std::vector<Tile>>& rings = rings_[{range.min, range.max}];
  for (Tile tile = static_cast<Tile>(rings.size()); tile < size(); ++tile) {
    std::vector<Tile>& ring = rings.emplace_back();
    for (Tile other = 0; other < size(); ++other) {
      if (range.contains(distance(board_.point(tile), board_.point(other)))) ring.push_back(other);
    }
  }
  return rings[centre];
}

Literals Terrain::near(const Tiles& tiles, Tile tile) const {
  Literals literals;
  for (const Tile other : around(tile)) {
    if (tiles[other] != no) literals.push_back(tiles[other]);
  }
  return literals;
}

Literals Terrain::in_range(const Tiles& tiles, Tile tile, Range range) {
  Literals literals;
  for (const Tile other : ring(tile, range)) {
    if (tiles[other] != no) literals.push_back(tiles[other]);
  }
  return literals;
}

bool Terrain::may_be_in_range(const Tiles& one, const Tiles& other, Range range) {
  for (Tile tile = 0; tile < size(); ++tile) {
    if (one[tile] != no && !in_range(other, tile, range).empty()) return true;
  }
  return false;
}

// At most one row and one column, which also gives the solver coordinates to learn about.
void Terrain::require_one(const Tiles& place, Literal exists) {
  std::array<std::map<int, Literals>, 2> lines;
  Literals somewhere{-exists};
  for (Tile tile = 0; tile < size(); ++tile) {
    if (place[tile] == no) continue;
    somewhere.push_back(place[tile]);
    lines[0][board_.point(tile).y].push_back(place[tile]);
    lines[1][board_.point(tile).x].push_back(place[tile]);
  }
  circuit_.require(somewhere);
  for (const auto& parallels : lines) {
    Literals taken;
    for (const auto& [coordinate, line] : parallels) {
      taken.push_back(circuit_.any(line));
      circuit_.require({-taken.back(), exists});
    }
    circuit_.require_at_most_one(taken);
  }
}

Tiles Terrain::only_if(Literal condition, Tiles tiles) {
  for (Literal& tile : tiles) tile = circuit_.both(tile, condition);
  return tiles;
}

Tiles Terrain::either(Tiles tiles, const Tiles& others) {
  for (Tile tile = 0; tile < size(); ++tile)
    tiles[tile] = circuit_.any({tiles[tile], others[tile]});
  return tiles;
}

Tiles Terrain::spread(const Tiles& tiles, const Tiles& open, const std::vector<int>& steps,
                      int most_steps) {
  Tiles wider = nowhere();
  for (Tile tile = 0; tile < size(); ++tile) {
    if (steps[tile] <= most_steps) wider[tile] = circuit_.any_if(open[tile], near(tiles, tile));
  }
  return wider;
}

// Either half would do. With both, each place narrows the other.
void Terrain::require_in_range(Literal when, const Tiles& place, const Tiles& other, Range range) {
  for (Tile tile = 0; tile < size() && when != no; ++tile) {
    for (const auto& [here, there] : {std::pair(&place, &other), std::pair(&other, &place)}) {
      if ((*here)[tile] == no) continue;
      Literals clause = in_range(*there, tile, range);
      clause.insert(clause.end(), {-when, -(*here)[tile]});
      circuit_.require(clause);
    }
  }
}

Literal Terrain::is_also_in_range(Literal when, const Tiles& place, const Tiles& other, Range known,
                                  Range range) {
  const Range common = overlap(known, range);
  if (when == no || common.empty()) return no;
  if (common == known) return when;
  const Literal holds = circuit_.variable();
  circuit_.require({-holds, when});
  require_in_range(holds, place, other, common);
  for (Tile tile = 0; tile < size(); ++tile) {
    if (place[tile] == no) continue;
    for (const Literal there : in_range(other, tile, common)) {
      circuit_.require({-when, -place[tile], -there, holds});
    }
  }
  return holds;
}

}  // namespace seize::bmc
