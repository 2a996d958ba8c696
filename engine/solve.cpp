#include "engine/solve.hpp"

#include <algorithm>
#include <functional>
#include <set>
#include <stdexcept>

#include "engine/kept_plan.hpp"
#include "engine/learning_step.hpp"
#include "engine/packed/plan_extraction.hpp"
#include "engine/pruning/pruned_space.hpp"
#include "engine/relaxation/plan/find_plan.hpp"
#include "engine/rules/plan_file.hpp"
#include "engine/rules/replay.hpp"
#include "search/checkpoints.hpp"
#include "search/portfolio.hpp"

namespace seize {
namespace {

using pruning::Technique;

// Up to this many units, a stage is a skirmish and not a construction.
constexpr int few_units = 48;
// A longer plan is streamed to its file if it is the only one, and is never held in memory.
constexpr Rounds longest_held_plan = 1 << 12;
constexpr Rounds longest_late_plan = 1 << 21;
// For the replay of a plan that a search gives up as it meets a limit.
constexpr double replay_grace_seconds = 0.4;

// The relaxation plans a unit at a time, which takes needlessly long where units fight together.
bool is_skirmish(const Stage& stage, const Budget& budget) {
  if (stage.unit_count() > few_units) return false;
  const Board board(stage.map, budget);
  std::set<int> rooms;
  return std::ranges::any_of(stage.units, [&](const Unit& unit) {
    return unit.is_player() && !rooms.insert(board.room_at(unit.at)).second;
  });
}

// One player unit can move, and is chased from the start. The relaxation knows nothing of where a
// chaser is, while learning suits a single walk.
bool is_lone_chase(const Stage& stage, const Budget& budget) {
  const auto may_chase = [](const Unit& unit) {
    return !unit.is_player() && !unit.patient && unit.mov > 0;
  };
  if (stage.unit_count() <= few_units || std::ranges::none_of(stage.units, may_chase)) return false;
  const Board board(stage.map, budget);
  std::optional<int> walked;
  for (const Unit& unit : stage.units) {
    const int room = board.room_at(unit.at);
    const bool walks = unit.is_player() && unit.mov > 0 && board.room_size(room) > 1;
    if (walks && std::exchange(walked, room)) return false;
  }
  return std::ranges::any_of(stage.units, [&](const Unit& unit) {
    return may_chase(unit) && board.room_at(unit.at) == walked;
  });
}

// The relaxation and the anytime searches start afresh in every run, so they must leave a search
// that is saved the time to advance.
Limits opening_limits(const Budget& budget, bool is_saved) {
  Limits limits = budget.limits();
  if (is_saved && limits.seconds)
    *limits.seconds = (*limits.seconds - budget.elapsed_seconds()) / 2;
  return limits;
}

search::Question question_of(const SolveOptions& options) {
  return options.optimal ? search::Question::fewest_rounds : search::Question::any_win;
}

pruning::Settings settings_for(const Stage& stage, const SolveOptions& options) {
  pruning::Settings settings = options.pruning;
  for (const auto& info : pruning::all_techniques) {
    if (options.plain && info.technique != Technique::spans)
      settings.off = settings.off.with(info.technique);
  }
  return settings.within_scope(stage, question_of(options));
}

void commit_plan(const Stage& stage, const Solution& solution, const SolveOptions& options,
                 const Budget& budget) {
  if (options.plan_file == nullptr) return;
  // After a limit there is no time to unroll many blocks.
  const bool is_late = solution.stop != Stop::none && solution.rounds > longest_late_plan;
  write_plan(stage, solution.plan, solution.rounds, *options.plan_file,
             options.plan_in_blocks || is_late ? PlanVersion::blocks : version_for(solution.rounds),
             budget.stopped() ? no_limits() : budget);
  options.plan_file->commit();
}

// Runs a step, and tells which limit ended it, if one did.
template <class Step>
Stop until_stopped(const Step& step) try {
  step();
  return Stop::none;
} catch (const Stopped& stopped) {
  return stopped.reason();
} catch (const std::bad_alloc&) {
  return Stop::memory_limit;
}

// Each step is skipped if the question is already answered.
class Solver {
 public:
  Solver(const Stage& stage, const SolveOptions& options, const Budget& budget)
      : stage_(stage),
        options_(options),
        settings_(settings_for(stage, options)),
        budget_(budget),
        checkpoints_(options.search.is_follower() ? nullptr : options.search.checkpoints),
        opening_(budget, opening_limits(budget, checkpoints_ != nullptr)),
        is_auto_(!options.plain && options.search.algorithm == Algorithm::automatic &&
                 !options.search.is_follower()),
        bracket_{.question = question_of(options),
                 .limit = std::min(stage.rounds.value_or(search::endless), search::endless),
                 .progress = options.search.progress} {}

