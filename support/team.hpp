// The threads of a job. They start when first needed, so a small job starts none, and if the
// system grants fewer, those do all the work.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace seize {

class Team {
 public:
  explicit Team(unsigned size);
  ~Team();

  [[nodiscard]] unsigned size() const { return size_; }

  // Calls work(0) .. work(size - 1) and waits for them all. They run at the same time as far as
  // there are threads, so none may wait for another to begin. An exception passes to the caller.
  void run(const std::function<void(unsigned worker)>& work);

  // Cuts the numbers below `count` into parts of about `grain`, and shares those out. One part
  // alone is done by the caller.
  void share(std::size_t count, std::size_t grain,
             const std::function<void(std::size_t first, std::size_t end)>& work);

  // How long the calling thread has spent in `run`, of any team. The rest of its time is serial.
  [[nodiscard]] static double parallel_seconds();

 private:
  class Pool;

  unsigned size_;
  std::unique_ptr<Pool> pool_;
};

}  // namespace seize
