#include "cli/drawing/svg.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "cli/drawing/escape.hpp"
#include "cli/drawing/legend.hpp"
#include "cli/drawing/svg_shapes.hpp"
#include "support/text.hpp"

namespace seize::drawing {
namespace svg {
namespace {

constexpr double margin = 12;
constexpr std::size_t max_legend_units = 40;
constexpr Rounds max_numbered_rounds = 40;  // more numbers would hide the map

// Rows of a mark and its meaning, in columns if there is room.
class Legend {
 public:
  void add(std::string mark, std::string name, std::string note = "") {
    name_width_ = std::max(name_width_, note.empty() ? 0 : 8.4 * display_width(name) + 10);
    note_width_ = std::max(note_width_, 6.9 * display_width(note.empty() ? name : note));
    rows_.push_back({std::move(mark), std::move(name), std::move(note)});
  }

  [[nodiscard]] double column_width() const {
    return rows_.empty() ? 0 : mark_width + name_width_ + note_width_ + margin;
  }
  [[nodiscard]] double height(int columns) const { return row_height * rows_each(columns); }

  [[nodiscard]] std::string draw(int columns) const {
    std::string markup;
    for (int index = 0; const Row& row : rows_) {
      const int column = index / rows_each(columns);
      const double x = column * column_width() + mark_width;
      const double y = (index++ % rows_each(columns) + 0.5) * row_height;
      markup += fmt::format("<g transform='translate({:.1f} {:.1f}) scale(0.6)'>{}</g>\n",
                            x - mark_width / 2, y, row.mark);
      markup += label({x, y}, row.name, 13, colour::ink, Anchor::start, !row.note.empty());
      if (!row.note.empty()) markup += label({x + name_width_, y}, row.note, 13, colour::faint_ink);
    }
    return markup;
  }

 private:
  struct Row {
    std::string mark;
    std::string name;
    std::string note;
  };
  static constexpr double mark_width = 40;
  static constexpr double row_height = 25;

  [[nodiscard]] int rows_each(int columns) const {
    return (static_cast<int>(rows_.size()) + columns - 1) / columns;
  }

  std::vector<Row> rows_;
  double name_width_ = 0;
  double note_width_ = 0;
};

// What a film leaves on the map. A long plan treads the same tiles often, so each mark is kept once.
struct Tracks {
  std::set<std::pair<Side, std::vector<Point>>> routes;
  std::set<std::pair<Point, Point>> attacks;
  std::set<std::pair<Point, Point>> heals;
  std::set<std::pair<Side, Point>> deaths;
  std::map<Point, std::set<Rounds>> stops;
};

Tracks find_tracks(const Scene& scene) {
  const bool numbered = scene.film.until - scene.film.after <= max_numbered_rounds;
  Tracks tracks;
  for (const Turn& turn : scene.film.turns) {
    const Side side = scene.stage.units[turn.unit].side;
    if (!turn.route.empty()) tracks.routes.emplace(side, turn.route);
    if (numbered && side == Side::player) {
      tracks.stops[turn.blows.empty() ? turn.route.back() : turn.blows[0].from].insert(turn.round);
    }
    for (const Blow& blow : turn.blows) {
      if (blow.target_hp == 0) tracks.deaths.emplace(scene.stage.units[blow.target].side, blow.to);
      if (blow.kind == Event::Kind::heal) tracks.heals.emplace(blow.from, blow.to);
      if (blow.kind == Event::Kind::attack) tracks.attacks.emplace(blow.from, blow.to);
    }
  }
  return tracks;
}

// "3", "3,5" or "3…9"
std::string list_rounds(const std::set<Rounds>& rounds) {
  if (rounds.size() == 1) return std::to_string(*rounds.begin());
  return fmt::format("{}{}{}", *rounds.begin(), rounds.size() == 2 ? "," : "…", *rounds.rbegin());
}

class Picture {
 public:
  Picture(const Scene& scene, OutputFile& file)
      : scene_(scene),
        window_(scene.window),
        file_(file),
        tags_(make_tags(scene.stage)),
        tracks_(find_tracks(scene)),
        size_{1.0 * window_.width() * tile_size, 1.0 * window_.height() * tile_size},
        text_scale_(std::clamp(std::max(size_.x, size_.y) / 900, 1.0, 4.0)) {}

