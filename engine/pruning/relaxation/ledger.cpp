#include "engine/pruning/relaxation/ledger.hpp"

#include <algorithm>
#include <bit>
#include <cadical.hpp>
#include <numeric>

namespace seize::pruning::relaxation {
namespace {

constexpr int satisfiable = 10;
constexpr int unsatisfiable = 20;
constexpr int conflicts_for_a_core = 20'000;  // A short list of culprits is only a courtesy.

}  // namespace

std::vector<Choice> choices_of(Doer doer) {
  std::vector<Choice> choices;
  for (OptionMask rest = doer.options; rest != 0; rest &= rest - 1) {
    choices.push_back({doer.unit, std::countr_zero(rest)});
  }
  return choices;
}

class Ledger::Solver final : public CaDiCaL::Terminator {
 public:
  explicit Solver(const Budget& budget) : budget_(budget) {
    sat.set("quiet", 1);
    sat.connect_terminator(this);
  }
  bool terminate() override { return budget_.stopped(); }

  CaDiCaL::Solver sat;

 private:
  const Budget& budget_;
};

Ledger::Ledger(const Field& field, std::span<const Repertoire> repertoires, const Budget& budget)
    : field_(field), budget_(budget), first_variables_(field.unit_count() + 1) {
  first_variables_[0] = 1;
  for (std::size_t index = 0; index < repertoires.size(); ++index) {
    first_variables_[field.players()[index] + 1] = repertoires[index].option_count;
  }
  std::partial_sum(first_variables_.begin(), first_variables_.end(), first_variables_.begin());
  solver_ = new_solver();
}

Ledger::~Ledger() = default;

// It knows that each unit takes exactly one option.
std::unique_ptr<Ledger::Solver> Ledger::new_solver() const {
  auto solver = std::make_unique<Solver>(budget_);
  for (const UnitId unit : field_.players()) {
    for (int option = 0; option < option_count(unit); ++option) {
      solver->sat.add(variable({unit, option}));
    }
    solver->sat.add(0);
    for (int option = 1; option < option_count(unit); ++option) {
      for (int other = 0; other < option; ++other) {
        for (const int literal : {-variable({unit, option}), -variable({unit, other}), 0}) {
          solver->sat.add(literal);
        }
      }
    }
  }
  return solver;
}

void Ledger::add(Demand demand) {
  std::ranges::sort(demand.choices);
  if (!known_.insert(demand.choices).second) return;
  for (const Choice choice : demand.choices) solver_->sat.add(variable(choice));
  solver_->sat.add(0);
  demands_.push_back(std::move(demand));
}

void Ledger::forbid(const Model& model) {
  for (const UnitId unit : field_.players()) solver_->sat.add(-variable({unit, model[unit]}));
  solver_->sat.add(0);
}

std::optional<Model> Ledger::solve() {
  const int answer = solver_->sat.solve();
  if (answer == unsatisfiable) return std::nullopt;
  if (answer != satisfiable) throw GaveUp();
  Model model(field_.unit_count());
  for (const UnitId unit : field_.players()) {
    while (solver_->sat.val(variable({unit, model[unit]})) < 0) ++model[unit];
  }
  return model;
}

// Solves again with each demand as an assumption, to learn which of them the proof needs.
std::vector<UnitId> Ledger::culprits() const {
  const auto solver = new_solver();
  const auto selector = [&](std::size_t index) {
    return first_variables_.back() + static_cast<int>(index);
  };
  for (std::size_t index = 0; index < demands_.size(); ++index) {
    for (const Choice choice : demands_[index].choices) solver->sat.add(variable(choice));
    solver->sat.add(-selector(index));
    solver->sat.add(0);
  }
  for (std::size_t index = 0; index < demands_.size(); ++index) solver->sat.assume(selector(index));
  solver->sat.limit("conflicts", conflicts_for_a_core);
  const bool has_core = solver->sat.solve() == unsatisfiable;

  std::set<UnitId> enemies;
  for (std::size_t index = 0; index < demands_.size(); ++index) {
    if (has_core && !solver->sat.failed(selector(index))) continue;
    enemies.insert(demands_[index].enemies.begin(), demands_[index].enemies.end());
  }
  return {enemies.begin(), enemies.end()};
}

}  // namespace seize::pruning::relaxation
