// Records on disk in the order of their keys, each key once, in compressed blocks.
//
// Keys are ordered as numbers, the last word being the highest. Memory holds the last key of every
// block, so that a reader can skip blocks unread.
#pragma once

#include <span>

#include "search/storage/scratch_file.hpp"
#include "search/storage/sections.hpp"
#include "support/memory.hpp"

namespace seize::search {

[[nodiscard]] inline bool precedes(const Word* a, const Word* b, std::size_t words) {
  std::size_t word = words - 1;
  while (word > 0 && a[word] == b[word]) --word;
  return a[word] < b[word];
}

// Sorts `count` records by key and returns where they now lie: in `records` or in `spare`.
[[nodiscard]] Word* sort_records(Word* records, Word* spare, std::size_t count, std::size_t words,
                                 std::size_t stride);

struct SortedRun {
  struct Block {
    std::uint64_t offset;
    std::uint32_t bytes;
    std::uint32_t count;
  };

  std::shared_ptr<ScratchFile> file;  // which other runs may share
  std::size_t words;
  std::size_t stride;
  ChargedVector<Block> blocks;
  ChargedVector<Word> last_keys;
  std::uint64_t count = 0;
};
using SharedRun = std::shared_ptr<const SortedRun>;

class RunWriter {
 public:
  // A record is cut to `stride` words.
  RunWriter(std::shared_ptr<ScratchFile> file, std::size_t words, std::size_t stride,
            BlockEncoder& encoder, const Budget& budget);

  // Keys must rise.
  void add(const Word* record) {
    hashing::copy_key(&block_[filled_], record, run_.stride);
    filled_ += run_.stride;
    if (filled_ == block_.size()) write_block();
  }
  [[nodiscard]] SharedRun finish();

 private:
  void write_block();

  SortedRun run_;
  BlockEncoder& encoder_;
  std::vector<Word> block_;
  std::size_t filled_ = 0;
};

class RunReader {
 public:
  static constexpr std::size_t memory_bytes = block_words * sizeof(Word);

  RunReader(SharedRun run, BlockDecoder& decoder) : run_(std::move(run)), decoder_(&decoder) {}

  // Null at the end. Valid until the next call.
  [[nodiscard]] const Word* next() {
    if (place_ == block_.size() && !read_block()) return nullptr;
    return &block_[std::exchange(place_, place_ + run_->stride)];
  }
  // Moves past all smaller keys. The keys asked about must rise.
  [[nodiscard]] bool contains(const Word* key);
  // From the start, with no other call before it.
  void for_each(const RecordVisitor& visit);

 private:
  bool read_block();

  SharedRun run_;
  BlockDecoder* decoder_;
  std::size_t next_block_ = 0;
  std::vector<Word> block_;
  std::size_t place_ = 0;
};

// Gives each key of several runs once, in order.
class RunMerger {
 public:
  RunMerger(std::span<const SharedRun> runs, BlockDecoder& decoder);

  // Null at the end. Valid until the next call.
  [[nodiscard]] const Word* next();

 private:
  struct Head {
    const Word* record;
    RunReader* reader;
  };
  void advance_top();

  std::size_t words_ = 1;
  std::vector<RunReader> readers_;
  std::vector<Head> heap_;
  std::vector<Word> given_;  // the key last returned, which is still at the top
};

}  // namespace seize::search
