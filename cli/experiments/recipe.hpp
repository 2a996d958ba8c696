// How a job is to be run: its commands with the batch's limits filled in.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "cli/experiments/manifest.hpp"
#include "support/budget.hpp"

namespace seize::cli {

inline constexpr int max_job_threads = 4096;

// For jobs whose lines do not say otherwise.
struct JobDefaults {
  unsigned threads = 1;
  // Without it, the batch's CPUs and memory are cut into equal shares, and a job gets the memory
  // of as many as its threads fill.
  std::optional<std::uint64_t> memory_bytes;
  std::uint64_t share_bytes = 0;
  unsigned shares = 1;
  unsigned cpus = 1;
  std::optional<double> seconds;
};

struct Recipe {
  std::string fault;  // why the line is no valid command; the rest is then incomplete
  Words maker;        // writes the command's standard input; may be empty
  Words command;
  std::string command_name;
  std::string input;  // the stage or formula that the line names, if any
  std::string stage;  // where the command reads its stage, if that can be read twice
  std::vector<std::string> operands;                         // of both commands
  std::vector<std::pair<std::string, std::string>> options;  // all that the command is given
  Limits limits;
};

// A formula in a stage's place is compiled first.
[[nodiscard]] Recipe prepare(const Job& job, const JobDefaults& defaults);

// Changes with the content of any file among the operands.
[[nodiscard]] std::string hash_inputs(const Recipe& recipe);

}  // namespace seize::cli
