#include "cli/signals.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

#include "cli/command.hpp"

namespace seize::cli {
namespace {

std::atomic<const Budget*> signalled_budget = nullptr;
std::atomic<double> first_interrupt_seconds = -1;

void stop_budget(int signal) {
  const Budget* budget = signalled_budget.load();
  if (budget == nullptr) return;
  budget->cancel(Stop::interrupted);
  if (signal != SIGINT) return;
  // timeout(1) signals the process and then its group, which is one request and not two.
  constexpr double same_request_seconds = 0.5;
  const double now = budget->elapsed_seconds();
  double first = -1;
  if (!first_interrupt_seconds.compare_exchange_strong(first, now) &&
      now - first > same_request_seconds) {
    _exit(static_cast<int>(Exit::undecided));
  }
}

}  // namespace

StopOnSignal::StopOnSignal(const Budget& budget) {
  signalled_budget = &budget;
  first_interrupt_seconds = -1;
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, stop_budget);
}

StopOnSignal::~StopOnSignal() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
  signalled_budget = nullptr;
}

}  // namespace seize::cli
