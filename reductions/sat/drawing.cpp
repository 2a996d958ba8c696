#include "reductions/sat/drawing.hpp"

#include <algorithm>

namespace seize::reductions::sat {

int Drawing::count(NodeKind kind) const {
  return static_cast<int>(std::count_if(nodes_.begin(), nodes_.end(),
                                        [kind](const Node& each) { return each.kind == kind; }));
}

std::vector<DartId> Drawing::darts_of(NodeId id) const {
  std::vector<DartId> darts;
  const DartId first = node(id).first;
  for (DartId each = first; each != none && (darts.empty() || each != first);
       each = dart(each).next) {
    darts.push_back(each);
  }
  return darts;
}

Corner Drawing::last_corner(NodeId id) const {
  const DartId first = node(id).first;
  return {id, first == none ? none : dart(first).previous};
}

NodeId Drawing::add_node(NodeKind kind, Literal source) {
  const NodeId id = node_count();
  nodes_.push_back({.kind = kind, .source = source, .group = id});
  return id;
}

void Drawing::negate(NodeId id) {
  edit_node(id).source = -node(id).source;
  for (const DartId each : darts_of(id)) {
    set_sign(each, !dart(each).positive);
  }
}

DartId Drawing::connect(Corner from, bool from_positive, Corner to, bool to_positive) {
  const DartId start = add_dart(from, from_positive);
  pair(start, add_dart(to, to_positive));
  return start;
}

DartId Drawing::subdivide(DartId id, NodeKind kind) {
  const DartId far_end = dart(id).twin;
  const bool positive = dart(id).positive;
  const DartId facing = add_dart({add_node(kind), none}, positive);
  pair(id, facing);
  pair(far_end, add_dart(corner(facing), !positive));
  return facing;
}

void Drawing::move_dart(DartId id, NodeId target) {
  const Dart old = dart(id);
  edit_dart(old.previous).next = old.next;
  edit_dart(old.next).previous = old.previous;
  if (node(old.node).first == id) {
    edit_node(old.node).first = old.next == id ? none : old.next;
  }
  attach(id, last_corner(target));
}

std::vector<NodeId> Drawing::variables() const {
  std::vector<NodeId> result;
  for (NodeId id = 0; id < node_count(); ++id) {
    if (is(id, NodeKind::variable)) {
      result.push_back(id);
    }
  }
  return result;
}

Formula Drawing::formula(const std::vector<NodeId>& order) const {
  Formula result;
  std::vector<int> number(nodes_.size());
  for (const NodeId id : order) {
    number[id] = ++result.variable_count;
  }
  const auto literal_at = [&](DartId id) {
    return dart(id).positive ? number[dart(id).node] : -number[dart(id).node];
  };
  for (DartId id = 0; id < dart_count(); ++id) {
    const Dart& end = dart(id);
    if (is(end.node, NodeKind::clause) && node(end.node).first == id) {
      Clause& clause = result.clauses.emplace_back();
      for (const DartId each : darts_of(end.node)) {
        clause.push_back(literal_at(dart(each).twin));
      }
    } else if (id < end.twin && is(end.node, NodeKind::variable) &&
               is(far_node(id), NodeKind::variable)) {
      result.clauses.push_back({literal_at(id), literal_at(end.twin)});
    }
  }
  return result;
}

DartId Drawing::add_dart(Corner place, bool positive) {
  const DartId id = dart_count();
  darts_.push_back({.positive = positive});
  attach(id, place);
  return id;
}

void Drawing::attach(DartId id, Corner place) {
  const DartId before = place.dart == none ? id : place.dart;
  const DartId after = place.dart == none ? id : dart(place.dart).next;
  edit_dart(id).node = place.node;
  edit_dart(id).previous = before;
  edit_dart(id).next = after;
  edit_dart(before).next = id;
  edit_dart(after).previous = id;
  if (place.dart == none) {
    edit_node(place.node).first = id;
  }
}

void Drawing::pair(DartId one, DartId other) {
  edit_dart(one).twin = other;
  edit_dart(other).twin = one;
}

}  // namespace seize::reductions::sat
