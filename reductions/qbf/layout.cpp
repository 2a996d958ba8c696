#include "reductions/qbf/layout.hpp"

#include <fmt/core.h>

#include <utility>

#include "reductions/qbf/checks.hpp"
#include "reductions/qbf/gadgets.hpp"
#include "reductions/qbf/snipers.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace seize::reductions::qbf {
namespace {

// Rows have their stops on the columns and midway between them. Columns have theirs on the middle
// line of each band and midway between bands. So every crossover has offsets 0 and 2 or 4.
constexpr int pitch = 2 * stride;  // between bands, and between columns
constexpr int half_band = 4;       // from a band's middle line to either row

// Above the first band and below the last, from its middle line: where a clause's columns merge,
// 4 steps after a stop, and where they fork, on a stop.
constexpr int merge_depth = 10;
constexpr int fork_depth = 12;

constexpr int home_x = 3;
constexpr int left_x = home_x + stride;  // where rows end on the left
constexpr int leftmost_column_x = left_x + pitch;
constexpr int top_band_y = fork_depth + 1;

constexpr Point leftwards{-1, 0};
constexpr Point rightwards{1, 0};
constexpr Point upwards{0, -1};
constexpr Point downwards{0, 1};

// The rows of a universal variable must start next to the home column, and the last must end next
// to the first clause. Where the variables' own directions do not alternate so, a band of one row
// and no doors leads back to the left.
struct Band {
  int y = 0;  // the middle line
  bool runs_right = true;
  bool universal = false;
  bool then_back = false;
};

class Draughtsman {
 public:
  explicit Draughtsman(const Prenex& formula);
  [[nodiscard]] Layout draw() const;

 private:
  [[nodiscard]] int start_x(const Band& band) const { return band.runs_right ? left_x : right_x_; }
  [[nodiscard]] int end_x(const Band& band) const { return band.runs_right ? right_x_ : left_x; }
  [[nodiscard]] Point entrance(const Band& band) const;
  [[nodiscard]] Point bands_exit() const;
  [[nodiscard]] Lane way_in(const Band& band, int row_y) const;
  [[nodiscard]] Lane way_out(const Band& band, int row_y, Point next) const;
  [[nodiscard]] BandLanes band_lanes(std::size_t variable) const;

  // The last clause runs down, to the foot of the home column.
  [[nodiscard]] bool runs_down(std::size_t clause) const {
    return (formula_.clauses.size() - clause) % 2 == 1;
  }
  [[nodiscard]] int margin_y(bool top, int depth) const {
    return top ? top_band_y - depth : bottom_band_y_ + depth;
  }
  [[nodiscard]] int column_x(std::size_t clause, std::size_t literal) const {
    return clause_xs_[clause] - pitch * static_cast<int>(literal);
  }
  [[nodiscard]] Point clause_entrance(std::size_t clause) const {
    return {clause_xs_[clause], margin_y(runs_down(clause), fork_depth)};
  }
  [[nodiscard]] Lane column_lane(std::size_t clause, std::size_t literal) const;

  void lay_bands(Layout& layout) const;
  void lay_clauses(Layout& layout) const;
  void lay_home_column(Layout& layout) const;
  void add_doors(Track& track) const;

