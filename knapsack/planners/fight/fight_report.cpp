#include "knapsack/planners/fight/fight_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace seize::planners {
namespace {

// Deals the blow to `enemies`, and says what it did.
std::string narrate(const Fight& fight, const Blow& blow, std::vector<Enemy>& enemies) {
  const Attack& attack = fight.attack_of(blow);
  std::vector<std::string> effects;
  for (int index = 0; index < std::ssize(enemies); ++index) {
    Enemy& enemy = enemies[index];
    const std::int64_t damage = std::min(enemy.hp, attack.damage(blow.target, index));
    if (damage == 0) continue;
    enemy.hp -= damage;
    effects.push_back(enemy.hp == 0 ? enemy.name + " falls"
                                    : fmt::format("{} has {} HP", enemy.name, enemy.hp));
  }
  return fmt::format("{}: {} on {}{}{}", fight.characters[blow.character].name, attack.name,
                     fight.target_name(blow), effects.empty() ? "" : " -> ",
                     fmt::join(effects, ", "));
}

}  // namespace

std::string schedule_report(const Fight& fight, const std::optional<Schedule>& schedule) {
  if (!schedule)
    return "the fight cannot be won: the party's attacks, mana and items do not fell every enemy\n";
  std::string text =
      fmt::format("win in {}, the fewest possible\n\n", counted(schedule->size(), "turn"));
  std::vector<Enemy> enemies = fight.enemies;
  const std::size_t width = fmt::formatted_size("turn {}", schedule->size());
  for (std::size_t turn = 0; turn < schedule->size(); ++turn) {
    std::string heading = fmt::format("turn {}", turn + 1);
    if ((*schedule)[turn].empty()) text += fmt::format("  {:<{}}  wait\n", heading, width);
    for (const Blow& blow : (*schedule)[turn]) {
      text += fmt::format("  {:<{}}  {}\n", heading, width, narrate(fight, blow, enemies));
      heading.clear();
    }
  }
  return text;
}

std::string article_report(const std::optional<ArticleSolution>& solution) {
  if (!solution) return "\nThe article's program has no solution, and so gives no estimate.\n";
  return fmt::format("\nThe article's program needs {}, and estimates {}.\n",
                     counted(solution->actions, "action"), counted(solution->estimate, "turn"));
}

}  // namespace seize::planners
