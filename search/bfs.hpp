// Layered, parallel breadth-first search.
//
// A layer is the states first reached after a number of rounds. It is expanded in waves: the layer
// itself, then the partials that it led to, then the partials that those led to. Partials are
// merged across the whole wave and then forgotten; states go to the visited set and, if new, the
// next layer. A wave too small to share stays on one thread and costs no barrier and no sweep of a
// table.
//
// To rebuild a win, each record carries the id of the state from which its round began.
#pragma once

#include "search/search.hpp"

namespace seize::search {

[[nodiscard]] Result bfs(const Space& space, const Options& options, const Budget& budget);

}  // namespace seize::search
