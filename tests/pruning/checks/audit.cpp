#include "tests/pruning/checks/audit.hpp"

#include <algorithm>
#include <map>

#include "engine/bmc/unrolling.hpp"
#include "engine/cdcl/solver.hpp"
#include "engine/packed/steps.hpp"
#include "engine/pruning/dominance.hpp"
#include "engine/pruning/pruned_space.hpp"
#include "hashing/key_index.hpp"
#include "search/successor_list.hpp"

namespace seize::testing {
namespace {

using hashing::Word;
using search::never;

// Every key that play can reach with units acting in any order, and the normal forms of the states.
class GameGraph {
 public:
  GameGraph(const packed::Rulebook& rules, std::size_t most_keys)
      : rules_(rules),
        symmetry_(rules),
        steps_(rules_, packed::Ordering::all_units),
        enemy_phase_(rules_),
        keys_(rules_.layout.words(), no_limits()) {
    std::vector<Word> start(rules_.layout.words());
    rules_.layout.encode(start_position(rules_.layout.stage()), start.data());
    add_state(start);
    while (is_incomplete() && size() <= most_keys) expand_next();
    if (!is_incomplete()) find_rounds();
  }

  [[nodiscard]] bool is_incomplete() const { return rounds_.size() < size(); }
  [[nodiscard]] std::size_t size() const { return keys_.size(); }
  [[nodiscard]] const Word* key(std::size_t id) const { return keys_[id]; }
  [[nodiscard]] const std::vector<std::size_t>& states() const { return states_; }
  // The fewest to a win, counting the one being played.
  [[nodiscard]] Rounds rounds(const Word* key) const { return rounds_[keys_.find(key).value()]; }

 private:
  struct Edge {
    std::size_t from;
    std::size_t to;
    Rounds rounds;
  };

  std::size_t add_state(std::vector<Word> state) {
    const auto [id, is_new] = keys_.insert(state.data());
    if (!is_new) return id;
    states_.push_back(id);
    if (symmetry_.normalise(state.data())) add_state(state);
    return id;
  }

  void expand_next() {
    const std::size_t id = rounds_.size();
    std::vector<Word> key(keys_[id], keys_[id] + rules_.layout.words());
    if (rules_.layout.closed().any(key.data())) {
      const Outcome outcome = enemy_phase_.play(key.data());
      rounds_.push_back(outcome == Outcome::win ? 1 : never);
      if (outcome == Outcome::open) edges_.push_back({id, add_state(key), 1});
      return;
    }
    steps_.list(key.data());
    rounds_.push_back(steps_.winner() ? 1 : never);
    for (std::size_t step = 0; step < steps_.size(); ++step) {
      edges_.push_back({id, keys_.insert(steps_.key(step)).id, 0});
    }
  }

  void find_rounds() {
    std::ranges::reverse(edges_);
    for (bool has_changed = true; std::exchange(has_changed, false);) {
      for (const Edge& edge : edges_) {
        const Rounds rest = rounds_[edge.to];
        if (rest == never || rest + edge.rounds >= rounds_[edge.from]) continue;
        rounds_[edge.from] = rest + edge.rounds;
        has_changed = true;
      }
    }
  }