  void draw() {
    const Legend legend = scene_.legend ? make_key() : Legend{};
    const double digits = std::ssize(std::to_string(window_.bottom - 1));
    const Spot corner{(margin + 7 * digits + 4) * text_scale_, (margin + 14) * text_scale_};
    const double gap = margin * text_scale_;
    const double column = legend.column_width() * text_scale_;
    const bool beside = size_.x < 1.6 * std::max(size_.y, 300.0) || !scene_.legend;
    const int columns = beside || column == 0 ? 1 : std::max(1, static_cast<int>(size_.x / column));
    const Spot legend_at = beside ? Spot{size_.x + (scene_.legend ? gap : 0), 0} : Spot{0, size_.y + gap};
    const Spot page{
        corner.x + std::max(size_.x, legend_at.x + columns * column) + gap,
        corner.y + std::max(size_.y, legend_at.y + legend.height(columns) * text_scale_) + gap};

    write("<svg xmlns='http://www.w3.org/2000/svg' width='{:.0f}' height='{:.0f}' "
          "viewBox='{:.1f} {:.1f} {:.1f} {:.1f}' font-family='Helvetica, Arial, sans-serif' "
          "stroke-linecap='round' stroke-linejoin='round'>\n<title>{}</title>\n",
          page.x / text_scale_, page.y / text_scale_, -corner.x, -corner.y, page.x, page.y,
          xml_text(scene_.title));
    write("<rect x='{:.1f}' y='{:.1f}' width='{:.1f}' height='{:.1f}' fill='#fff'/>\n", -corner.x,
          -corner.y, page.x, page.y);
    draw_axes();
    draw_ground();
    draw_pieces();
    write("<g transform='translate({:.1f} {:.1f}) scale({:.3f})'>\n{}</g>\n</svg>\n", legend_at.x,
          legend_at.y, text_scale_, legend.draw(columns));
  }

 private:
  template <class... Values>
  void write(fmt::format_string<Values...> format, Values&&... values) {
    file_.write(fmt::format(format, std::forward<Values>(values)...));
  }

  [[nodiscard]] Spot centre(Point p, Spot offset = {}) const {
    return {(p.x - window_.left + 0.5) * tile_size + offset.x,
            (p.y - window_.top + 0.5) * tile_size + offset.y};
  }

  [[nodiscard]] std::string outline(const Area& area) const {
    std::string path;
    for (const Run& run : area) {
      path += fmt::format("M{0} {1}h{2}v{3}h-{2}z", (run.left - window_.left) * tile_size,
                          (run.y - window_.top) * tile_size, (run.right - run.left) * tile_size,
                          tile_size);
    }
    return path;
  }

  void draw_axes() {
    const double size = 11 * text_scale_;
    const double digits = std::ssize(std::to_string(std::max(window_.right, window_.bottom)));
    const int spacing = tick_spacing(static_cast<int>(size * digits / tile_size) + 1);
    for (int x = window_.left; x < window_.right; ++x) {
      if (x % spacing != 0) continue;
      file_.write(label({centre({x, 0}).x, -size}, std::to_string(x), size, colour::faint_ink,
                        Anchor::middle));
    }
    for (int y = window_.top; y < window_.bottom; ++y) {
      if (y % spacing != 0) continue;
      file_.write(label({-0.6 * size, centre({0, y}).y}, std::to_string(y), size, colour::faint_ink,
                        Anchor::end));
    }
  }

  void draw_ground() {
    // One more tile all round, so that a corridor which the crop cuts is left open.
    const Window wider{window_.left - 1, window_.top - 1, window_.right + 1, window_.bottom + 1};
    const std::string floor = outline(floor_area(scene_.stage.map, wider));
    write("<clipPath id='crop'><rect x='-2' y='-2' width='{}' height='{}'/></clipPath>\n",
          size_.x + 4, size_.y + 4);
    write("<g clip-path='url(#crop)'>\n<rect width='{}' height='{}' fill='{}'/>\n", size_.x, size_.y,
          colour::wall);
    // The fill hides the inner half of the stroke, and with it the seams between runs.
    write("<path d='{0}' stroke='{1}' stroke-width='4'/>\n<path d='{0}' fill='#fff'/>\n", floor,
          colour::faint_ink);
    if (scene_.threats) {
      write("<path d='{}' fill='{}'/>\n", outline(shaded_floor(scene_)), colour::threat);
    }
    write("<path stroke='{}' stroke-opacity='0.13' d='", colour::ink);
    for (int x = 1; x < window_.width(); ++x) write("M{} 0V{}", x * tile_size, size_.y);
    for (int y = 1; y < window_.height(); ++y) write("M0 {}H{}", y * tile_size, size_.x);
    file_.write("'/>\n</g>\n");
    if (shows_throne()) file_.write(throne(centre(*scene_.stage.throne)));
  }

