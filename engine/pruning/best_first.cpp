#include "engine/pruning/best_first.hpp"

#include <algorithm>

namespace seize::pruning {

BestFirst::BestFirst(const Pruner& pruner, Rounds limit, const Budget& budget)
    : pruner_(pruner),
      words_(pruner.rules.layout.words()),
      limit_(limit),
      expansion_(pruner),
      guide_(pruner, 0),
      keys_(words_, budget),
      nodes_(budget),
      queue_({}, ChargedVector<Waiting>(budget)) {
  reach(expansion_.start().data(), {0, 0, true});
  lower_bound_ = queue_.empty() ? limit_ + 1 : queue_.top().cost;
}

std::size_t BestFirst::step() {
  const Waiting next = queue_.top();
  const Node node = nodes_[next.id];
  queue_.pop();
  std::size_t weighed = 1;
  if (node.round == next.round) {  // or it has since been reached sooner
    if (expansion_.expand(keys_[next.id], limit_ - node.round)) {
      report_win(next.id);
      return weighed;
    }
    const std::size_t origin = node.is_state ? next.id : node.origin;
    for (const bool is_state : {false, true}) {
      const hashing::Records keys = is_state ? expansion_.states() : expansion_.partials();
      for (std::size_t index = 0; index < keys.count; ++index, ++weighed) {
        reach(keys[index], {node.round + (is_state ? 1 : 0), origin, is_state});
      }
    }
  }
  lower_bound_ = std::max(lower_bound_, queue_.empty() ? limit_ + 1 : queue_.top().cost);
  return weighed;
}

void BestFirst::reach(const Word* key, const Node& node) {
  const auto [id, is_new] = keys_.insert(key);
  if (is_new) nodes_.push_back({.round = search::never});
  if (node.round >= nodes_[id].round) return;
  nodes_[id] = node;
  if (is_new && node.is_state) ++states_;
  const Rounds bound = pruner_.bound(key);
  if (bound > limit_ - node.round) return;
  queue_.push({node.round + bound, guide_.estimate(key), id, node.round});
}

void BestFirst::report_win(std::size_t id) {
  const auto waypoint = [&](std::size_t at) {
    return search::Waypoint{nodes_[at].round, {keys_[at], keys_[at] + words_}};
  };
  search::Trail trail{waypoint(id)};
  for (id = nodes_[id].is_state ? id : nodes_[id].origin; id != 0; id = nodes_[id].origin) {
    trail.push_back(waypoint(id));
  }
  trail.push_back(waypoint(0));
  std::ranges::reverse(trail);
  trail_ = std::move(trail);
}

}  // namespace seize::pruning
