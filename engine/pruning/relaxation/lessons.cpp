#include "engine/pruning/relaxation/lessons.hpp"

#include <algorithm>

namespace seize::pruning::relaxation {
namespace {

OptionMask option_bit(int option) { return OptionMask{1} << option; }

OptionMask& options_touching(Repertoire& repertoire, UnitId enemy) {
  return std::ranges::lower_bound(repertoire.touches, enemy, {}, &Mark::subject)->options;
}

// Returns the number of the copy.
int copy_option(Repertoire& repertoire, int option) {
  const int copy = repertoire.option_count++;
  for (std::vector<Mark>* const marks : {&repertoire.touches, &repertoire.stands}) {
    for (Mark& mark : *marks) {
      if ((mark.options & option_bit(option)) != 0) mark.options |= option_bit(copy);
    }
  }
  return copy;
}

}  // namespace

void rule_out(Repertoire& repertoire, std::span<const UnitId> enemies) {
  const int old_count = repertoire.option_count;
  OptionMask culpable = every_option;
  for (const UnitId enemy : enemies) {
    // `every_option` would outlast the removal of any one.
    culpable &= options_touching(repertoire, enemy) &= option_bit(old_count) - 1;
  }
  for (int option = 0; option < old_count; ++option) {
    if ((culpable & option_bit(option)) == 0) continue;
    for (const UnitId enemy : enemies.subspan(1)) {
      if (repertoire.option_count == static_cast<int>(max_options)) break;
      options_touching(repertoire, enemy) &= ~option_bit(copy_option(repertoire, option));
    }
    options_touching(repertoire, enemies.front()) &= ~option_bit(option);
  }
}

}  // namespace seize::pruning::relaxation
