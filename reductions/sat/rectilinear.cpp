#include "reductions/sat/rectilinear.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace seize::reductions::sat {
namespace {

std::optional<Comb> comb_of(const Clause& clause) {
  if (clause.empty() || clause.size() > max_clause_length) {
    return std::nullopt;
  }
  Comb comb{.positive = clause.front() > 0, .level = clause.size() > 1 ? 1 : 0, .teeth = {}};
  for (const Literal literal : clause) {
    if ((literal > 0) != comb.positive) {
      return std::nullopt;
    }
    comb.teeth.push_back({variable_of(literal), 0});
  }
  std::sort(comb.teeth.begin(), comb.teeth.end(),
            [](Tooth left, Tooth right) { return left.variable < right.variable; });
  return comb;
}

// Sweeps one side from left to right, with the combs that span the current variable on a stack.
class CombSweep {
 public:
  // Places the teeth on the next variable. Only the innermost comb can reach it, so a comb that is
  // covered when its turn comes stays open for ever.
  void visit(int variable, std::vector<Comb*> starting) {
    int slot = 0;
    while (!open_.empty() && open_.back().next_tooth().variable == variable) {
      place_tooth(slot++);
    }
    std::stable_sort(starting.begin(), starting.end(), [](const Comb* one, const Comb* other) {
      return outward_rank(*one) > outward_rank(*other);
    });
    for (Comb* comb : starting) {
      open_.push_back({comb, 0});
      place_tooth(slot++);
    }
  }

  [[nodiscard]] bool all_closed() const { return open_.empty(); }

 private:
  struct OpenComb {
    Comb* comb;
    std::size_t placed;
    [[nodiscard]] Tooth& next_tooth() const { return comb->teeth[placed]; }
  };

  // Of two combs that start together, the inner must end by the outer's second tooth.
  static std::pair<int, int> outward_rank(const Comb& comb) {
    return {comb.teeth[comb.teeth.size() > 1 ? 1 : 0].variable, comb.teeth.back().variable};
  }

  void place_tooth(int slot) {
    OpenComb& top = open_.back();
    top.next_tooth().slot = slot;
    if (++top.placed < top.comb->teeth.size()) {
      return;
    }
    const int level = top.comb->level;
    open_.pop_back();
    if (!open_.empty()) {
      open_.back().comb->level = std::max(open_.back().comb->level, level + 1);
    }
  }

  std::vector<OpenComb> open_;
};

// The chain x, not x, x, ... ties each copy to its neighbours with a clause on either side. That
// leaves two slots a side at each end of the chain and one in between.
int copies_for(int occurrences) { return occurrences <= max_occurrences ? 1 : occurrences - 2; }

}  // namespace

std::optional<std::vector<Comb>> embed(const Formula& formula) {
  std::vector<Comb> combs;
  for (const Clause& clause : formula.clauses) {
    std::optional<Comb> comb = comb_of(clause);
    if (!comb) {
      return std::nullopt;
    }
    combs.push_back(std::move(*comb));
  }
  for (const bool positive : {true, false}) {
    std::vector<std::vector<Comb*>> starting(formula.variable_count + 1);
    for (Comb& comb : combs) {
      if (comb.positive == positive) {
        starting[comb.teeth.front().variable].push_back(&comb);
      }
    }
    CombSweep sweep;
    for (int variable = 1; variable <= formula.variable_count; ++variable) {
      sweep.visit(variable, std::move(starting[variable]));
    }
    if (!sweep.all_closed()) {
      return std::nullopt;
    }
  }
  return combs;
}

Derived bound_occurrences(const Derived& input) {
  const std::vector<Comb> combs = combs_of(input.formula);
  std::vector<int> copies(input.formula.variable_count + 1, 1);
  for (const Comb& comb : combs) {
    for (const Tooth tooth : comb.teeth) {
      copies[tooth.variable] = std::max(copies[tooth.variable], copies_for(tooth.slot + 1));
    }
  }
  Derived result;
  std::vector<int> first_copy(copies.size());
  std::vector<Clause> links;
  for (int variable = 1; variable <= input.formula.variable_count; ++variable) {
    first_copy[variable] = result.add_variable(input.source_of(variable));
    for (int link = 0; link < 2 * (copies[variable] - 1); ++link) {
      const int copy = result.add_variable(0);
      links.push_back({copy - 1, copy});
      links.push_back({1 - copy, -copy});
    }
  }
  for (const Comb& comb : combs) {
    Clause& clause = result.formula.clauses.emplace_back();
    for (const auto [variable, slot] : comb.teeth) {
      const int copy = first_copy[variable] + 2 * std::clamp(slot - 1, 0, copies[variable] - 1);
      clause.push_back(comb.positive ? copy : -copy);
    }
  }
  result.formula.clauses.insert(result.formula.clauses.end(), links.begin(), links.end());
  return result;
}

std::vector<Comb> combs_of(const Formula& formula) {
  std::optional<std::vector<Comb>> combs = embed(formula);
  if (!combs) {
    throw std::logic_error("the formula is not in rectilinear form");
  }
  return std::move(*combs);
}

int top_level(const std::vector<Comb>& combs, bool positive) {
  int level = -1;
  for (const Comb& comb : combs) {
    if (comb.positive == positive) level = std::max(level, comb.level);
  }
  return level;
}

}  // namespace seize::reductions::sat
