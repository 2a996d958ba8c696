// What the planners' tests share.
#pragma once

#include <boost/test/unit_test.hpp>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "knapsack/planners/integer_program.hpp"
#include "support/error.hpp"
#include "tests/fixtures/locations.hpp"
#include "tests/fixtures/process.hpp"

namespace seize::testing {

// What the cbc program makes of the exported text; nothing if it finds it infeasible.
inline std::optional<double> cbc_optimum(const std::string& lp_text) {
  const TempDir scratch;
  const Finished cbc =
      run({"cbc", scratch.write("model.lp", lp_text), "solve", "solution", scratch.path("answer")});
  BOOST_TEST_REQUIRE(file_exists(scratch.path("answer")), cbc.out << cbc.err);
  const std::string answer = read_file(scratch.path("answer"));
  if (answer.starts_with("Infeasible") || answer.starts_with("Integer infeasible"))
    return std::nullopt;
  const std::string optimal = "Optimal - objective value";
  BOOST_TEST_REQUIRE(answer.starts_with(optimal), answer);
  return std::stod(answer.substr(optimal.size()));
}

inline void check_cbc_agrees(const planners::IntegerProgram& program, std::optional<double> ours) {
  const std::optional<double> theirs = cbc_optimum(program.lp_text());
  BOOST_TEST_REQUIRE(theirs.has_value() == ours.has_value(), program.lp_text());
  if (ours)
    BOOST_TEST(std::abs(*theirs - *ours) < 1e-6, *theirs << " is not " << *ours << '\n'
                                                         << program.lp_text());
}

inline nlohmann::json json_answer(std::vector<std::string> arguments,
                                  const std::string& input = "") {
  arguments.emplace_back("--json");
  const Finished finished = run_seize(std::move(arguments), input);
  BOOST_TEST_REQUIRE(finished.status == 0, finished.err);
  return nlohmann::json::parse(finished.out);
}

template <typename Action>
void check_refused(const Action& action, const std::string& expected) {
  std::string message = "no error";
  try {
    action();
  } catch (const UserError& error) {
    message = error.what();
  }
  BOOST_TEST(message.find(expected) != std::string::npos, message << " lacks " << expected);
}

}  // namespace seize::testing
