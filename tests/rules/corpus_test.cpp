// The reference rules against results that other programs computed.
#include <fmt/format.h>

#include <boost/test/unit_test.hpp>

#include "engine/rules/stage_file.hpp"
#include "tests/fixtures/files.hpp"
#include "tests/fixtures/locations.hpp"
#include "tests/fixtures/plain_search.hpp"

namespace seize::testing {

BOOST_AUTO_TEST_CASE(reference_rules_give_the_expected_census, NEEDS_SHARED) {
  int finished = 0;
  for (const Row& row : read_tsv(shared_path("stages/small/expected.tsv"))) {
    BOOST_TEST_CONTEXT(row.at("file")) {
      const Stage stage = load_stage(shared_path("stages/small/" + row.at("file")));
      const auto result = plain_search(stage, 200'000);
      if (!result) continue;
      ++finished;
      const std::string census = fmt::to_string(fmt::join(result->census, " "));
      BOOST_TEST(census == row.at("census"));
      BOOST_TEST((result->fewest_rounds ? std::to_string(*result->fewest_rounds) : "-") ==
                 row.at("rounds"));
    }
  }
  BOOST_TEST(finished >= 150);
}

}  // namespace seize::testing
