// What is installed beside the program: its version, man page and completion.
#include <boost/test/unit_test.hpp>
#include <seize/common.hpp>

#include "tests/fixtures/process.hpp"

namespace seize::testing {
namespace {

// What bash would offer for the last of these words.
std::string completions(std::vector<std::string> words) {
  const std::string script = run_seize({"completion", "bash"}).out + R"(
    COMP_WORDS=(seize "$@") COMP_CWORD=$#
    _seize seize "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo -n "${COMPREPLY[*]}")";
  words.insert(words.begin(), {"bash", "-c", script, "bash"});
  const Finished bash = run(words);
  BOOST_TEST(bash.err.empty(), bash.err);
  return bash.out;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(manuals)

BOOST_AUTO_TEST_CASE(the_version_says_what_was_built) {
  const std::string text = run_seize({"--version"}).out;
  BOOST_TEST(text.starts_with("seize " + std::string(library_version()) + "\n"));
  for (const char* const key : {"\ncommit: ", "\nSIMD: ", "\nMPI: "}) {
    BOOST_TEST(text.find(key) != std::string::npos, key);
  }
}

BOOST_AUTO_TEST_CASE(bash_completes_commands_options_and_choices) {
  BOOST_TEST(completions({"so"}) == "solve");
  BOOST_TEST(completions({"reduce", "q"}) == "qbf");
  BOOST_TEST(completions({"solve", "a.stage", "--opt"}) == "--optimal");
  BOOST_TEST(completions({"reduce", "sat", "--out"}) == "--output");
  BOOST_TEST(completions({"solve", "--algorithm", "id"}) == "iddfs");
  BOOST_TEST(completions({"completion", "z"}) == "zsh");
  BOOST_TEST(completions({"solve", "--plan", ""}).empty());  // left to bash's file names
}

BOOST_AUTO_TEST_CASE(the_man_page_and_zsh_script_come_from_the_option_table) {
  const std::string page = run_seize({"manual"}).out;
  BOOST_TEST(page.starts_with(".TH SEIZE 1"));
  BOOST_TEST(page.find(".B \\&\\-\\-time\\-limit SECONDS\n") != std::string::npos);
  BOOST_TEST(run_seize({"completion", "zsh"}).out.find("'--time-limit[") != std::string::npos);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace seize::testing
