#include "reductions/sat/spine.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <deque>
#include <utility>

namespace seize::reductions::sat {
namespace {

using DisjointSets = boost::disjoint_sets_with_storage<>;

// A gate is a corner where the sign changes: there the spine enters or leaves a variable.
bool is_gate(const Drawing& drawing, DartId corner) { return drawing.changes_sign(corner); }

// Calls `visit` with the corners of each face, in order. Faces come breadth first: splicing
// outwards from one place winds the spine less than a random order does, so the combs nest less
// deeply.
template <class Visit>
void for_each_face(const Drawing& drawing, Visit visit) {
  std::vector<bool> seen(drawing.dart_count());
  std::vector<DartId> face;
  std::deque<DartId> queue;
  for (DartId root = 0; root < drawing.dart_count(); ++root) {
    for (queue.push_back(root); !queue.empty(); queue.pop_front()) {
      face.clear();
      for (DartId corner = queue.front(); !seen[corner]; corner = drawing.along_face(corner)) {
        seen[corner] = true;
        face.push_back(corner);
        queue.push_back(drawing.dart(corner).next);
      }
      if (!face.empty()) visit(face);
    }
  }
}

// A variable of one sign has no gates. A stub of the other sign gives it two, if possible in a
// face that the spine visits anyway.
void add_stubs(Drawing& drawing) {
  const auto gate = [&](DartId corner) { return is_gate(drawing, corner); };
  std::vector<bool> visited(drawing.dart_count());
  for_each_face(drawing, [&](const std::vector<DartId>& face) {
    const bool has_gate = std::any_of(face.begin(), face.end(), gate);
    for (const DartId corner : face) {
      visited[corner] = has_gate;
    }
  });
  for (const NodeId variable : drawing.variables()) {
    const std::vector<DartId> corners = drawing.darts_of(variable);
    if (std::none_of(corners.begin(), corners.end(), gate)) {
      const DartId corner = *std::find_if(corners.begin(), corners.end() - 1,
                                          [&](DartId each) { return visited[each]; });
      const bool sign = !drawing.dart(corner).positive;
      drawing.connect(drawing.corner(corner), sign, {drawing.add_node(NodeKind::stub), none}, sign);
    }
  }
}

// Faces that the spine can travel between for free, through variables.
struct Region {
  std::vector<DartId> corners;
  bool has_gate = false;
  bool reached = false;
  DartId entry = none;  // The edge over which the search came in, until it is bridged.
};

std::vector<Region> find_regions(const Drawing& drawing, DisjointSets& sets) {
  std::vector<DartId> a_gate(drawing.node_count(), none);
  for (DartId corner = 0; corner < drawing.dart_count(); ++corner) {
    sets.union_set(corner, drawing.along_face(corner));
    if (is_gate(drawing, corner)) {
      const DartId other = std::exchange(a_gate[drawing.dart(corner).node], corner);
      sets.union_set(corner, other == none ? corner : other);
    }
  }
  std::vector<Region> regions(drawing.dart_count());
  for (DartId corner = 0; corner < drawing.dart_count(); ++corner) {
    Region& region = regions[sets.find_set(corner)];
    region.corners.push_back(corner);
    region.has_gate = region.has_gate || is_gate(drawing, corner);
  }
  return regions;
}

// Edges whose crossing joins all regions with gates: a search that takes those first, and keeps the
// path back from each.
std::vector<DartId> find_bridges(const Drawing& drawing) {
  DisjointSets sets(drawing.dart_count());
  std::vector<Region> regions = find_regions(drawing, sets);
  const auto region_at = [&](DartId corner) { return &regions[sets.find_set(corner)]; };
  std::vector<DartId> bridges;
  for (Region& root : regions) {
    if (!root.has_gate || std::exchange(root.reached, true)) {
      continue;
    }
    for (std::deque<Region*> queue{&root}; !queue.empty();) {
      Region* const region = queue.front();
      queue.pop_front();
      for (Region* back = region; region->has_gate && back->entry != none;) {
        bridges.push_back(std::exchange(back->entry, none));
        back = region_at(drawing.dart(bridges.back()).previous);
      }
      for (const DartId corner : region->corners) {
        const DartId edge = drawing.dart(corner).next;
        Region* const beyond = region_at(edge);
        if (!std::exchange(beyond->reached, true)) {
          beyond->entry = edge;
          queue.insert(beyond->has_gate ? queue.begin() : queue.end(), beyond);
        }
      }
    }
  }
  return bridges;
}

// A piece of the spine inside one face, between two variables.
struct Arc {
  NodeId from;
  NodeId to;
};

// The arcs that cut off each positive stretch of a face's boundary, in order.
std::vector<Arc> arcs_in(const Drawing& drawing, std::vector<DartId> face) {
  std::erase_if(face, [&](DartId corner) { return !is_gate(drawing, corner); });
  if (!face.empty() && drawing.dart(face.front()).positive) {
    std::rotate(face.begin(), face.begin() + 1, face.end());
  }
  std::vector<Arc> arcs;
  for (std::size_t index = 0; index < face.size(); index += 2) {
    arcs.push_back({drawing.dart(face[index]).node, drawing.dart(face[index + 1]).node});
  }
  return arcs;
}

// Each variable's successor on the spine. The arcs form closed curves, and exchanging the ends of
// two neighbouring arcs of different curves joins those without a crossing.
std::vector<NodeId> splice_curves(const Drawing& drawing) {
  std::vector<NodeId> successor(drawing.node_count(), none);
  std::vector<std::vector<Arc>> faces;
  DisjointSets curves(drawing.node_count());
  for_each_face(drawing, [&](const std::vector<DartId>& face) {
    for (const Arc& arc : faces.emplace_back(arcs_in(drawing, face))) {
      successor[arc.from] = arc.to;
      curves.union_set(arc.from, arc.to);
    }
  });
  for (const std::vector<Arc>& arcs : faces) {
    NodeId outermost = none;
    for (const Arc& arc : arcs) {
      if (outermost == none || curves.find_set(outermost) == curves.find_set(arc.from)) {
        outermost = arc.from;
      } else {
        std::swap(successor[outermost], successor[arc.from]);
        curves.union_set(outermost, arc.from);
      }
    }
  }
  return successor;
}

}  // namespace

std::vector<NodeId> thread_spine(Drawing& drawing) {
  add_stubs(drawing);
  for (const DartId edge : find_bridges(drawing)) {
    const DartId facing = drawing.subdivide(edge, NodeKind::variable);
    drawing.subdivide(drawing.dart(facing).next, NodeKind::variable);
  }
  std::vector<NodeId> successor = splice_curves(drawing);
  std::vector<NodeId> order;
  for (NodeId variable : drawing.variables()) {
    while (successor[variable] != none) {
      order.push_back(variable);
      variable = std::exchange(successor[variable], none);
    }
  }
  return order;
}

}  // namespace seize::reductions::sat
