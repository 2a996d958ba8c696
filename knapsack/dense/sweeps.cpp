#include "knapsack/dense/sweeps.hpp"

#include <algorithm>
#include <utility>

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

// Reads the vectors that lie `weight` cells below an aligned one and below those that follow it.
template <typename Lane>
class Shifted {
 public:
  Shifted(const Lane* cell, std::size_t weight) : from_(cell - weight) {}

  HWY_INLINE hn::Vec<Tag<Lane>> next() {
    return hn::LoadU(Tag<Lane>(), std::exchange(from_, from_ + hn::Lanes(Tag<Lane>())));
  }

 private:
  const Lane* from_;
};

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
// A vector as wide as a cache line nearly always straddles two. It is quicker to load each line
// once and splice neighbours, for which Highway 1.0 has no operation. The weight is not 0.
template <>
class Shifted<std::uint32_t> {
 public:
  Shifted(const std::uint32_t* cell, std::size_t weight)
      : from_(cell - weight - (0 - weight) % lanes),
        picks_(hn::Iota(Tag<std::uint32_t>(), (0 - weight) % lanes).raw),
        low_(_mm512_load_si512(from_)) {}

  HWY_INLINE hn::Vec<Tag<std::uint32_t>> next() {
    from_ += lanes;
    const __m512i low = low_;
    low_ = _mm512_load_si512(from_);
    asm("" : "+v"(low_));  // Or GCC loads the line again for its second use.
    return {_mm512_permutex2var_epi32(low, picks_, low_)};
  }

 private:
  static constexpr std::size_t lanes = 16;

  const std::uint32_t* from_;
  __m512i picks_;
  __m512i low_;
};
#endif

// Updates `Count` vectors from `cell` up with an item that fits in all of their lanes. Every load
// comes before the first store. This recurses because scalable vectors cannot be put in an array.
template <std::size_t Count, typename Lane>
HWY_INLINE void relax_run(Lane* cell, Shifted<Lane> below, hn::Vec<Tag<Lane>> profit) {
  const Tag<Lane> tag;
  const auto best = hn::Max(hn::Load(tag, cell), hn::Add(below.next(), profit));
  if constexpr (Count > 1) relax_run<Count - 1>(cell + hn::Lanes(tag), below, profit);
  hn::Store(best, tag, cell);
}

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
  if (decision.size() == 1 && weight > 0) {
    const auto profit = hn::Set(tag, static_cast<Lane>(decision.front().profit));
    // Long runs save the loop's bookkeeping, and keep loads from queueing behind stores.
    constexpr std::size_t run = 8;
    for (; at >= lowest + run * lanes; at -= run * lanes) {
      Lane* const first = cells + at - run * lanes;
      relax_run<run>(first, Shifted<Lane>(first, weight), profit);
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
