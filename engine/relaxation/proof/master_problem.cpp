#include "engine/relaxation/proof/master_problem.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace seize::relaxation {
namespace {

constexpr int truth = 1;  // a variable
constexpr std::uint64_t bytes_per_landmark = 256;
// A short list of culprits is only a courtesy, and a conflict costs more with each landmark.
constexpr std::size_t work_for_a_core = 2'000'000;
constexpr std::size_t most_landmarks_for_a_core = 20'000;

}  // namespace

std::vector<Choice> choices_of(Actor actor) {
  std::vector<Choice> choices;
  for (OptionMask rest = actor.options; rest != 0; rest &= rest - 1) {
    choices.push_back({actor.unit, std::countr_zero(rest)});
  }
  return choices;
}

MasterProblem::MasterProblem(const Snapshot& snapshot, std::span<const Summary> summaries,
                             const Meter& meter)
    : snapshot_(snapshot),
      meter_(meter),
      option_counts_(snapshot.unit_count()),
      first_variables_(snapshot.unit_count() + 1),
      charge_(meter.budget()),
      solver_(meter) {
  first_variables_[0] = truth + 1;
  for (std::size_t index = 0; index < summaries.size(); ++index) {
    const int options = option_counts_[snapshot.players()[index]] = summaries[index].option_count;
    first_variables_[snapshot.players()[index] + 1] = options > 2 ? options : options - 1;
  }
  std::partial_sum(first_variables_.begin(), first_variables_.end(), first_variables_.begin());
  give_one_option_each(solver_);
}

// One option needs no variable, and two need one.
int MasterProblem::literal(Choice choice) const {
  const int first = first_variables_[choice.unit];
  const int options = option_counts_[choice.unit];
  if (options > 2) return first + choice.option;
  if (options == 2) return choice.option == 0 ? first : -first;
  return truth;
}

void MasterProblem::give_one_option_each(SatSolver& solver) const {
  solver.add(std::array{truth});
  for (const UnitId unit : snapshot_.players()) {
    if (option_counts_[unit] <= 2) continue;
    std::vector<int> options(option_counts_[unit]);
    std::iota(options.begin(), options.end(), literal({unit, 0}));
    solver.add(options);
    for (const int option : options) {
      for (int other = options.front(); other < option; ++other) {
        solver.add(std::array{-option, -other});
      }
    }
  }
}

std::vector<int> MasterProblem::clause_of(const Landmark& landmark) const {
  std::vector<int> clause(landmark.choices.size());
  std::ranges::transform(landmark.choices, clause.begin(),
                         [&](Choice one) { return literal(one); });
  return clause;
}

void MasterProblem::add(Landmark landmark) {
  charge_.cover(bytes_per_landmark * (landmarks_.size() + 1));
  std::vector<Choice>& choices = landmark.choices;
  std::ranges::sort(choices);
  choices.erase(std::unique(choices.begin(), choices.end()), choices.end());
  const auto [clause, is_new] = known_.insert(clause_of(landmark));
  if (!is_new) return;
  solver_.add(*clause);
  landmarks_.push_back(std::move(landmark));
}

void MasterProblem::forbid(const Selection& selection) {
  std::vector<int> clause;
  for (const UnitId unit : snapshot_.players()) clause.push_back(-literal({unit, selection[unit]}));
  solver_.add(clause);
}

std::optional<Selection> MasterProblem::solve() {
  meter_.begin("in the SAT solver", "conflict");
  if (!solver_.is_satisfiable()) return std::nullopt;
  Selection selection(snapshot_.unit_count());
  for (const UnitId unit : snapshot_.players()) {
    while (!solver_.is_true(literal({unit, selection[unit]}))) ++selection[unit];
  }
  return selection;
}

// Solves again with each landmark as an assumption, to learn which of them the proof needs. The
// loss stands if a limit cuts that short.
std::vector<UnitId> MasterProblem::culprits() const {
  meter_.begin("naming the enemies to blame", "conflict");
  std::vector<int> selectors(landmarks_.size());
  std::iota(selectors.begin(), selectors.end(), first_variables_.back());
  std::vector<int> core = selectors;
  attempt([&] {
    if (landmarks_.size() > most_landmarks_for_a_core) return;
    SatSolver solver(meter_);
    give_one_option_each(solver);
    for (std::size_t index = 0; index < landmarks_.size(); ++index) {
      std::vector<int> clause = clause_of(landmarks_[index]);
      clause.push_back(-selectors[index]);
      solver.add(clause);
    }
    core = solver.core(selectors, static_cast<int>(work_for_a_core / (100 + selectors.size())));
  });
  std::vector<UnitId> enemies;
  for (const int selector : core) {
    const Landmark& landmark = landmarks_[selector - selectors.front()];
    enemies.insert(enemies.end(), landmark.enemies.begin(), landmark.enemies.end());
  }
  std::ranges::sort(enemies);
  enemies.erase(std::unique(enemies.begin(), enemies.end()), enemies.end());
  return enemies;
}

}  // namespace seize::relaxation
