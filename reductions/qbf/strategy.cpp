#include "reductions/qbf/strategy.hpp"

#include <algorithm>
#include <utility>

#include "reductions/formula_model.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace seize::reductions::qbf {
namespace {

using Occurrences = std::vector<Occurrence>;

// A branch is an assignment to the outermost universals that occur: the k-th is its bit k.
class Expansion {
 public:
  explicit Expansion(const Prenex& formula);

  [[nodiscard]] const std::vector<int>& universals() const { return universals_; }
  [[nodiscard]] bool fits() const;
  [[nodiscard]] Formula expand();
  // The variables of the CNF that stand for an existential one, by branch. Empty if it is unused.
  [[nodiscard]] const std::vector<int>& copies(std::size_t variable) const {
    return copies_[variable];
  }

 private:
  [[nodiscard]] bool is_universal(Occurrence occurrence) const {
    return formula_.variables[occurrence.variable].is_universal();
  }
  [[nodiscard]] int depth_of(const Occurrences& clause) const;
  void add_instance(const Occurrences& clause, std::uint64_t branch, int depth, Formula& cnf);

  const Prenex& formula_;
  std::vector<int> universals_;
  std::vector<int> depths_;  // by variable: how many of universals_ are outside it
  std::vector<std::vector<int>> copies_;
};

bool is_tautology(const Occurrences& clause) {
  return std::ranges::adjacent_find(clause, {}, &Occurrence::variable) != clause.end();
}

Expansion::Expansion(const Prenex& formula) : formula_(formula), copies_(formula.variables.size()) {
  std::vector<bool> occurs(formula.variables.size());
  for (const Occurrences& clause : formula.clauses) {
    for (const Occurrence occurrence : clause) occurs[occurrence.variable] = true;
  }
  for (int variable = 0; variable < std::ssize(occurs); ++variable) {
    depths_.push_back(static_cast<int>(universals_.size()));
    if (occurs[variable] && formula.variables[variable].is_universal()) {
      universals_.push_back(variable);
    }
  }
}

// The universals that are outside one of the clause's existentials. The others are chosen last, to
// falsify it (universal reduction), and need no branches.
int Expansion::depth_of(const Occurrences& clause) const {
  int depth = 0;
  for (const Occurrence occurrence : clause) {
    if (!is_universal(occurrence)) depth = std::max(depth, depths_[occurrence.variable]);
  }
  return depth;
}

bool Expansion::fits() const {
  std::uint64_t room = max_expanded_literals;
  for (const Occurrences& clause : formula_.clauses) {
    const int depth = depth_of(clause);
    if (depth >= 64 || clause.size() > room >> depth) return false;
    room -= std::uint64_t{clause.size()} << depth;
  }
  return true;
}

void Expansion::add_instance(const Occurrences& clause, std::uint64_t branch, int depth,
                             Formula& cnf) {
  Clause instance;
  for (const Occurrence occurrence : clause) {
    const int outside = depths_[occurrence.variable];
    if (is_universal(occurrence)) {
      if (outside < depth && ((branch >> outside & 1) != 0) == occurrence.positive) return;
      continue;
    }
    std::vector<int>& copies = copies_[occurrence.variable];
    copies.resize(std::size_t{1} << outside);
    int& copy = copies[branch % copies.size()];
    if (copy == 0) copy = ++cnf.variable_count;
    instance.push_back(occurrence.positive ? copy : -copy);
  }
  cnf.clauses.push_back(std::move(instance));
}

Formula Expansion::expand() {
  Formula cnf;
  for (const Occurrences& clause : formula_.clauses) {
    if (is_tautology(clause)) continue;
    const int depth = depth_of(clause);
    for (std::uint64_t branch = 0; branch >> depth == 0; ++branch) {
      add_instance(clause, branch, depth, cnf);
    }
  }
  return cnf;
}

}  // namespace

bool can_decide(const Prenex& formula) { return Expansion(formula).fits(); }

std::optional<Strategy> Strategy::find(const Prenex& formula) {
  Expansion expansion(formula);
  if (!expansion.fits()) {
    throw UserError("too many universal variables for a plan: their expansion passes " +
                    counted(max_expanded_literals, "literal"));
  }
  const Formula cnf = expansion.expand();
  const auto model = find_model(cnf);
  if (!model) return std::nullopt;
  std::vector<bool> is_true(cnf.variable_count + 1);
  for (const Literal literal : *model) is_true[variable_of(literal)] = literal > 0;

  Strategy strategy;
  strategy.universals_ = expansion.universals();
  strategy.answers_.resize(formula.variables.size());
  for (std::size_t variable = 0; variable < formula.variables.size(); ++variable) {
    for (const int copy : expansion.copies(variable)) {
      strategy.answers_[variable].push_back(is_true[copy]);
    }
  }
  return strategy;
}

bool Strategy::choose(std::size_t variable, const std::vector<bool>& values) const {
  const std::vector<bool>& answers = answers_[variable];
  if (answers.empty()) return false;
  std::size_t branch = 0;
  for (std::size_t k = 0; std::size_t{1} << k < answers.size(); ++k) {
    if (values[universals_[k]]) branch |= std::size_t{1} << k;
  }
  return answers[branch];
}

}  // namespace seize::reductions::qbf
