#include "engine/packed/approaches.hpp"

namespace seize::packed {
namespace {

void fill_row(const Terrain& terrain, const Piece& enemy, Spot from, Approach* row) {
  struct Path {
    Approach spots;
    int length;
  };
  std::vector<Path> paths(1);
  paths[0].spots.end = static_cast<std::uint8_t>(from);
  paths[0].spots.way.fill(paths[0].spots.end);
  std::array<bool, Approach::none + 1> is_met{};
  is_met[from] = is_met[terrain.wall()] = true;
  for (std::size_t head = 0; head < paths.size(); ++head) {
    auto [path, length] = paths[head];
    terrain.for_each_in_range(path.end, enemy.range, [&, &path = path](Spot target) {
      if (row[target].end == Approach::none) row[target] = path;
    });
    if (length == enemy.steps) continue;
    if (length > 0) path.way[length - 1] = path.end;
    for (const Spot next : terrain.neighbours(path.end)) {
      if (std::exchange(is_met[next], true)) continue;
      paths.push_back({{static_cast<std::uint8_t>(next), path.way}, length + 1});
    }
  }
}

}  // namespace

Approaches::Approaches(const Layout& layout) : spots_(layout.terrain().spot_count()) {
  constexpr int most_steps = std::tuple_size_v<decltype(Approach::way)> + 1;
  constexpr int longest_range = 3;
  constexpr std::size_t most_kinds = 8;
  if (spots_ >= Approach::none) return;
  for (const Piece& piece : layout.pieces()) {
    const Approach*& table = tables_.emplace_back();
    const std::array kind{piece.steps, piece.range.min, piece.range.max};
    if (piece.is_player || piece.range.empty() || piece.steps > most_steps ||
        piece.range.max > longest_range ||
        (kinds_.size() == most_kinds && !kinds_.contains(kind))) {
      continue;
    }
    const auto [entry, is_new] = kinds_.try_emplace(kind, spots_ * spots_, layout.budget());
    for (std::size_t from = 0; is_new && from < spots_; ++from) {
      fill_row(layout.terrain(), piece, static_cast<Spot>(from), &entry->second[from * spots_]);
    }
    table = entry->second.data();
  }
}

}  // namespace seize::packed
