#include "knapsack/planners/fight/fight.hpp"

#include <algorithm>

namespace seize::planners {
namespace {

// A fight in progress. Mana, stock and HP count down in a copy of the fight.
class Battle {
 public:
  explicit Battle(const Fight& fight) : fight_(fight) {
    for (const Character& character : fight.characters) {
      clocks_.push_back({.ready_turn = std::vector<int>(character.attacks.size())});
    }
  }

  // Returns false if the blow is illegal.
  bool strike(const Blow& blow, int turn) {
    const Attack& attack = fight_.attack_of(blow);
    if (attack.hits_all != (blow.target == all_enemies)) return false;
    if (!take_time(blow, turn) || !pay(fight_.characters[blow.character].mana, attack.mana)) {
      return false;
    }
    if (attack.item && !pay(fight_.items[*attack.item].stock, 1)) return false;
    for (int enemy = 0; enemy < std::ssize(fight_.enemies); ++enemy) {
      std::int64_t& hp = fight_.enemies[enemy].hp;
      hp -= std::min(hp, attack.damage(blow.target, enemy));
    }
    return true;
  }

  [[nodiscard]] bool won() const {
    return std::all_of(fight_.enemies.begin(), fight_.enemies.end(),
                       [](const Enemy& enemy) { return enemy.hp == 0; });
  }

 private:
  struct Clock {
    int free_turn = 0;
    int pressed_turn = -1;  // The turn in which a second action is still open.
    std::vector<int> ready_turn;
  };

  static bool pay(std::int64_t& purse, std::int64_t price) {
    purse -= price;
    return purse >= 0;
  }

  bool take_time(const Blow& blow, int turn) {
    const Attack& attack = fight_.attack_of(blow);
    Clock& clock = clocks_[blow.character];
    const bool first = turn >= clock.free_turn;
    if ((!first && turn != clock.pressed_turn) || turn < clock.ready_turn[blow.attack])
      return false;
    clock.pressed_turn = first && fight_.earns_second_action(blow) ? turn : -1;
    clock.free_turn = turn + attack.recharge + 1;
    if (attack.cooldown > 0) clock.ready_turn[blow.attack] = turn + attack.cooldown + 1;
    return true;
  }

  Fight fight_;
  std::vector<Clock> clocks_;
};

}  // namespace

bool Attack::hits_weakness(int target) const {
  return target == all_enemies ? std::find(weak.begin(), weak.end(), true) != weak.end()
                               : weak[target];
}

bool Fight::earns_second_action(const Blow& blow) const {
  const Attack& attack = attack_of(blow);
  return press_turn && attack.recharge == 0 && attack.hits_weakness(blow.target);
}

std::string Fight::target_name(const Blow& blow) const {
  return blow.target == all_enemies ? "all" : enemies[blow.target].name;
}

bool wins(const Fight& fight, const Schedule& schedule) {
  Battle battle(fight);
  for (int turn = 0; turn < std::ssize(schedule); ++turn) {
    for (const Blow& blow : schedule[turn]) {
      if (!battle.strike(blow, turn)) return false;
    }
  }
  return battle.won();
}

}  // namespace seize::planners
