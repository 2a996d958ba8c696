// Counts, shows and bounds the work of an analysis that is allowed to give up.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <new>

#include "support/memory.hpp"
#include "support/team.hpp"

namespace seize::relaxation {

// The work done, whether or not it came to an answer.
struct Counters {
  std::uint64_t states = 0;         // of single units
  std::uint64_t tiles_cut = 0;      // of quiet corridors
  std::uint64_t sweeps = 0;         // over all units
  std::uint64_t passes = 0;         // of the Lord, for landmarks
  std::uint64_t rollouts = 0;       // candidates played out
  std::uint64_t plan_tries = 0;     // rounds of the real game tried in those
  std::uint64_t sat_conflicts = 0;  // counted by the clauses that the SAT solver learns
  double sat_seconds = 0;
};

// The analysis is too costly for what it can hope to show.
class GaveUp : public std::exception {
 public:
  [[nodiscard]] const char* what() const noexcept override { return "the relaxation gave up"; }
};

// Does `work` as far as the allowance, the time and the memory go.
template <class Work>
void attempt(Work work) {
  try {
    work();
  } catch (const GaveUp&) {
    return;
  } catch (const Stopped&) {
    return;
  } catch (const std::bad_alloc&) {
    return;
  }
}

// Any thread may call `spend` and `count`.
class Meter {
 public:
  // It allows so many steps, each about one tile looked at, and shows its progress in `activity`.
  Meter(const Budget& budget, std::uint64_t allowance, Counters& counters, Activity& activity)
      : budget_(budget), allowance_(allowance), counters_(counters), activity_(activity) {}

  [[nodiscard]] const Budget& budget() const { return budget_; }
  [[nodiscard]] Team& team() const { return team_; }
  [[nodiscard]] Counters& counters() const { return counters_; }

  void begin(const char* phase, const char* unit = "") const { activity_.begin(phase, unit); }
  // Adds work of the phase's unit.
  void count(std::uint64_t Counters::*counter, std::uint64_t work) const {
    const std::uint64_t total = std::atomic_ref(counters_.*counter) += work;
    if (counter == &Counters::states) budget_.note_states(total);
    activity_.work += work;
  }

  // Throws GaveUp and Stopped. It reads the clock, so report steps in batches.
  void spend(std::uint64_t steps) {
    budget_.check();
    if (steps_.fetch_add(steps) + steps > allowance_) throw GaveUp();
  }
  // Starts a whole allowance afresh.
  void renew() { steps_ = 0; }

 private:
  const Budget& budget_;
  std::uint64_t allowance_;
  Counters& counters_;
  Activity& activity_;
  mutable Team team_{budget_.threads()};
  std::atomic<std::uint64_t> steps_ = 0;
};

// Gathers one thread's work into batches for a Meter. None is lost to an exception.
class Tally {
 public:
  Tally(const Meter& meter, std::uint64_t Counters::*counter) : meter_(meter), counter_(counter) {}
  Tally(const Tally&) = delete;
  Tally& operator=(const Tally&) = delete;
  ~Tally() { meter_.count(counter_, total_ % batch); }

  void add_one() {
    if (++total_ % batch == 0) meter_.count(counter_, batch);
  }

 private:
  static constexpr std::uint64_t batch = 256;

  const Meter& meter_;
  std::uint64_t Counters::*counter_;
  std::uint64_t total_ = 0;
};

}  // namespace seize::relaxation
