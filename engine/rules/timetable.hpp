// A plan held in memory, in which a straight walk is one entry however many rounds it takes.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "engine/rules/plan.hpp"

namespace seize {

class Timetable {
 public:
  void begin_round() { plan_.begin_round(); }
  // The action of a unit that stands on `from`; returns the rounds that it takes. A move of more
  // than `mov` steps must follow a row or a column and have no deed. It is walked at full speed
  // from this round on, after the other actions of each round.
  Rounds add(const Action& action, Point from, int mov) {
    const int steps = distance(from, action.to);
    if (steps <= mov) {
      plan_.add(action);
      return 1;
    }
    walks_.emplace_back(rounds() - 1, Walk{action.unit, from, action.to, mov});
    return (steps - 1) / mov + 1;
  }

  [[nodiscard]] Rounds rounds() const { return plan_.rounds(); }

  // Makes a Timetable a PlanSource.
  void operator()(PlanSink& sink) const {
    std::vector<Walk> under_way;
    auto next = walks_.begin();
    for (Rounds index = 0; index < rounds() && !sink.done(); ++index) {
      sink.begin_round();
      for (const Action& action : plan_.round(index)) sink.add(action);
      for (; next != walks_.end() && next->first == index; ++next) {
        if (!sink.march(next->second.unit, next->second.to)) under_way.push_back(next->second);
      }
      for (auto& [unit, from, to, stride] : under_way) {
        from = from + Point{std::clamp(to.x - from.x, -stride, stride),
                            std::clamp(to.y - from.y, -stride, stride)};
        sink.add({unit, from});
      }
      std::erase_if(under_way, [](const Walk& walk) { return walk.from == walk.to; });
    }
  }

 private:
  struct Walk {
    UnitId unit;
    Point from;
    Point to;
    int stride;
  };

  Plan plan_;
  std::vector<std::pair<Rounds, Walk>> walks_;  // each with its first round, counted from 0
};

}  // namespace seize
