#include "reductions/sat/crossover.hpp"

#include <vector>

namespace seize::reductions::sat {
namespace {

// The hub's clause of four is split in two by the crossing's own node, now a variable. One half is
// positive and the other negative, so the hub is monotone as it stands.
//
// The hub is negated only as a whole. The monotone step must then cut two edges of the outer ring,
// and those cuts let the line of variables in and out, which would otherwise cost two more.
void replace_crossing(Drawing& drawing, NodeId centre) {
  const std::vector<DartId> arms = drawing.darts_of(centre);
  const auto add_to_hub = [&](NodeKind kind) {
    const NodeId node = drawing.add_node(kind);
    drawing.set_group(node, centre);
    return node;
  };
  drawing.set_kind(centre, NodeKind::variable);
  for (const bool side : {true, false}) {
    const NodeId clause = add_to_hub(NodeKind::clause);
    for (const std::size_t step : {0U, 1U}) {
      const std::size_t index = (side ? 0 : 2) + step;
      const NodeId quadrant = add_to_hub(NodeKind::variable);
      drawing.move_dart(arms[index], quadrant);
      drawing.set_sign(arms[index], !side);
      const DartId next_literal = drawing.dart(arms[(index + 1) % arms.size()]).twin;
      drawing.connect(drawing.last_corner(quadrant), !side, drawing.corner(next_literal),
                      drawing.dart(next_literal).positive);
      drawing.connect(drawing.last_corner(quadrant), side, drawing.last_corner(clause), side);
    }
    drawing.connect(drawing.last_corner(centre), side, drawing.last_corner(clause), side);
  }
}

}  // namespace

void replace_crossings(Drawing& drawing) {
  for (NodeId node = 0; node < drawing.node_count(); ++node) {
    if (drawing.is(node, NodeKind::crossing)) {
      replace_crossing(drawing, node);
    }
  }
}

}  // namespace seize::reductions::sat
