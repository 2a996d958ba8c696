#include "engine/relaxation/plan/rollout.hpp"

#include <algorithm>
#include <functional>
#include <queue>
#include <ranges>
#include <tuple>

#include "engine/relaxation/plan/subsearch.hpp"
#include "engine/relaxation/workers.hpp"

namespace seize::relaxation {
namespace {

constexpr int max_waves = 4;
constexpr int max_rounds_to_settle = 8;
constexpr std::uint64_t least_tries = 2000;
constexpr std::uint64_t tries_per_tile = 16;
constexpr std::size_t most_hunted = 2;
constexpr std::size_t most_hunters = 16;
constexpr std::uint64_t tries_a_hunt = 30'000;
constexpr std::uint64_t last_try_for_hunts = 500'000;  // of all rollouts together

// The stage as a unit sees it when it plans alone: the game goes on without the Lord.
Stage without_objective(Stage stage) {
  stage.objective = Objective::rout;
  for (Unit& unit : stage.units) unit.lord = false;
  return stage;
}

// The stage and the position are copied, and a position is held in three more forms.
std::uint64_t own_bytes(const Snapshot& snapshot) {
  return snapshot.stage().map.memory_bytes() +
         snapshot.unit_count() * (sizeof(Unit) + 4 * sizeof(UnitState));
}

class Planner {
 public:
  Planner(const Snapshot& snapshot, const Meter& meter)
      : snapshot_(snapshot),
        max_rounds_(snapshot.stage().rounds.value_or(std::numeric_limits<Rounds>::max())),
        meter_(meter),
        budget_(meter.budget()),
        charge_(budget_, own_bytes(snapshot)),
        lone_stage_(without_objective(snapshot.stage())),
        game_(snapshot.stage(), snapshot.board()) {}

  Rollout run(const std::vector<Assignment>& assignments) {
    for (int wave = 0; wave < max_waves && playing(); ++wave) {
      std::vector<Assignment> due = still_to_do(assignments);
      if (wave == 0) std::erase_if(due, [&](const Assignment& job) { return !threatened(job); });
      std::vector<Script> scripts = write_scripts(due);
      if (scripts.empty() && wave > 0) break;
      perform(std::move(scripts));
    }
    if (playing() && snapshot_.runner() != no_unit) hunt_strays();
    if (plan_.rounds() > 0) settle();
    const bool wins = playing() && snapshot_.runner() != no_unit ? run_for_the_goal()
                                                                 : game_.outcome() == Outcome::win;
    if (!wins) return {.too_hard = too_hard(), .tries = tries_};
    return {.plan = std::move(plan_), .tries = tries_};
  }

 private:
  // A job whose script leaves alive some of its enemies, or others at stake that it has fought.
  struct Botch {
    Assignment job;
    std::vector<UnitId> survivors;
  };

  [[nodiscard]] bool playing() const {
    return game_.outcome() == Outcome::open && rounds_left() > 0;
  }
  [[nodiscard]] Rounds rounds_left() const { return max_rounds_ - plan_.rounds(); }
  [[nodiscard]] bool alive(UnitId id) const { return game_.position()[id].alive(); }
  [[nodiscard]] bool threatened(const Assignment& job) const {
    return !snapshot_.threats(snapshot_.unit(job.unit).post).empty();
  }
  [[nodiscard]] std::uint64_t max_tries(UnitId unit) const {
    const int room = snapshot_.room(snapshot_.unit(unit).post);
    return least_tries + tries_per_tile * snapshot_.board().room_size(room);
  }

  [[nodiscard]] std::vector<Assignment> still_to_do(std::vector<Assignment> assignments) const {
    for (Assignment& job : assignments) {
      std::erase_if(job.enemies, [&](UnitId enemy) { return !alive(enemy); });
    }
    std::erase_if(assignments,
                  [&](const Assignment& job) { return !alive(job.unit) || job.enemies.empty(); });
    return assignments;
  }

