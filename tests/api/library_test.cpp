// The installed interface, through the shared library.
#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <seize/seize.hpp>

#include "tests/fixtures/locations.hpp"
#include "tests/fixtures/process.hpp"

namespace seize::testing {
namespace {

struct Doubling {
  std::uint64_t target = 100;
  std::uint64_t most = 1000;

  [[nodiscard]] std::uint64_t start() const { return 1; }
  [[nodiscard]] bool goal(std::uint64_t n) const { return n == target; }
  void successors(std::uint64_t n, auto emit) const {
    if (n + 1 <= most) emit(n + 1);
    if (n * 2 <= most) emit(n * 2);
  }
};

// Neighbours are swapped among the last six cells, so the layers are the Mahonian numbers.
template <std::size_t cells>
struct Swaps {
  using Row = std::array<std::uint8_t, cells>;

  [[nodiscard]] Row start() const {
    Row row{};
    for (std::size_t cell = 0; cell < cells; ++cell) row[cell] = 255 - cell;
    return row;
  }
  [[nodiscard]] bool goal(const Row& row) const { return std::is_sorted(row.end() - 6, row.end()); }
  void successors(const Row& row, auto emit) const {
    for (std::size_t cell = cells - 5; cell < cells; ++cell) {
      Row next = row;
      std::swap(next[cell - 1], next[cell]);
      emit(next);
    }
  }
};

// The keys of all zeros and all ones, which a table might take for empty slots.
struct Flip {
  [[nodiscard]] std::uint64_t start() const { return 0; }
  void successors(std::uint64_t bits, auto emit) const { emit(~bits); }
};

struct Failing : Doubling {
  void successors(std::uint64_t n, auto emit) const {
    if (n == 70) throw std::domain_error("the model's own");
    Doubling::successors(n, emit);
  }
};

struct Padded {
  [[nodiscard]] auto start() const {
    struct State {
      char small;
      int large;
    };
    return State{};
  }
};
static_assert(!Explorable<Padded>, "padding would make equal states differ");

template <std::size_t cells>
void check_swaps(unsigned threads) {
  const std::vector<std::uint64_t> mahonian{1,   5,  14, 29, 49, 71, 90, 101,
                                            101, 90, 71, 49, 29, 14, 5,  1};
  const StateCounts counts = count_states(Swaps<cells>{}, {}, {.threads = threads});
  BOOST_TEST(counts.by_round == mahonian);
  BOOST_TEST(counts.states == 720);
  BOOST_TEST(counts.complete);
  const auto answer = solve_model(Swaps<cells>{}, {}, {.threads = threads});
  BOOST_TEST_REQUIRE(answer.path.size() == 16);
  BOOST_TEST(Swaps<cells>{}.goal(answer.path.back()));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(library)

BOOST_AUTO_TEST_CASE(a_model_gets_a_shortest_path) {
  const auto answer = solve_model(Doubling{});
  BOOST_TEST((answer.won() && answer.optimal));
  BOOST_TEST(answer.rounds == 8);
  BOOST_TEST(answer.path == std::vector<std::uint64_t>({1, 2, 3, 6, 12, 24, 25, 50, 100}));
  BOOST_TEST(solve_model(Doubling{.target = 1}).path == std::vector<std::uint64_t>{1});
}

BOOST_AUTO_TEST_CASE(a_loss_is_told_from_a_limit) {
  BOOST_TEST(solve_model(Doubling{.target = 0}).lost());
  BOOST_TEST(solve_model(Doubling{}, {.rounds = 0}).lost());
  BOOST_TEST(solve_model(Doubling{}, {.rounds = 7}).lost());
  BOOST_TEST(solve_model(Doubling{}, {.rounds = 8}).won());
  const Doubling endless{.target = 0, .most = std::uint64_t{1} << 60};
  const auto answer = solve_model(endless, {}, {.memory_bytes = 8 << 20});
  BOOST_TEST(to_string(answer.verdict) == "unknown");
  BOOST_TEST(answer.reason == "memory-limit");
  BOOST_TEST(solve_model(endless, {}, {.seconds = 0.01}).reason == "time-limit");
  BOOST_TEST(!count_states(endless, {}, {.seconds = 0.01}).complete);
}

BOOST_AUTO_TEST_CASE(states_of_any_width_are_counted) {
  for (const unsigned threads : {1, 3}) {
    check_swaps<6>(threads);
    check_swaps<8>(threads);
    check_swaps<16>(threads);
    check_swaps<43>(threads);
  }
  BOOST_TEST(count_states(Flip{}).states == 2);
  BOOST_TEST(count_states(Swaps<6>{}, 2).by_round == std::vector<std::uint64_t>({1, 5, 14}));
}

BOOST_AUTO_TEST_CASE(a_models_exception_reaches_the_caller) {
  BOOST_CHECK_THROW((void)count_states(Failing{}, {}, {.threads = 2}), std::domain_error);
  BOOST_CHECK_THROW((void)count_states(Flip{}, {}, {.threads = 0}), BadInput);
}

BOOST_AUTO_TEST_CASE(a_stage_gets_a_plan_that_the_program_accepts) {
  const std::string path = source_path("examples/first.stage");
  const StageAnswer answer = solve_file(path, {.optimal = true});
  BOOST_TEST_REQUIRE((answer.won() && answer.optimal));
  BOOST_TEST(run_seize({"replay", path, "-"}, answer.plan).out ==
             "win in " + std::to_string(answer.rounds) + " rounds\n");
  BOOST_TEST(solve_text(read_file(path), {.rounds = answer.rounds - 1}).lost());
  BOOST_CHECK_EXCEPTION((void)solve_text("stage 1\nmop\n"), BadInput, [](const BadInput& error) {
    return std::string(error.what()).starts_with("<text>:2: ");
  });
}

BOOST_AUTO_TEST_CASE(each_kind_of_knapsack_is_packed) {
  using Counts = std::vector<std::int64_t>;
  constexpr std::int64_t any = Item::any_number;
  BOOST_TEST(pack({{60, 10}, {100, 20}, {120, 30}, {-1, 0}}, 50).counts == Counts({0, 1, 1, 0}));
  BOOST_TEST(pack({{60, 10, 3}, {100, 20}, {120, 30}}, 50).counts == Counts({3, 1, 0}));
  BOOST_TEST(pack({{60, 10, any}, {100, 20, any}}, 55).counts == Counts({5, 0}));
  BOOST_TEST(pack({{60, 10, any}, {130, 20}}, 50).counts == Counts({3, 1}));
  BOOST_TEST(pack({{2, 1LL << 50}, {3, 1LL << 50}}, 1LL << 50).profit == 3);
  BOOST_TEST(pack({}, 5).profit == 0);
  BOOST_TEST(best_profits({{3, 2, 2}, {1, 1}}, 6) == Counts({0, 1, 3, 4, 6, 7, 7}));

  const std::vector<std::vector<Item>> groups{{{5, 4}, {1, 1}}, {{-2, 1}, {4, 3}}};
  BOOST_TEST(pack_one_of_each(groups, 5).value().picks == std::vector<std::size_t>({1, 1}));
  BOOST_TEST(!pack_one_of_each(groups, 1));
}

BOOST_AUTO_TEST_CASE(knapsack_faults_have_the_promised_types) {
  BOOST_CHECK_THROW((void)pack({{1, -1}}, 5), BadInput);
  BOOST_CHECK_THROW((void)pack({{1, 0, Item::any_number}}, 5), BadInput);
  BOOST_CHECK_THROW((void)best_profits({{1, 1}}, 1 << 30, {.memory_bytes = 1000}), OutOfResources);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace seize::testing
