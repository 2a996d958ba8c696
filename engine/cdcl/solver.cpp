#include "engine/cdcl/solver.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace seize::cdcl {
namespace {

constexpr int satisfiable = 10;
constexpr int unsatisfiable = 20;

// With watches and occurrence lists, and the copy that garbage collection makes.
constexpr std::uint64_t bytes_per_variable = 400;
constexpr std::uint64_t bytes_per_clause = 128;
constexpr std::uint64_t bytes_per_literal = 12;
// It forgets learnt clauses at intervals that grow as the root of the conflicts.
constexpr double clauses_kept_per_root = 64;

}  // namespace

Solver::Solver(const Budget& budget) : charge_(budget) {
  sat_.set("quiet", 1);
  sat_.set("factor", 0);  // It would invent variables, whose numbers we then could not use.
  sat_.connect_terminator(this);
  sat_.connect_learner(this);
}

void Solver::add(std::span<const int> clause) {
  poll_.step(64 + clause.size());
  for (const int literal : clause) variables_ = std::max(variables_, std::abs(literal));
  given_bytes_ += bytes_per_clause + bytes_per_literal * clause.size();
  charge();
  for (const int literal : clause) sat_.add(literal);
  sat_.add(0);
}

void Solver::add_all(std::span<const int> clauses) {
  for (auto first = clauses.begin(); first != clauses.end();) {
    const auto end = std::find(first, clauses.end(), 0);
    add({first, end});
    first = end + 1;
  }
}

std::optional<bool> Solver::decide() {
  const int answer = sat_.solve();
  if (answer == satisfiable || answer == unsatisfiable) return answer == satisfiable;
  if (failure_) std::rethrow_exception(failure_);
  return std::nullopt;
}

// No exception may pass through CaDiCaL.
bool Solver::terminate() {
  try {
    charge_.budget().check();
    charge();
  } catch (...) {
    failure_ = std::current_exception();
  }
  return failure_ != nullptr;
}

bool Solver::learning(int size) {
  ++learnt_;
  learnt_bytes_ += static_cast<double>(bytes_per_clause + bytes_per_literal * size);
  return wants_learnt(size);
}

void Solver::charge() {
  const double kept = std::min(1.0, clauses_kept_per_root / std::sqrt(learnt_ + 1));
  charge_.cover(bytes_per_variable * variables_ + given_bytes_ +
                static_cast<std::uint64_t>(kept * learnt_bytes_));
}

}  // namespace seize::cdcl
