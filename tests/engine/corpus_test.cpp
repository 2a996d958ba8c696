// The engine against results that other programs computed.
#include <fmt/format.h>

#include <boost/test/unit_test.hpp>

#include "engine/census.hpp"
#include "engine/rules/stage_file.hpp"
#include "engine/solve.hpp"
#include "support/text.hpp"
#include "tests/fixtures/files.hpp"
#include "tests/fixtures/locations.hpp"

namespace seize::testing {
namespace {

template <class Check>
void for_each_stage_in(const std::string& folder, Check check) {
  for (const Row& row : read_tsv(shared_path("stages/" + folder + "/expected.tsv"))) {
    BOOST_TEST_CONTEXT(row.at("file")) {
      check(load_stage(shared_path("stages/" + folder + "/" + row.at("file"))), row);
    }
  }
}

template <class Check>
void for_each_search(Check check) {
  for (const auto algorithm : {Algorithm::bfs, Algorithm::iddfs}) {
    for (const unsigned threads : {1, 2, 8}) {
      BOOST_TEST_CONTEXT(to_string(algorithm) << " on " << threads) {
        check(search::Options{.algorithm = algorithm}, Budget({.threads = threads}));
      }
    }
  }
}

void check_solution(const Stage& stage, const Row& row, const search::Options& options,
                    const Budget& budget) {
  const Solution solution =
      solve(stage, {.optimal = true, .plain = true, .search = options}, budget);
  BOOST_TEST(to_string(solution.verdict) == row.at("verdict"));
  if (row.at("rounds") != "-") BOOST_TEST(std::to_string(solution.rounds) == row.at("rounds"));
}

std::string census_text(const Stage& stage, const search::Options& options, const Budget& budget) {
  return fmt::to_string(fmt::join(take_census(stage, options, budget).layers, " "));
}

}  // namespace

BOOST_AUTO_TEST_CASE(small_stages_match_in_verdict_rounds_and_census, NEEDS_SHARED) {
  for_each_stage_in("small", [](const Stage& stage, const Row& row) {
    for_each_search([&](const search::Options& options, const Budget& budget) {
      check_solution(stage, row, options, budget);
      BOOST_TEST(census_text(stage, options, budget) == row.at("census"));
    });
  });
}

BOOST_AUTO_TEST_CASE(gadgets_match_in_verdict_and_rounds, NEEDS_SHARED) {
  for_each_stage_in("gadgets", [](const Stage& stage, const Row& row) {
    for_each_search([&](const search::Options& options, const Budget& budget) {
      check_solution(stage, row, options, budget);
    });
  });
}

// Millions of states are counted once; SEIZE_THOROUGH=1 counts them under every search.
BOOST_AUTO_TEST_CASE(skirmishes_match_their_census_prefixes, NEEDS_SHARED) {
  for_each_stage_in("skirmish", [](Stage stage, const Row& row) {
    const std::string& prefix = row.at("census_prefix");
    if (prefix == "-") return;
    stage.rounds = split_words(prefix).size() - 1;
    const auto check = [&](const search::Options& options, const Budget& budget) {
      BOOST_TEST(census_text(stage, options, budget) == prefix);
    };
    const bool is_large = split_words(prefix).back().size() > 6;
    if (is_large && std::getenv("SEIZE_THOROUGH") == nullptr)
      return check({}, Budget({.threads = 2}));
    for_each_search(check);
  });
}

// The replay of 16 million rounds takes a minute, so that stage waits for SEIZE_THOROUGH=1.
BOOST_AUTO_TEST_CASE(qbf_stages_are_decided, NEEDS_SHARED) {
  for_each_stage_in("qbf", [](const Stage& stage, const Row& row) {
    if (row.at("file") == "doubling-16.stage" && std::getenv("SEIZE_THOROUGH") == nullptr) return;
    check_solution(stage, row, {}, Budget({.threads = 2}));
  });
}

}  // namespace seize::testing
