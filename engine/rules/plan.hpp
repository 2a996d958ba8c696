// A plan: the player's actions, round by round.
//
// Plans run to millions of rounds, so they travel as a stream into a PlanSink, and need never be
// held whole. A source may mark stretches that recur as blocks, which a sink may decline to hear.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "engine/rules/stage.hpp"

namespace seize {

enum class Deed : std::uint8_t { none, attack, heal };

// A move, perhaps of zero steps, and what the unit then does.
struct Action {
  UnitId unit = no_unit;
  Point to;
  Deed deed = Deed::none;
  UnitId target = no_unit;

  friend bool operator==(const Action&, const Action&) = default;
};

// Whole rounds of a plan. Within one sending, blocks with one id have the same content.
struct Block {
  std::uint32_t id = 0;
  Rounds rounds = 0;
  bool recurs = false;
};

class PlanSink {
 public:
  virtual ~PlanSink() = default;
  // Comes before each round's actions, those of the first round too.
  virtual void begin_round() = 0;
  virtual void add(const Action& action) = 0;
  // A unit is to walk straight to `to`, at full speed from this round on, and do nothing else until
  // it is there. If true, the sink takes those moves as sent.
  [[nodiscard]] virtual bool march(UnitId /*unit*/, Point /*to*/) { return false; }
  // Between rounds. If true, the block's content follows, and then leave(). If false, the sink
  // takes it as sent.
  [[nodiscard]] virtual bool enter(const Block& /*block*/) { return true; }
  virtual void leave() {}
  // Would the sink ignore the rest? A sender may then stop.
  [[nodiscard]] virtual bool done() const { return false; }
};

// Sends a plan to a sink, as often as it is called.
using PlanSource = std::function<void(PlanSink&)>;

// A plan held in memory.
class Plan final : public PlanSink {
 public:
  void begin_round() override { round_starts_.push_back(actions_.size()); }
  void add(const Action& action) override { actions_.push_back(action); }

  [[nodiscard]] Rounds rounds() const { return round_starts_.size(); }
  // The actions of a round, counted from 0.
  [[nodiscard]] std::span<const Action> round(Rounds index) const {
    const std::size_t end = index + 1 < rounds() ? round_starts_[index + 1] : actions_.size();
    return std::span(actions_).first(end).subspan(round_starts_[index]);
  }

  // Makes a Plan a PlanSource.
  void operator()(PlanSink& sink) const {
    for (Rounds index = 0; index < rounds() && !sink.done(); ++index) {
      sink.begin_round();
      for (const Action& action : round(index)) sink.add(action);
    }
  }

 private:
  std::vector<Action> actions_;
  std::vector<std::size_t> round_starts_;
};

}  // namespace seize