  Solution run() {
    const Stopwatch clock;
    note(until_stopped([&] {
      if (checkpoints_ != nullptr) recall();
      // If this runs out of memory, the relaxation may still not.
      if (may_learn() && is_lone_chase(stage_, budget_)) until_stopped([&] { learn(); });
      if (is_auto_ && !bracket_.is_answered() && settings_.uses(Technique::relaxation)) relax();
      if (checkpoints_ != nullptr) exchange_bounds();
      const bool shortens =
          bracket_.has_plan && !bracket_.is_settled() && is_skirmish(stage_, budget_);
      if (!bracket_.is_answered() || shortens) search(shortens);
    }));
    solution_.seconds += clock.seconds();
    if (portfolio_) add_up_effort();
    if (checkpoints_ != nullptr) exchange_bounds();
    return conclude();
  }

 private:
  void note(Stop stop) {
    if (stop != Stop::none) solution_.stop = stop;
  }

  void recall() {
    try_replay([&](const Budget& budget) {
      std::optional<PlanGrammar> plan = recall_plan(*checkpoints_, stage_, budget);
      if (!plan) return;
      const Rounds rounds = plan->rounds();
      hold(std::move(*plan), rounds, budget);
      bracket_.take_plan(rounds, "checkpoint");
    });
    if (solution_.stop != Stop::none) throw Stopped(solution_.stop);  // or a worse one replaces it
  }

  // No run reports less than an earlier one proved, by whatever method.
  void exchange_bounds() {
    const Rounds proved = checkpoints_->recall().no_win_within;
    if (proved >= bracket_.lower_bound && !bracket_.is_settled()) {
      bracket_.take_bound(proved + 1, "checkpoint");
      if (bracket_.is_settled()) solution_.why_lost = "an earlier run proved it";
    }
    checkpoints_->keep({.no_win_within = std::min(bracket_.lower_bound - 1, bracket_.limit),
                        .states = solution_.states});
  }

  void relax() {
    relaxation::Findings found;
    std::optional<Timetable> plan;
    relaxation::Settings settings{.cuts_corridors = settings_.uses(Technique::corridors)};
    if (!settings_.uses(Technique::stretches)) settings.stretch_moves = 0;
    if (auto refutation = relaxation::refute(stage_, opening_, found, settings)) {
      bracket_.take_bound(search::never, "relaxation");
      solution_.why_lost = std::move(refutation->reason);
      solution_.culprits = std::move(refutation->culprits);
    } else {
      bracket_.take_bound(found.lower_bound, "relaxation");
      plan = relaxation::find_plan(stage_, std::move(found.lead), opening_, found.counters);
    }
    solution_.states = solution_.counters[Technique::relaxation] = found.counters.states;
    solution_.counters[Technique::corridors] = found.counters.tiles_cut;
    solution_.sat_conflicts = found.counters.sat_conflicts;
    solution_.sat_seconds = found.counters.sat_seconds;
    if (plan) take_plan(std::move(*plan), "relaxation");
  }

  void search(bool shortens) {
    if (is_auto_) budget_.check();
    analyse();
    if (may_learn()) learn();
    if (bracket_.is_answered() && !shortens) return;
    space_.emplace(*rules_, settings_, budget_);
    portfolio_.emplace(*space_, space_->heuristics(),
                       search::Portfolio::Members{is_auto_ && settings_.uses(Technique::beam),
                                                  is_auto_ && settings_.uses(Technique::best_first),
                                                  is_auto_ && settings_.uses(Technique::bmc)},
                       bracket_, std::bind_front(&Solver::keep_trail, this), opening_);
    portfolio_->open(shortens);
    const bool searches_alone = checkpoints_ != nullptr || options_.search.cluster != nullptr ||
                                !options_.search.spill_directory.empty();
    if (searches_alone) portfolio_->check_alone();
    if (bracket_.is_answered()) return;
    // Begun after a limit, a saved search would keep a round limit that nobody had time to lower.
    if (is_auto_) budget_.check();
    if (searches_alone) portfolio_->retire();
    search::Options asked = options_.search;
    asked.question = bracket_.question;
    asked.round_limit = bracket_.has_plan ? bracket_.limit : stage_.rounds;
    if (checkpoints_ != nullptr && bracket_.has_plan)
      keep_plan(*checkpoints_, stage_, solution_.plan);
    budget_.activity().begin("search");
    const search::Result result = portfolio_->complete(asked, budget_);
    if (result.stop != Stop::cancelled || budget_.stopped()) note(result.stop);
    solution_.serial_seconds = result.serial_seconds;
  }

  [[nodiscard]] bool may_learn() const {
    return is_auto_ && !has_learned_ && !bracket_.has_plan && !bracket_.is_answered() &&
           settings_.uses(Technique::learning);
  }

  void learn() {
    has_learned_ = true;
    analyse();
    Learned learned = learn_stage(*rules_, options_.search, budget_);
    solution_.counters[Technique::learning] = learned.cubes;
    if (learned.states > 0) solution_.states = learned.states;
    if (learned.verdict == Verdict::win) take_plan(std::move(learned.plan), "learning");
    if (learned.verdict != Verdict::loss) return;
    bracket_.take_bound(search::never, "learning");
    solution_.dead_ends = std::move(learned.dead_ends);
    solution_.why_lost = "every play ends in one of the dead ends that were learned";
  }

