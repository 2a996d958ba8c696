#include "search/team.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <optional>

namespace seize::search {

struct Team::Arena {
  explicit Arena(int size) : arena(size) {
    // TBB would otherwise stop at the number of cores.
    if (size > tbb::info::default_concurrency()) {
      allowance.emplace(tbb::global_control::max_allowed_parallelism, size);
    }
  }

  std::optional<tbb::global_control> allowance;
  tbb::task_arena arena;
};

Team::Team(unsigned size) : size_(size) {}
Team::~Team() = default;

void Team::run(const std::function<void(unsigned)>& work) {
  if (size_ == 1) return work(0);
  if (!arena_) arena_ = std::make_unique<Arena>(static_cast<int>(size_));
  arena_->arena.execute([&] { tbb::parallel_for(0U, size_, work, tbb::simple_partitioner()); });
}

}  // namespace seize::search
