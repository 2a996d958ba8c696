#include "reductions/sat/routing.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace seize::reductions::sat {
namespace {

// Rough prices, in variables of the final formula.
constexpr int crossing_price = 9;
constexpr int alternation_price = 1;

struct PricedCorner {
  DartId corner = none;
  int price = 0;
};

// The cheapest way for one literal's wire to reach every face, found breadth first.
class WireSearch {
 public:
  // `starts` must be sorted by price.
  WireSearch(const Drawing& drawing, const std::vector<PricedCorner>& starts)
      : steps_(drawing.dart_count()) {
    std::vector<PricedCorner> queue = starts;
    for (std::size_t head = 0; head < queue.size(); ++head) {
      const auto [entry, price] = queue[head];
      for (DartId corner = entry; steps_[corner].entry == none;
           corner = drawing.along_face(corner)) {
        steps_[corner] = {entry, price};
        const DartId beyond = drawing.dart(corner).next;
        if (steps_[beyond].entry == none) {
          queue.push_back({beyond, price + crossing_price});
        }
      }
    }
  }

  [[nodiscard]] bool reaches(DartId corner) const { return steps_[corner].entry != none; }
  [[nodiscard]] int price(DartId corner) const { return steps_[corner].price; }

  // The corner where the wire starts, then each dart whose edge it crosses.
  [[nodiscard]] std::vector<DartId> path_to(const Drawing& drawing, DartId corner) const {
    std::vector<DartId> path{steps_[corner].entry};
    while (price(path.back()) >= crossing_price) {
      path.push_back(steps_[drawing.dart(path.back()).previous].entry);
    }
    std::reverse(path.begin(), path.end());
    return path;
  }

 private:
  struct Step {
    DartId entry = none;  // The corner by which the wire enters the face.
    int price = 0;
  };
  std::vector<Step> steps_;
};

class Router {
 public:
  Router(int variable_count, Random& random)
      : random_(random), variable_count_(variable_count), trees_(2 * variable_count + 1) {
    for (int variable = 1; variable <= variable_count; ++variable) {
      const NodeId node = drawing_.add_node(NodeKind::variable, variable);
      tree(variable) = tree(-variable) = {node};
    }
  }

  // The variables that are already drawn must lie in one component.
  void insert(Clause clause) {
    random_.shuffle(clause);
    const auto fresh = std::stable_partition(clause.begin(), clause.end(),
                                             [&](Literal literal) { return is_drawn(literal); });
    if (clause.size() == 2) {
      insert_edge(clause[0], clause[1]);
      return;
    }
    const NodeId node = drawing_.add_node(NodeKind::clause);
    const bool needs_search = fresh - clause.begin() > 1;
    if (needs_search) {
      lay(clause[0], path_to_meeting(Clause(clause.begin(), fresh)), {node, none}, true);
    }
    for (std::size_t index = needs_search ? 1 : 0; index < clause.size(); ++index) {
      std::vector<PricedCorner> corners;
      for (const DartId dart : drawing_.darts_of(node)) {
        corners.push_back({dart, 0});
      }
      random_.shuffle(corners);
      const auto [path, end] = cheapest_wire(clause[index], corners);
      lay(clause[index], path, {node, end}, true);
    }
  }

  [[nodiscard]] int crossing_count() const { return crossing_count_; }
  [[nodiscard]] Drawing take_drawing() { return std::move(drawing_); }

 private:
  // The variables that imply `literal`: its own, then the relays on its wires.
  std::vector<NodeId>& tree(Literal literal) { return trees_[variable_count_ + literal]; }
  bool is_drawn(Literal literal) { return drawing_.node(tree(literal).front()).first != none; }
  [[nodiscard]] bool sign_at(NodeId node, Literal literal) const {
    return literal > 0 || drawing_.node(node).source == 0;
  }

  // Where a wire of `literal` may start, cheapest first. Signs that alternate round a variable
  // cost a copy of it later.
  std::vector<PricedCorner> taps(Literal literal) {
    std::vector<PricedCorner> corners;
    for (const NodeId node : tree(literal)) {
      const std::vector<DartId> darts = drawing_.darts_of(node);
      const auto agrees = [&](DartId dart) {
        return drawing_.dart(dart).positive == sign_at(node, literal);
      };
      const bool has_sign = std::any_of(darts.begin(), darts.end(), agrees);
      for (const DartId dart : darts) {
        const bool alternates = has_sign && !agrees(dart) && !drawing_.changes_sign(dart);
        corners.push_back({dart, alternates ? alternation_price : 0});
      }
    }
    random_.shuffle(corners);
    std::stable_partition(corners.begin(), corners.end(),
                          [](const PricedCorner& each) { return each.price == 0; });
    return corners;
  }

  // The path of a wire, and the one of `ends` at which it arrives. An end or a start that has no
  // dart yet goes wherever the other is.
  std::pair<std::vector<DartId>, DartId> cheapest_wire(Literal literal,
                                                       const std::vector<PricedCorner>& ends) {
    const std::vector<PricedCorner> starts = taps(literal);
    if (starts.empty() || ends.empty()) {
      return {{starts.empty() ? none : starts.front().corner},
              ends.empty() ? none : ends.front().corner};
    }
    const WireSearch search(drawing_, starts);
    const auto cheaper = [&](const PricedCorner& one, const PricedCorner& other) {
      return one.price + search.price(one.corner) < other.price + search.price(other.corner);
    };
    const DartId end = std::min_element(ends.begin(), ends.end(), cheaper)->corner;
    return {search.path_to(drawing_, end), end};
  }

