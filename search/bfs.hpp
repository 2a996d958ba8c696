// Layered, parallel breadth-first search.
//
// A layer is the states first reached after a number of rounds. It is expanded in waves: the layer
// itself, then the partials that it led to, then the partials that those led to. Partials are
// merged across the whole wave and then forgotten; states go to the visited set and, if new, the
// next layer.
//
// The search can pause in any wave and be written out (layer_snapshot.hpp). That is how it is
// saved, how it moves to disk when memory runs out, and how it spreads over a cluster: the leader
// searches alone, with no messages, until a wave is wide enough to share.
#pragma once

#include "search/search.hpp"

namespace seize::search {

[[nodiscard]] Result bfs(const Space& space, const Options& options, const Budget& budget);

// What a follower does with an order from the leader's `bfs`.
void follow_bfs(const Space& space, Options options, const Budget& budget, std::string_view order);

}  // namespace seize::search
