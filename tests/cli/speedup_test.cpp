#include <boost/test/unit_test.hpp>
#include <nlohmann/json.hpp>

#include "tests/fixtures/process.hpp"

namespace seize::testing {

BOOST_AUTO_TEST_CASE(speedup_gives_each_number_of_threads_the_work_of_one) {
  const Finished finished =
      run_seize({"speedup", "--search", "beam", "--threads", "3", "--seconds", "0.05", "--json"});
  BOOST_REQUIRE(finished.status == 0);
  const nlohmann::json rows = nlohmann::json::parse(finished.out).at("rows");
  BOOST_REQUIRE(rows.size() == 3U);
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const nlohmann::json& row = rows[index];
    BOOST_TEST(row.at("search").get<std::string>() == "beam");
    BOOST_TEST(row.at("threads").get<std::size_t>() == index + 1);
    BOOST_TEST(row.at("work").get<int>() >= rows[0].at("work").get<int>());
  }
  BOOST_TEST(run_seize({"speedup", "--search", "sideways"}).status == 2);
}

}  // namespace seize::testing
