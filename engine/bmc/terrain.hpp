// Tiles in a formula: sets of them, walks over them, and ranges between them. For one thread.
#pragma once

#include <map>

#include "engine/bmc/circuit.hpp"
#include "engine/rules/board.hpp"

namespace seize::bmc {

// By tile: is it in the set? A unit's *place* is a set of one tile, or of none if the unit is dead.
using Tiles = std::vector<Literal>;

class Terrain {
 public:
  static constexpr int far = 1 << 20;

  Terrain(const Board& board, Circuit& circuit);

  [[nodiscard]] const Board& board() const { return board_; }
  [[nodiscard]] int size() const { return board_.tile_count(); }
  [[nodiscard]] Tiles nowhere() const { return Tiles(size(), no); }  // NOLINT(*-braced-init-list)
  // The tile itself, and then its neighbours in the order that ranks paths.
  [[nodiscard]] std::span<const Tile> around(Tile tile) const { return around_[tile]; }
  // By tile: the steps, around walls, from the nearest that may be in the set; `far` if none.
  [[nodiscard]] std::vector<int> steps_from(const Tiles& tiles) const;
  // Which of around(from) the first path to another tile of its room takes.
  [[nodiscard]] std::size_t first_step(Tile from, Tile to);

  // The literals of the tiles in a set that are around one tile, or in range of it.
  [[nodiscard]] Literals near(const Tiles& tiles, Tile tile) const;
  [[nodiscard]] Literals in_range(const Tiles& tiles, Tile tile, Range range);
  [[nodiscard]] bool may_be_in_range(const Tiles& one, const Tiles& other, Range range);

  // A new place among the tiles that `is_candidate`, which is taken if and only if `exists`.
  template <class IsCandidate>
  [[nodiscard]] Tiles choose(Literal exists, IsCandidate is_candidate) {
    Tiles place = nowhere();
    for (Tile tile = 0; tile < size(); ++tile) {
      if (is_candidate(tile)) place[tile] = circuit_.variable();
    }
    require_one(place, exists);
    return place;
  }
  [[nodiscard]] Tiles only_if(Literal condition, Tiles tiles);
  [[nodiscard]] Tiles either(Tiles tiles, const Tiles& others);
  // One step of a flood: the `open` tiles around the set. It leaves out those whose `steps` to
  // what matters are more than `most_steps`.
  [[nodiscard]] Tiles spread(const Tiles& tiles, const Tiles& open, const std::vector<int>& steps,
                             int most_steps);

  void require_in_range(Literal when, const Tiles& place, const Tiles& other, Range range);
  // Does `when` hold with the places in `range`? If it holds, they are known to be in `known`.
  [[nodiscard]] Literal is_also_in_range(Literal when, const Tiles& place, const Tiles& other,
                                         Range known, Range range);

 private:
  void require_one(const Tiles& place, Literal exists);
  [[nodiscard]] const std::vector<Tile>& ring(Tile centre, Range range);

  const Board& board_;
  Circuit& circuit_;
  std::vector<std::vector<Tile>> around_;
  std::vector<std::vector<int>> steps_to_;                               // by tile, once asked for
  std::map<std::pair<int, int>, std::vector<std::vector<Tile>>> rings_;  // by range and centre
  Charge charge_;
};

}  // namespace seize::bmc
