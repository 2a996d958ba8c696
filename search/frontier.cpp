#include "search/frontier.hpp"

#include <algorithm>
#include <bit>

namespace seize::search {
namespace {

// An id is a worker's number, and then the record's place in that worker's log.
constexpr int log_place_bits = 44;

}  // namespace

Frontier::Frontier(std::size_t stride, unsigned workers, History history, const Budget& budget)
    : stride_(stride), history_(history), budget_(budget), logs_(workers) {}

Word* Frontier::reserve(unsigned worker, std::size_t count) {
  std::deque<Block>& blocks = logs_[worker].blocks;
  if (blocks.empty() ||
      (blocks.back().count + count) * stride_ * sizeof(Word) > blocks.back().pages.bytes()) {
    add_block(worker, count);
  }
  return blocks.back().pages.as<Word>() + blocks.back().count * stride_;
}

// Blocks double with the length of the log, up to a huge page or a small share of the memory.
void Frontier::add_block(unsigned worker, std::size_t records) {
  std::deque<Block>& blocks = logs_[worker].blocks;
  const Word first_id = blocks.empty() ? Word{worker} << log_place_bits
                                       : blocks.back().first_id + blocks.back().count;
  const std::size_t record_bytes = stride_ * sizeof(Word);
  const std::uint64_t held = blocks.empty() ? 0 : (first_id - blocks[0].first_id) * record_bytes;
  const std::uint64_t share = budget_.limits().memory_bytes / (64 * logs_.size());
  const std::size_t usual = std::bit_floor(std::min({2 * held, share, huge_page_bytes}));
  const std::size_t bytes = std::max({usual, std::size_t{1} << 16, records * record_bytes});
  blocks.push_back({Charge(budget_, bytes), Pages(bytes), first_id});
}

void Frontier::seal() {
  runs_.clear();
  run_starts_.clear();
  size_ = 0;
  for (Log& log : logs_) {
    if (!log.blocks.empty()) seal(log);
  }
}

void Frontier::seal(Log& log) {
  for (; history_ == History::dropped && log.unsealed_block > 0; --log.unsealed_block) {
    log.blocks.pop_front();
  }
  for (std::size_t index = log.unsealed_block; index < log.blocks.size(); ++index) {
    const Block& block = log.blocks[index];
    const Word first_id = std::max(block.first_id, log.sealed_end);
    const std::size_t skipped = first_id - block.first_id;
    if (skipped == block.count) continue;
    const Records all{block.pages.as<Word>(), block.count, stride_};
    runs_.push_back({all.slice(skipped, block.count - skipped), first_id});
    run_starts_.push_back(size_);
    size_ += block.count - skipped;
  }
  log.unsealed_block = log.blocks.size() - 1;
  log.sealed_end = log.blocks.back().first_id + log.blocks.back().count;
}

Frontier::Run Frontier::run_at(std::uint64_t position, std::uint64_t most) const {
  const auto index = std::ranges::upper_bound(run_starts_, position) - run_starts_.begin() - 1;
  const auto& [records, first_id] = runs_[index];
  const std::uint64_t skipped = position - run_starts_[index];
  return {records.slice(skipped, std::min(most, records.count - skipped)), first_id + skipped};
}

const Word* Frontier::find(Word id) const {
  const std::deque<Block>& blocks = logs_[id >> log_place_bits].blocks;
  const Block& block = *std::prev(std::ranges::upper_bound(blocks, id, {}, &Block::first_id));
  return block.pages.as<Word>() + (id - block.first_id) * stride_;
}

}  // namespace seize::search
