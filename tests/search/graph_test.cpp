// Every algorithm against a textbook search, on random graphs that are no game at all.
#include <boost/test/unit_test.hpp>
#include <deque>

#include "search/search.hpp"
#include "support/random.hpp"

namespace seize::testing {
namespace {

using search::Algorithm;
using search::never;
using search::Question;
using search::Verdict;
using search::Word;

// Nodes below `states` are states, and the rest are partials. A key holds its node in every word.
struct Graph {
  std::size_t states = 0;
  std::size_t words = 1;
  std::vector<std::vector<Word>> edges;
  std::vector<bool> wins;
};

struct GraphModel {
  const Graph* graph;

  [[nodiscard]] search::Shape shape() const {
    const std::size_t bits = 64 * graph->words - 40;
    return {bits, bits};
  }
  void start(Word* key) const { std::fill_n(key, graph->words, 0); }
  void expand(const Word* key, search::Successors& out) const {
    if (graph->wins[*key]) out.win();
    for (const Word to : graph->edges[*key]) {
      std::fill_n(to < graph->states ? out.next(key) : out.partial(key), graph->words, to);
    }
  }
};

Graph random_graph(Random& random, std::size_t states) {
  Graph graph{states, static_cast<std::size_t>(random.between(1, 4))};
  const std::size_t nodes = states + random.below(states);
  const int degree = random.between(2, 6);
  graph.edges.resize(nodes);
  for (Word from = 0; from < nodes; ++from) {
    for (int left = random.between(from == 0 ? 2 : 0, degree); left > 0; --left) {
      const Word to = random.below(nodes);
      if (to < states || to > from) graph.edges[from].push_back(to);
    }
  }
  graph.wins.resize(nodes);
  if (random.percent(70)) graph.wins[random.below(nodes)] = true;
  return graph;
}

// Long forced runs that fork, rejoin by ways of unequal length, and loop back.
Graph corridor_graph(Random& random, std::size_t states, bool winnable) {
  Graph graph{states, 2, std::vector<std::vector<Word>>(states), std::vector<bool>(states)};
  for (Word from = 0; from < states; ++from) {
    graph.edges[from].push_back(from + 1 < states ? from + 1 : states / 2);
    const Word jump = from + random.below(20'000) - 10'000;
    if (jump < states && random.below(300) == 0) graph.edges[from].push_back(jump);
  }
  graph.wins.back() = winnable;
  return graph;
}

struct Truth {
  std::vector<std::uint64_t> census;
  std::uint64_t fewest_rounds = never;
};

Truth textbook_search(const Graph& graph) {
  std::vector<std::uint64_t> depths(graph.edges.size(), never);
  depths[0] = 0;
  for (std::deque<Word> queue{0}; !queue.empty();) {
    const Word from = queue.front();
    queue.pop_front();
    for (const Word to : graph.edges[from]) {
      const std::uint64_t depth = depths[from] + (to < graph.states ? 1 : 0);
      if (depth >= depths[to]) continue;
      depths[to] = depth;
      to < graph.states ? queue.push_back(to) : queue.push_front(to);
    }
  }
  Truth truth;
  for (Word node = 0; node < depths.size(); ++node) {
    if (depths[node] == never) continue;
    if (graph.wins[node]) truth.fewest_rounds = std::min(truth.fewest_rounds, depths[node] + 1);
    if (node >= graph.states) continue;
    truth.census.resize(std::max(truth.census.size(), depths[node] + 1));
    ++truth.census[depths[node]];
  }
  return truth;
}

search::Result search_graph(const Graph& graph, search::Options options, const Limits& limits) {
  options.parallel_grain = 4;
  return search::run(search::space_of(GraphModel{&graph}), options, Budget(limits));
}

void check_answer(const Graph& graph, const search::Result& result, std::uint64_t fewest_rounds) {
  BOOST_REQUIRE_EQUAL(to_string(result.verdict), fewest_rounds == never ? "loss" : "win");
  if (fewest_rounds == never) return;
  BOOST_TEST(result.rounds == fewest_rounds);
  BOOST_TEST(result.is_optimal());
  BOOST_TEST(result.trail.front().key[0] == 0U);
  BOOST_TEST(graph.wins[result.trail.back().key[0]]);
}

constexpr std::array algorithms{Algorithm::automatic, Algorithm::bfs, Algorithm::iddfs,
                                Algorithm::deep};

}  // namespace

BOOST_AUTO_TEST_CASE(all_algorithms_agree_with_the_textbook) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Random random(seed);
    const Graph graph = random_graph(random, 1 + random.below(seed % 4 == 0 ? 8000 : 200));
    const Truth truth = textbook_search(graph);
    const Limits limits{.threads = random.pick(std::array{1U, 2U, 8U})};
    const std::uint64_t limit = random.below(truth.census.size() + 1);
    for (const Algorithm algorithm : algorithms) {
      BOOST_TEST_CONTEXT("seed " << seed << ", " << to_string(algorithm)) {
        BOOST_TEST(search_graph(graph, {algorithm, Question::census}, limits).census ==
                   truth.census);
        check_answer(graph, search_graph(graph, {algorithm, Question::fewest_rounds}, limits),
                     truth.fewest_rounds);
        check_answer(graph,
                     search_graph(graph, {algorithm, Question::fewest_rounds, limit}, limits),
                     truth.fewest_rounds <= limit ? truth.fewest_rounds : never);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(the_deep_search_stays_exact_when_it_skips_forced_runs) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    Random random(seed);
    const Graph graph = corridor_graph(random, 400'000, seed != 0);
    const std::uint64_t fewest = textbook_search(graph).fewest_rounds;
    for (const unsigned threads : {1, 3}) {
      const auto result =
          search_graph(graph, {Algorithm::deep, Question::fewest_rounds}, {threads});
      check_answer(graph, result, fewest);
      BOOST_TEST(result.trail.size() < fewest);
    }
    if (fewest != never) {
      check_answer(graph, search_graph(graph, {Algorithm::deep, Question::any_win, fewest - 1}, {}),
                   never);
    }
  }
}

BOOST_AUTO_TEST_CASE(iddfs_takes_few_passes_over_a_long_corridor) {
  Graph graph{200'000, 1, std::vector<std::vector<Word>>(200'000), std::vector<bool>(200'000)};
  for (Word from = 0; from < graph.states; ++from) graph.edges[from] = {(from + 1) % graph.states};
  check_answer(graph, search_graph(graph, {Algorithm::iddfs, Question::fewest_rounds}, {}), never);
  graph.wins[150'000] = true;
  check_answer(graph, search_graph(graph, {Algorithm::iddfs, Question::fewest_rounds}, {}),
               150'001);
}

// A tree of 131,071 nodes, each with an edge back to the root, in memory for a few thousand.
BOOST_AUTO_TEST_CASE(iddfs_proves_a_loss_with_a_table_that_forgets) {
  constexpr Word nodes = (1 << 17) - 1;
  Graph graph{nodes, 1, std::vector<std::vector<Word>>(nodes, {0}), std::vector<bool>(nodes)};
  for (Word node = 1; node < nodes; ++node) graph.edges[(node - 1) / 2].push_back(node);
  const Limits tight{.threads = 2, .memory_bytes = 150'000};
  check_answer(graph, search_graph(graph, {Algorithm::iddfs, Question::fewest_rounds}, tight),
               never);

  for (const Algorithm algorithm : {Algorithm::bfs, Algorithm::iddfs}) {
    const auto census = search_graph(graph, {algorithm, Question::census}, tight);
    BOOST_TEST(to_string(census.stop) == "memory-limit");
  }
  graph.wins.back() = true;
  check_answer(graph, search_graph(graph, {Algorithm::iddfs, Question::fewest_rounds}, tight), 17);
}

BOOST_AUTO_TEST_CASE(a_limit_gives_unknown_and_a_true_bound) {
  Random random(1);
  const Graph graph = corridor_graph(random, 400'000, true);
  const std::uint64_t fewest = textbook_search(graph).fewest_rounds;
  for (const Algorithm algorithm : algorithms) {
    const auto late = search_graph(graph, {algorithm}, {.seconds = 0});
    BOOST_TEST(to_string(late.verdict) == "unknown");
    BOOST_TEST(to_string(late.stop) == "time-limit");
    if (algorithm == Algorithm::iddfs) continue;  // it would go on, forgetting
    const auto full = search_graph(graph, {algorithm}, {.memory_bytes = 600'000});
    BOOST_TEST(to_string(full.verdict) == "unknown");
    BOOST_TEST(to_string(full.stop) == "memory-limit");
    BOOST_TEST(full.no_win_within > 0U);
    BOOST_TEST(full.no_win_within < fewest);
  }
}

}  // namespace seize::testing
