// Records waiting to be expanded. Each worker appends to a log of its own; `seal` turns what was
// appended into the next batch of work, with no copying, while the logs go on growing behind it.
#pragma once

#include <deque>
#include <vector>

#include "search/successors.hpp"
#include "support/memory.hpp"

namespace seize::search {

class Frontier {
 public:
  // Whether records outlive the seal after theirs, so that `find` can reach them.
  enum class History : std::uint8_t { kept, dropped };

  // Records that lie together and have consecutive ids.
  struct Run {
    Records records;
    Word first_id = 0;
  };

  Frontier(std::size_t stride, unsigned workers, History history, const Budget& budget);

  // Room for `count` records, which exist once committed. Only that worker may call these.
  [[nodiscard]] Word* reserve(unsigned worker, std::size_t count);
  void commit(unsigned worker, std::size_t count) { logs_[worker].blocks.back().count += count; }

  // No worker may be active.
  void seal();

  // The sealed records are numbered from 0 to size() - 1.
  [[nodiscard]] std::uint64_t size() const { return size_; }
  // At least one and at most `most` of them, from number `position`.
  [[nodiscard]] Run run_at(std::uint64_t position, std::uint64_t most) const;
  [[nodiscard]] const Word* find(Word id) const;

 private:
  struct Block {
    Charge charge;
    Pages pages;
    Word first_id = 0;
    std::size_t count = 0;
  };
  struct alignas(cache_line_bytes) Log {
    std::deque<Block> blocks;
    Word sealed_end = 0;  // an id
    std::size_t unsealed_block = 0;
  };

  void add_block(unsigned worker, std::size_t records);
  void seal(Log& log);

  std::size_t stride_;
  History history_;
  const Budget& budget_;
  std::vector<Log> logs_;
  std::vector<Run> runs_;
  std::vector<std::uint64_t> run_starts_;
  std::uint64_t size_ = 0;
};

}  // namespace seize::search
