// CaDiCaL under a Budget: it stops with the budget, and is charged there.
//
// CaDiCaL does not say what memory it holds, so the charge is an estimate from the clauses given
// and learnt. For one thread. Any member may throw Stopped and std::bad_alloc.
#pragma once

#include <cadical.hpp>
#include <exception>
#include <optional>
#include <span>

#include "support/memory.hpp"

namespace seize::cdcl {

class Solver : CaDiCaL::Terminator, CaDiCaL::Learner {
 public:
  explicit Solver(const Budget& budget);

  void add(std::span<const int> clause);
  // Each ends with 0.
  void add_all(std::span<const int> clauses);
  // In the model just found.
  [[nodiscard]] bool is_true(int literal) {
    return (sat_.val(std::abs(literal)) > 0) == (literal > 0);
  }

 protected:
  [[nodiscard]] CaDiCaL::Solver& cadical() { return sat_; }
  [[nodiscard]] int variables() const { return variables_; }
  // Is it satisfiable? Nothing at a limit that was set for this call.
  [[nodiscard]] std::optional<bool> decide();

  // Is told of each conflict. If true, the learnt clause follows, literal by literal and then 0.
  // Neither may throw.
  virtual bool wants_learnt(int size) = 0;
  void learn(int /*literal*/) override {}

 private:
  bool terminate() final;
  bool learning(int size) final;
  void charge();

  Charge charge_;
  Poll poll_{charge_.budget()};
  int variables_ = 0;
  std::uint64_t given_bytes_ = 0;
  double learnt_ = 0;
  double learnt_bytes_ = 0;
  std::exception_ptr failure_;
  CaDiCaL::Solver sat_;
};

}  // namespace seize::cdcl
