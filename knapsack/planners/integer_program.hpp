// An integer linear program with whole coefficients, for export in the CPLEX LP file format.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace seize::planners {

// An integer from 0 up.
struct Variable {
  std::string name;  // Made by us from letters, digits and '_'.
  std::string note;  // What it stands for; may hold a user's text.
  std::optional<std::int64_t> upper;
};

struct Term {
  int variable = 0;
  std::int64_t coefficient = 0;
};
using Terms = std::vector<Term>;

enum class Relation : std::uint8_t { at_most, at_least, equal };

// A variable stands at most once among the terms.
struct Constraint {
  std::string name;
  Terms terms;
  Relation relation = Relation::at_most;
  std::int64_t bound = 0;
};

struct IntegerProgram {
  std::string title;
  std::vector<Variable> variables;
  std::vector<Constraint> constraints;
  bool maximise = false;
  Terms objective;
  std::int64_t objective_denominator = 1;

  // Returns the new variable's index.
  int add_variable(std::string name, std::string note = {},
                   std::optional<std::int64_t> upper = std::nullopt);
  void require(std::string name, Terms terms, Relation relation, std::int64_t bound);

  [[nodiscard]] std::string lp_text() const;
};

}  // namespace seize::planners
