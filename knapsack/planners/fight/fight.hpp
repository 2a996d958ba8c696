// A turn-based fight and its rules, after the article "Mathematically get the
// brute-force upper bound number of turns needed to finish a turn-based RPG fight".
//
// Each character acts once a turn or waits, and takes no harm. An enemy falls
// once its damage reaches its HP. Striking a fallen enemy is allowed, so the
// order of blows matters only to cooldowns, recharges and press turns.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace seize::planners {

inline constexpr int max_fight_turns = 100'000;
inline constexpr std::int64_t max_supply = 1'000'000'000;  // Of mana, or of an item.
inline constexpr int all_enemies = -1;

struct Enemy {
  std::string name;
  std::int64_t hp = 1;
};

struct Supply {
  std::string name;
  std::int64_t stock = 0;
};

struct Attack {
  std::string name;
  std::vector<std::int64_t> power;  // By enemy.
  std::vector<bool> weak;           // By enemy.
  bool hits_all = false;
  std::int64_t mana = 0;
  std::optional<int> item;
  int cooldown = 0;  // Used on turn t, it is ready again on turn t + cooldown + 1.
  int recharge = 0;  // Ends the character's turn, and costs this many more.

  [[nodiscard]] std::int64_t damage(int target, int enemy) const {
    return target == all_enemies || target == enemy ? power[enemy] : 0;
  }
  [[nodiscard]] bool hits_weakness(int target) const;
};

struct Character {
  std::string name;
  std::int64_t mana = 0;
  std::vector<Attack> attacks;
};

// One character's attack on one enemy, or on all_enemies.
struct Blow {
  int character = 0;
  int attack = 0;
  int target = 0;

  friend auto operator<=>(const Blow&, const Blow&) = default;
};

struct Fight {
  std::vector<Enemy> enemies;  // An entry for each individual.
  std::vector<Character> characters;
  std::vector<Supply> items;
  bool press_turn = false;

  [[nodiscard]] const Attack& attack_of(const Blow& blow) const {
    return characters[blow.character].attacks[blow.attack];
  }
  // Whether the blow, as a turn's first action, allows a second.
  [[nodiscard]] bool earns_second_action(const Blow& blow) const;
  [[nodiscard]] std::string target_name(const Blow& blow) const;
};

// The blows of each turn, in order.
using Schedule = std::vector<std::vector<Blow>>;

// The reference rules: whether the schedule is legal and fells every enemy.
bool wins(const Fight& fight, const Schedule& schedule);

}  // namespace seize::planners
