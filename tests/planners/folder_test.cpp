#include <bit>

#include "knapsack/planners/folder/chip_file.hpp"
#include "knapsack/planners/folder/folder_solver.hpp"
#include "support/random.hpp"
#include "tests/planners/helpers.hpp"

using namespace seize;
using namespace seize::planners;
using namespace seize::testing;

namespace {

constexpr int test_letters = 5;

ChipTable random_chips(Random& random, int chips, std::int64_t unit) {
  ChipTable table;
  for (int row = 0; row <= chips; ++row) {
    if (row < chips)
      table.chips.push_back(
          {"chip", static_cast<ChipClass>(random.between(0, 5) % 4), random.between(0, 60)});
    CodeSet codes = random.percent(15) ? wildcard : 0;
    for (int drawn = 0; drawn < 2; ++drawn) codes |= CodeSet{1} << random.below(test_letters);
    table.offers.push_back(
        {row % chips, codes, random.between(-2, 9) * unit + random.between(0, 1)});
  }
  return table;
}

FolderRules random_folder_rules(Random& random, int largest) {
  FolderRules rules(static_cast<Game>(random.below(4)));
  rules.size = random.between(1, largest);
  rules.codes = random.between(0, 3);
  rules.class_limits[mega_chip] = random.between(0, 3);
  if (random.percent(30)) rules.copies = random.between(0, 2);
  return rules;
}

// Tries every count of every offer, from `next` on.
void try_counts(const ChipTable& table, const FolderRules& rules, Folder folder, int next, int room,
                std::optional<std::int64_t>& best) {
  if (room == 0 && is_legal(table, rules, folder))
    best = std::max(best.value_or(folder.value.units), folder.value.units);
  if (room == 0 || next == std::ssize(table.offers)) return;
  try_counts(table, rules, folder, next + 1, room, best);
  const ChipOffer& offer = table.offers[next];
  folder.entries.push_back({next, offer.codes, 0});
  while (room > 0) {
    ++folder.entries.back().count;
    folder.value.units += offer.value;
    try_counts(table, rules, folder, next + 1, --room, best);
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(folders)

BOOST_AUTO_TEST_CASE(match_brute_force) {
  Random random(4);
  for (int trial = 0; trial < 300; ++trial) {
    const ChipTable table =
        random_chips(random, random.between(1, 6), trial % 2 == 0 ? 1 : 200'000'000'000'000'000);
    const FolderRules rules = random_folder_rules(random, 5);
    std::optional<std::int64_t> best;
    for (CodeSet letters = 0; letters < 1U << test_letters; ++letters) {
      if (std::popcount(letters) == rules.codes)
        try_counts(table, rules, {.letters = letters}, 0, rules.size, best);
    }
    const std::optional<Folder> folder = best_folder(table, rules);
    BOOST_TEST_REQUIRE(folder.has_value() == best.has_value());
    if (best) BOOST_TEST(folder->value.units == *best);
  }
}

BOOST_AUTO_TEST_CASE(match_cbc) {
  Random random(5);
  for (int trial = 0; trial < 25; ++trial) {
    ChipTable table = random_chips(random, 20, 7);
    table.value_places = trial % 2;
    const FolderRules rules = random_folder_rules(random, 25);
    const std::optional<Folder> folder = best_folder(table, rules);
    check_cbc_agrees(folder_program(table, rules),
                     folder ? std::optional(std::stod(to_text(folder->value))) : std::nullopt);
  }
}

BOOST_AUTO_TEST_CASE(games_limit_copies) {
  const FolderRules bn6(Game::bn6);
  for (const auto& [megabytes, copies] :
       {std::pair{0, 5}, {19, 5}, {20, 4}, {39, 3}, {40, 2}, {49, 2}, {50, 1}, {99, 1}}) {
    BOOST_TEST(bn6.copies_of({"chip", mega_chip, megabytes}) == copies);
  }
  BOOST_TEST(FolderRules(Game::bn4).copies_of({"chip", standard_chip}) == 4);
  BOOST_TEST(FolderRules(Game::bn5).copies_of({"chip", mega_chip}) == 1);
}

BOOST_AUTO_TEST_CASE(bad_chips_are_refused) {
  const auto read = [](const std::string& rows, Game game = Game::article) {
    LineReader input = LineReader::of_text("name,codes,class,stun\n" + rows, "c.csv");
    return best_folder(read_chips(input, "stun", FolderRules(game)), FolderRules(game));
  };
  check_refused([&] { read("A,A1,mega,1"); }, "c.csv:2: codes 'A1'");
  check_refused([&] { read("A,A,mega"); }, "c.csv:2: 3 cells under a header of 4");
  check_refused([&] { read("A,A,huge,1"); }, "c.csv:2: class 'huge'");
  check_refused([&] { read("A,A,mega,1\na,B,giga,1"); }, "c.csv:3: name 'a' is listed above");
  check_refused([&] { read("A,A,mega,1", Game::bn6); }, "c.csv:1: no column 'mb'");
}

BOOST_AUTO_TEST_CASE(the_games_chip_tables, NEEDS_SHARED) {
  const auto chips = [](const std::string& game) {
    return shared_path("corpus/mmbn/" + game + "_chips.csv");
  };
  BOOST_TEST(json_answer({"folder", chips("bn4"), "--value", "damage"})["value"] == 5080);
  BOOST_TEST(json_answer({"folder", chips("bn6"), "--value", "damage"})["value"] == 4720);
  const TempDir scratch;
  for (const std::string game : {"bn4", "bn5", "bn6"}) {
    const auto answer = json_answer({"folder", chips(game), "--value", "damage", "--game", game,
                                     "--export-lp", scratch.path("f.lp")});
    BOOST_TEST(cbc_optimum(read_file(scratch.path("f.lp"))).value() ==
               answer["value"].get<double>());
  }
}

BOOST_AUTO_TEST_SUITE_END()
