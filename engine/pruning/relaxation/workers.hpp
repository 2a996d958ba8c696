// A parallel loop in which each thread has its own tool, made when it first needs one.
//
// It includes oneTBB, so only source files include it.
#pragma once

#include <tbb/enumerable_thread_specific.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cstddef>

namespace seize::pruning::relaxation {

template <class Tool>
class Workers {
 public:
  template <class Make>
  Workers(unsigned threads, Make make) : threads_(threads), tools_(make) {}

  // The calling thread's tool.
  Tool& local() { return tools_.local(); }

  // Calls `work(index, tool)` for each index below `count`, and passes on its first exception.
  template <class Work>
  void for_each(std::size_t count, Work work) {
    const auto visit = [&](std::size_t index) { work(index, tools_.local()); };
    if (threads_ == 1 || count < least_for_threads) {
      for (std::size_t index = 0; index < count; ++index) visit(index);
      return;
    }
    tbb::task_arena(std::min(static_cast<int>(threads_), tbb::info::default_concurrency()))
        .execute([&] { tbb::parallel_for(std::size_t{0}, count, visit); });
  }

 private:
  static constexpr std::size_t least_for_threads = 8;

  unsigned threads_;
  tbb::enumerable_thread_specific<Tool> tools_;
};

}  // namespace seize::pruning::relaxation
