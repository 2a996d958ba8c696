#include "support/text.hpp"

#include <array>
#include <boost/test/unit_test.hpp>

#include "support/random.hpp"

namespace seize::testing {

BOOST_AUTO_TEST_CASE(numbers_are_decimal_and_whole) {
  BOOST_TEST(parse_integer("010").value() == 10);
  BOOST_TEST(parse_integer("+7").value() == 7);
  BOOST_TEST(parse_integer("-1").value() == -1);
  for (const char* bad : {"", "0x10", "1.5", "1 ", "+-1", "9223372036854775808"}) {
    BOOST_TEST(!parse_integer(bad), bad);
  }
  BOOST_TEST(!parse_real("nan"));
  BOOST_TEST(!parse_real("inf"));
}

BOOST_AUTO_TEST_CASE(sizes_take_the_usual_spellings) {
  BOOST_TEST(parse_bytes("4096").value() == 4096U);
  BOOST_TEST(parse_bytes("512M").value() == 512U << 20);
  BOOST_TEST(parse_bytes("1.5g").value() == 3U << 29);
  BOOST_TEST(parse_bytes("2 KiB").value() == 2048U);
  BOOST_TEST(parse_bytes("2kb").value() == 2048U);
  for (const char* bad : {"", "M", "-1G", "1X", "1,5G", "99999999P"})
    BOOST_TEST(!parse_bytes(bad), bad);
}

BOOST_AUTO_TEST_CASE(only_close_words_are_suggested) {
  constexpr std::array<std::string_view, 2> known{"player", "throne"};
  BOOST_TEST(suggestion("palyer", known) == " (did you mean 'player'?)");
  BOOST_TEST(suggestion("dragon", known).empty());
}

BOOST_AUTO_TEST_CASE(quoted_text_cannot_drive_a_terminal) {
  BOOST_TEST(quote("a\x1b[2J") == "'a\\x1b[2J'");
  BOOST_TEST(quote(std::string(1000, 'x')).size() < 70U);
}

// The first outputs of the reference implementation, on which every generated family depends.
BOOST_AUTO_TEST_CASE(random_numbers_are_splitmix64) {
  Random random(0);
  BOOST_TEST(random.next() == 0xE220A8397B1DCDAFU);
  BOOST_TEST(random.next() == 0x6E789E6AA1B965F4U);
}

}  // namespace seize::testing
