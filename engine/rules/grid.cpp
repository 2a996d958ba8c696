#include "engine/rules/grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cassert>
#include <utility>

#include "support/error.hpp"
#include "support/team.hpp"
#include "support/text.hpp"

namespace seize {
namespace {

constexpr int block_side = Grid::block_side;
constexpr int last_row = block_side - 1;
using Rows = Grid::Rows;

const Rows& rows_at(const Grid& map, Point p) { return map.blocks()[map.block_of(p)].rows; }

bool is_all_wall(const Rows& rows) { return rows == Rows{}; }

// Visits the part of an area in each block: its first corner, its last row, and its columns.
template <class Visit>
void for_each_piece(Rect area, Visit visit) {
  for (int top = area.first.y; top <= area.last.y; top = (top | last_row) + 1) {
    for (int left = area.first.x; left <= area.last.x; left = (left | last_row) + 1) {
      const int count = std::min(left | last_row, area.last.x) - left + 1;
      visit(Point{left, top}, std::min(top | last_row, area.last.y),
            ~0U >> (block_side - count) << (left & last_row));
    }
  }
}

// For each tile of a block, whether its neighbour on each side is floor.
struct Surroundings {
  Surroundings(const Grid& map, const Grid::Block& block) {
    const Rows& west = rows_at(map, block.origin - Point{block_side, 0});
    const Rows& east = rows_at(map, block.origin + Point{block_side, 0});
    for (int y = 0; y < block_side; ++y) {
      left[y] = block.rows[y] << 1 | west[y] >> last_row;
      right[y] = block.rows[y] >> 1 | east[y] << last_row;
    }
    up[0] = rows_at(map, block.origin - Point{0, block_side})[last_row];
    std::copy_n(block.rows.begin(), last_row, up.begin() + 1);
    std::copy_n(block.rows.begin() + 1, last_row, down.begin());
    down[last_row] = rows_at(map, block.origin + Point{0, block_side})[0];
  }

  Rows left;
  Rows right;
  Rows up;
  Rows down;
};

// Gathers straight runs from the places at which they begin and end, for one block's width of rows
// or columns at a time.
class RunFinder {
 public:
  RunFinder(int least_length, const Budget& budget) : least_(least_length), runs_(budget) {}

  // `line` is the row or column, and `offset` its place in the block. A run ends before `place`.
  void toggle(int line, int offset, int place, bool begins) {
    if (begins) {
      starts_[offset] = place;
    } else if (place - starts_[offset] >= least_) {
      runs_.push_back({line, starts_[offset], place - 1});
    }
  }

  struct Run {
    int line;
    int first;
    int last;

    friend auto operator<=>(const Run&, const Run&) = default;
  };
  [[nodiscard]] std::span<const Run> sorted() {
    std::ranges::sort(runs_);
    return runs_;
  }