  void note_if_botched(const Assignment& job, const Script& script) {
    Botch botch{job, job.enemies};
    for (const auto& [id, state] : script.changes) {
      std::erase(botch.survivors, id);
      if (state.alive() && snapshot_.unit(id).at_stake) botch.survivors.push_back(id);
    }
    if (!botch.survivors.empty()) botches_.back().push_back(std::move(botch));
  }

  // Only the first wave that went wrong is to blame, since it may have spoilt the later ones.
  [[nodiscard]] std::vector<Assignment> too_hard() const {
    std::vector<Assignment> jobs;
    for (auto wave = botches_.begin(); wave != botches_.end() && jobs.empty(); ++wave) {
      for (const auto& [job, survivors] : *wave) {
        if (std::ranges::any_of(survivors, [&](UnitId id) { return alive(id); })) {
          jobs.push_back(job);
        }
      }
    }
    return jobs;
  }

  // An enemy counts for 2 while it is as it started, and for 1 while it is alive.
  [[nodiscard]] int shortfall(const Assignment& job, const Position& position) const {
    if (snapshot_.unit(job.unit).lord && !position[job.unit].alive()) return Subsearch::ruined;
    int sum = 0;
    for (const UnitId enemy : job.enemies) {
      const Unit& unit = snapshot_.stage().units[enemy];
      const UnitState fresh{unit.at, unit.hp, unit.uses, unit.heal_uses, unit.patient};
      sum += int{position[enemy].alive()} + int{position[enemy] == fresh};
    }
    return sum;
  }

  static int remoteness(const Assignment& job, const Position& position, const Action& action) {
    if (std::ranges::count(job.enemies, action.target) > 0) return 0;
    int nearest = std::numeric_limits<int>::max();
    for (const UnitId enemy : job.enemies) {
      if (!position[enemy].alive()) continue;
      nearest = std::min(nearest, distance(action.to, position[enemy].at));
    }
    return nearest;
  }

  // `game` holds `deserted`, the real position without its player units, before and after.
  Script write_script(const Assignment& job, Game& game, const Position& deserted) const {
    const Subsearch subsearch{
        .unit = job.unit,
        .shortfall = [&](const Game& now) { return shortfall(job, now.position()); },
        .remoteness = [&](const Game& now,
                          const Action& action) { return remoteness(job, now.position(), action); },
        .max_rounds = rounds_left(),
        .max_tries = max_tries(job.unit)};
    game.amend({{{job.unit, game_.position()[job.unit]}}});
    Script script = run_subsearch(subsearch, game, deserted, meter_);
    game.amend({{{job.unit, UnitState{}}}});
    return script;
  }

  // None of them is empty.
  std::vector<Script> write_scripts(const std::vector<Assignment>& due) {
    if (due.empty()) return {};
    Position deserted = game_.position();
    for (const UnitId player : snapshot_.players()) deserted[player] = {};
    std::vector<std::pair<UnitId, UnitState>> everyone;
    everyone.reserve(deserted.size());
    for (UnitId id = 0; id < std::ssize(deserted); ++id) everyone.emplace_back(id, deserted[id]);
    const auto make_game = [&] {
      Game game(lone_stage_, snapshot_.board());
      game.amend(everyone);  // Unlike set_position, this takes the dead off the agenda.
      return game;
    };
    const std::uint64_t game_bytes = 8 * snapshot_.tile_count() + 128 * snapshot_.unit_count();
    const std::uint64_t most_games = 1 + budget_.available_bytes() / (4 * game_bytes);
    std::vector<Script> scripts(due.size());
    for_each_index(meter_.team(), due.size(), most_games, make_game,
                   [&](std::size_t index, Game& game) {
                     scripts[index] = write_script(due[index], game, deserted);
                   });
    botches_.emplace_back();
    for (std::size_t index = 0; index < due.size(); ++index) {
      tries_ += scripts[index].tries;
      note_if_botched(due[index], scripts[index]);
    }
    std::erase_if(scripts, [](const Script& script) { return script.actions.empty(); });
    for (Script& script : scripts) part_at_cuts(script.actions);
    return scripts;
  }

