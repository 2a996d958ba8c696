// A formula drawn in the plane, as a rotation system.
//
// An edge is two darts, one at each end, and every node keeps its darts in counterclockwise order.
// A dart at a variable is a literal. An edge between two variables is the clause of its two
// literals, and any other clause is a node. A dart at a clause only records which side of the line
// of variables the clause is meant for.
//
// The corner of a dart is the gap between it and the next dart round its node. Darts never change
// their number, so corners stay valid while edges are added and subdivided.
#pragma once

#include <cstdint>
#include <vector>

#include "reductions/formula.hpp"

namespace seize::reductions::sat {

using NodeId = int;
using DartId = int;
inline constexpr int none = -1;

enum class NodeKind : std::uint8_t {
  variable,
  clause,
  crossing,  // Two edges pass through; gone once the drawing is planar.
  stub,      // Ends an edge that only marks a place, and means nothing.
};

struct Node {
  NodeKind kind = NodeKind::variable;
  Literal source = 0;   // The input's literal that this variable equals; 0 for a new variable.
  NodeId group = none;  // Nodes of one group are negated together or not at all.
  DartId first = none;
};

struct Dart {
  NodeId node = none;
  DartId twin = none;
  DartId next = none;
  DartId previous = none;
  bool positive = true;
};

// Where a new dart goes: after `dart`, or anywhere if the node has none yet.
struct Corner {
  NodeId node = none;
  DartId dart = none;
};

class Drawing {
 public:
  [[nodiscard]] int node_count() const { return static_cast<int>(nodes_.size()); }
  [[nodiscard]] int dart_count() const { return static_cast<int>(darts_.size()); }
  [[nodiscard]] int count(NodeKind kind) const;
  [[nodiscard]] const Node& node(NodeId id) const { return nodes_[static_cast<std::size_t>(id)]; }
  [[nodiscard]] const Dart& dart(DartId id) const { return darts_[static_cast<std::size_t>(id)]; }
  [[nodiscard]] bool is(NodeId id, NodeKind kind) const { return node(id).kind == kind; }
  [[nodiscard]] NodeId far_node(DartId id) const { return dart(dart(id).twin).node; }
  [[nodiscard]] std::vector<DartId> darts_of(NodeId id) const;

  [[nodiscard]] Corner corner(DartId id) const { return {dart(id).node, id}; }
  [[nodiscard]] Corner last_corner(NodeId id) const;
  // The next corner round the same face.
  [[nodiscard]] DartId along_face(DartId id) const { return dart(dart(id).next).twin; }
  // Whether the two darts that form the corner differ in sign.
  [[nodiscard]] bool changes_sign(DartId id) const {
    return dart(id).positive != dart(dart(id).next).positive;
  }

  NodeId add_node(NodeKind kind, Literal source = 0);
  void set_kind(NodeId id, NodeKind kind) { edit_node(id).kind = kind; }
  void set_group(NodeId id, NodeId group) { edit_node(id).group = group; }
  void set_sign(DartId id, bool positive) { edit_dart(id).positive = positive; }
  // Replaces a variable by its negation, or moves a clause to the other side.
  void negate(NodeId id);

  // Adds an edge and returns its dart at `from`. The drawing stays plane if the corners share a
  // face or lie in different components.
  DartId connect(Corner from, bool from_positive, Corner to, bool to_positive);
  // Puts a new node on the edge of `id` and returns its dart that faces `id`. That dart has the
  // sign of `id` and the other has the opposite sign, so a new variable passes the literal on.
  DartId subdivide(DartId id, NodeKind kind);
  // Moves one end of an edge to the last corner of `target`.
  void move_dart(DartId id, NodeId target);

  [[nodiscard]] std::vector<NodeId> variables() const;
  // The formula in which `order[i]` is variable i + 1. There must be no crossing.
  [[nodiscard]] Formula formula(const std::vector<NodeId>& order) const;

 private:
  Node& edit_node(NodeId id) { return nodes_[static_cast<std::size_t>(id)]; }
  Dart& edit_dart(DartId id) { return darts_[static_cast<std::size_t>(id)]; }
  DartId add_dart(Corner place, bool positive);
  void attach(DartId id, Corner place);
  void pair(DartId one, DartId other);

  std::vector<Node> nodes_;
  std::vector<Dart> darts_;
};

}  // namespace seize::reductions::sat
