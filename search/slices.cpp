#include "search/slices.hpp"

#include <algorithm>
#include <numeric>

#include "support/team.hpp"

namespace seize::search {

void SlicePlanner::learn() {
  if (keys_ > 0) {
    const double latest = static_cast<double>(widest_) / static_cast<double>(keys_);
    partials_a_key_ = has_next() ? (partials_a_key_ + latest) / 2 : latest;
  }
  keys_ = widest_ = 0;
}

bool SlicePlanner::begin_layer(std::uint64_t size, std::uint64_t most) {
  keys_left_ = 0;
  learn();
  keys_ = size;
  most_ = most;
  return size > 1 && partials_a_key_ * static_cast<double>(size) > 2 * static_cast<double>(most);
}

void SlicePlanner::cut(std::vector<Word> bucket_sizes) {
  bucket_sizes_ = std::move(bucket_sizes);
  keys_left_ = std::reduce(bucket_sizes_.begin(), bucket_sizes_.end());
  keys_ = end_ = 0;
}

std::size_t SlicePlanner::next() {
  learn();
  while (has_next() && static_cast<double>(keys_) * partials_a_key_ < static_cast<double>(most_)) {
    keys_ += bucket_sizes_[end_];
    keys_left_ -= bucket_sizes_[end_++];
  }
  return end_;
}

SlicedStore::SlicedStore(std::unique_ptr<LayerStore> store, const RecordFormat& format,
                         const Budget& budget)
    : store_(std::move(store)), format_(format), charge_(budget) {}

std::vector<Word> SlicedStore::cut(Kind kind, std::uint64_t size, std::span<const Word> mask) {
  std::vector<Word> sizes(buckets);
  const std::uint64_t bytes = size * format_.stride * sizeof(Word);
  if (size == 0 || bytes > charge_.budget().available_bytes() / 2) return sizes;
  charge_.set(bytes);
  records_ = Pages(bytes);
  sort(kind, size, mask);
  for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
    sizes[bucket] = starts_[bucket + 1] - starts_[bucket];
  }
  first_ = end_ = 0;
  return sizes;
}

// A counting sort. Neighbours in a wave often share a bucket, and then share a visit to its count.
void SlicedStore::sort(Kind kind, std::uint64_t size, std::span<const Word> mask) {
  constexpr std::uint64_t keys_a_thread = 1 << 14;
  Team team(std::min<std::uint64_t>(charge_.budget().threads(), 1 + size / keys_a_thread));
  std::vector<std::atomic<std::uint64_t>> places(buckets);
  const auto for_each_run = [&](const auto& visit) {
    store_->rewind();
    team.run([&](unsigned worker) {
      std::vector<Word> masked(mask.size());
      const auto bucket_of = [&](const Word* key) {
        for (std::size_t i = 0; i < mask.size(); ++i) masked[i] = key[i] & mask[i];
        return hashing::scale(portable_hash(masked.data(), mask.size()), buckets);
      };
      const RecordVisitor split = [&](Records keys) {
        for (std::size_t first = 0, end = 1; first < keys.count; first = end++) {
          const std::size_t bucket = bucket_of(keys[first]);
          while (end < keys.count && bucket_of(keys[end]) == bucket) ++end;
          visit(keys.slice(first, end - first), places[bucket].fetch_add(end - first));
        }
      };
      while (store_->take(worker, hashing::batch_keys, split)) {
      }
    });
  };
  for_each_run([](Records /*run*/, std::uint64_t /*place*/) {});
  starts_ = {0};
  for (auto& place : places) starts_.push_back(starts_.back() + place.exchange(starts_.back()));
  for_each_run([&](Records run, std::uint64_t place) {
    Word* record = records_.as<Word>() + place * run.stride;
    std::copy(run[0], run[run.count], record);
    if (kind == Kind::partial || !format_.linked) return;
    for (std::size_t i = 0; i < run.count; ++i, record += run.stride) {
      record[format_.words] = format_.link_to(record);
    }
  });
}

std::uint64_t SlicedStore::open_slice(std::size_t end) {
  first_ = taken_ = end_;
  end_ = starts_[end];
  is_serving_ = true;
  return end_ - first_;
}

Records SlicedStore::range(std::uint64_t first, std::uint64_t end) const {
  return Records{records_.as<Word>(), 0, format_.stride}.slice(first, end - first);
}

bool SlicedStore::take(unsigned worker, std::size_t most, const RecordVisitor& visit) {
  if (!is_serving_) return store_->take(worker, most, visit);
  const std::uint64_t first = taken_.fetch_add(most);
  if (first >= end_) return false;
  visit(range(first, std::min(first + most, end_)));
  return true;
}

std::uint64_t SlicedStore::seal(Kind kind) {
  is_serving_ = false;
  if (is_cut() && end_ == starts_.back()) {
    starts_.clear();
    records_ = {};
    charge_.set(0);
  }
  return store_->seal(kind);
}

void SlicedStore::rewind() {
  taken_ = first_;
  if (!is_serving_) store_->rewind();
}

void SlicedStore::scan(Part part, const RecordVisitor& visit) {
  store_->scan(part, visit);
  if (part != Part::unexpanded || !is_cut()) return;
  const std::uint64_t first = is_serving_ ? std::min(taken_.load(), end_) : end_;
  visit_in_batches(range(first, starts_.back()), visit);
}

}  // namespace seize::search
