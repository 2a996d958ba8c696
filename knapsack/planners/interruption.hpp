// The planners stop as the kernels do: they poll Options::should_stop, and throw LimitReached.
#pragma once

#include "knapsack/kernels.hpp"

namespace seize::planners {

using knapsack::LimitReached;
using knapsack::Options;

inline void check_stop(const Options& options) {
  if (options.should_stop && options.should_stop())
    throw LimitReached(LimitReached::Cause::stopped);
}

}  // namespace seize::planners
