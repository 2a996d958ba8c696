#include "reductions/families/skirmish.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "engine/rules/board.hpp"
#include "support/random.hpp"

namespace seize::reductions {
namespace {

constexpr int rampart_spacing = 5;
constexpr int rows_per_gap = 4;
constexpr int rubble_percent = 10;
constexpr int tiles_per_enemy = 22;
constexpr int clear_radius = 5;  // no enemy starts this close to the Lord
constexpr int patient_percent = 65;

// The party, at their offsets from the lower left corner.
std::vector<Unit> make_party(int size, Point corner) {
  std::vector<Unit> party{
      {.name = "Lord", .at = {0, 0}, .hp = 18, .atk = 9, .def = 4, .lord = true},
      {.name = "Knight", .at = {1, 0}, .hp = 20, .atk = 11, .def = 8, .mov = 4},
      {.name = "Archer", .at = {0, -1}, .hp = 16, .atk = 10, .def = 3, .range = {2, 2}},
      {.name = "Cleric",
       .at = {2, 0},
       .hp = 14,
       .def = 1,
       .range = Range::none(),
       .heal = 8,
       .heal_uses = 3},
      {.name = "Mage", .at = {1, -1}, .hp = 15, .atk = 11, .def = 2, .range = {1, 2}}};
  party.resize(std::clamp((size + 4) / 3, 2, static_cast<int>(party.size())));
  for (Unit& unit : party) unit.at = unit.at + corner;
  return party;
}

Unit make_boss(Point throne) {
  return {.name = "Boss",
          .side = Side::enemy,
          .at = throne,
          .hp = 18,
          .atk = 10,
          .def = 4,
          .mov = 0,
          .range = {1, 2},
          .patient = true};
}

Unit random_enemy(int number, Point at, Random& random) {
  const bool has_bow = random.percent(30);
  Unit unit{.name = (has_bow ? "Bowman" : "Fighter") + std::to_string(number),
            .side = Side::enemy,
            .at = at,
            .range = has_bow ? Range{2, 2} : Range{1, 1}};
  unit.hp = random.between(8, 13);
  unit.atk = random.between(6, 9);
  unit.def = random.between(0, 3);
  unit.patient = random.percent(patient_percent);
  return unit;
}

Grid random_terrain(int width, int height, Random& random) {
  Grid map(width, height);
  for (int x = 0; x < width; ++x) {
    const bool rampart = x % rampart_spacing == rampart_spacing - 1 && x != width - 1;
    for (int y = 0; y < height; ++y) {
      map.set_floor({x, y}, !rampart && !random.percent(rubble_percent));
    }
    for (int gap = 0; rampart && gap <= height / rows_per_gap; ++gap) {
      map.set_floor({x, random.between(0, height - 1)});
    }
  }
  return map;
}

// The tiles that the Lord could walk to, in reading order; the rest of the floor is walled up.
std::vector<Point> keep_room_of(Point lord, Grid& map) {
  const Grid before = map;
  const Board board(before);
  std::vector<Point> room;
  for (Tile tile = 0; tile < board.tile_count(); ++tile) {
    if (board.room_of(tile) == board.room_at(lord)) {
      room.push_back(board.point(tile));
    } else {
      map.set_floor(board.point(tile), false);
    }
  }
  return room;
}

// Draws terrain until it joins all the units. Returns its floor.
std::vector<Point> draw_map(Stage& stage, int width, int height, Random& random) {
  while (true) {
    stage.map = random_terrain(width, height, random);
    for (const Unit& unit : stage.units) stage.map.set_floor(unit.at);
    std::vector<Point> floor = keep_room_of(stage.units.front().at, stage.map);
    const auto on_floor = [&](const Unit& unit) { return stage.map.is_floor(unit.at); };
    if (std::ranges::all_of(stage.units, on_floor)) return floor;
  }
}

}  // namespace

Stage skirmish(int size, std::uint64_t seed) {
  Random random(seed);
  const int width = size + 6;
  const int height = (2 * width + 1) / 3;
  const Point corner{0, height - 1};
  const Point throne{width - 1, random.between(0, height - 1)};

  Stage stage{.throne = throne, .units = make_party(size, corner)};
  stage.units.push_back(make_boss(throne));
  std::vector<Point> posts = draw_map(stage, width, height, random);
  std::erase_if(posts, [&](Point p) { return p == throne || distance(p, corner) <= clear_radius; });
  random.shuffle(posts);
  const int enemies = 1 + width * height / tiles_per_enemy;
  for (int index = 0; index < enemies && index < std::ssize(posts); ++index) {
    stage.units.push_back(random_enemy(index + 1, posts[index], random));
  }
  for (Unit& unit : stage.units) unit.max_hp = unit.hp;
  return stage;
}

}  // namespace seize::reductions
