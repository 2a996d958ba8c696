#include "engine/bmc/player_phase.hpp"

#include "support/mutation.hpp"

namespace seize::bmc {

PlayerPhase::PlayerPhase(Scene& scene, const std::function<bool(Tile)>& lord_may_end)
    : scene_(scene), circuit_(scene.circuit), choices_(scene.figures.size()) {
  for (const UnitId id : scene.party) {
    const std::vector<int> steps = scene.terrain.steps_from(scene.figures[id].place);
    const std::vector<Literal> none(choices_.size(), no);
    choices_[id] = {scene.terrain.choose(scene.figures[id].alive(),
                                         [&](Tile tile) {
                                           return steps[tile] <= scene.steps(id) &&
                                                  (!scene.unit(id).lord || lord_may_end(tile));
                                         }),
                    none, none, none};
  }
  choose_order();
  for (const UnitId id : scene.party) choose_deed(id);

  std::vector<Figure> after = scene.figures;
  for (const UnitId id : scene.party) act(id, after);
  for (const UnitId id : scene.party) {
    for (const UnitId other : scene.party) {
      if (id != other) keep_apart(id, other, after);
    }
    after[id].place = end_of(id);
  }
  for (std::size_t id = 0; id < after.size(); ++id) {
    if (after[id].alive() == scene.figures[id].alive()) continue;
    after[id].place = scene.terrain.only_if(after[id].alive(), after[id].place);
  }
  scene.figures = std::move(after);
}

// A tournament with no cycle of three is a total order.
void PlayerPhase::choose_order() {
  const std::vector<UnitId>& party = scene_.party;
  for (std::size_t third = 0; third < party.size(); ++third) {
    for (std::size_t second = 0; second < third; ++second) {
      const Literal ascends = circuit_.variable();
      choices_[party[third]].goes_after[party[second]] = ascends;
      choices_[party[second]].goes_after[party[third]] = -ascends;
      for (std::size_t first = 0; first < second; ++first) {
        const Literal opens = is_before(party[first], party[second]);
        const Literal closes = is_before(party[third], party[first]);
        circuit_.require({opens, ascends, closes});
        circuit_.require({-opens, -ascends, -closes});
      }
    }
  }
}

void PlayerPhase::choose_deed(UnitId id) {
  const Unit& unit = scene_.unit(id);
  const Figure& figure = scene_.figures[id];
  Choice& choice = choices_[id];
  const auto offer = [&](UnitId target, Literal has_means) {
    const Literal deed = choice.deeds[target] = circuit_.variable();
    circuit_.require({-deed, figure.alive()});
    circuit_.require({-deed, has_means});
    return deed;
  };
  const Literal is_armed = scene_.is_armed(id, figure.uses);
  for (const UnitId enemy : scene_.enemies) {
    const Tiles& post = scene_.figures[enemy].place;
    if (is_armed == no || !scene_.terrain.may_be_in_range(choice.end, post, unit.range)) continue;
    scene_.terrain.require_in_range(offer(enemy, is_armed), choice.end, post, unit.range);
    // Who wears its weapon out depends on the order, so these are defined when all exist.
    if (scene_.unit(enemy).uses != unlimited) choice.counters[enemy] = circuit_.variable();
  }
  for (const UnitId ally : scene_.party) {
    if (ally == id || !unit.starts_with_staff()) continue;
    const Literal heals = offer(ally, figure.staff.at_least(1));
    circuit_.require({-heals, scene_.figures[ally].alive()});
    scene_.terrain.require_in_range(circuit_.both(heals, is_before(ally, id)), choice.end,
                                    end_of(ally), unit.heal_range);
    scene_.terrain.require_in_range(circuit_.both(heals, is_before(id, ally)), choice.end,
                                    scene_.figures[ally].place, unit.heal_range);
  }
  circuit_.require_at_most_one({choice.deeds.begin(), choice.deeds.end()});
}

// With the HP and the uses that it has when this unit acts.
Figure PlayerPhase::enemy_met_by(UnitId id, UnitId enemy) {
  Figure met = scene_.figures[enemy];
  for (const UnitId ally : scene_.party) {
    const Choice& choice = choices_[ally];
    met.hp.lose(circuit_, circuit_.both(choice.deeds[enemy], is_before(ally, id)),
                scene_.damage_to(enemy, ally));
    scene_.wear(enemy, met.uses, circuit_.both(choice.counters[enemy], is_before(ally, id)));
  }
  return met;
}

// `blocks` tells, by enemy, whether it is still there.
void PlayerPhase::walk(UnitId id, const std::vector<Literal>& blocks) {
  Terrain& terrain = scene_.terrain;
  Tiles reached = scene_.figures[id].place;
  const std::vector<int> behind = terrain.steps_from(reached);
  const std::vector<int> ahead = terrain.steps_from(end_of(id));
  Tiles open = terrain.nowhere();
  std::vector<Circuit::Case> blockers;
  for (Tile tile = 0; tile < terrain.size(); ++tile) {
    if (behind[tile] + ahead[tile] > scene_.steps(id)) continue;
    blockers.clear();
    for (const UnitId enemy : scene_.enemies) {
      blockers.push_back({scene_.figures[enemy].place[tile], blocks[enemy]});
    }
    open[tile] = -circuit_.select(blockers);
  }
  for (int left = scene_.steps(id); left-- > 0;)
    reached = terrain.spread(reached, open, ahead, left);
  for (Tile tile = 0; tile < terrain.size(); ++tile) {
    circuit_.require({-end_of(id)[tile], reached[tile]});
  }
}

// Heals commute, so it only matters which come before the unit's own combat.
void PlayerPhase::receive_heals(UnitId id, Amount& hp, bool before_acting) {
  for (const UnitId healer : scene_.party) {
    const Literal is_first = is_waived(Condition::heals_come_first) ? no : is_before(healer, id);
    const Literal heals =
        circuit_.both(choices_[healer].deeds[id], before_acting ? is_first : -is_first);
    circuit_.require({-heals, hp.at_least(1)});
    hp.gain(circuit_, heals, scene_.unit(healer).heal, scene_.unit(id).max_hp);
  }
}

void PlayerPhase::act(UnitId id, std::vector<Figure>& after) {
  const Choice& choice = choices_[id];
  Figure& actor = after[id];
  receive_heals(id, actor.hp, true);
  std::vector<Literal> blocks(after.size(), yes);
  for (const UnitId enemy : scene_.enemies) {
    const Figure met = enemy_met_by(id, enemy);
    const bool may_have_died = met.alive() != scene_.figures[enemy].alive();
    if (may_have_died && !is_waived(Condition::kills_clear_paths)) blocks[enemy] = met.alive();

    const Literal attacks = choice.deeds[enemy];
    if (attacks == no) continue;
    circuit_.require({-attacks, met.alive()});
    const int blow = scene_.damage_to(enemy, id);
    const Literal counters =
        circuit_.all({scene_.is_answerable(attacks, id, choice.end, enemy, met.place),
                      met.hp.at_least(blow + 1), scene_.is_armed(enemy, met.uses)});
    if (choice.counters[enemy] != no) {
      circuit_.require({-counters, choice.counters[enemy]});
      circuit_.require({counters, -choice.counters[enemy]});
    }
    scene_.wear(id, actor.uses, attacks);
    after[enemy].hp.lose(circuit_, attacks, blow);
    after[enemy].patient = circuit_.both(after[enemy].patient, -attacks);
    scene_.wear(enemy, after[enemy].uses, counters);
    actor.hp.lose(circuit_, counters, scene_.damage_to(id, enemy));
  }
  receive_heals(id, actor.hp, false);
  if (scene_.unit(id).heal_uses != unlimited) {
    Literals heals;
    for (const UnitId ally : scene_.party) heals.push_back(choice.deeds[ally]);
    actor.staff.lose(circuit_, circuit_.any(heals), 1);
  }
  walk(id, blocks);
}

// Keeps `one` from ending where `other` stands at that time.
void PlayerPhase::keep_apart(UnitId one, UnitId other, const std::vector<Figure>& after) {
  const Literal has_acted = is_before(other, one);
  const Literal has_left = is_waived(Condition::allies_make_room) ? no : has_acted;
  const auto falls_first = [&](UnitId first, UnitId second) {
    if (is_waived(Condition::the_fallen_do_too)) return no;
    return circuit_.both(is_before(first, second), -after[first].alive());
  };
  const Literal may_share =
      one < other ? circuit_.any({falls_first(one, other), falls_first(other, one)}) : yes;
  for (Tile tile = 0; tile < scene_.terrain.size(); ++tile) {
    circuit_.require({-end_of(one)[tile], -scene_.figures[other].place[tile], has_left});
    circuit_.require({-end_of(one)[tile], -end_of(other)[tile], may_share});
  }
}

std::vector<Action> PlayerPhase::actions(const Model& model) const {
  std::vector<UnitId> order = scene_.party;
  std::ranges::sort(order, [&](UnitId one, UnitId other) { return model(is_before(one, other)); });
  std::vector<Action> actions;
  for (const UnitId id : order) {
    const Choice& choice = choices_[id];
    const auto end = std::ranges::find_if(choice.end, model);
    if (end == choice.end.end()) continue;
    Action& action = actions.emplace_back(
        Action{id, scene_.terrain.board().point(static_cast<Tile>(end - choice.end.begin()))});
    const auto deed = std::ranges::find_if(choice.deeds, model);
    if (deed == choice.deeds.end()) continue;
    action.target = static_cast<UnitId>(deed - choice.deeds.begin());
    action.deed = scene_.unit(action.target).is_player() ? Deed::heal : Deed::attack;
  }
  return actions;
}

}  // namespace seize::bmc
