#include <boost/test/unit_test.hpp>

#include "support/memory.hpp"

namespace seize::testing {

BOOST_AUTO_TEST_CASE(a_share_counts_against_its_parent) {
  const Budget parent({.memory_bytes = 100});
  const Budget share(parent, {.memory_bytes = 80});
  {
    const Charge held(parent, 50);
    BOOST_CHECK_THROW(Charge(share, 60), MemoryExhausted);
    BOOST_TEST(share.available_bytes() == 50U);
  }
  BOOST_TEST(share.available_bytes() == 80U);
}

BOOST_AUTO_TEST_CASE(a_stop_passes_down_and_keeps_its_first_reason) {
  const Budget parent;
  const Budget cancelled(parent, {});
  const Budget other(parent, {});
  cancelled.cancel(Stop::cancelled);
  BOOST_TEST(!other.stopped());
  parent.cancel(Stop::interrupted);
  BOOST_TEST(to_string(other.stop()) == "interrupted");
  BOOST_TEST(to_string(cancelled.stop()) == "cancelled");
}

}  // namespace seize::testing
