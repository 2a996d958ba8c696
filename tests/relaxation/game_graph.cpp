#include "tests/relaxation/game_graph.hpp"

#include <deque>
#include <map>

namespace seize::testing {
namespace {

class GameGraph {
 public:
  GameGraph(const Stage& stage, const Board& board) : game_(stage, board, Game::Idlers::visited) {}

  bool build(std::size_t max_actions) {
    if (game_.outcome() != Outcome::open) return false;
    index_of(game_.position());
    for (std::size_t from = 0; from < solved_.size(); ++from) {
      expand(from);
      if (actions_ > max_actions) return false;
    }
    return true;
  }

  // Works backwards from the wins; only the end of a round adds to the count.
  std::vector<SolvedPosition> solve() {
    for (; !open_.empty(); open_.pop_front()) {
      const Rounds rounds = *solved_[open_.front()].rounds_to_win;
      for (const auto& [from, cost] : edges_into_[open_.front()]) {
        std::optional<Rounds>& known = solved_[from].rounds_to_win;
        if (known && *known <= rounds + cost) continue;
        known = rounds + cost;
        open_.push_back(from);
      }
    }
    return std::move(solved_);
  }

 private:
  std::size_t index_of(const Position& position) {
    const auto [entry, fresh] = indices_.try_emplace(position, solved_.size());
    if (fresh) {
      solved_.push_back({position});
      edges_into_.emplace_back();
    }
    return entry->second;
  }

  void expand(std::size_t from) {
    const Position position = solved_[from].position;
    for (UnitId id = 0; id < game_.stage().unit_count(); ++id) {
      if (!game_.stage().units[id].is_player()) continue;
      game_.set_position(position);
      for (const Action& action : game_.legal_actions(id)) {
        if (action == Action{id, position[id].at}) continue;  // The phase may end at any time.
        game_.set_position(position);
        game_.play(action);
        link(from, 0);
      }
    }
    game_.set_position(position);
    game_.enemy_phase();
    link(from, 1);
  }

  void link(std::size_t from, Rounds cost) {
    ++actions_;
    if (game_.outcome() == Outcome::win) {
      solved_[from].rounds_to_win = 1;
      open_.push_back(from);
    } else if (game_.outcome() == Outcome::open) {
      const std::size_t to = index_of(game_.position());
      edges_into_[to].emplace_back(from, cost);
    }
  }

  Game game_;
  std::map<Position, std::size_t> indices_;
  std::vector<SolvedPosition> solved_;
  std::vector<std::vector<std::pair<std::size_t, Rounds>>> edges_into_;
  std::deque<std::size_t> open_;
  std::size_t actions_ = 0;
};

}  // namespace

std::vector<SolvedPosition> solve_whole_game(const Stage& stage, const Board& board,
                                             std::size_t max_actions) {
  GameGraph graph(stage, board);
  if (!graph.build(max_actions)) return {};
  return graph.solve();
}

}  // namespace seize::testing
