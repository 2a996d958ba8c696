#include "engine/bmc/circuit.hpp"

#include <algorithm>

namespace seize::bmc {
namespace {

void drop(Literals& literals, Literal unwanted) {
  literals.erase(std::remove(literals.begin(), literals.end(), unwanted), literals.end());
}

}  // namespace

Circuit::Circuit(const Budget& budget)
    : clauses_({yes, 0}, budget), gates_charge_(budget), poll_(budget) {}

void Circuit::require(std::span<const Literal> clause) {
  poll_.step(8 + clause.size());
  if (std::ranges::count(clause, yes) > 0) return;
  std::ranges::remove_copy(clause, std::back_inserter(clauses_), no);
  clauses_.push_back(0);
}

// Pairwise for a few, and by a ladder for more.
void Circuit::require_at_most_one(Literals literals) {
  constexpr std::size_t most_paired = 6;
  drop(literals, no);
  Literal earlier = no;
  for (std::size_t index = 1; index < literals.size(); ++index) {
    if (literals.size() > most_paired) {
      earlier = any({earlier, literals[index - 1]});
      require({-earlier, -literals[index]});
      continue;
    }
    for (std::size_t other = 0; other < index; ++other)
      require({-literals[index], -literals[other]});
  }
}

Literal& Circuit::gate_of(Literals inputs) {
  constexpr std::size_t bytes_a_gate = 160;  // with the table's slack and growth
  gates_charge_.cover(bytes_a_gate * gates_.size());
  return gates_[std::move(inputs)];
}

Literal Circuit::any_if(Literal guard, Literals literals) {
  poll_.step(literals.size());
  drop(literals, no);
  drop(literals, -guard);
  if (guard == no || literals.empty()) return no;
  std::ranges::sort(literals);
  literals.erase(std::unique(literals.begin(), literals.end()), literals.end());
  if (std::ranges::any_of(literals, [&](Literal one) {
        return one == yes || one == guard || std::ranges::binary_search(literals, -one);
      })) {
    return guard;
  }
  if (guard == yes && literals.size() == 1) return literals[0];

  literals.push_back(guard);
  Literal& gate = gate_of(literals);
  if (gate != 0) return gate;
  gate = variable();
  literals.pop_back();
  require({-gate, guard});
  for (const Literal one : literals) require({-guard, -one, gate});
  literals.push_back(-gate);
  require(literals);
  return gate;
}

Literal Circuit::all(Literals literals) {
  for (Literal& one : literals) one = -one;
  return -any(std::move(literals));
}

Literal Circuit::select(std::span<const Case> cases) {
  Literals whens;
  Literals thens;
  for (const auto [when, then] : cases) {
    if (when == no || then == no) continue;
    whens.push_back(when);
    thens.push_back(then);
  }
  if (std::ranges::count(thens, yes) == std::ssize(thens)) return any(whens);
  if (whens.size() == 1) return both(whens[0], thens[0]);

  Literals inputs = whens;
  inputs.insert(inputs.end(), thens.begin(), thens.end());
  inputs.push_back(0);  // no other kind of gate has this
  Literal& gate = gate_of(std::move(inputs));
  if (gate != 0) return gate;
  gate = variable();
  for (std::size_t index = 0; index < whens.size(); ++index) {
    require({-whens[index], -thens[index], gate});
    require({-whens[index], thens[index], -gate});
  }
  whens.push_back(-gate);
  require(whens);
  return gate;
}

}  // namespace seize::bmc
