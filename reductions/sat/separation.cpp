#include "reductions/sat/separation.hpp"

#include <algorithm>
#include <vector>

#include "reductions/sat/rectilinear.hpp"

namespace seize::reductions::sat {
namespace {

// Neighbouring darts of one sign.
using Run = std::vector<DartId>;

// The runs round a variable, starting with a positive one if it has both signs.
std::vector<Run> runs_of(const Drawing& drawing, NodeId variable) {
  std::vector<DartId> darts = drawing.darts_of(variable);
  const auto starts_positive_run = [&](DartId dart) {
    return drawing.dart(dart).positive && drawing.changes_sign(drawing.dart(dart).previous);
  };
  std::rotate(darts.begin(), std::find_if(darts.begin(), darts.end(), starts_positive_run),
              darts.end());
  std::vector<Run> runs;
  for (const DartId dart : darts) {
    if (runs.empty() || drawing.changes_sign(runs.back().back())) {
      runs.emplace_back();
    }
    runs.back().push_back(dart);
  }
  return runs;
}

// Hands the end of a run to a new variable that implies the run's literal, until it is short.
void shorten(Drawing& drawing, Run& run, std::size_t limit) {
  while (run.size() > limit) {
    const Run moved(run.end() - max_occurrences, run.end());
    const bool sign = drawing.dart(moved.front()).positive;
    const NodeId relay = drawing.add_node(NodeKind::variable);
    run.resize(run.size() - moved.size());
    run.push_back(drawing.connect(drawing.corner(moved.back()), sign, {relay, none}, false));
    for (const DartId dart : moved) {
      drawing.move_dart(dart, relay);
      drawing.set_sign(dart, true);
    }
  }
}

// Gives each pair of runs to a copy of the variable. A cycle of implications keeps the copies
// equal.
void split_into_ring(Drawing& drawing, NodeId variable, const std::vector<Run>& runs) {
  std::vector<NodeId> copies{variable};
  for (std::size_t index = 2; index < runs.size(); ++index) {
    if (index % 2 == 0) {
      copies.push_back(drawing.add_node(NodeKind::variable));
    }
    for (const DartId dart : runs[index]) {
      drawing.move_dart(dart, copies.back());
    }
  }
  for (std::size_t index = 0; index < copies.size(); ++index) {
    const DartId last_here = runs[2 * index + 1].back();
    const DartId first_there = runs[(2 * index + 2) % runs.size()].front();
    drawing.connect(drawing.corner(last_here), false,
                    drawing.corner(drawing.dart(first_there).previous), true);
  }
}

}  // namespace

void separate_signs(Drawing& drawing) {
  for (const NodeId variable : drawing.variables()) {
    std::vector<Run> runs = runs_of(drawing, variable);
    const bool needs_ring = runs.size() > 2;
    for (Run& run : runs) {
      shorten(drawing, run, needs_ring ? max_occurrences - 1 : max_occurrences);
    }
    if (needs_ring) {
      split_into_ring(drawing, variable, runs);
    }
  }
}

}  // namespace seize::reductions::sat
