#include <unistd.h>

#include <boost/test/unit_test.hpp>

#include "support/line_reader.hpp"
#include "support/output_file.hpp"
#include "tests/fixtures/process.hpp"

namespace seize::testing {
namespace {

std::string lines_in(const std::string& bytes) { return LineReader::of_text(bytes).rest(); }

std::string as_utf16(std::string_view ascii, bool big_endian) {
  std::string bytes = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char c : ascii) bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

}  // namespace

BOOST_AUTO_TEST_CASE(line_ends_and_encodings_give_the_same_lines) {
  for (const std::string& saved :
       {std::string("a\n\nb"), std::string("a\r\n\r\nb\r\n"), std::string("a\r\rb\r"),
        std::string("\xEF\xBB\xBF") + "a\n\nb\n", as_utf16("a\r\n\r\nb", false),
        as_utf16("a\n\nb", true)}) {
    BOOST_TEST(lines_in(saved) == "a\n\nb\n");
  }
}

BOOST_AUTO_TEST_CASE(a_line_end_may_straddle_two_reads) {
  std::string saved;
  std::string expected;
  for (int line = 0; line < 100'000; ++line) {
    saved += "x\r\n";
    expected += "x\n";
  }
  BOOST_TEST((lines_in(saved) == expected));
}

BOOST_AUTO_TEST_CASE(compressed_input_is_read_whole_or_refused) {
  std::string text;
  for (int line = 0; line < 50'000; ++line) text += std::to_string(line * 7919) + '\n';
  for (const char* program : {"gzip", "xz"}) {
    const std::string packed = run({program, "-1"}, text).out;
    BOOST_TEST((lines_in(packed) == text), program);
    BOOST_TEST((lines_in(packed + packed) == text + text), program);
    BOOST_CHECK_THROW(lines_in(packed.substr(0, packed.size() - 5)), InputError);
  }
}

BOOST_AUTO_TEST_CASE(an_output_appears_only_at_commit) {
  const TempDir directory;
  const std::string path = directory.write("result", "old");
  {
    OutputFile abandoned(path);
    abandoned.write(std::string(1 << 20, 'x'));
  }
  BOOST_TEST(read_file(path) == "old");
  BOOST_TEST(run({"ls", "-A", directory.path()}).out == "result\n");
  write_file(path, "new");
  BOOST_TEST(read_file(path) == "new");
}

BOOST_AUTO_TEST_CASE(an_output_goes_through_a_symbolic_link) {
  const TempDir directory;
  const std::string target = directory.write("target", "old");
  BOOST_REQUIRE(::symlink(target.c_str(), directory.path("link").c_str()) == 0);
  write_file(directory.path("link"), "new");
  BOOST_TEST(read_file(target) == "new");
}

BOOST_AUTO_TEST_CASE(a_failed_write_is_an_error) {
  const TempDir directory;
  BOOST_CHECK_THROW(write_file("/dev/full", "x"), OutputError);
  BOOST_CHECK_THROW(write_file(directory.path("missing/file"), "x"), OutputError);
  BOOST_CHECK_THROW(write_file(directory.path(), "x"), OutputError);
}

}  // namespace seize::testing
