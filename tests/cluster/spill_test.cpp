#include <boost/test/unit_test.hpp>
#include <filesystem>
#include <set>

#include "search/checkpoints.hpp"
#include "search/storage/sorted_run.hpp"
#include "support/random.hpp"
#include "tests/cluster/commands.hpp"
#include "tests/cluster/maze.hpp"

namespace seize::testing {
namespace {

// Little more than the disk store needs to begin.
Limits cramped_limits(unsigned threads) {
  return {.threads = threads, .memory_bytes = (1100 + 400 * std::uint64_t{threads}) << 10};
}

BOOST_AUTO_TEST_SUITE(spill)

BOOST_AUTO_TEST_CASE(records_are_sorted_by_key_and_keep_their_links) {
  Random random(3);
  for (const std::size_t words : {1, 2, 3}) {
    for (const std::size_t stride : {words, words + 1}) {
      for (const std::size_t count : {1, 100, 3000}) {
        std::vector<search::Word> records(count * stride);
        for (search::Word& word : records) word = random.next() & 0x8000'0F00'0000'1003;
        std::multiset<std::vector<search::Word>> before;
        for (auto at = records.begin(); at != records.end(); at += stride)
          before.emplace(at, at + stride);

        std::vector<search::Word> spare(records.size());
        const search::Records sorted{
            search::sort_records(records.data(), spare.data(), count, words, stride), count,
            stride};
        std::multiset<std::vector<search::Word>> after;
        std::vector<std::vector<search::Word>> numbers;  // the highest word first
        for (std::size_t i = 0; i < count; ++i) {
          after.emplace(sorted[i], sorted[i + 1]);
          numbers.emplace_back(std::reverse_iterator(sorted[i] + words),
                               std::reverse_iterator(sorted[i]));
        }
        BOOST_TEST((before == after));
        BOOST_TEST(std::ranges::is_sorted(numbers));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_search_on_disk_is_exact_and_leaves_no_file) {
  for (const std::size_t words : {1, 2, 3}) {
    for (const auto question : {search::Question::census, search::Question::fewest_rounds}) {
      const auto maze = make_maze({.rooms = 240'000 / words, .words = words, .seed = words});
      const TempDir directory;
      search::Progress progress;
      const search::Options options{
          .question = question, .progress = &progress, .spill_directory = directory.path()};
      check_same_answer(*maze, options, search::run(*maze, options, Budget(cramped_limits(words))));
      BOOST_TEST(progress.spilled_bytes > 0U);
      BOOST_TEST(std::filesystem::is_empty(directory.path()));
    }
  }
}

BOOST_AUTO_TEST_CASE(checkpoints_pass_between_disk_and_memory) {
  for (const auto question : {search::Question::census, search::Question::fewest_rounds}) {
    const MazeRecipe recipe{.rooms = 240'000};
    Fuse fuse;
    const auto maze = make_maze(recipe, &fuse);
    const TempDir directory;
    search::Progress progress;
    search::Options options{
        .question = question, .progress = &progress, .spill_directory = directory.path()};
    search::Result result{.stop = Stop::interrupted};
    for (unsigned runs = 0; result.stop == Stop::interrupted; ++runs) {
      BOOST_REQUIRE(runs < 50);
      const Budget budget(runs % 3 == 2 ? Limits() : cramped_limits(1 + runs % 2));
      fuse.budget = &budget;
      fuse.left = 70'000;
      search::Checkpoints checkpoints({directory.path()});
      options.checkpoints = &checkpoints;
      result = search::run(*maze, options, budget);
    }
    BOOST_TEST(progress.spilled_bytes > 0U);
    check_same_answer(*make_maze(recipe), options, result);
  }
}

#ifndef __SANITIZE_ADDRESS__  // whose own memory is past the limit
BOOST_AUTO_TEST_CASE(the_command_keeps_to_its_memory_or_says_that_the_disk_is_full) {
  const TempDir directory;
  const Words census{build_path("seize"),
                     "census",
                     test_stage("yard"),
                     "--rounds",
                     "5",
                     "--threads",
                     "2",
                     "--json"};
  const Words small = census + Words{"--memory", "24M"};
  const Words spilling = small + Words{"--spill", directory.path()};
  BOOST_TEST(report_of(run(small), 3).at("reason").get<std::string>() == "memory-limit");

  const Finished spilled = run(spilling);
  BOOST_TEST(answer_of(spilled) == answer_of(run(census)));
  BOOST_TEST(report_of(spilled).at("peak_memory_bytes").get<double>() < 1.1 * (24 << 20));

  const auto full = report_of(run(Words{"prlimit", "--fsize=20000"} + spilling), 3);
  BOOST_TEST(full.at("reason").get<std::string>() == "disk-full");
  BOOST_TEST(!full.at("complete").get<bool>());
}
#endif

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace seize::testing
