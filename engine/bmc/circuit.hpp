// A formula in conjunctive normal form, built from gates and clauses.
//
// Constants fold, and equal gates are one. So whatever cannot happen in a stage costs no variable.
// For one thread. Any member may throw Stopped and std::bad_alloc.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <functional>
#include <span>

#include "support/memory.hpp"

namespace seize::bmc {

using Literal = int;  // as in DIMACS
inline constexpr Literal yes = 1;
inline constexpr Literal no = -1;
using Literals = absl::InlinedVector<Literal, 8>;
// An assignment: is this literal true?
using Model = std::function<bool(Literal)>;

class Circuit {
 public:
  struct Case {
    Literal when;
    Literal then;
  };

  explicit Circuit(const Budget& budget);

  [[nodiscard]] int variables() const { return variables_; }
  // Each ends with 0. They only grow.
  [[nodiscard]] std::span<const Literal> clauses() const { return clauses_; }

  [[nodiscard]] Literal variable() { return ++variables_; }
  void require(std::span<const Literal> clause);
  void require(std::initializer_list<Literal> clause) { require(std::span(clause)); }
  void require_at_most_one(Literals literals);

  // `guard`, and at least one of the others.
  [[nodiscard]] Literal any_if(Literal guard, Literals literals);
  [[nodiscard]] Literal any(Literals literals) { return any_if(yes, std::move(literals)); }
  [[nodiscard]] Literal all(Literals literals);
  [[nodiscard]] Literal both(Literal one, Literal other) { return all({one, other}); }
  // At most one `when` may hold. Gives its `then`, or false if there is none.
  [[nodiscard]] Literal select(std::span<const Case> cases);

 private:
  // Null if the gate is new, and then to be set.
  Literal& gate_of(Literals inputs);

  ChargedVector<Literal> clauses_;
  int variables_ = 1;
  absl::flat_hash_map<Literals, Literal> gates_;
  Charge gates_charge_;
  Poll poll_;
};

}  // namespace seize::bmc