  // The first literal's path to the face that all of them reach most cheaply.
  std::vector<DartId> path_to_meeting(const Clause& literals) {
    std::vector<WireSearch> searches;
    for (const Literal literal : literals) {
      searches.emplace_back(drawing_, taps(literal));
    }
    const int corners = drawing_.dart_count();
    const auto offset = static_cast<int>(random_.below(corners));
    PricedCorner best;
    for (int index = 0; index < corners; ++index) {
      PricedCorner meeting{(index + offset) % corners, 0};
      for (const WireSearch& search : searches) {
        meeting.price += search.price(meeting.corner);
      }
      if (searches.front().reaches(meeting.corner) &&
          (best.corner == none || meeting.price < best.price)) {
        best = meeting;
      }
    }
    return searches.front().path_to(drawing_, best.corner);
  }

  void insert_edge(Literal first, Literal second) {
    const auto [path, end] = cheapest_wire(first, taps(second));
    const Corner corner = corner_in_tree(second, end);
    lay(first, path, corner, sign_at(corner.node, second));
  }

  Corner corner_in_tree(Literal literal, DartId dart) {
    return dart == none ? Corner{tree(literal).front(), none} : drawing_.corner(dart);
  }

  void lay(Literal literal, const std::vector<DartId>& path, Corner end, bool end_sign) {
    Corner tip = corner_in_tree(literal, path.front());
    const bool sign = sign_at(tip.node, literal);
    std::vector<NodeId> crossings;
    for (auto crossed = path.begin() + 1; crossed != path.end(); ++crossed) {
      const DartId near_side = subdivide(*crossed, NodeKind::crossing);
      const DartId far_side = drawing_.dart(near_side).next;
      supplied(drawing_.connect(tip, sign, drawing_.corner(near_side), true)) = literal;
      tip = drawing_.corner(far_side);
      crossings.push_back(tip.node);
    }
    supplied(drawing_.connect(tip, sign, end, end_sign)) = literal;
    crossing_count_ += static_cast<int>(crossings.size());
    for (const NodeId crossing : crossings) {
      surround_with_variables(crossing);
    }
  }

  void surround_with_variables(NodeId crossing) {
    for (const DartId dart : drawing_.darts_of(crossing)) {
      if (drawing_.is(drawing_.far_node(dart), NodeKind::variable)) {
        continue;
      }
      const NodeId relay = drawing_.dart(subdivide(dart, NodeKind::variable)).node;
      for (const DartId end : drawing_.darts_of(relay)) {
        drawing_.set_sign(end, supplied(end) != 0);
        if (supplied(end) != 0) {
          tree(supplied(end)).push_back(relay);
        }
      }
    }
  }

  DartId subdivide(DartId dart, NodeKind kind) {
    const Literal forwards = supplied(dart);
    const Literal backwards = supplied(drawing_.dart(dart).twin);
    const DartId facing = drawing_.subdivide(dart, kind);
    supplied(facing) = backwards;
    supplied(drawing_.dart(facing).next) = forwards;
    return facing;
  }

  // The literal that a wire carries away from this dart, or 0 if the wire arrives there.
  Literal& supplied(DartId dart) {
    supplied_.resize(drawing_.dart_count());
    return supplied_[dart];
  }

  Random& random_;
  int variable_count_;
  int crossing_count_ = 0;
  Drawing drawing_;
  std::vector<std::vector<NodeId>> trees_;
  std::vector<Literal> supplied_;
};

// Hands out clauses so that each component grows in one piece, and closes cycles as early as it
// can, while the faces that they need are still whole.
class ClauseQueue {
 public:
  ClauseQueue(const Formula& formula, Random& random)
      : formula_(formula), random_(random), waiting_on_(formula.variable_count + 1) {
    for (std::size_t index = 0; index < formula.clauses.size(); ++index) {
      missing_.push_back(static_cast<int>(formula.clauses[index].size()));
      by_missing_.back().push_back(index);
      for (const Literal literal : formula.clauses[index]) {
        waiting_on_[variable_of(literal)].push_back(index);
      }
    }
  }

  // The next clause, or null after the last.
  const Clause* pop() {
    for (std::vector<std::size_t>& bucket : by_missing_) {
      while (!bucket.empty()) {
        std::swap(bucket[random_.below(bucket.size())], bucket.back());
        const std::size_t index = bucket.back();
        bucket.pop_back();
        if (missing_[index] != handed_out) {
          return &hand_out(index);
        }
      }
    }
    return nullptr;
  }

 private:
  static constexpr int handed_out = -1;

  const Clause& hand_out(std::size_t index) {
    missing_[index] = handed_out;
    for (const Literal literal : formula_.clauses[index]) {
      for (const std::size_t other : std::exchange(waiting_on_[variable_of(literal)], {})) {
        if (missing_[other] != handed_out) {
          by_missing_[--missing_[other]].push_back(other);
        }
      }
    }
    return formula_.clauses[index];
  }

  const Formula& formula_;
  Random& random_;
  std::vector<std::vector<std::size_t>> waiting_on_;  // By variable, until it is drawn.
  std::vector<int> missing_;                          // By clause: its variables not yet drawn.
  // The last bucket holds every clause, and starts new components.
  std::array<std::vector<std::size_t>, 4> by_missing_;
};

}  // namespace

std::optional<Drawing> route(const Formula& formula, int crossing_limit, Random& random) {
  Router router(formula.variable_count, random);
  ClauseQueue queue(formula, random);
  while (const Clause* clause = queue.pop()) {
    router.insert(*clause);
    if (router.crossing_count() > crossing_limit) {
      return std::nullopt;
    }
  }
  return router.take_drawing();
}

}  // namespace seize::reductions::sat
