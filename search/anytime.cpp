#include "search/anytime.hpp"

#include <algorithm>
#include <thread>

namespace seize::search {
namespace {

// What a unit of work adds to each job's clock.
constexpr std::array<std::uint64_t, 5> clock_rates{16, 32, 8, 64, 1};
// The others settle most stages in less time than the model checker takes to set out. A first
// plan is nearly always theirs, so for that it waits longer.
constexpr std::uint64_t checker_delay = 1 << 21;
constexpr std::uint64_t checker_delay_for_any_win = 1 << 25;
// Expanding a key costs as much as weighing this many.
constexpr std::uint64_t expansion_work = 4;
constexpr Rounds most_annealed_rounds = 40;

Limits anytime_limits(const Budget& budget, std::uint64_t parts) {
  return {.threads = budget.threads(), .memory_bytes = budget.limits().memory_bytes / parts};
}

// Runs `work` without the lock, and holds it again however that ends.
template <class Work>
auto unlocked(std::unique_lock<std::mutex>& lock, const Work& work) {
  struct Relock {
    std::unique_lock<std::mutex>& lock;
    ~Relock() { lock.lock(); }
  } relock{lock};
  lock.unlock();
  return work();
}

}  // namespace

AnytimeSearches::AnytimeSearches(const Space& space, const Heuristics& heuristics, Members members,
                                 Bracket& bracket, Keep keep, const Budget& budget)
    : space_(space),
      heuristics_(heuristics),
      bracket_(bracket),
      keep_(std::move(keep)),
      beam_budget_(budget, anytime_limits(budget, 16)),
      best_first_budget_(budget, anytime_limits(budget, 16)),
      checker_budget_(budget, anytime_limits(budget, 2)),
      members_(members) {
  clocks_[model_checking] =
      bracket.question == Question::any_win ? checker_delay_for_any_win : checker_delay;
}

void AnytimeSearches::work_while(const Condition& condition, bool waits) {
  Lock lock(mutex_);
  for (auto pause = std::chrono::microseconds(20); condition(current_effort(), members_);) {
    const std::optional<Job> job = next_job();
    if (!job) return;
    now_ = clocks_[*job] = std::max(clocks_[*job], now_);  // one that was off has no credit
    const std::uint64_t work = heuristics_.work_per_key() * step(*job, lock);
    if (checker_ && (bracket_.is_answered() || checked_rounds_ != rounds_to_check()))
      drop_checker();
    effort_.work += work;
    // A job that has nothing for this thread lets the next one have a turn.
    clocks_[*job] += clock_rates[*job] * (work > 0 ? work : 16);
    if (work > 0) {
      pause = std::chrono::microseconds(20);
      continue;
    }
    if (!waits) return;
    unlocked(lock, [&] { std::this_thread::sleep_for(pause); });
    pause = std::min(2 * pause, std::chrono::microseconds(5000));
  }
}

bool AnytimeSearches::holds(const Condition& condition) {
  const Lock lock(mutex_);
  return condition(current_effort(), members_);
}

AnytimeSearches::Effort AnytimeSearches::effort() {
  const Lock lock(mutex_);
  return current_effort();
}

const AnytimeSearches::Effort& AnytimeSearches::current_effort() {
  effort_.is_checking = is_on(model_checking);
  return effort_;
}

void AnytimeSearches::keep_only(Members members) {
  const Lock lock(mutex_);
  if (!members.beam) retire(loose_beam);
  if (!members.best_first) retire(best_first);
  if (!members.model_checking) retire(model_checking);
}

bool AnytimeSearches::is_on(Job job) const {
  switch (job) {
    case loose_beam:
      return members_.beam && bracket_.limit > series_[job].hopeless;
    case tight_beam:
      return members_.beam && bracket_.has_plan && bracket_.lower_bound < bracket_.limit &&
             bracket_.lower_bound > series_[job].hopeless;
    case annealing:
      return is_on(loose_beam) && has_local_search_ && bracket_.has_plan &&
             bracket_.limit <= most_annealed_rounds;
    case best_first:
      return members_.best_first;
    default:
      return members_.model_checking && !bracket_.is_answered() && bracket_.limit < endless &&
             rounds_to_check() < too_many_rounds_;
  }
}

std::optional<AnytimeSearches::Job> AnytimeSearches::next_job() const {
  if (bracket_.is_settled() || beam_budget_.stopped()) return std::nullopt;
  std::optional<Job> next;
  for (const Job job : {loose_beam, tight_beam, annealing, best_first, model_checking}) {
    if (is_on(job) && (!next || clocks_[job] < clocks_[*next])) next = job;
  }
  return next;
}

std::uint64_t AnytimeSearches::step(Job job, Lock& lock) {
  try {
    if (job == annealing) return step_annealing(lock);
    if (job == model_checking) return step_model_checking(lock);
    return job == best_first ? step_best_first(lock) : step_beam(job, lock);
  } catch (const std::bad_alloc&) {
    retire(job);
  } catch (const Stopped&) {
    retire(job);
  }
  return 1;
}

std::uint64_t AnytimeSearches::step_beam(Job job, Lock& lock) {
  Series& series = series_[job];
  if (!series.beam || series.limit > bracket_.limit || series.limit < bracket_.lower_bound) {
    const Rounds limit = job == tight_beam ? bracket_.lower_bound : bracket_.limit;
    // Each limit gets the beams that it would have got if the user had asked for it.
    if (series.limit != limit) series = {.limit = limit, .hopeless = series.hopeless};
    series.beam = std::make_shared<Beam>(
        space_, heuristics_, Beam::Settings{series.width, limit, series.beams++}, beam_budget_);
  }
  const std::shared_ptr<Beam> beam = series.beam;
  const std::uint64_t weighed = unlocked(lock, [&] { return beam->step(); });
  if (weighed == 0) return 0;
  ++effort_.beam_keys;
  note_states(beam->states());
  if (beam->is_over() && beam == series.beam) {
    series.beam.reset();
    ++effort_.fruitless_beams;
    if (beam->trail().empty()) series.width += series.width / 2;
    if (beam->trail().empty() && !beam->has_overflowed()) series.hopeless = series.limit;
    offer(beam->trail(), Mode::pruned, "beam");
  }
  return expansion_work + weighed;
}

std::uint64_t AnytimeSearches::step_annealing(Lock& lock) {
  constexpr std::uint64_t effort = 2048;
  std::unique_ptr<LocalSearch> search = local_searches_.borrow();
  if (!search) search = heuristics_.make_local_search(local_seeds_++);
  if (!search) {
    retire(annealing);
    return 1;
  }
  const Rounds rounds = bracket_.limit;
  offer(unlocked(lock, [&] { return search->advance(rounds, effort); }), Mode::exact, "annealing");
  local_searches_.give_back(std::move(search));
  return effort;
}

std::uint64_t AnytimeSearches::step_best_first(Lock& lock) {
  if (!best_first_) {
    best_first_ =
        std::make_shared<BestFirst>(space_, heuristics_, bracket_.limit, best_first_budget_);
  }
  const std::shared_ptr<BestFirst> search = best_first_;
  BestFirst::Step step = unlocked(lock, [&] { return search->step(); });
  effort_.best_first_keys += step.expanded;
  note_states(search->states());
  offer(std::move(step.win), Mode::pruned, "best-first");
  if (search->lower_bound() > bracket_.lower_bound) {
    bracket_.take_bound(search->lower_bound(), "best-first");
  }
  if (search->is_over()) retire(best_first);
  return expansion_work * step.expanded + step.weighed;
}

// A formula for fewer rounds is far easier, so the fewest are sought from below.
Rounds AnytimeSearches::rounds_to_check() const {
  return bracket_.question == Question::any_win && !bracket_.has_plan ? bracket_.limit
                                                                      : bracket_.lower_bound;
}

std::uint64_t AnytimeSearches::step_model_checking(Lock& lock) {
  const Rounds rounds = rounds_to_check();
  if (checked_rounds_ != rounds) drop_checker();
  if (!checker_) {
    checked_rounds_ = rounds;
    checker_ = heuristics_.make_model_checker(space_.start().data(), bracket_.lower_bound, rounds,
                                              checker_budget_);
  }
  if (!checker_) {
    too_many_rounds_ = rounds;
    return 1;
  }
  const std::shared_ptr<ModelChecker> checker = checker_;
  ModelChecker::Step step;
  try {
    step = unlocked(lock, [&] { return checker->step(); });
  } catch (const Stopped&) {
    if (checker == checker_) throw;
  }
  effort_.conflicts += step.conflicts;
  if (step.is_refuted) bracket_.take_bound(rounds + 1, "bmc");
  offer(std::move(step.win), Mode::exact, "bmc");
  return (step.work + heuristics_.work_per_key() - 1) / heuristics_.work_per_key();
}

void AnytimeSearches::drop_checker() {
  if (checker_) checker_->cancel();
  checker_.reset();
}

void AnytimeSearches::note_states(std::uint64_t states) {
  effort_.states = std::max(effort_.states, states);
  beam_budget_.note_states(states);
}

void AnytimeSearches::retire(Job job) {
  if (job == model_checking) {
    members_.model_checking = false;
    drop_checker();
  } else if (job == annealing) {
    has_local_search_ = false;
  } else if (job == best_first) {
    members_.best_first = false;
    best_first_.reset();
  } else {
    members_.beam = false;
    series_ = {};
  }
}

void AnytimeSearches::offer(Trail trail, Mode mode, std::string_view finder) {
  if (trail.empty() || trail.back().round >= bracket_.limit) return;
  const Rounds rounds = trail.back().round + 1;
  if (!keep_(std::move(trail), mode)) throw MemoryExhausted();  // it would only find the same again
  bracket_.take_plan(rounds, finder);
  ++effort_.plans;
  effort_.fruitless_beams = 0;
}

}  // namespace seize::search