 private:
  int least_;
  std::array<int, block_side> starts_{};
  ChargedVector<Run> runs_;
};

using Blocks = std::span<const Grid::Block* const>;

// The longest runs to the right of the tiles that `mark(block)` gives, in reading order. The blocks
// are a row of blocks, from the left.
template <class Mark>
void add_runs_across(Blocks blocks, int least, const Budget& budget, Mark mark,
                     std::vector<Rect>& found) {
  RunFinder finder(least, budget);
  Poll poll(budget);
  Rows before{};
  Point next;  // the origin that would continue `before`
  const auto play = [&](Point origin, const Rows& rows) {
    for (int y = 0; y < block_side; ++y) {
      const std::uint32_t shifted = rows[y] << 1 | before[y] >> last_row;
      for (std::uint32_t changes = rows[y] ^ shifted; changes != 0; changes &= changes - 1) {
        const int x = std::countr_zero(changes);
        finder.toggle(origin.y + y, y, origin.x + x, (rows[y] >> x & 1) != 0);
      }
    }
    before = rows;
    next = origin + Point{block_side, 0};
  };
  for (const auto* block : blocks) {
    poll.step(block_side);
    if (block->origin != next) play(next, {});
    play(block->origin, mark(*block));
  }
  play(next, {});
  for (const auto [y, left, right] : finder.sorted()) found.push_back({{left, y}, {right, y}});
}

// Likewise downwards, column by column.
template <class Mark>
void add_runs_down(Blocks blocks, int least, const Budget& budget, Mark mark,
                   std::vector<Rect>& found) {
  RunFinder finder(least, budget);
  Poll poll(budget);
  std::uint32_t before = 0;
  Point next;
  const auto play = [&](Point origin, const Rows& rows) {
    for (int y = 0; y < block_side; ++y) {
      for (std::uint32_t changes = rows[y] ^ before; changes != 0; changes &= changes - 1) {
        const int x = std::countr_zero(changes);
        finder.toggle(origin.x + x, x, origin.y + y, (rows[y] >> x & 1) != 0);
      }
      before = rows[y];
    }
    next = origin + Point{0, block_side};
  };
  for (const auto* block : blocks) {
    poll.step(block_side);
    if (block->origin != next) play(next, {});
    play(block->origin, mark(*block));
  }
  play(next, {});
  for (const auto [x, top, bottom] : finder.sorted()) found.push_back({{x, top}, {x, bottom}});
}

// Adds the runs of the whole map, with its rows or columns of blocks shared among threads.
template <class Mark>
void add_runs(const Grid& map, bool run_down, int least, const Budget& budget, Mark mark,
              std::vector<Rect>& found) {
  constexpr std::size_t blocks_worth_sharing = 4096;
  const auto coordinates = [&](const Grid::Block& block) {
    const auto [x, y] = block.origin;
    return run_down ? std::pair(x / block_side, y) : std::pair(y / block_side, x);
  };
  std::vector<std::vector<const Grid::Block*>> bands(
      (run_down ? map.width() : map.height()) / block_side + 1);
  for (const Grid::Block& block : map.blocks().subspan(1)) {
    bands[coordinates(block).first].push_back(&block);
  }
  std::erase_if(bands, [](const auto& band) { return band.empty(); });

  std::vector<std::vector<Rect>> runs(bands.size());
  const std::size_t grain = 1 + bands.size() * blocks_worth_sharing / map.blocks().size();
  Team(budget.threads()).share(bands.size(), grain, [&](std::size_t first, std::size_t end) {
    for (std::size_t band = first; band < end; ++band) {
      std::ranges::sort(bands[band], {},
                        [&](const Grid::Block* one) { return coordinates(*one).second; });
      run_down ? add_runs_down(bands[band], least, budget, mark, runs[band])
               : add_runs_across(bands[band], least, budget, mark, runs[band]);
    }
  });
  for (const std::vector<Rect>& some : runs) found.insert(found.end(), some.begin(), some.end());
}

// A function that marks a block's floor where `rule(left, right, up, down)` holds.
template <class Rule>
auto marking(const Grid& map, const Grid& except, Rule rule) {
  return [&map, &except, rule](const Grid::Block& block) {
    const Surroundings near(map, block);
    const Rows& barred = rows_at(except, block.origin);
    Rows marks;
    for (int y = 0; y < block_side; ++y) {
      marks[y] =
          block.rows[y] & ~barred[y] & rule(near.left[y], near.right[y], near.up[y], near.down[y]);
    }
    return marks;
  };
}

}  // namespace

Grid::Grid(std::int64_t width, std::int64_t height) {
  if (width > max_side || height > max_side) {
    throw UserError(fmt::format("a map of {} x {} is past the limit of {} tiles a side", width,
                                height, format_count(max_side)));
  }
  width_ = static_cast<int>(width);
  height_ = static_cast<int>(height);
  columns_ = (width + last_row) / block_side;
  directory_ = SparseArray(columns_ * ((height + last_row) / block_side));
}

std::int64_t Grid::floor_count() const {
  std::int64_t count = 0;
  for (const Block& block : blocks_) {
    for (const std::uint32_t row : block.rows) count += std::popcount(row);
  }
  return count;
}

std::int64_t Grid::floor_count(Rect area) const {
  std::int64_t count = 0;
  area = {{std::max(area.first.x, 0), std::max(area.first.y, 0)},
          {std::min(area.last.x, width_ - 1), std::min(area.last.y, height_ - 1)}};
  for_each_piece(area, [&](Point corner, int bottom, std::uint32_t mask) {
    const Rows& rows = rows_at(*this, corner);
    for (int y = corner.y; y <= bottom; ++y) count += std::popcount(rows[y & last_row] & mask);
  });
  return count;
}

std::uint64_t Grid::memory_bytes() const {
  constexpr std::uint64_t bytes_per_entry = 32;
  const std::uint64_t entries = columns_ * (height_ / block_side + 1);
  return blocks_.size() * sizeof(Block) + (entries <= SparseArray::longest_plain
                                               ? entries * sizeof(int)
                                               : blocks_.size() * bytes_per_entry);
}

Grid::Rows& Grid::rows_to_write(Point p) {
  if (const int index = block_of(p); index != 0) return blocks_[index].rows;
  if (std::ssize(blocks_) > max_blocks) {
    throw UserError(fmt::format("the floor is past the limit of {} of {} x {} tiles",
                                counted(max_blocks, "block"), block_side, block_side));
  }
  blocks_.push_back({{p.x & ~last_row, p.y & ~last_row}});
  directory_.set(entry_of(p), static_cast<int>(blocks_.size()) - 1);
  return blocks_.back().rows;
}

void Grid::fill(Rect area, bool floor) {
  assert(contains(area.first) && contains(area.last));
  for_each_piece(area, [&](Point corner, int bottom, std::uint32_t mask) {
    if (!floor && block_of(corner) == 0) return;
    Rows& rows = rows_to_write(corner);
    for (int y = corner.y & last_row; y <= (bottom & last_row); ++y) {
      rows[y] = floor ? rows[y] | mask : rows[y] & ~mask;
    }
  });
}

std::vector<Rect> Grid::rectangles(const Budget& budget) const {
  const Grid nothing;
  const auto has_sides = [](auto left, auto right, auto, auto) { return left | right; };
  const auto has_none = [](auto left, auto right, auto, auto) { return ~(left | right); };
  std::vector<Rect> runs;
  add_runs(*this, false, 1, budget, marking(*this, nothing, has_sides), runs);
  // Equal runs in successive rows make one rectangle.
  std::ranges::stable_sort(runs, {}, [](Rect run) { return std::pair(run.first.x, run.last.x); });
  std::vector<Rect> found;
  for (const Rect run : runs) {
    if (!found.empty() && found.back().first.x == run.first.x &&
        found.back().last + Point{0, 1} == run.last) {
      found.back().last = run.last;
    } else {
      found.push_back(run);
    }
  }
  add_runs(*this, true, 1, budget, marking(*this, nothing, has_none), found);
  std::ranges::sort(found, {}, [](Rect area) { return std::pair(area.first.y, area.first.x); });
  return found;
}

std::vector<Rect> Grid::lanes(int least_length, const Grid& except, const Budget& budget) const {
  const auto across = [](auto left, auto right, auto up, auto down) {
    return left & right & ~(up | down);
  };
  const auto down = [](auto left, auto right, auto up, auto below) {
    return up & below & ~(left | right);
  };
  std::vector<Rect> found;
  add_runs(*this, false, least_length, budget, marking(*this, except, across), found);
  add_runs(*this, true, least_length, budget, marking(*this, except, down), found);
  return found;
}

Grid Grid::without(std::span<const Rect> areas, const Budget& budget) const {
  const Charge charge(budget, 2 * memory_bytes());
  Poll poll(budget);
  Grid copy = *this;
  for (const Rect area : areas) {
    poll.step(1 + area.area() / block_side);
    copy.fill(area, false);
  }
  Grid rest(width_, height_);
  for (const Block& block : copy.blocks_) {
    if (!is_all_wall(block.rows)) rest.rows_to_write(block.origin) = block.rows;
  }
  return rest;
}

bool operator==(const Grid& a, const Grid& b) {
  const auto is_within = [](const Grid& one, const Grid& other) {
    return std::ranges::all_of(one.blocks().subspan(1), [&](const Grid::Block& block) {
      return block.rows == rows_at(other, block.origin);
    });
  };
  return a.width_ == b.width_ && a.height_ == b.height_ && is_within(a, b) && is_within(b, a);
}

}  // namespace seize
