// A LayerStore that tells new records from old ones at once, by exact sets in memory.
#pragma once

#include "search/layer_store.hpp"
#include "search/search.hpp"

namespace seize::search {

[[nodiscard]] std::unique_ptr<LayerStore> make_memory_store(const RecordFormat& format,
                                                            const Options& options,
                                                            const Budget& budget);

}  // namespace seize::search