  const Prenex& formula_;
  std::vector<Band> bands_;     // by variable
  std::vector<int> clause_xs_;  // each one's rightmost column, and where one more would be
  int right_x_ = 0;             // where rows end on the right
  int bottom_band_y_ = 0;
  int width_ = 0;
  int height_ = 0;
};

// The directions of the bands, which are not yet placed.
std::vector<Band> direct_bands(const Prenex& formula) {
  std::vector<Band> bands(formula.variables.size());
  bool must_end_right = true;
  for (std::size_t variable = bands.size(); variable-- > 0;) {
    Band& band = bands[variable];
    band.universal = formula.variables[variable].is_universal();
    band.runs_right = band.universal || must_end_right;
    band.then_back = band.universal && !must_end_right;
    must_end_right = !band.runs_right;
  }
  return bands;
}

Draughtsman::Draughtsman(const Prenex& formula) : formula_(formula), bands_(direct_bands(formula)) {
  std::int64_t band_count = 0;
  for (const Band& band : bands_) band_count += band.then_back ? 2 : 1;
  std::int64_t column_count = 0;
  for (const auto& clause : formula.clauses) column_count += std::ssize(clause);

  const std::int64_t width = leftmost_column_x + pitch * column_count;
  const std::int64_t height = 2 * top_band_y + 1 + pitch * (band_count - 1);
  if (width > max_stage_tiles / height) {
    throw UserError(
        fmt::format("the stage for {} and {} would be {} by {} tiles; the limit is {} tiles in all",
                    counted(bands_.size(), "variable"), counted(column_count, "literal"),
                    format_count(width), format_count(height), format_count(max_stage_tiles)));
  }
  width_ = static_cast<int>(width);
  height_ = static_cast<int>(height);
  right_x_ = width_ - stride;
  bottom_band_y_ = height_ - 1 - top_band_y;

  int y = top_band_y;
  for (Band& band : bands_) band.y = std::exchange(y, y + (band.then_back ? 2 : 1) * pitch);
  clause_xs_.push_back(width_ - pitch);
  for (const auto& clause : formula.clauses) {
    clause_xs_.push_back(clause_xs_.back() - pitch * static_cast<int>(clause.size()));
  }
}

// The last stop before a band, on the way down from the one above.
Point Draughtsman::entrance(const Band& band) const {
  if (band.universal) return {left_x - 3, band.y - half_band - 3};
  return {band.runs_right ? left_x - 2 : right_x_ + 2, band.y - stride};
}

// The first stop after the last band, on the way along the right edge to the first clause.
Point Draughtsman::bands_exit() const {
  return {right_x_ + 4, bottom_band_y_ + (runs_down(0) ? -4 : 4)};
}

// From the entrance to the start of a row. An existential band forks on its middle line.
Lane Draughtsman::way_in(const Band& band, int row_y) const {
  const Point from = entrance(band);
  const int bend_y = band.universal ? row_y : band.y;
  return {from, {from.x, bend_y}, {start_x(band), bend_y}, {start_x(band), row_y}};
}

// From the end of a row, through the merge on the middle line, to the next entrance.
Lane Draughtsman::way_out(const Band& band, int row_y, Point next) const {
  return {{end_x(band), row_y}, {end_x(band), band.y}, {next.x, band.y}, next};
}

BandLanes Draughtsman::band_lanes(std::size_t variable) const {
  const Band& band = bands_[variable];
  Point next = variable + 1 < bands_.size() ? entrance(bands_[variable + 1]) : bands_exit();
  Lane way_back;
  if (band.then_back) {
    const Band back{.y = band.y + pitch, .runs_right = false};
    way_back = way_in(back, back.y - half_band) + way_out(back, back.y - half_band, next);
    next = entrance(back);
  }
  const int upper_y = band.y - half_band;
  const int lower_y = band.y + half_band;
  const Lane to_lower = band.universal ? turn({home_x, band.y + stride}) : way_in(band, lower_y);
  return {.set_true = way_in(band, upper_y) + way_out(band, upper_y, next) + way_back,
          .set_false = to_lower + way_out(band, lower_y, next) + way_back,
          .true_stop = {start_x(band), upper_y}};
}

// The step from the merge's line to the next fork's puts the stops back on the columns.
Lane Draughtsman::column_lane(std::size_t clause, std::size_t literal) const {
  const Point from = clause_entrance(clause);
  const Point next = clause_entrance(clause + 1);
  const int x = column_x(clause, literal);
  const int merge_y = margin_y(!runs_down(clause), merge_depth);
  const int step_x = next.x + stride;
  return {from, {x, from.y}, {x, merge_y}, {step_x, merge_y}, {step_x, next.y}, next};
}

void Draughtsman::lay_bands(Layout& layout) const {
  for (std::size_t variable = 0; variable < bands_.size(); ++variable) {
    const BandLanes& lanes = layout.bands.emplace_back(band_lanes(variable));
    layout.track.add_lane(lanes.set_true);
    layout.track.add_lane(lanes.set_false);
  }
}

void Draughtsman::lay_clauses(Layout& layout) const {
  const Point first = clause_entrance(0);
  const Point from = bands_exit();
  layout.to_clauses = {from, {from.x, first.y}, first};
  layout.track.add_lane(layout.to_clauses);
  for (std::size_t clause = 0; clause < formula_.clauses.size(); ++clause) {
    std::vector<Lane>& lanes = layout.columns.emplace_back();
    for (std::size_t literal = 0; literal < formula_.clauses[clause].size(); ++literal) {
      layout.track.add_lane(lanes.emplace_back(column_lane(clause, literal)));
    }
  }
}

void Draughtsman::lay_home_column(Layout& layout) const {
  const Point foot{home_x, margin_y(false, fork_depth)};
  Lane lane{clause_entrance(formula_.clauses.size()), foot};
  for (std::size_t variable = bands_.size(); variable-- > 0;) {
    if (!bands_[variable].universal) continue;
    const Point before_door{home_x, bands_[variable].y + stride};
    const Point after_door{home_x, bands_[variable].y - stride};
    lane.push_back(before_door);
    layout.track.add_lane(lane);
    layout.bands[variable].home = std::exchange(lane, {before_door, after_door});
  }
  layout.track.add_lane(lane);
  layout.track.stage.throne = lane.back();
  layout.to_throne = std::move(lane);
}

void Draughtsman::add_doors(Track& track) const {
  for (const Band& band : bands_) {
    if (!band.universal) continue;
    add_door(track, {.gate = {home_x, band.y},
                     .heading = upwards,
                     .room_side = rightwards,
                     .open_side = downwards});
  }
  for (std::size_t clause = 0; clause < formula_.clauses.size(); ++clause) {
    for (std::size_t literal = 0; literal < formula_.clauses[clause].size(); ++literal) {
      const auto [variable, positive] = formula_.clauses[clause][literal];
      add_door(track, {.gate = {column_x(clause, literal), bands_[variable].y},
                       .heading = runs_down(clause) ? downwards : upwards,
                       .room_side = leftwards,
                       .open_side = positive ? upwards : downwards});
    }
  }
}

Layout Draughtsman::draw() const {
  Layout layout{.track = Track(width_, height_)};
  lay_bands(layout);
  lay_clauses(layout);
  lay_home_column(layout);
  add_chase(layout.track, entrance(bands_.front()), downwards);
  add_doors(layout.track);
  return layout;
}

}  // namespace

Layout lay_out(const Prenex& formula) {
  Layout layout = Draughtsman(formula).draw();
  check_layout(layout.track);
  post_snipers(layout.track);
  if (const auto fault = find_fault(layout.track.stage)) {
    throw std::logic_error("the stage for a QBF is faulty: " + fault->cause);
  }
  return layout;
}

}  // namespace seize::reductions::qbf
