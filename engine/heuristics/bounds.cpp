#include "engine/heuristics/bounds.hpp"

#include <absl/container/inlined_vector.h>

#include <algorithm>

#include "support/mutation.hpp"

namespace seize::heuristics {
namespace {

using search::never;

// Leaving out a target or a table only weakens the bound.
constexpr std::size_t most_posts = 6;
constexpr std::size_t most_targets = 16;
constexpr std::size_t most_table_cells = 1 << 20;
constexpr int most_rounds_added_up = 16;

// The rounds that `length` steps take at `pace` a round.
Rounds rounds_for(std::int64_t length, std::int64_t pace) {
  if (length <= 0) return 0;
  if (pace == 0) return never;
  return static_cast<std::uint32_t>(length + pace - 1) / static_cast<std::uint32_t>(pace);
}

Rounds later(Rounds round, Rounds delay) { return round == never ? never : round + delay; }

}  // namespace

Bounds::Bounds(const packed::Rulebook& rules)
    : rules_(rules),
      seizes_(is_won_on_throne(layout().stage().objective)),
      to_throne_(layout().budget()) {
  const Stage& stage = layout().stage();
  for (const Piece& piece : layout().pieces()) {
    // Under `leader` the leader looks immortal, but while it lives it is as good as a wall.
    if (!piece.is_player && piece.is_fixture()) fixtures_.push_back(piece.first_spot);
  }
  if (seizes_) {
    to_throne_ = steps_to(layout().terrain(), {rules.throne}, fixtures_);
    add_posts();
    return;
  }
  for (UnitId id = 0; id < stage.unit_count() && targets_.size() < most_targets; ++id) {
    if (must_die(id)) targets_.push_back(make_target(id));
  }
}

bool Bounds::must_die(UnitId enemy) const {
  const Stage& stage = layout().stage();
  if (!seizes_) return seize::must_die(stage, stage.units[enemy]);
  const Spot start = layout().terrain().spot_at(stage.units[rules_.lord].at);
  return std::ranges::any_of(targets_, [&](const Target& post) {
    return post.id == enemy && post.detour[start] == no_way;
  });
}

bool Bounds::has_room_for_table() {
  table_cells_ += layout().terrain().spot_count();
  return table_cells_ <= most_table_cells;
}

// Takes the posts that lie most squarely on her way.
void Bounds::add_posts() {
  const packed::Terrain& terrain = layout().terrain();
  const Stage& stage = layout().stage();
  const auto from_start =
      steps_to(terrain, {terrain.spot_at(stage.units[rules_.lord].at)}, fixtures_);
  std::vector<std::array<int, 3>> posts;
  for (UnitId id = 0; id < stage.unit_count(); ++id) {
    const Piece& piece = layout().piece(id);
    const Spot spot = terrain.spot_at(stage.units[id].at);
    if (piece.is_player || to_throne_[spot] == no_way || from_start[spot] == no_way) continue;
    if (piece.steps > 0 && !is_waived(Condition::only_posts_block)) continue;
    posts.push_back({from_start[spot] + to_throne_[spot], to_throne_[spot], id});
  }
  std::ranges::sort(posts);
  for (const auto& [length, rest, id] : posts) {
    if (targets_.size() == most_posts || !has_room_for_table()) break;
    std::vector<Spot> barred = fixtures_;
    barred.push_back(terrain.spot_at(stage.units[id].at));
    targets_.push_back(make_target(id));
    targets_.back().detour = steps_to(terrain, {rules_.throne}, barred);
  }
}

Bounds::Target Bounds::make_target(UnitId id) {
  const Piece& enemy = layout().piece(id);
  Target target{id, {}, Walks(layout().budget())};
  for (const UnitId striker : rules_.relevant.party) {
    const Piece& piece = layout().piece(striker);
    if (piece.range.empty() || damage(piece.atk, enemy.def) == 0) continue;
    const Range reply = counter_range(layout().stage().counters, piece.range);
    const bool ranges_meet = !overlap(reply, enemy.range).empty();
    target.strikers.push_back(
        {.id = striker,
         .damage = damage(piece.atk, enemy.def),
         .may_counter = ranges_meet && !is_waived(Condition::counters_wound),
         .approach = enemy.steps == 0 ? approach_table(enemy.first_spot, piece.range) : -1});
  }
  return target;
}

int Bounds::approach_table(Spot post, Range range) {
  const auto [entry, is_new] = approach_numbers_.try_emplace({post, range.min, range.max}, -1);
  if (!is_new || !has_room_for_table()) return entry->second;
  const packed::Terrain& terrain = layout().terrain();
  std::vector<Spot> in_range;
  for (Spot spot = 0; spot < terrain.spot_count(); ++spot) {
    if (range.contains(terrain.distance(spot, post))) in_range.push_back(spot);
  }
  std::vector<Spot> barred = fixtures_;
  barred.push_back(post);
  approaches_.push_back(steps_to(terrain, in_range, barred));
  return entry->second = static_cast<int>(approaches_.size()) - 1;
}

Rounds Bounds::at(const Word* key, Rounds enough) const {
  if (seizes_) return seizing_round(key, enough);
  Rounds bound = 1;
  for (const Target& target : targets_) {
    if (bound > enough) break;
    if (layout().piece(target.id).alive(key)) bound = std::max(bound, dying_round(target, key));
  }
  return bound;
}

Rounds Bounds::seizing_round(const Word* key, Rounds enough) const {
  const Piece& lord = layout().piece(rules_.lord);
  const Rounds wait = layout().is_done(lord, key) ? 1 : 0;
  const auto arrival = [&](const Walks& steps) {
    const int length = steps[lord.spot(key)];
    return length == no_way ? never : later(rounds_for(length, lord.steps), wait);
  };
  Rounds bound = arrival(to_throne_);
  for (const Target& post : targets_) {
    if (bound > enough) break;
    const Piece& enemy = layout().piece(post.id);
    if (!enemy.alive(key)) continue;
    const Rounds around = is_waived(Condition::lord_may_detour) ? never : arrival(post.detour);
    if (around <= bound) continue;
    const Rounds onward = rounds_for(to_throne_[enemy.spot(key)] + std::int64_t{1}, lord.steps);
    bound = std::max(bound, std::min(around, later(dying_round(post, key), onward - 1)));
  }
  return bound;
}

Bounds::Blows Bounds::blows_of(const Striker& striker, const Piece& target, const Word* key) const {
  const Piece& piece = layout().piece(striker.id);
  const std::int64_t gap =
      striker.approach >= 0
          ? approaches_[striker.approach][piece.spot(key)]
          : layout().terrain().distance(piece.spot(key), target.spot(key)) - piece.range.max;
  if (gap == no_way) return {never, never, 0};

  // By its attack in round r it has moved r - wait times, and the target r - 1 times.
  const int wait = layout().is_done(piece, key) ? 1 : 0;
  const int closing = is_waived(Condition::targets_approach) ? 0 : target.steps;
  const std::int64_t length = gap + std::int64_t{wait} * piece.steps;
  const std::int64_t pace = piece.steps + closing;
  Blows blows{
      .attack = std::max<Rounds>(rounds_for(length + closing, pace), 1 + wait),
      .counter = striker.may_counter ? std::max<Rounds>(rounds_for(length, pace), 1) : never,
      .damage = striker.damage};
  if (seizes_) {
    const bool is_late = striker.id == rules_.lord || is_waived(Condition::allies_strike_first);
    blows.attack = later(blows.attack, is_late ? 1 : 0);
    blows.counter = later(blows.counter, 1);
  }
  return blows;
}

// For a post, the first round in which it can be dead when the Lord moves.
Rounds Bounds::dying_round(const Target& target, const Word* key) const {
  const Piece& enemy = layout().piece(target.id);
  absl::InlinedVector<Blows, 8> sources;
  Rounds round = never;
  for (const Striker& striker : target.strikers) {
    const Piece& piece = layout().piece(striker.id);
    if (!piece.alive(key) || !piece.armed(key)) continue;
    sources.push_back(blows_of(striker, enemy, key));
    round = std::min({round, sources.back().attack, sources.back().counter});
  }
  if (round == never) return never;

  std::int64_t hp = enemy.health(key);
  for (int added = 0; added < most_rounds_added_up; ++added, ++round) {
    int best_counter = 0;
    for (const Blows& blows : sources) {
      if (blows.attack <= round) hp -= blows.damage;
      if (blows.counter <= round) best_counter = std::max(best_counter, blows.damage);
    }
    hp -= best_counter;
    if (hp <= 0) break;
  }
  return round;
}

}  // namespace seize::heuristics
