#include "reductions/sat/monotone.hpp"

#include <vector>

namespace seize::reductions::sat {
namespace {

bool signs_agree(const Drawing& drawing, DartId id) {
  return drawing.dart(id).positive == drawing.dart(drawing.dart(id).twin).positive;
}

// Chooses the groups to negate: a spin of -1 negates.
class SignSearch {
 public:
  explicit SignSearch(const Drawing& drawing)
      : bonds_(drawing.node_count()), spins_(drawing.node_count()) {
    for (DartId id = 0; id < drawing.dart_count(); ++id) {
      const NodeId here = drawing.node(drawing.dart(id).node).group;
      const NodeId there = drawing.node(drawing.far_node(id)).group;
      if (here != there) {
        bonds_[here].push_back({there, signs_agree(drawing, id) ? 1 : -1});
      }
    }
    for (NodeId group = 0; group < drawing.node_count(); ++group) {
      if (spins_[group] == 0) {
        settle_component(group);
      }
    }
  }

  // Ties are broken at random, which lets disagreements wander until two meet and cancel.
  void sweep(Random& random) {
    for (std::size_t group = 0; group < spins_.size(); ++group) {
      const int gain = -spins_[group] * pull_on(static_cast<NodeId>(group));
      if (gain > 0 || (gain == 0 && random.below(2) == 0)) {
        spins_[group] = -spins_[group];
      }
    }
  }

  [[nodiscard]] bool negates(NodeId group) const { return spins_[group] < 0; }

 private:
  struct Bond {
    NodeId group;
    int agreement;
  };

  [[nodiscard]] int pull_on(NodeId group) const {
    int pull = 0;
    for (const Bond& bond : bonds_[group]) {
      pull += bond.agreement * spins_[bond.group];
    }
    return pull;
  }

  // Breadth first, so that a component which can agree everywhere does.
  void settle_component(NodeId root) {
    std::vector<NodeId> queue{root};
    for (std::size_t head = 0; head < queue.size(); ++head) {
      const NodeId group = queue[head];
      if (spins_[group] == 0) {
        spins_[group] = pull_on(group) < 0 ? -1 : 1;
        for (const Bond& bond : bonds_[group]) {
          queue.push_back(bond.group);
        }
      }
    }
  }

  std::vector<std::vector<Bond>> bonds_;
  std::vector<int> spins_;  // 0 until settled.
};

}  // namespace

void make_monotone(Drawing& drawing, Random& random) {
  constexpr int sweeps = 24;
  SignSearch search(drawing);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    search.sweep(random);
  }
  for (NodeId node = 0; node < drawing.node_count(); ++node) {
    if (search.negates(drawing.node(node).group)) {
      drawing.negate(node);
    }
  }
  for (DartId id = 0; id < drawing.dart_count(); ++id) {
    if (!signs_agree(drawing, id)) {
      drawing.subdivide(id, NodeKind::variable);
    }
  }
}

}  // namespace seize::reductions::sat
