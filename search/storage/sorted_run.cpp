#include "search/storage/sorted_run.hpp"

#include <array>
#include <bit>
#include <numeric>

namespace seize::search {
namespace {

constexpr int digit_bits = 11;

// One stable pass of a radix sort. A Stride above 0 is known to the compiler.
template <std::size_t Stride>
void sort_by_digit(Records from, Word* to, std::size_t word, int shift) {
  constexpr Word digits = 1 << digit_bits;
  const std::size_t stride = Stride > 0 ? Stride : from.stride;
  const Word* const end = from[from.count];
  std::array<std::size_t, digits> places{};
  for (const Word* record = from.data; record != end; record += stride) {
    places[(record[word] >> shift) % digits] += stride;
  }
  std::exclusive_scan(places.begin(), places.end(), places.begin(), std::size_t{0});
  for (const Word* record = from.data; record != end; record += stride) {
    std::size_t& place = places[(record[word] >> shift) % digits];
    hashing::copy_key(to + std::exchange(place, place + stride), record, stride);
  }
}

// Wide keys would take many passes, and a few keys are not worth one.
void sort_by_comparison(Records from, Word* to, std::size_t words) {
  // The order is worked out at the end of `to`, where no record lands on a number still needed.
  Word* const order = to + from.count * (from.stride - 1);
  std::iota(order, order + from.count, 0);
  std::sort(order, order + from.count,
            [&](Word a, Word b) { return precedes(from[a], from[b], words); });
  for (std::size_t i = 0; i < from.count; ++i) {
    hashing::copy_key(to + i * from.stride, from[order[i]], from.stride);
  }
}

}  // namespace

Word* sort_records(Word* records, Word* spare, std::size_t count, std::size_t words,
                   std::size_t stride) {
  if (words > 2 || count < 512) {
    sort_by_comparison({records, count, stride}, spare, words);
    return spare;
  }
  const auto pass = std::array{sort_by_digit<1>, sort_by_digit<2>, sort_by_digit<3>}[stride - 1];
  for (std::size_t word = 0; word < words; ++word) {
    Word varying = 0;
    for (std::size_t i = 0; i < count; ++i) varying |= records[i * stride + word] ^ records[word];
    while (varying != 0) {
      const int shift = std::countr_zero(varying);
      pass({records, count, stride}, spare, word, shift);
      std::swap(records, spare);
      varying &= ~(((Word{1} << digit_bits) - 1) << shift);
    }
  }
  return records;
}

RunWriter::RunWriter(std::shared_ptr<ScratchFile> file, std::size_t words, std::size_t stride,
                     BlockEncoder& encoder, const Budget& budget)
    : run_{std::move(file), words, stride, ChargedVector<SortedRun::Block>(budget),
           ChargedVector<Word>(budget)},
      encoder_(encoder),
      block_(block_records(stride) * stride) {}

SharedRun RunWriter::finish() {
  if (filled_ > 0) write_block();
  return std::make_shared<const SortedRun>(std::move(run_));
}

void RunWriter::write_block() {
  const Records records{block_.data(), std::exchange(filled_, 0) / run_.stride, run_.stride};
  const std::string_view frame = encoder_.encode(records);
  run_.blocks.push_back({run_.file->append(frame), static_cast<std::uint32_t>(frame.size()),
                         static_cast<std::uint32_t>(records.count)});
  const Word* const last = records[records.count - 1];
  run_.last_keys.insert(run_.last_keys.end(), last, last + run_.words);
  run_.count += records.count;
}

bool RunReader::contains(const Word* key) {
  const std::size_t words = run_->words;
  const auto ends_before = [&](std::size_t block) {
    return precedes(&run_->last_keys[block * words], key, words);
  };
  if (next_block_ == 0 || ends_before(next_block_ - 1)) {
    while (next_block_ < run_->blocks.size() && ends_before(next_block_)) ++next_block_;
    if (!read_block()) return false;
  }
  while (precedes(&block_[place_], key, words)) place_ += run_->stride;
  return hashing::equal_keys(&block_[place_], key, words);
}

void RunReader::for_each(const RecordVisitor& visit) {
  while (read_block()) {
    visit_in_batches({block_.data(), block_.size() / run_->stride, run_->stride}, visit);
  }
}

bool RunReader::read_block() {
  if (next_block_ == run_->blocks.size()) return false;
  const SortedRun::Block& block = run_->blocks[next_block_++];
  std::string frame(block.bytes, '\0');
  run_->file->read(block.offset, frame);
  block_.resize(block.count * run_->stride);
  decoder_->decode(frame, block.count, run_->stride, block_.data());
  place_ = 0;
  return true;
}

RunMerger::RunMerger(std::span<const SharedRun> runs, BlockDecoder& decoder) {
  readers_.reserve(runs.size());
  for (const SharedRun& run : runs) {
    words_ = run->words;
    RunReader& reader = readers_.emplace_back(run, decoder);
    if (const Word* first = reader.next()) heap_.push_back({first, &reader});
  }
  std::ranges::sort(heap_, [&](Head a, Head b) { return precedes(a.record, b.record, words_); });
}

const Word* RunMerger::next() {
  while (!heap_.empty() && !given_.empty() &&
         hashing::equal_keys(heap_[0].record, given_.data(), words_)) {
    advance_top();
  }
  if (heap_.empty()) return nullptr;
  given_.resize(words_);
  hashing::copy_key(given_.data(), heap_[0].record, words_);
  return heap_[0].record;
}

// A run often stays at the top, which this finds in two comparisons and std::pop_heap would not.
void RunMerger::advance_top() {
  Head moved{heap_[0].reader->next(), heap_[0].reader};
  if (moved.record == nullptr) {
    moved = heap_.back();
    heap_.pop_back();
    if (heap_.empty()) return;
  }
  const std::size_t size = heap_.size();
  std::size_t place = 0;
  for (std::size_t child = 1; child < size; child = 2 * place + 1) {
    if (child + 1 < size && precedes(heap_[child + 1].record, heap_[child].record, words_)) ++child;
    if (!precedes(heap_[child].record, moved.record, words_)) break;
    heap_[std::exchange(place, child)] = heap_[child];
  }
  heap_[place] = moved;
}

}  // namespace seize::search
