#include "engine/bmc/enemy_phase.hpp"

#include "support/mutation.hpp"

namespace seize::bmc {

// The relaxed phase

EnemyPhase::EnemyPhase(Scene& scene, const std::function<void(UnitId enemy)>& after_turn)
    : scene_(scene), circuit_(scene.circuit), terrain_(scene.terrain) {
  for (const UnitId id : scene.party) party_.push_back(scene.figures[id]);
  // The tiles of the enemies that are yet to act, and of those that have.
  std::vector<Tiles> later{terrain_.nowhere()};
  for (std::size_t index = scene.enemies.size(); index-- > 1;) {
    later.push_back(terrain_.either(later.back(), scene.figures[scene.enemies[index]].place));
  }
  Tiles earlier = terrain_.nowhere();

  for (const UnitId id : scene.enemies) {
    Figure& enemy = scene.figures[id];
    Turn turn{id, enemy.place, terrain_.steps_from(enemy.place)};
    choose_aim(turn);
    if (turn.attacks != no || turn.chases != no) {
      find_room(turn, earlier, later.back());
      move(turn);
      const Literal was_alive = enemy.alive();
      fight(turn);
      enemy.place = terrain_.only_if(enemy.alive() == was_alive ? yes : enemy.alive(), turn.end);
      turns_.push_back(std::move(turn));
      after_turn(id);
    }
    later.pop_back();
    if (!later.empty()) earlier = terrain_.either(earlier, enemy.place);
  }
  for (std::size_t rank = 0; rank < party_.size(); ++rank) {
    Figure& unit = scene.figures[scene.party[rank]];
    if (unit.alive() != party_[rank].alive())
      unit.place = terrain_.only_if(unit.alive(), unit.place);
  }
}

void EnemyPhase::choose_aim(Turn& turn) {
  const Figure& enemy = scene_.figures[turn.enemy];
  const Range range = scene_.unit(turn.enemy).range;
  Tiles reach = terrain_.nowhere();
  for (Tile tile = 0; tile < terrain_.size(); ++tile) {
    if (turn.steps[tile] <= scene_.steps(turn.enemy)) reach[tile] = yes;
  }
  turn.is_armed = circuit_.both(enemy.alive(), scene_.is_armed(turn.enemy, enemy.uses));
  for (const UnitId id : scene_.party) {
    const Figure& unit = scene_.figures[id];
    const bool may_attack =
        turn.is_armed != no && terrain_.may_be_in_range(reach, unit.place, range);
    turn.alive.push_back(unit.alive());
    turn.targets.push_back(may_attack ? circuit_.variable() : no);
    circuit_.require({-turn.targets.back(), unit.alive()});
  }
  circuit_.require_at_most_one({turn.targets.begin(), turn.targets.end()});
  turn.attacks = circuit_.any({turn.targets.begin(), turn.targets.end()});
  circuit_.require({-turn.attacks, turn.is_armed});

  const Literal roams = scene_.steps(turn.enemy) == 0
                            ? no
                            : circuit_.all({enemy.alive(), -enemy.patient, -turn.attacks});
  Literal has_quarry = no;
  for (std::size_t rank = 0; rank < party_.size(); ++rank) {
    const bool is_here = scene_.room(scene_.party[rank]) == scene_.room(turn.enemy);
    const bool counts = is_here && (has_quarry == no || !is_waived(Condition::quarries_change));
    const Literal is_there = counts ? turn.alive[rank] : no;
    turn.quarries.push_back(circuit_.all({roams, is_there, -has_quarry}));
    has_quarry = circuit_.any({has_quarry, is_there});
  }
  turn.chases = circuit_.both(roams, has_quarry);
}

void EnemyPhase::find_room(Turn& turn, const Tiles& earlier, const Tiles& later) {
  turn.open = turn.free = terrain_.nowhere();
  std::vector<Circuit::Case> blockers(party_.size());
  for (Tile tile = 0; tile < terrain_.size(); ++tile) {
    if (turn.steps[tile] > scene_.steps(turn.enemy)) continue;
    for (std::size_t rank = 0; rank < party_.size(); ++rank) {
      const bool stands =
          turn.alive[rank] == party_[rank].alive() || is_waived(Condition::deaths_clear_paths);
      blockers[rank] = {party_[rank].place[tile], stands ? yes : turn.alive[rank]};
    }
    turn.open[tile] = -circuit_.select(blockers);
    turn.free[tile] = circuit_.all({turn.open[tile], -earlier[tile], -later[tile]});
  }
}

void EnemyPhase::move(Turn& turn) {
  const int steps = scene_.steps(turn.enemy);
  turn.end = turn.reached = turn.start;
  if (steps == 0) return;
  for (int step = 1; step <= steps; ++step) {
    turn.reached = terrain_.spread(turn.reached, turn.open, turn.steps, step);
  }
  turn.end = terrain_.choose(scene_.figures[turn.enemy].alive(), [&](Tile tile) {
    const auto may_threaten = [&](const Figure& unit) {
      return !terrain_.in_range(unit.place, tile, scene_.unit(turn.enemy).range).empty();
    };
    return turn.reached[tile] != no && (turn.start[tile] != no || turn.chases != no ||
                                        std::ranges::any_of(party_, may_threaten));
  });
  for (Tile tile = 0; tile < terrain_.size(); ++tile) {
    circuit_.require({-turn.end[tile], turn.reached[tile]});
    circuit_.require({-turn.end[tile], turn.free[tile]});
    circuit_.require({turn.attacks, turn.chases, -turn.start[tile], turn.end[tile]});
    circuit_.require({turn.attacks, turn.chases, turn.start[tile], -turn.end[tile]});
  }
}

void EnemyPhase::fight(const Turn& turn) {
  Figure& enemy = scene_.figures[turn.enemy];
  for (std::size_t rank = 0; rank < party_.size(); ++rank) {
    const Literal attacks = turn.targets[rank];
    if (attacks == no) continue;
    const UnitId id = scene_.party[rank];
    Figure& unit = scene_.figures[id];
    terrain_.require_in_range(attacks, turn.end, unit.place, scene_.unit(turn.enemy).range);
    unit.hp.lose(circuit_, attacks, scene_.damage_to(id, turn.enemy));
    const Literal counters =
        circuit_.all({scene_.is_answerable(attacks, turn.enemy, turn.end, id, unit.place),
                      unit.alive(), scene_.is_armed(id, unit.uses)});
    scene_.wear(id, unit.uses, counters);
    enemy.hp.lose(circuit_, counters, scene_.damage_to(turn.enemy, id));
  }
  scene_.wear(turn.enemy, enemy.uses, turn.attacks);
  enemy.patient = circuit_.both(enemy.patient, -turn.attacks);
}

// Refinements

void EnemyPhase::require_usual_rules() {
  for (Turn& turn : turns_) {
    if (turn.attacks != no) require_best_target(turn);
    if (scene_.steps(turn.enemy) == 0) continue;
    lay_path(turn);
    if (turn.attacks != no) require_first_approach(turn);
    const auto quarry = std::ranges::find_if(turn.quarries, [](Literal one) { return one != no; });
    if (quarry != turn.quarries.end()) require_chase(turn, quarry - turn.quarries.begin());
  }
}

bool EnemyPhase::refine(const Model& model) {
  // The model knows nothing of the variables to come.
  std::vector<std::pair<Turn*, std::size_t>> chases;
  for (Turn& turn : turns_) {
    const auto quarry = std::ranges::find_if(turn.quarries, model);
    if (quarry != turn.quarries.end()) chases.emplace_back(&turn, quarry - turn.quarries.begin());
  }
  const bool was_exact = chases.empty() && (is_refined_ || turns_.empty());
  if (!std::exchange(is_refined_, true)) require_usual_rules();
  for (const auto& [turn, rank] : chases) require_chase(*turn, rank);
  return !was_exact;
}

Literal EnemyPhase::threatens(const Turn& turn, Tile from, std::size_t rank) {
  return circuit_.any(terrain_.in_range(party_[rank].place, from, scene_.unit(turn.enemy).range));
}

// If it can reach a tile from which to attack a unit, it attacks that or a better one.
void EnemyPhase::require_best_target(const Turn& turn) {
  Literals as_good;
  for (std::size_t rank = 0; rank < party_.size(); ++rank) {
    if (turn.targets[rank] == no) continue;
    as_good.push_back(turn.targets[rank]);
    const Literal is_spared =
        circuit_.all({turn.is_armed, turn.alive[rank], -circuit_.any(as_good)});
    for (Tile tile = 0; tile < terrain_.size(); ++tile) {
      if (turn.reached[tile] == no) continue;
      circuit_.require(
          {-is_spared, -turn.reached[tile], -turn.free[tile], -threatens(turn, tile, rank)});
    }
  }
}

// It ends on the last free tile of its path, which for an attack is the last of all.
void EnemyPhase::lay_path(Turn& turn) {
  const int steps = scene_.steps(turn.enemy);
  const Literal moves = circuit_.any({turn.attacks, turn.chases});
  turn.path = {turn.start};
  for (int step = 1; step <= steps; ++step) {
    Tiles place = terrain_.choose(moves, [&](Tile tile) {
      return turn.open[tile] != no && !terrain_.near(turn.path.back(), tile).empty();
    });
    for (Tile tile = 0; tile < terrain_.size(); ++tile) {
      Literals came_from = terrain_.near(turn.path.back(), tile);
      came_from.push_back(-place[tile]);
      circuit_.require(came_from);
      circuit_.require({-place[tile], turn.open[tile]});
    }
    turn.path.push_back(std::move(place));
  }

  Literal is_left = moves;  // no later tile of the path is free
  for (int step = steps; step >= 0 && is_left != no; --step) {
    const Tiles& place = turn.path[step];
    const bool may_fall_back =
        step > 0 && turn.chases != no && !is_waived(Condition::chasers_fall_back);
    const Literal falls_back = may_fall_back ? circuit_.variable() : no;
    circuit_.require({-falls_back, step == steps ? turn.chases : is_left});
    for (Tile tile = 0; tile < terrain_.size(); ++tile) {
      circuit_.require({-is_left, -place[tile], -turn.free[tile], turn.end[tile]});
      circuit_.require({-is_left, -place[tile], turn.free[tile], falls_back});
      circuit_.require({-falls_back, -place[tile], -turn.free[tile]});
      circuit_.require({-is_left, falls_back, -turn.end[tile], place[tile]});
    }
    is_left = falls_back;
  }
}

// A flood goes back from the tiles that serve. With k steps left, the enemy is on its k-th layer.
// It marks time if it is on the next layer too, and otherwise takes the first step onto that.
void EnemyPhase::require_first_approach(const Turn& turn) {
  const int steps = scene_.steps(turn.enemy);
  Tiles layer = terrain_.nowhere();
  std::vector<Circuit::Case> serves(party_.size());
  for (Tile tile = 0; tile < terrain_.size(); ++tile) {
    if (turn.free[tile] == no) continue;
    for (std::size_t rank = 0; rank < party_.size(); ++rank) {
      serves[rank] = {turn.targets[rank], threatens(turn, tile, rank)};
    }
    layer[tile] = circuit_.both(turn.free[tile], circuit_.select(serves));
  }
  for (int step = steps; step > 0; --step) {
    if (step < steps) layer = terrain_.spread(layer, turn.open, turn.steps, step);
    const Tiles& from = turn.path[step - 1];
    const Tiles& to = turn.path[step];
    for (Tile tile = 0; tile < terrain_.size(); ++tile) {
      circuit_.require({-turn.attacks, -to[tile], layer[tile]});
      if (from[tile] == no) continue;
      Literals unless{-turn.attacks, -from[tile]};
      for (const Tile next : terrain_.around(tile)) {
        Literals clause = unless;
        clause.insert(clause.end(), {-layer[next], to[next]});
        circuit_.require(clause);
        unless.push_back(layer[next]);
      }
    }
  }
}

void EnemyPhase::require_chase(Turn& turn, std::size_t rank) {
  const Literal chases = std::exchange(turn.quarries[rank], no);
  for (std::size_t step = 1; step < turn.path.size() && chases != no; ++step) {
    const Tiles& from = turn.path[step - 1];
    const Tiles& to = turn.path[step];
    for (Tile tile = 0; tile < terrain_.size(); ++tile) {
      if (from[tile] == no) continue;
      const Signpost& ways = signpost(tile, rank);
      const std::span<const Tile> around = terrain_.around(tile);
      for (std::size_t way = 1; way < around.size(); ++way) {
        const Tile next = around[way];
        circuit_.require({-chases, -from[tile], -ways[way], -turn.open[next], to[next]});
        circuit_.require({-chases, -from[tile], -ways[way], turn.open[next], to[tile]});
      }
    }
  }
}

// Which way the first path leads from a tile to a unit of its room.
const EnemyPhase::Signpost& EnemyPhase::signpost(Tile tile, std::size_t rank) {
  const auto [entry, is_new] = signposts_.try_emplace({tile, rank});
  if (!is_new) return entry->second;
  std::array<Literals, std::tuple_size_v<Signpost>> beyond;
  const Tiles& place = party_[rank].place;
  for (Tile there = 0; there < terrain_.size(); ++there) {
    if (place[there] == no || there == tile) continue;
    beyond[terrain_.first_step(tile, there)].push_back(place[there]);
  }
  std::ranges::transform(beyond, entry->second.begin(),
                         [&](const Literals& tiles) { return circuit_.any(tiles); });
  return entry->second;
}

}  // namespace seize::bmc
