// A parallel loop in which each thread has its own tool, made when it first needs one.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>

#include "support/team.hpp"

namespace seize::relaxation {

// Calls `work(index, tool)` for each index below `count`, with a tool from `make()` for each of at
// most `most_tools` threads. The first exception ends the loop, and is passed on.
template <class Make, class Work>
void for_each_index(Team& team, std::size_t count, std::size_t most_tools, Make make, Work work) {
  constexpr std::size_t least_for_threads = 8;
  const std::size_t chunk = 1 + count / (std::size_t{256} * team.size());
  std::atomic<std::size_t> next = 0;
  const auto serve = [&](unsigned worker) {
    if (worker >= most_tools || next >= count) return;
    try {
      auto tool = make();
      for (std::size_t first = 0; (first = next.fetch_add(chunk)) < count;) {
        const std::size_t end = std::min(first + chunk, count);
        for (std::size_t index = first; index < end; ++index) work(index, tool);
      }
    } catch (...) {
      next = count;
      throw;
    }
  };
  count < least_for_threads || most_tools == 1 ? serve(0) : team.run(serve);
}

}  // namespace seize::relaxation