  // Makes each step across a cut an action of its own.
  void part_at_cuts(std::vector<Action>& actions) {
    const Board& board = snapshot_.board();
    std::vector<Action> parts;
    Point at = game_.position()[actions.front().unit].at;
    for (const Action& action : actions) {
      const std::size_t earlier = parts.size();
      Point last = at;
      paths_.follow(board, board.tile_at(at), board.tile_at(action.to), poll_,
                    [&](unsigned, Tile tile) {
                      const Point next = board.point(tile);
                      if (distance(last, next) > 1) {
                        if (last != at) parts.push_back({action.unit, last});
                        parts.push_back({action.unit, at = next});
                      }
                      last = next;
                      return true;
                    });
      if (parts.size() == earlier || at != action.to || action.deed != Deed::none)
        parts.push_back(action);
      at = action.to;
    }
    actions = std::move(parts);
  }

  // Plays the action, or its move alone if the target is gone. Returns the rounds that it takes,
  // or 0 if even that is illegal.
  Rounds try_action(Action action) {
    if (game_.outcome() != Outcome::open) return 0;
    if (game_.why_illegal(action)) {
      action = {action.unit, action.to};
      if (game_.why_illegal(action)) return 0;
    }
    const Point from = game_.position()[action.unit].at;
    game_.play(action);
    return schedule(action, from);
  }

  Rounds schedule(const Action& action, Point from) {
    plan_charge_.cover(4 * sizeof(Action) * ++actions_ + 2 * sizeof(std::size_t) * plan_.rounds());
    return plan_.add(action, from, snapshot_.unit(action.unit).mov);
  }

  void end_round() {
    budget_.check();
    if (game_.outcome() == Outcome::open) game_.enemy_phase();
  }

  void perform(std::vector<Script> scripts) {
    using Cue = std::tuple<Rounds, std::size_t, std::size_t>;  // the round, script and action
    std::priority_queue<Cue, std::vector<Cue>, std::greater<>> cues;
    for (std::size_t index = 0; index < scripts.size(); ++index) cues.emplace(0, index, 0);
    Rounds length = cues.empty() ? 0 : 1;
    for (Rounds round = 0; round < length && playing(); ++round) {
      plan_.begin_round();
      while (!cues.empty() && std::get<0>(cues.top()) == round) {
        const auto [now, index, step] = cues.top();
        cues.pop();
        const Rounds next = now + try_action(scripts[index].actions[step]);
        const bool goes_on = next > now && step + 1 < scripts[index].actions.size();
        if (goes_on) cues.emplace(next, index, step + 1);
        length = std::max(length, next + Rounds{goes_on});
      }
      end_round();
    }
  }

  // An enemy that was woken and lives will come for the Lord, and may pass a unit that has nothing
  // left to do. Hunts are not counted among the tries, which would cut short the other guesses.
  void hunt_strays() {
    const Point lord = game_.position()[snapshot_.runner()].at;
    const int road = snapshot_.board().room_at(lord);
    const auto room_of = [&](UnitId id) { return snapshot_.room(snapshot_.unit(id).post); };
    std::vector<UnitId> strays;
    std::ranges::copy_if(snapshot_.enemies(), std::back_inserter(strays), [&](UnitId id) {
      return alive(id) && !game_.position()[id].patient && snapshot_.unit(id).can_chase &&
             room_of(id) == road;
    });
    if (strays.empty() || strays.size() > most_hunted) return;
    std::vector<UnitId> hunters;
    std::ranges::copy_if(snapshot_.players(), std::back_inserter(hunters),
                         [&](UnitId id) { return alive(id) && room_of(id) != road; });
    std::ranges::stable_sort(hunters, {},
                             [&](UnitId id) { return distance(game_.position()[id].at, lord); });
    if (hunters.empty()) return;
    restore_corridors();
    for (const UnitId stray : strays) {
      for (const UnitId hunter : hunters | std::views::take(most_hunters)) {
        if (!playing() || !alive(stray) || meter_.counters().plan_tries > last_try_for_hunts) break;
        if (alive(hunter) && snapshot_.unit(hunter).can_hurt(snapshot_.unit(stray)))
          hunt(hunter, stray);
      }
    }
  }

