#include "knapsack/exact/problem.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace seize::knapsack::exact {
namespace {

constexpr std::size_t sample_size = 32;
constexpr std::size_t fewest_worth_sampling = 2000;

// Moves the entries that pass to the front. Unlike std::partition it has no branch to mispredict,
// which matters because this pass is most of the time on easy instances.
template <typename Predicate>
std::size_t move_to_front(std::span<Entry> entries, const Predicate& passes) {
  std::size_t count = 0;
  for (Entry& place : entries) {
    const Entry entry = place;
    place = entries[count];
    entries[count] = entry;
    count += passes(entry) ? 1U : 0U;
  }
  return count;
}

// The median of three, drawn from scattered places so that no ordinary order is a bad case.
Item choose_pivot(std::span<const Entry> entries) {
  const std::size_t size = entries.size();
  const std::size_t scatter = (size * 0x9E3779B97F4A7C15U >> 32) % size;
  const auto [high, low] = std::minmax(entries[scatter], entries[size / 2], more_efficient);
  return std::clamp(entries[size - 1 - scatter], high, low, more_efficient);
}

// Estimates the critical item from a sample, and errs towards the middle, so that the pivot mostly
// leaves it in a small part of the entries (after Floyd and Rivest).
Item aim_pivot(std::span<const Entry> entries, std::int64_t room) {
  constexpr std::size_t margin = 2;
  std::array<Item, sample_size> sample;
  const std::size_t stride = entries.size() / sample_size;
  for (std::size_t i = 0; i < sample_size; ++i) sample[i] = entries[i * stride + i * i % stride];
  std::ranges::sort(sample, more_efficient);
  room /= static_cast<std::int64_t>(stride);
  std::size_t rank = 0;
  while (rank + 1 < sample_size && sample[rank].weight <= room) room -= sample[rank++].weight;
  return sample[rank < sample_size / 2 ? rank + margin : rank - margin];
}

// Adds all the entries to the packing if they fit together.
bool take_all(std::span<const Entry> entries, Greedy& greedy) {
  Wide profit = 0;
  Wide weight = 0;
  for (const Entry& entry : entries) {
    profit += entry.profit;
    weight += entry.weight;
  }
  if (weight > greedy.room) return false;
  greedy = {greedy.count + entries.size(), greedy.profit + profit,
            greedy.room - static_cast<std::int64_t>(weight)};
  return true;
}

}  // namespace

// Quickselect by weight (Balas and Zemel).
Greedy partition_greedy(std::span<Entry> entries, std::int64_t capacity) {
  Greedy greedy{.room = capacity};
  // Aiming is for the first rounds only, since skewed weights can make it miss every time.
  for (int round = 0; !entries.empty(); ++round) {
    const bool aims = round < 2 && entries.size() >= fewest_worth_sampling;
    const Item pivot = aims ? aim_pivot(entries, greedy.room) : choose_pivot(entries);
    const auto is_better = [&](const Item& item) { return more_efficient(item, pivot); };
    // An aimed pivot is mostly far from the median, where branches are easy to predict.
    const std::size_t better =
        aims ? static_cast<std::size_t>(std::partition(entries.begin(), entries.end(), is_better) -
                                        entries.begin())
             : move_to_front(entries, is_better);
    if (!take_all(entries.first(better), greedy)) {
      entries = entries.first(better);
      continue;
    }
    entries = entries.subspan(better);
    // With nothing better than the pivot, only its equals can make progress.
    if (better == 0) {
      const std::size_t equal =
          move_to_front(entries, [&](const Item& item) { return !more_efficient(pivot, item); });
      for (std::size_t i = 0; i < equal; ++i) {
        if (!take_all(entries.subspan(i, 1), greedy)) return greedy;
      }
      entries = entries.subspan(equal);
    }
  }
  return greedy;
}

Problem::Problem(std::vector<Entry> entries, std::int64_t capacity)
    : entries_(std::move(entries)), capacity_(capacity) {
  const Greedy greedy = partition_greedy(entries_, capacity);
  packed_count_ = greedy.count;
  greedy_profit_ = narrow(greedy.profit);
  greedy_room_ = greedy.room;
  critical_ = entries_[packed_count_];
}

Incumbent Problem::topped_up() const {
  Entry best;
  for (const Entry& entry : left_out()) {
    const std::int64_t gain = entry.weight <= greedy_room_ ? entry.profit : 0;
    if (gain > best.profit) best = entry;
  }
  return {greedy_profit_ + best.profit, best.profit > 0 ? Flips{best.id} : Flips{}};
}

std::int64_t Problem::fractional_bound() const {
  return narrow(greedy_profit_ + Wide{greedy_room_} * critical_.profit / critical_.weight);
}

void Problem::mark(const Flips& flips, std::span<std::uint8_t> taken) const {
  for (const Entry& entry : packed()) taken[entry.id] = 1;
  for (const std::size_t id : flips) taken[id] ^= 1U;
}

Remainder Problem::remainder(std::int64_t profit) const {
  Remainder rest{.entries = {}, .capacity = greedy_room_, .settled = {greedy_profit_, {}}};
  for (const Entry& entry : packed()) {
    if (may_improve(removal(entry), profit)) {
      rest.entries.push_back(entry);
      rest.capacity += entry.weight;
      rest.settled.profit -= entry.profit;
      rest.settled.flips.push_back(entry.id);
    }
  }
  for (const Entry& entry : left_out()) {
    if (entry.weight <= rest.capacity && may_improve(entry, profit)) rest.entries.push_back(entry);
  }
  return rest;
}

}  // namespace seize::knapsack::exact
