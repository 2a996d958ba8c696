#include "engine/rules/board.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "support/error.hpp"
#include "support/team.hpp"
#include "support/text.hpp"

namespace seize {
namespace {

constexpr std::int64_t most_tiles_all_listed = 1 << 20;
constexpr int least_unlisted_lane = 16;
constexpr int tiles_per_sample = 128;

std::vector<Rect> lanes_not_worth_listing(const Grid& map, const Budget& budget) {
  if (map.floor_count() <= most_tiles_all_listed) return {};
  return map.lanes(least_unlisted_lane, Grid(), budget);
}

// The index of the neighbour that lies back along a lane. The next index lies ahead.
int way_back(bool runs_down) { return runs_down ? 2 : 0; }

}  // namespace

Board::Board(const Grid& map, const Budget& budget)
    : Board(map, lanes_not_worth_listing(map, budget), Lanes::numbered, budget) {}

Board::Board(const Grid& map, std::span<const Rect> lanes, Lanes treatment, const Budget& budget)
    : map_(&map),
      listed_map_(map.without(lanes, budget)),
      charge_(budget, listed_map_.memory_bytes()) {
  Poll poll(budget);
  list_tiles(poll);
  link_tiles();
  ChargedVector<Lane> joined(budget);
  joined.reserve(lanes.size());
  for (const Rect area : lanes) {
    poll.step();
    const bool runs_down = area.width() == 1;
    const Point step = runs_down ? Point{0, 1} : Point{1, 0};
    const Lane lane{area, no_tile, tile_at(area.first - step), tile_at(area.last + step)};
    neighbours_[lane.before][way_back(runs_down) + 1] = lane.after;
    neighbours_[lane.after][way_back(runs_down)] = lane.before;
    joined.push_back(lane);
  }
  find_rooms(poll);
  if (treatment == Lanes::cut_out) return;
  lanes_.swap(joined);
  number_lanes(poll);
}

void Board::list_tiles(Poll& poll) {
  const std::int64_t count = listed_map_.floor_count();
  if (count > max_listed_tiles) {
    throw UserError("the map is past the limit of " + counted(max_listed_tiles, "floor tile") +
                    " outside straight corridors");
  }
  tile_count_ = listed_ = static_cast<int>(count);
  points_.reserve(count);
  const std::span<const Grid::Block> blocks = listed_map_.blocks();
  first_tiles_.resize(blocks.size());
  std::vector<int> order(blocks.size() - 1);
  std::iota(order.begin(), order.end(), 1);
  const auto top = [&](int block) { return blocks[block].origin.y; };
  std::ranges::sort(order, {}, [&](int one) { return std::pair(top(one), blocks[one].origin.x); });
  for (auto band = order.begin(); band != order.end();) {
    const auto end = std::ranges::upper_bound(band, order.end(), top(*band), {}, top);
    for (int y = 0; y < Grid::block_side; ++y) {
      for (const int block : std::span(band, end)) {
        poll.step(Grid::block_side);
        first_tiles_[block][y] = static_cast<Tile>(points_.size());
        for (std::uint32_t row = blocks[block].rows[y]; row != 0; row &= row - 1) {
          points_.push_back(blocks[block].origin + Point{std::countr_zero(row), y});
        }
      }
    }
    band = end;
  }
}

void Board::link_tiles() {
  constexpr std::size_t tiles_worth_sharing = 1 << 15;
  neighbours_.resize(listed_);
  Team(budget().threads())
      .share(listed_, tiles_worth_sharing, [&](std::size_t first, std::size_t end) {
        Poll(budget()).step(2 * (end - first));  // checks only for a whole part
        for (Tile tile = static_cast<Tile>(first); tile < static_cast<Tile>(end); ++tile) {
          const Point p = points_[tile];
          const auto beside = [&](int step) {
            const Tile next = tile + step;
            return next >= 0 && next < listed_ && points_[next] == p + Point{step, 0} ? next
                                                                                      : no_tile;
          };
          neighbours_[tile] = {beside(-1), beside(1), tile_at(p - Point{0, 1}),
                               tile_at(p + Point{0, 1})};
        }
      });
}

// By union-find, in which each tile points to an earlier one of its room, or to itself.
void Board::find_rooms(Poll& poll) {
  ChargedVector<Tile>& parents = rooms_;
  const auto root_of = [&](Tile tile) {
    for (; parents[tile] != tile; tile = parents[tile]) parents[tile] = parents[parents[tile]];
    return tile;
  };
  parents.reserve(listed_);
  for (Tile tile = 0; tile < listed_; ++tile, poll.step()) {
    Tile root = parents.emplace_back(tile);
    for (const Tile earlier : {neighbours_[tile][0], neighbours_[tile][2]}) {
      if (earlier == no_tile) continue;
      ++edges_;
      const Tile other = root_of(earlier);
      parents[std::max(root, other)] = std::min(root, other);
      root = std::min(root, other);
    }
  }
  for (Tile tile = 0; tile < listed_; ++tile, poll.step()) {
    const bool is_first = parents[tile] == tile;
    rooms_[tile] = is_first ? room_count() : rooms_[parents[tile]];
    if (is_first) room_sizes_.push_back(0);
    ++room_sizes_[rooms_[tile]];
  }
}

void Board::number_lanes(Poll& poll) {
  for (int index = 0; index < std::ssize(lanes_); ++index) {
    Lane& lane = lanes_[index];
    lane.first = tile_count_;
    tile_count_ = lane.last() + 1;
    neighbours_[lane.before][way_back(lane.runs_down()) + 1] = lane.first;
    neighbours_[lane.after][way_back(lane.runs_down())] = lane.last();
    room_sizes_[rooms_[lane.before]] += tile_count_ - lane.first;
    sampled_lanes_.resize((lane.last() - listed_) / tiles_per_sample + 1, index);
    poll.step();
  }
}

const Board::Lane& Board::lane_of(Tile tile) const {
  int index = sampled_lanes_[(tile - listed_) / tiles_per_sample];
  while (lanes_[index].last() < tile) ++index;
  return lanes_[index];
}

Point Board::point_in_lane(Tile tile) const {
  const Lane& lane = lane_of(tile);
  const int offset = tile - lane.first;
  return lane.area.first + (lane.runs_down() ? Point{0, offset} : Point{offset, 0});
}

Tile Board::tile_in_lane(Point p) const {
  if (!map_->is_floor(p)) return no_tile;
  const auto key = [](bool runs_down, Point at) {
    const auto [line, place] = runs_down ? at : Point{at.y, at.x};
    return std::uint64_t{runs_down} << 62 | std::uint64_t(line) << 31 | std::uint64_t(place);
  };
  const auto next = std::ranges::upper_bound(
      lanes_, key(map_->is_floor(p + Point{0, 1}), p), {},
      [&](const Lane& one) { return key(one.runs_down(), one.area.first); });
  return next[-1].first + distance(next[-1].area.first, p);
}

std::array<Tile, 4> Board::neighbours_in_lane(Tile tile) const {
  const Lane& lane = lane_of(tile);
  std::array around{no_tile, no_tile, no_tile, no_tile};
  around[way_back(lane.runs_down())] = tile == lane.first ? lane.before : tile - 1;
  around[way_back(lane.runs_down()) + 1] = tile == lane.last() ? lane.after : tile + 1;
  return around;
}

}  // namespace seize
