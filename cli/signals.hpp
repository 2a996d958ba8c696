// While one of these lives, SIGINT and SIGTERM stop a budget, so that ordinary code can report what
// it has. A second SIGINT ends the process at once.
#pragma once

#include "support/budget.hpp"

namespace seize::cli {

class StopOnSignal {
 public:
  explicit StopOnSignal(const Budget& budget);
  StopOnSignal(const StopOnSignal&) = delete;
  StopOnSignal& operator=(const StopOnSignal&) = delete;
  ~StopOnSignal();
};

}  // namespace seize::cli
