#include "knapsack/planners/cover/cover_solver.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "knapsack/planners/cover/cover_relaxation.hpp"
#include "knapsack/planners/decimal.hpp"

namespace seize::planners {
namespace {

Wide activity(const Terms& terms, const Counts& counts) {
  Wide sum = 0;
  for (const Term& term : terms) sum += Wide{term.coefficient} * counts[term.variable];
  return sum;
}

bool is_solution(const CoverProblem& problem, const Counts& counts) {
  return std::all_of(problem.covers.begin(), problem.covers.end(),
                     [&](const Cover& row) { return activity(row.terms, counts) >= row.demand; }) &&
         std::all_of(problem.budgets.begin(), problem.budgets.end(), [&](const BudgetRow& row) {
           return activity(row.terms, counts) <= row.limit;
         });
}

// Lowers each range to what the row leaves it. Returns false if the row cannot hold.
bool apply_limit(const Terms& terms, std::int64_t limit, Box& box) {
  Wide slack = limit;
  for (const Term& term : terms) {
    const Range range = box[term.variable];
    slack -= Wide{term.coefficient} * (term.coefficient > 0 ? range.low : range.high);
  }
  if (slack < 0) return false;
  for (const Term& term : terms) {
    Range& range = box[term.variable];
    if (Wide{term.coefficient} * (range.high - range.low) > slack) {
      range.high = range.low + static_cast<std::int64_t>(slack / term.coefficient);
    }
  }
  return true;
}

bool propagate(const CoverProblem& problem, Box& box) {
  for (const BudgetRow& budget : problem.budgets) {
    if (!apply_limit(budget.terms, budget.limit, box)) return false;
  }
  for (std::size_t total = 0; total < problem.totals.size(); ++total) {
    if (!apply_limit(problem.totals[total], box[problem.most.size() + total].high, box))
      return false;
  }
  return true;
}

Box whole_box(const CoverProblem& problem) {
  Box box;
  for (const std::int64_t most : problem.most) box.push_back({0, most});
  for (const Terms& total : problem.totals) {
    box.push_back({0, static_cast<std::int64_t>(activity(total, problem.most))});
  }
  return box;
}

// How a box came from its parent, to learn which splits cost the most room.
struct Split {
  int index = -1;
  bool up = false;
  double distance = 1;
};

constexpr double whole_tolerance = 1e-6;

// Down and up. Even a whole value moves some bundles on the way down.
std::pair<Split, Split> splits_at(int index, double value) {
  const double fraction = value - std::floor(value + whole_tolerance);
  return {{index, false, fraction < whole_tolerance ? 0.3 : fraction}, {index, true, 1 - fraction}};
}

struct Node {
  Box box;
  double parent_room = 0;
  Split split;
};

class BranchAndPrice {
 public:
  BranchAndPrice(const CoverProblem& problem, const Options& options)
      : problem_(problem),
        options_(options),
        relaxation_(problem),
        losses_(problem.most.size() + problem.totals.size()) {}
  // Takes the roomiest open node and plunges from it.
  std::optional<Counts> run() {
    open_.emplace(0, Node{whole_box(problem_), 0, {}});
    while (!open_.empty() && !solution_) {
      std::optional<Node> node = std::move(open_.extract(open_.begin()).mapped());
      while (node && !solution_) node = expand(std::move(*node));
      if (open_.size() * losses_.size() * sizeof(Range) > options_.memory_bytes / 2) {
        throw LimitReached(LimitReached::Cause::memory);
      }
    }
    return solution_;
  }

 private:
  struct Loss {
    double sum = 0;
    double samples = 0;
  };

  std::optional<RelaxedPoint> relax(Box& box) {
    check_stop(options_);
    if (!propagate(problem_, box)) return std::nullopt;
    std::optional<RelaxedPoint> point = relaxation_.solve(box);
    if (!point) return std::nullopt;
    Counts rounded;
    for (std::size_t variable = 0; variable < problem_.most.size(); ++variable) {
      rounded.push_back(std::clamp<std::int64_t>(std::llround(point->values[variable]),
                                                 box[variable].low, box[variable].high));
    }
    if (is_solution(problem_, rounded)) solution_ = std::move(rounded);
    return point;
  }

  // A heuristic: settles one cover after another on its leading bundle.
  void dive(Box box, RelaxedPoint point) {
    std::vector<bool> settled(problem_.covers.size());
    while (!solution_) {
      std::erase_if(point.mixed, [&](const auto& entry) { return settled[entry.second.cover]; });
      if (point.mixed.empty()) return;
      const Bundle& bundle =
          std::max_element(point.mixed.begin(), point.mixed.end(),
                           [](const auto& a, const auto& b) { return a.first < b.first; })
              ->second;
      settled[bundle.cover] = true;
      for (std::size_t term = 0; term < bundle.counts.size(); ++term) {
        const int variable = problem_.covers[bundle.cover].terms[term].variable;
        box[variable].low = bundle.counts[term];
        if (relaxation_.is_private(variable)) box[variable].high = bundle.counts[term];
      }
      std::optional<RelaxedPoint> next = relax(box);
      if (!next) return;
      point = std::move(*next);
    }
  }

  [[nodiscard]] double expected_loss(const Split& split) const {
    const Loss& loss = losses_[split.index][split.up ? 1 : 0];
    const double usual = (all_losses_.sum + 1e-3) / (all_losses_.samples + 1);
    return split.distance * (loss.sum + usual) / (loss.samples + 1) + 1e-6;
  }

