// The reference rules: docs/rules.md as plain code. Every plan is replayed here before it is
// reported, and every faster implementation is tested against it.
//
// A Game is for one thread. It keeps references to its Stage and Board. If the board's budget
// makes it throw, the position means nothing any more.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "engine/rules/agenda.hpp"
#include "engine/rules/board.hpp"
#include "engine/rules/first_paths.hpp"
#include "engine/rules/plan.hpp"
#include "engine/rules/unit_index.hpp"

namespace seize {

// What can change about a unit. A dead unit is UnitState{}. An enemy whose room holds no player
// unit keeps the temper that it started with, since it can never matter, unless it is watched.
struct UnitState {
  Point at;
  int hp = 0;
  int uses = 0;
  int heal_uses = 0;
  bool patient = false;
  bool acted = false;  // in this player phase

  [[nodiscard]] bool alive() const { return hp > 0; }
  friend auto operator<=>(const UnitState&, const UnitState&) = default;
};

// By UnitId. Equal positions at the start of a round are one state of the census.
using Position = std::vector<UnitState>;

[[nodiscard]] Position start_position(const Stage& stage);
[[nodiscard]] bool is_won_at_start(const Stage& stage);

enum class Outcome : std::uint8_t { open, win, loss };

// One thing that happened, for those who draw or follow a game.
struct Event {
  enum class Kind : std::uint8_t { move, attack, counter, heal };

  Kind kind = Kind::move;
  UnitId unit = no_unit;
  UnitId target = no_unit;  // none for a move
  Point from;               // where the unit stood
  Point to;                 // where it went, or where the target stood
  int target_hp = 0;        // afterwards; 0 if the target died
};

class Game {
 public:
  // Whether an enemy that provably does nothing may be passed over (see Agenda).
  enum class Idlers : std::uint8_t { skipped, visited };

  Game(const Stage& stage, const Board& board, Idlers idlers = Idlers::skipped);

  [[nodiscard]] const Stage& stage() const { return *stage_; }
  [[nodiscard]] const Position& position() const { return position_; }
  [[nodiscard]] Outcome outcome() const { return outcome_; }
  // Of a lost game: did the stage's `keep` fail while the game was otherwise open or won?
  [[nodiscard]] bool broke_keep() const { return broke_keep_; }
  [[nodiscard]] UnitId unit_at(Point p) const;
  [[nodiscard]] bool is_armed(UnitId id) const;

  // Goes on from a position within a player phase. It takes time linear in the units.
  void set_position(const Position& position);
  // As set_position, for a position that differs only in these units, each named once. It takes
  // time linear in their number.
  void amend(std::span<const std::pair<UnitId, UnitState>> changes);
  // Appends to `events` from now on; null stops that. An attack that changes nothing may go
  // unrecorded if it was first made before this call.
  void record(std::vector<Event>* events) { events_ = events; }
  // Appends a unit's state before each move, combat or heal that may change it; null stops that.
  using Journal = std::vector<std::pair<UnitId, UnitState>>;
  void keep_journal(Journal* journal) { journal_ = journal; }

  // Where a living unit may end a move, in the order of the paths there.
  [[nodiscard]] std::vector<Point> destinations(UnitId id) const;
  // All that a player unit may do now; nothing if it is dead or has acted.
  [[nodiscard]] std::vector<Action> legal_actions(UnitId id) const;
  // The rule that the action breaks, worded to follow the unit's name.
  [[nodiscard]] std::optional<std::string> why_illegal(const Action& action) const;

  // Both need an open game, and the action must be legal.
  void play(const Action& action);
  void enemy_phase();

 private:
  struct Step {
    Tile tile;
    int length;
  };

  [[nodiscard]] const Unit& unit(UnitId id) const { return stage_->units[id]; }
  [[nodiscard]] bool hostile(UnitId a, UnitId b) const { return unit(a).side != unit(b).side; }
  [[nodiscard]] bool has_staff(UnitId id) const;
  [[nodiscard]] int reach(UnitId id) const;
  [[nodiscard]] std::vector<UnitId> units_near(Point centre, int radius, Side side) const;
  template <class IsGoal>
  std::optional<Point> find_destination(UnitId id, IsGoal is_goal) const;
  [[nodiscard]] bool lies_straight_ahead(UnitId id, Point to) const;
  [[nodiscard]] std::optional<std::string> why_illegal_move(const Action& action) const;
  [[nodiscard]] std::optional<std::string> why_illegal_deed(const Action& action) const;

  void take_turn(UnitId enemy);
  [[nodiscard]] std::optional<Action> choose_attack(UnitId enemy) const;
  bool try_chase(UnitId enemy);
  [[nodiscard]] bool is_better_target(UnitId a, UnitId b) const;

  void note(UnitId id);
  void move(UnitId id, Point to);
  void fight(UnitId attacker, UnitId defender);
  bool strike(UnitId striker, UnitId victim, Event::Kind kind);
  void heal(UnitId healer, UnitId patient);
  void remove(UnitId id);
  void put_on_map(UnitId id);
  void take_off_map(UnitId id);
  void count_living(UnitId id, int change);
  void judge();
  void judge_keep();
  void judge_goal();

  const Stage* stage_;
  const Board* board_;
  UnitId lord_;
  std::array<std::vector<UnitId>, 2> sides_;         // by Side
  ChargedVector<std::vector<UnitId>> room_players_;  // by room, the best target first
  std::optional<Agenda> agenda_;

  Position position_;
  Outcome outcome_ = Outcome::open;
  bool broke_keep_ = false;
  std::array<int, 2> living_{};  // by Side
  int doomed_ = 0;               // the living enemies that must die
  SparseArray occupants_;        // by Tile
  UnitIndex players_;            // the living
  std::vector<UnitId> acted_;
  std::vector<Event>* events_ = nullptr;
  Journal* journal_ = nullptr;

  mutable ChargedVector<Step> flood_;
  mutable SparseArray flooded_;  // by Tile; all clear between floods
  FirstPaths first_paths_;
  mutable Poll poll_;
};

}  // namespace seize
