// A LayerStore in sorted, compressed runs on disk, with delayed duplicate detection (Korf,
// "Best-First Frontier Search with Delayed Duplicate Detection").
//
// Offered records pass a filter that may forget, gather in each worker's buffer, and are written as
// sorted runs. A wave of partials is the merge of its runs. A layer is the merge of its runs, less
// the states of earlier layers, which lie in a few runs of falling length. Since waves are expanded
// in the order of their keys, equal successors tend to come close together, where the filter
// catches them.
#pragma once

#include "search/layer_store.hpp"
#include "search/search.hpp"

namespace seize::search {

// It takes most of the memory that the budget has left.
[[nodiscard]] std::unique_ptr<LayerStore> make_disk_store(const RecordFormat& format,
                                                          const Options& options,
                                                          const Budget& budget);

}  // namespace seize::search
