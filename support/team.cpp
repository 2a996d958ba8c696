#include "support/team.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "support/budget.hpp"

namespace seize {
namespace {

thread_local double seconds_in_teams = 0;

}  // namespace

class Team::Pool {
 public:
  explicit Pool(unsigned size) : size_(size) {}
  ~Pool() {
    announce([&] { is_over_ = true; });
  }

  void run(const std::function<void(unsigned)>& work) {
    if (threads_.empty()) start_threads();
    work_ = &work;
    unfinished_ = size_;
    announce([&] { unclaimed_ = size_; });
    do_unclaimed();
    await([&] { return unfinished_ == 0; });
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  void start_threads() {
    try {
      while (threads_.size() + 1 < size_) threads_.emplace_back([this] { serve(); });
    } catch (const std::system_error&) {
      return;  // any thread can do any worker's part
    }
  }

  void serve() {
    while (!is_over_) {
      do_unclaimed();
      await([&] { return unclaimed_ > 0 || is_over_; });
    }
  }

  void do_unclaimed() {
    for (unsigned left = unclaimed_; left > 0;) {
      if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
      try {
        (*work_)(size_ - left);
      } catch (...) {
        const std::lock_guard lock(mutex_);
        if (!failure_) failure_ = std::current_exception();
      }
      if (--unfinished_ == 0) announce([] {});
      left = unclaimed_;
    }
  }

  template <class Change>
  void announce(Change change) {
    const std::lock_guard lock(mutex_);
    change();
    changed_.notify_all();
  }

  // Waves may follow each other sooner than a sleeping thread wakes.
  template <class Condition>
  void await(Condition is_met) {
    constexpr double spin_seconds = 200e-6;
    for (const Stopwatch clock; clock.seconds() < spin_seconds; std::this_thread::yield()) {
      if (is_met()) return;
    }
    std::unique_lock lock(mutex_);
    changed_.wait(lock, is_met);
  }

  unsigned size_;
  const std::function<void(unsigned)>* work_ = nullptr;
  std::atomic<unsigned> unclaimed_ = 0;
  std::atomic<unsigned> unfinished_ = 0;
  std::atomic<bool> is_over_ = false;
  std::exception_ptr failure_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::jthread> threads_;  // last, so that they end first
};

Team::Team(unsigned size) : size_(size), pool_(std::make_unique<Pool>(size)) {}
Team::~Team() = default;

void Team::run(const std::function<void(unsigned)>& work) {
  const Stopwatch clock;
  size_ == 1 ? work(0) : pool_->run(work);
  seconds_in_teams += clock.seconds();
}

void Team::share(std::size_t count, std::size_t grain,
                 const std::function<void(std::size_t, std::size_t)>& work) {
  if (count <= grain) return work(0, count);
  std::atomic<std::size_t> next = 0;
  run([&](unsigned /*worker*/) {
    for (std::size_t first = 0; (first = next.fetch_add(grain)) < count;) {
      work(first, std::min(first + grain, count));
    }
  });
}

double Team::parallel_seconds() { return seconds_in_teams; }

}  // namespace seize