  [[nodiscard]] bool shows_throne() const {
    return scene_.stage.throne && window_.contains(*scene_.stage.throne);
  }

  void draw_routes() {
    file_.write("<g clip-path='url(#crop)'>\n");
    for (const auto& [side, corners] : tracks_.routes) {
      // Enemies walk a little off centre, so that both sides show in one corridor.
      const Spot offset = side == Side::player ? Spot{} : Spot{6, 6};
      std::vector<Spot> spots;
      for (const Point corner : corners) spots.push_back(centre(corner, offset));
      file_.write(route(spots, side));
    }
    file_.write("</g>\n");
  }

  void draw_pieces() {
    draw_routes();
    std::set<Point> held;
    if (scene_.stage.throne) held.insert(*scene_.stage.throne);
    for (UnitId id = 0; id < scene_.stage.unit_count(); ++id) {
      const UnitState& state = scene_.film.start[id];
      if (!state.alive() || !window_.contains(state.at)) continue;
      file_.write(token(centre(state.at), scene_.stage.units[id], state, tags_[id]));
      held.insert(state.at);
    }
    file_.write("<g clip-path='url(#crop)'>\n");
    for (const auto& [from, to] : tracks_.attacks) {
      file_.write(arrow(centre(from), centre(to), colour::ink));
    }
    for (const auto& [from, to] : tracks_.heals) {
      file_.write(arrow(centre(from), centre(to), colour::heal));
    }
    file_.write("</g>\n");
    for (const auto& [side, at] : tracks_.deaths) {
      if (!window_.contains(at)) continue;
      const bool shared = held.contains(at) || tracks_.stops.contains(at);
      file_.write(death(centre(at, shared ? Spot{13, -13} : Spot{}), side));
    }
    for (const auto& [at, rounds] : tracks_.stops) {
      if (!window_.contains(at)) continue;
      const Spot offset = held.contains(at) ? Spot{12, 14} : Spot{};
      file_.write(round_badge(centre(at, offset), list_rounds(rounds), Side::player));
    }
  }

  [[nodiscard]] Legend make_key() const {
    Legend legend;
    const std::vector<LegendLine> lines = make_legend(scene_, tags_);
    for (const LegendLine& line : std::span(lines).first(std::min(lines.size(), max_legend_units))) {
      const UnitId id = line.first;
      legend.add(token({}, scene_.stage.units[id], scene_.film.start[id], tags_[id]), line.names,
                 line.stats);
    }
    if (lines.size() > max_legend_units) {
      legend.add("", "and " + counted(lines.size() - max_legend_units, "more kind") + " of unit");
    }
    if (shows_throne()) legend.add(throne({}), "throne");
    if (scene_.threats) legend.add(square({}, 36, colour::threat), "under threat");
    explain_tracks(legend);
    if (scene_.film.after > 0) {
      legend.add("", fmt::format("The position is that after round {}.", scene_.film.after));
    }
    if (const std::string ending = describe_ending(scene_.film); !ending.empty()) {
      legend.add("", printable(ending));
    }
    return legend;
  }

  void explain_tracks(Legend& legend) const {
    const auto moves = [&](Side side) {
      return std::ranges::any_of(tracks_.routes, [&](const auto& way) { return way.first == side; });
    };
    if (!tracks_.stops.empty()) {
      legend.add(route({{-24, 0}, {10, 0}}, Side::player) + round_badge({14, 0}, "1", Side::player),
                 "player's move, and its round");
    } else if (moves(Side::player)) {
      legend.add(route({{-22, 0}, {22, 0}}, Side::player), "player's move");
    }
    if (moves(Side::enemy)) legend.add(route({{-22, 0}, {22, 0}}, Side::enemy), "enemy's move");
    if (!tracks_.attacks.empty()) legend.add(arrow({-32, 0}, {32, 0}, colour::ink), "attack");
    if (!tracks_.heals.empty()) legend.add(arrow({-32, 0}, {32, 0}, colour::heal), "heal");
    if (!tracks_.deaths.empty()) legend.add(death({}, Side::enemy), "a unit dies here");
  }

  const Scene& scene_;
  Window window_;
  OutputFile& file_;
  std::vector<std::string> tags_;
  Tracks tracks_;
  Spot size_;          // of the map
  double text_scale_;  // a large map is shrunk to fit a page, so its text is enlarged to match
};

}  // namespace
}  // namespace svg

void draw_svg(const Scene& scene, OutputFile& file) { svg::Picture(scene, file).draw(); }

}  // namespace seize::drawing
