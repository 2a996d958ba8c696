#include "reductions/qbf/winning_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "reductions/qbf/gadgets.hpp"
#include "reductions/qbf/strategy.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace seize::reductions::qbf {
namespace {

// Runs the Lord along lanes, and has her healed whenever she is hurt and a Cleric is at hand.
class Runner {
 public:
  Runner(const Track& track, PlanSink& sink) : stage_(track.stage), sink_(sink) {
    for (const Post& healer : track.healers) stops_[healer.stop].healer = healer.unit;
    for (const Post& damager : track.damagers) stops_[damager.stop].harm = damager_harm;
    for (const Door& door : track.doors) {
      stops_[door.open_switch].harm = archer_harm;
      stops_[door.close_switch].harm = archer_harm;
    }
  }

  void run(const Lane& lane) {
    for_each_step(lane, [&](const Step& step) {
      if (step.offset == 0) play_round(step.to);
    });
  }

 private:
  struct StopEffect {
    UnitId healer = no_unit;
    int harm = 0;
  };

  void play_round(Point stop) {
    sink_.begin_round();
    heal();
    sink_.add({.unit = lord_id, .to = stop});
    const auto found = stops_.find(stop);
    here_ = found == stops_.end() ? StopEffect{} : found->second;
    heal();
    hp_ -= here_.harm;
  }

  void heal() {
    if (here_.healer == no_unit || hp_ == lord_hp) return;
    sink_.add({here_.healer, stage_.units[here_.healer].at, Deed::heal, lord_id});
    hp_ = std::min(lord_hp, hp_ + healer_gain);
  }

  const Stage& stage_;
  PlanSink& sink_;
  std::map<Point, StopEffect> stops_;
  StopEffect here_;
  int hp_ = lord_hp;
};

// Counts down through the assignments of the universal variables, from all true to all false.
class Tour {
 public:
  Tour(const Reduction& reduction, const Strategy& strategy, PlanSink& sink)
      : formula_(reduction.formula),
        layout_(reduction.layout),
        strategy_(strategy),
        runner_(layout_.track, sink),
        values_(formula_.variables.size()) {}

  // Plays one assignment. Returns whether another follows.
  bool advance() {
    set_variables();
    pass_clauses();
    return go_home();
  }

 private:
  void set(std::size_t variable, bool value) {
    values_[variable] = value;
    runner_.run(value ? layout_.bands[variable].set_true : layout_.bands[variable].set_false);
    next_variable_ = variable + 1;
  }

  void set_variables() {
    for (std::size_t variable = next_variable_; variable < values_.size(); ++variable) {
      set(variable,
          formula_.variables[variable].is_universal() || strategy_.choose(variable, values_));
    }
  }

  void pass_clauses() {
    runner_.run(layout_.to_clauses);
    for (std::size_t index = 0; index < formula_.clauses.size(); ++index) {
      const std::vector<Occurrence>& clause = formula_.clauses[index];
      const auto open = std::ranges::find_if(clause, [&](Occurrence literal) {
        return values_[literal.variable] == literal.positive;
      });
      if (open == clause.end()) throw std::logic_error("our strategy leaves a clause false");
      runner_.run(layout_.columns[index][open - clause.begin()]);
    }
  }

  bool go_home() {
    for (std::size_t variable = values_.size(); variable-- > 0;) {
      if (!formula_.variables[variable].is_universal()) continue;
      runner_.run(layout_.bands[variable].home);
      if (!values_[variable]) continue;
      set(variable, false);
      return true;
    }
    runner_.run(layout_.to_throne);
    return false;
  }

  const Prenex& formula_;
  const Layout& layout_;
  const Strategy& strategy_;
  Runner runner_;
  std::vector<bool> values_;
  std::size_t next_variable_ = 0;
};

}  // namespace

// The rows of an existential band are equally long, and so are the columns of a clause.
std::optional<Rounds> rounds_to_win(const Reduction& reduction) {
  const Layout& layout = reduction.layout;
  Rounds rounds = rounds_of(layout.to_clauses);
  for (const std::vector<Lane>& columns : layout.columns) rounds += rounds_of(columns.front());
  for (std::size_t variable = layout.bands.size(); variable-- > 0;) {
    const BandLanes& band = layout.bands[variable];
    if (reduction.formula.variables[variable].is_universal()) {
      rounds = 2 * (rounds + rounds_of(band.home)) + rounds_of(band.set_false);
    }
    rounds += rounds_of(band.set_true);
    if (rounds > Rounds{1} << 62) return std::nullopt;
  }
  return rounds + rounds_of(layout.to_throne);
}

std::optional<PlanSource> winning_plan(const Reduction& reduction) {
  std::optional<Strategy> strategy = Strategy::find(reduction.formula);
  if (!strategy) return std::nullopt;
  const std::optional<Rounds> rounds = rounds_to_win(reduction);
  if (!rounds || *rounds > max_plan_rounds) {
    throw UserError(fmt::format("the formula is true, but a plan takes {} rounds; the limit is {}",
                                rounds ? format_count(*rounds) : "over 2^62",
                                format_count(max_plan_rounds)));
  }
  return [&reduction, strategy = std::move(*strategy)](PlanSink& sink) {
    Tour tour(reduction, strategy, sink);
    for (bool more = true; more && !sink.done();) more = tour.advance();
  };
}

}  // namespace seize::reductions::qbf