  // A hunter must be in time, so from here on its walks take their real rounds.
  void restore_corridors() {
    Game game(snapshot_.stage(), whole_board_.emplace(snapshot_.stage().map, budget_));
    game.set_position(game_.position());
    game_ = std::move(game);
  }

  // Everybody else waits, but is there to be seen.
  void hunt(UnitId hunter, UnitId stray) {
    const Subsearch subsearch{
        .unit = hunter,
        .shortfall =
            [&](const Game& now) {
              if (now.outcome() == Outcome::loss) return Subsearch::ruined;
              return int{now.position()[stray].alive()};
            },
        .remoteness = [&](const Game&,
                          const Action& action) { return int{action.target != stray}; },
        .max_rounds = rounds_left(),
        .max_tries = tries_a_hunt};
    const Position start = game_.position();
    Script script = run_subsearch(subsearch, game_, start, meter_);
    if (script.shortfall == 0) perform({std::move(script)});
  }

  // Lets the fights that were left running come to an end, which keeps the Lord's states small.
  void settle() {
    std::vector<Event> events;
    const auto wounds = [&](const Event& event) {
      return event.target != no_unit &&
             snapshot_.unit(event.unit).damage_to(snapshot_.unit(event.target)) > 0;
    };
    for (int round = 0; round < max_rounds_to_settle && playing(); ++round) {
      const Position before = game_.position();
      events.clear();
      game_.record(&events);
      end_round();
      game_.record(nullptr);
      const bool harms_her = std::ranges::count(events, snapshot_.runner(), &Event::target) > 0;
      if (std::ranges::none_of(events, wounds) || (snapshot_.runner() != no_unit && harms_her)) {
        game_.set_position(before);
        return;
      }
      plan_.begin_round();
    }
  }

  // Her search is under the real rules, so its win need not be played again.
  bool run_for_the_goal() {
    const std::vector<int> steps = snapshot_.steps_to_goal();
    const Subsearch subsearch{
        .unit = snapshot_.runner(),
        .shortfall =
            [](const Game& now) {
              if (now.outcome() == Outcome::loss) return Subsearch::ruined;
              return now.outcome() == Outcome::win ? 0 : 1;
            },
        .remoteness =
            [&](const Game&, const Action& action) {
              const bool at_leader =
                  action.target != no_unit && snapshot_.stage().units[action.target].leader;
              return at_leader ? -1 : steps[snapshot_.board().tile_at(action.to)];
            },
        .max_rounds = rounds_left(),
        .max_tries = max_tries(snapshot_.runner())};
    const Position start = game_.position();
    Script script = run_subsearch(subsearch, game_, start, meter_);
    tries_ += script.tries;
    if (script.shortfall > 0) return false;
    for (const Action& action : script.actions) {
      plan_.begin_round();
      schedule(action, action.to);
    }
    return true;
  }

  const Snapshot& snapshot_;
  Rounds max_rounds_;
  const Meter& meter_;
  const Budget& budget_;
  Charge charge_;
  Charge plan_charge_{budget_};
  std::uint64_t actions_ = 0;
  Stage lone_stage_;
  std::optional<Board> whole_board_;
  Game game_;
  Poll poll_{budget_};
  FirstPaths paths_{snapshot_.board().tile_count(), budget_};
  Timetable plan_;
  std::vector<std::vector<Botch>> botches_;  // by wave
  std::uint64_t tries_ = 0;
};

}  // namespace

Rollout roll_out(const Snapshot& snapshot, const std::vector<Assignment>& assignments,
                 const Meter& meter) {
  meter.begin("planning", "trial round");
  ++meter.counters().rollouts;
  return Planner(snapshot, meter).run(assignments);
}

}  // namespace seize::relaxation