  const packed::Rulebook& rules_;
  pruning::Symmetry symmetry_;
  packed::Steps steps_;
  packed::EnemyPhase enemy_phase_;
  hashing::KeyIndex keys_;
  std::vector<std::size_t> states_;
  std::vector<Edge> edges_;
  std::vector<Rounds> rounds_;  // by key, once it is expanded
};

bool keeps_a_shortest_win(search::SuccessorList& expansion, const GameGraph& graph,
                          const Word* key) {
  const Rounds rounds = graph.rounds(key);
  const auto has = [&](hashing::Records keys, Rounds wanted) {
    for (std::size_t index = 0; index < keys.count; ++index) {
      if (graph.rounds(keys[index]) == wanted) return true;
    }
    return false;
  };
  return expansion.expand(key, rounds) || has(expansion.of(search::Kind::partial), rounds) ||
         has(expansion.of(search::Kind::state), rounds - 1);
}

bool is_dominance_sound(const packed::Rulebook& rules, const GameGraph& graph) {
  pruning::Dominance dominance(rules, no_limits());
  std::map<Word, std::vector<const Word*>> comparable;
  for (const std::size_t id : graph.states()) {
    comparable[dominance.hash_without_assets(graph.key(id))].push_back(graph.key(id));
  }
  for (const auto& [hash, states] : comparable) {
    for (const Word* const better : states) {
      const auto wins_sooner = [&](const Word* worse) {
        return dominance.is_as_good(better, worse) && graph.rounds(worse) < graph.rounds(better);
      };
      if (std::ranges::any_of(states, wins_sooner)) return false;
    }
  }
  return true;
}

class PlainSolver final : public cdcl::Solver {
 public:
  PlainSolver() : Solver(no_limits()) {}
  using Solver::decide;

 private:
  bool wants_learnt(int /*size*/) override { return false; }
};

// With all its refinements. Those only add clauses, so if it has a model, every earlier one has.
bool has_model(const Stage& stage, const Position& start, Rounds least, Rounds most) {
  const Board board(stage.map);
  bmc::Unrolling unrolling(stage, board, start, least, most);
  while (unrolling.refine([](bmc::Literal literal) { return literal != bmc::no; })) {
  }
  PlainSolver solver;
  solver.add_all(unrolling.circuit().clauses());
  return solver.decide().value();
}

std::string audit_unrolling(const Stage& stage, const Position& start, Rounds fewest,
                            std::size_t variant) {
  constexpr Rounds most_audited_rounds = 6;
  if (!bmc::Unrolling::suits(stage, most_audited_rounds + 1)) return "";
  if (fewest > 1 && has_model(stage, start, 1, std::min<Rounds>(fewest - 1, 3)))
    return "an unrolling wins too soon";
  // Rounds to spare on neither side, before the win, after it, or both.
  const Rounds least = variant % 2 == 0 ? fewest : 1;
  if (fewest <= most_audited_rounds && !has_model(stage, start, least, fewest + variant / 2 % 2))
    return "an unrolling misses a win";
  return "";
}

}  // namespace

std::optional<Audit> audit(const Stage& stage, const pruning::Settings& settings,
                           std::size_t most_keys) {
  const packed::Rulebook rules(stage);
  const Budget budget;
  // Dominance relies on other keys' steps, so it is audited by itself.
  pruning::Settings stepwise = settings;
  stepwise.off = settings.off.with(pruning::Technique::dominance);
  const pruning::PrunedSpace space(rules, stepwise, budget);
  const GameGraph graph(rules, most_keys);
  if (graph.is_incomplete()) return std::nullopt;

  Audit result;
  search::SuccessorList expansion(space, budget);
  for (std::size_t id = 0; id < graph.size() && result.fault.empty(); ++id) {
    const Word* const key = graph.key(id);
    if (graph.rounds(key) == never) continue;
    ++result.winnable_keys;
    if (!keeps_a_shortest_win(expansion, graph, key)) result.fault = "a shortest win is pruned";
    if (space.heuristics().bound(key, never) > graph.rounds(key))
      result.fault = "a bound is too high";
  }
  const std::size_t stride = settings.asks_at_every_key ? 1 : graph.states().size() / 2 + 1;
  for (std::size_t index = 0; index < graph.states().size() && result.fault.empty();
       index += stride) {
    const Word* const state = graph.key(graph.states()[index]);
    result.fault = audit_unrolling(stage, rules.layout.decode(state), graph.rounds(state), index);
  }
  if (!is_dominance_sound(rules, graph)) result.fault = "a dominated state wins sooner";
  return result;
}

}  // namespace seize::testing
