// The threads of a search, on oneTBB. They start when first needed, so a small job starts none.
#pragma once

#include <functional>
#include <memory>

namespace seize::search {

class Team {
 public:
  explicit Team(unsigned size);
  ~Team();

  [[nodiscard]] unsigned size() const { return size_; }

  // Calls work(0) .. work(size - 1) and waits for them all. They run at the same time as far as
  // there are threads, so none may wait for another to begin. An exception passes to the caller.
  void run(const std::function<void(unsigned worker)>& work);

 private:
  struct Arena;

  unsigned size_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace seize::search
