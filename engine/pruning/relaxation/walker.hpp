// Short walks and weapon ranges on a board, at a cost that does not depend on its size.
//
// A Walker is for one thread. It reports its steps to a Meter, so any member may throw GaveUp.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "engine/pruning/relaxation/meter.hpp"
#include "engine/rules/board.hpp"

namespace seize::pruning::relaxation {

class Walker {
 public:
  Walker(const Board& board, Meter& meter)
      : board_(board), meter_(meter), last_walk_(board.tile_count()) {}

  [[nodiscard]] const Budget& budget() const { return meter_.budget(); }

  // Fills `tiles` with `from` and all within `mov` steps of it by paths that enter no blocked
  // tile. `blocked` is asked once a tile, and must not start another walk.
  template <class Blocked>
  void reach(Tile from, int mov, std::vector<Tile>& tiles, Blocked blocked) {
    tiles.assign(1, from);
    last_walk_[from] = ++walk_;
    std::size_t next = 0;
    for (int length = 0; length < mov && next < tiles.size(); ++length) {
      for (const std::size_t end = tiles.size(); next < end; ++next) {
        for (const Tile step : board_.neighbours(tiles[next])) {
          if (step == no_tile || last_walk_[step] == walk_) continue;
          last_walk_[step] = walk_;
          if (!blocked(step)) tiles.push_back(step);
        }
      }
    }
    count(tiles.size());
  }
  void reach(Tile from, int mov, std::vector<Tile>& tiles) {
    reach(from, mov, tiles, [](Tile) { return false; });
  }

  // Visits the floor tiles whose distance from `centre` is in `range`.
  template <class Visit>
  void for_each_in_range(Tile centre, Range range, Visit visit) {
    const auto [x, y] = board_.point(centre);
    const int last_column = board_.map().width() - 1;
    const int last_row = std::min(y + range.max, board_.map().height() - 1);
    for (int row = std::max(y - range.max, 0); row <= last_row; ++row) {
      const int nearest = std::max(range.min - std::abs(row - y), 0);
      const int farthest = std::min(range.max - std::abs(row - y), std::max(x, last_column - x));
      for (int offset = nearest; offset <= farthest; ++offset) {
        if (const Tile left = board_.tile_at({x - offset, row}); left != no_tile) visit(left);
        if (offset == 0) continue;
        if (const Tile right = board_.tile_at({x + offset, row}); right != no_tile) visit(right);
      }
      count(std::max(farthest - nearest, 0) + 1);
    }
  }

  void count(std::uint64_t steps) {
    unreported_ += steps;
    if (unreported_ >= batch_steps) meter_.spend(std::exchange(unreported_, 0));
  }

 private:
  static constexpr std::uint64_t batch_steps = 8192;

  const Board& board_;
  Meter& meter_;
  std::vector<std::uint64_t> last_walk_;  // by tile
  std::uint64_t walk_ = 0;
  std::uint64_t unreported_ = 0;
};

}  // namespace seize::pruning::relaxation
