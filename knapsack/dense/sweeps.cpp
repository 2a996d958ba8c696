#include "knapsack/dense/sweeps.hpp"

#include <algorithm>

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "knapsack/dense/sweeps.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace seize::knapsack::dense::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <typename Lane>
using Tag = hn::CappedTag<Lane, granule>;

// Updates the vector at `cell` with an item that fits in all of its lanes.
template <typename Lane>
HWY_INLINE void relax(Lane* cell, std::size_t weight, hn::Vec<Tag<Lane>> profit) {
  const Tag<Lane> tag;
  const auto taken = hn::Add(hn::LoadU(tag, cell - weight), profit);
  hn::Store(hn::Max(hn::Load(tag, cell), taken), tag, cell);
}

// Updates the vector at index `at` with items that may fit in only some of its lanes, or in none.
template <typename Lane>
HWY_INLINE void relax_any(Lane* cells, std::size_t at, Decision decision) {
  const Tag<Lane> tag;
  auto best = hn::Load(tag, cells + at);
  for (const Item& item : decision) {
    const auto weight = static_cast<std::size_t>(item.weight);
    if (weight >= at + hn::Lanes(tag)) break;
    auto taken =
        hn::Add(hn::LoadU(tag, cells + at - weight), hn::Set(tag, static_cast<Lane>(item.profit)));
    if (weight > at) taken = hn::IfThenZeroElse(hn::FirstN(tag, weight - at), taken);
    best = hn::Max(best, taken);
  }
  hn::Store(best, tag, cells + at);
}

template <typename Lane>
void take_once(Lane* cells, std::size_t begin, std::size_t end, Decision decision) {
  const Tag<Lane> tag;
  const std::size_t lanes = hn::Lanes(tag);
  const auto weight = static_cast<std::size_t>(decision.front().weight);
  const std::size_t lowest = std::max(begin, weight);
  std::size_t at = end;
  if (decision.size() == 1) {
    const auto profit = hn::Set(tag, static_cast<Lane>(decision.front().profit));
    // Unrolled, or the loop's own bookkeeping takes a third of the time.
    for (; at >= lowest + 4 * lanes; at -= 4 * lanes) {
      relax(cells + at - lanes, weight, profit);
      relax(cells + at - 2 * lanes, weight, profit);
      relax(cells + at - 3 * lanes, weight, profit);
      relax(cells + at - 4 * lanes, weight, profit);
    }
    for (; at >= lowest + lanes; at -= lanes) relax(cells + at - lanes, weight, profit);
  }
  for (; at > lowest; at -= lanes) relax_any(cells, at - lanes, decision);
}

template <typename Lane>
void take_repeatedly(Lane* cells, std::size_t begin, std::size_t end, const Item& item) {
  const Tag<Lane> tag;
  const std::size_t lanes = hn::Lanes(tag);
  const auto weight = static_cast<std::size_t>(item.weight);
  const auto profit = hn::Set(tag, static_cast<Lane>(item.profit));
  std::size_t at = std::max(begin, weight - weight % lanes);
  if (at < weight && at < end) {
    relax_any(cells, at, Decision(&item, 1));
    at += lanes;
  }
  for (; at < end; at += lanes) relax(cells + at, weight, profit);
}

template <typename Lane>
constexpr Sweeps<Lane> sweeps_for{take_once<Lane>, take_repeatedly<Lane>};

const SweepsByLane* target_sweeps() {
  static constexpr SweepsByLane sweeps{sweeps_for<std::uint16_t>, sweeps_for<std::uint32_t>,
                                       sweeps_for<std::int64_t>};
  return &sweeps;
}

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace
}  // namespace seize::knapsack::dense::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace seize::knapsack {
namespace dense {

HWY_EXPORT(target_sweeps);
HWY_EXPORT(target_name);

const SweepsByLane& best_sweeps() { return *HWY_DYNAMIC_DISPATCH(target_sweeps)(); }

static const char* best_target_name() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

}  // namespace dense

std::string_view simd_target() { return dense::best_target_name(); }

}  // namespace seize::knapsack
#endif