  void analyse() {
    if (rules_) return;
    const Stopwatch clock;
    budget_.activity().begin("analysis");
    const Stop stop = until_stopped([&] { rules_.emplace(stage_, budget_); });
    // A follower must be ready for the leader's orders, whatever its own limits say.
    if (!rules_ && options_.search.is_follower()) rules_.emplace(stage_);
    solution_.seconds -= clock.seconds();
    if (!rules_) throw Stopped(stop);
  }

  template <class HeldPlan>
  void take_plan(HeldPlan plan, std::string_view method) {
    const Rounds rounds = plan.rounds();
    const auto keep = [&](const Budget& budget) { hold(std::move(plan), rounds, budget); };
    if (rounds > bracket_.limit) return;
    if (checkpoints_ != nullptr) keep_plan(*checkpoints_, stage_, std::cref(plan));
    if (try_replay(keep)) bracket_.take_plan(rounds, method);
  }

  bool keep_trail(search::Trail trail, search::Mode mode, bool is_last) {
    const Rounds rounds = trail.back().round + 1;
    return try_replay([&](const Budget& budget) {
      trail = space_->restore(std::move(trail), mode);
      const auto extract = [&](PlanSink& sink) { extract_plan(*rules_, trail, sink, budget); };
      if (!is_last || rounds <= longest_held_plan || bracket_.has_plan || options_.plan_in_blocks) {
        Plan plan;
        extract(plan);
        return hold(std::move(plan), rounds, budget);
      }
      check_length(certify(stage_, extract, options_.plan_file, budget, &solution_.lost_units),
                   rounds);
      if (options_.plan_file != nullptr) options_.plan_file->commit();
      is_written_ = true;
      solution_.plan = [&stage = stage_, trail = std::move(trail)](PlanSink& sink) {
        extract_plan(packed::Rulebook(stage), trail, sink);
      };
    });
  }

  template <class HeldPlan>
  void hold(HeldPlan plan, Rounds rounds, const Budget& budget) {
    const auto held = std::make_shared<const HeldPlan>(std::move(plan));
    PlanSource source = [held](PlanSink& sink) { (*held)(sink); };
    check_length(certify(stage_, source, nullptr, budget, &solution_.lost_units), rounds);
    solution_.plan = std::move(source);
  }

  static void check_length(Rounds replayed, Rounds claimed) {
    if (replayed == claimed) return;
    throw std::logic_error("the replay and the search disagree on the length of the plan");
  }

  // False if a limit ended it.
  template <class Replay>
  bool try_replay(const Replay& replay) {
    const Stopwatch clock;
    const Budget grace(
        {.memory_bytes = budget_.available_bytes(), .seconds = replay_grace_seconds});
    Activity& activity = budget_.activity();
    const char* const phase = activity.phase;
    const char* const unit = activity.unit;
    const Stop stop = until_stopped([&] { replay(budget_.stopped() ? grace : budget_); });
    activity.begin(phase, unit);
    solution_.seconds -= clock.seconds();
    solution_.replay_seconds += clock.seconds();
    if (stop != Stop::none) note(budget_.stopped() ? budget_.stop() : stop);
    return stop == Stop::none;
  }

  void add_up_effort() {
    portfolio_->retire();
    const search::Portfolio::Effort& effort = portfolio_->effort();
    if (effort.states > 0) solution_.states = effort.states;
    solution_.counters += space_->counters();
    solution_.counters[Technique::beam] = effort.beam_keys;
    solution_.counters[Technique::best_first] = effort.best_first_keys;
    solution_.counters[Technique::bmc] = effort.conflicts;
  }

  Solution conclude() {
    if (bracket_.is_answered()) solution_.stop = Stop::none;
    solution_.method = bracket_.method;
    solution_.no_win_within = std::min(bracket_.lower_bound - 1, bracket_.limit);
    if (!bracket_.has_plan) {
      if (bracket_.is_settled()) solution_.verdict = Verdict::loss;
      return std::move(solution_);
    }
    solution_.verdict = Verdict::win;
    solution_.rounds = bracket_.limit + 1;
    solution_.optimal = bracket_.is_settled();
    if (!is_written_) commit_plan(stage_, solution_, options_, budget_);
    return std::move(solution_);
  }

  const Stage& stage_;
  const SolveOptions& options_;
  pruning::Settings settings_;
  const Budget& budget_;
  search::Checkpoints* checkpoints_;
  Budget opening_;  // of the relaxation and the anytime searches
  bool is_auto_;    // they take part

  search::Bracket bracket_;
  std::optional<packed::Rulebook> rules_;
  std::optional<pruning::PrunedSpace> space_;
  std::optional<search::Portfolio> portfolio_;
  Solution solution_;
  bool has_learned_ = false;
  bool is_written_ = false;  // the plan went to its file during the replay
};

}  // namespace

Solution solve(const Stage& stage, const SolveOptions& options, const Budget& budget) {
  if (!is_won_at_start(stage)) return Solver(stage, options, budget).run();
  Solution won{.verdict = Verdict::win, .method = "start", .optimal = true, .plan = Plan()};
  commit_plan(stage, won, options, budget);
  return won;
}

}  // namespace seize
