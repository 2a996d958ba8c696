// Rebuilds a win from the links of a breadth-first search.
//
// A link is only a hash, so each layer is scanned for the states that have it. The true parent is
// always among them. If there are several, their rounds are played to see which one it is.
#pragma once

#include "search/cluster.hpp"
#include "search/layer_store.hpp"
#include "search/search.hpp"

namespace seize::search {

// `winner` is a record, met after `round` full rounds, whose expansion wins. Every rank calls it.
[[nodiscard]] Trail trace_win(const Space& space, const RecordFormat& format, LayerStore& store,
                              Cluster& cluster, Rounds round, const Word* winner);

}  // namespace seize::search