  void learn(const Node& node, double room) {
    if (node.split.index < 0) return;
    const double lost = std::max(0.0, node.parent_room - std::max(room, 0.0));
    for (Loss* loss : {&losses_[node.split.index][node.split.up ? 1 : 0], &all_losses_}) {
      loss->sum += lost / std::max(node.split.distance, 0.05);
      ++loss->samples;
    }
  }

  // By how much bundles lean on more of a shared variable than its value. Such a
  // mixture dodges overkill, so the variable is worth a split even when it is whole.
  [[nodiscard]] double excess(const RelaxedPoint& point, int variable) const {
    double sum = 0;
    for (const auto& [share, bundle] : point.mixed) {
      const Terms& terms = problem_.covers[bundle.cover].terms;
      for (std::size_t term = 0; term < terms.size(); ++term) {
        if (terms[term].variable != variable) continue;
        sum += share *
               std::max(0.0, static_cast<double>(bundle.counts[term]) - point.values[variable]);
      }
    }
    return sum;
  }

  // Shared variables come first, then totals, then the rest; within each, the
  // split whose two sides are expected to lose the most (pseudo-costs).
  [[nodiscard]] std::pair<int, double> merit(const RelaxedPoint& point, int index) const {
    const bool is_total = index >= std::ssize(problem_.most);
    const bool is_shared = !is_total && !relaxation_.is_private(index);
    const double value = point.values[index];
    if (std::abs(value - std::round(value)) < whole_tolerance &&
        !(is_shared && excess(point, index) > 0.05)) {
      return {0, 0};
    }
    const auto [down, up] = splits_at(index, value);
    return {is_shared ? 3 : is_total ? 2 : 1, expected_loss(down) * expected_loss(up)};
  }

  // Rounding noise can leave no range fractional; then any open one will do.
  [[nodiscard]] std::optional<int> choose(const Box& box, const RelaxedPoint& point) const {
    std::optional<int> best;
    std::pair<int, double> best_merit{-1, 0};
    for (int index = 0; index < std::ssize(box); ++index) {
      if (box[index].low == box[index].high) continue;
      if (const std::pair<int, double> own = merit(point, index); own > best_merit) {
        best_merit = own;
        best = index;
      }
    }
    return best;
  }

  // The two halves of a box, down and up.
  static std::array<Node, 2> halves(const Box& box, const RelaxedPoint& point, int index) {
    const double value = point.values[index];
    const auto floor = std::clamp<std::int64_t>(std::llround(std::floor(value + whole_tolerance)),
                                                box[index].low, box[index].high - 1);
    const auto [down, up] = splits_at(index, value);
    std::array<Node, 2> nodes{Node{box, point.room, down}, Node{box, point.room, up}};
    nodes[0].box[index].high = floor;
    nodes[1].box[index].low = floor + 1;
    return nodes;
  }

  // Tries out the splits of totals and shared variables that little is known about.
  void sample_splits(const Box& box, const RelaxedPoint& point) {
    constexpr int trusted_samples = 2;
    for (int index = 0; index < std::ssize(box) && !solution_; ++index) {
      if (box[index].low == box[index].high || merit(point, index).first < 2) continue;
      for (Node& half : halves(box, point, index)) {
        if (losses_[index][half.split.up ? 1 : 0].samples < trusted_samples) visit(half);
      }
    }
  }

  std::optional<RelaxedPoint> visit(Node& node) {
    std::optional<RelaxedPoint> point = relax(node.box);
    learn(node, point ? point->room : 0);
    return point;
  }

  // Returns the more promising half, and leaves the other open.
  std::optional<Node> expand(Node node) {
    const std::optional<RelaxedPoint> point = visit(node);
    if (!point) return std::nullopt;
    // Dives thin out as it grows likelier that there is nothing to find.
    if (nodes_++ == next_dive_) {
      next_dive_ += std::min<std::int64_t>(4 + nodes_ / 10, 30);
      dive(node.box, *point);
    }
    sample_splits(node.box, *point);
    const std::optional<int> index = choose(node.box, *point);
    if (!index) return std::nullopt;

    auto [first, second] = halves(node.box, *point, *index);
    if (expected_loss(second.split) < expected_loss(first.split)) std::swap(first, second);
    const double promise = point->room - expected_loss(second.split);
    open_.emplace(promise, std::move(second));
    return {std::move(first)};
  }

  const CoverProblem& problem_;
  const Options& options_;
  CoverRelaxation relaxation_;
  std::multimap<double, Node, std::greater<>> open_;
  std::vector<std::array<Loss, 2>> losses_;  // By range, down and up.
  Loss all_losses_;
  std::int64_t nodes_ = 0;
  std::int64_t next_dive_ = 0;
  std::optional<Counts> solution_;
};

}  // namespace

std::optional<Counts> solve_covers(const CoverProblem& problem, const Options& options) {
  return BranchAndPrice(problem, options).run();
}

std::optional<std::vector<double>> relax_covers(const CoverProblem& problem) {
  Box box = whole_box(problem);
  if (!propagate(problem, box)) return std::nullopt;
  std::optional<RelaxedPoint> point = CoverRelaxation(problem).solve(box);
  if (!point) return std::nullopt;
  return std::move(point->values);
}

}  // namespace seize::planners
