// Each condition of the proof is needed: without it, a stage that is won would be called lost.
#include <boost/test/unit_test.hpp>

#include "engine/pruning/relaxation/accounting.hpp"
#include "tests/fixtures/plain_search.hpp"
#include "tests/relaxation/samples.hpp"

namespace seize::testing {

BOOST_AUTO_TEST_CASE(each_condition_prevents_a_wrong_loss) {
  for (const ConditionSample& sample : condition_samples()) {
    BOOST_TEST_CONTEXT(sample.name) {
      const auto called_lost = [&](pruning::relaxation::Waivers waivers) {
        return pruning::account(sample.stage, std::nullopt, {.waivers = waivers}, Budget())
                   .verdict == pruning::Accounting::Verdict::loss;
      };
      BOOST_TEST(plain_search(sample.stage)->fewest_rounds.has_value());
      BOOST_TEST(!called_lost({}));
      BOOST_TEST(called_lost(pruning::relaxation::Waivers().with(sample.condition)));
    }
  }
}

}  // namespace seize::testing
