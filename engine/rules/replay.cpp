#include "engine/rules/replay.hpp"

#include <fmt/core.h>

#include <array>
#include <stdexcept>
#include <utility>

#include "engine/rules/block_memo.hpp"
#include "engine/rules/condition.hpp"
#include "engine/rules/plan_file.hpp"
#include "support/text.hpp"

namespace seize {

std::string_view to_string(ReplayResult::Verdict verdict) {
  constexpr std::array names{"win", "illegal", "no-win"};
  return names.at(static_cast<std::size_t>(verdict));
}

Replay::Replay(const Stage& stage, const Board& board)
    : board_(board),
      game_(stage, board),
      arrivals_(board.budget()),
      last_passable_(BlockMemo::is_sound_for(stage) ? stage.rounds.value_or(max_plan_length) : 0) {}

Replay::~Replay() = default;

Game& Replay::game() {
  if (memo_) memo_->update_game();
  return game_;
}

void Replay::end_round() {
  if (!std::exchange(in_round_, false) || done()) return;
  game_.enemy_phase();
  if (memo_) memo_->end_round();
}

bool Replay::enter(const Block& block) {
  end_round();
  if (done()) return false;
  if (seclusion_) throw std::logic_error("a plan has both marches and blocks");
  if (!memo_) memo_ = std::make_unique<BlockMemo>(game_, board_);
  if (round_ + block.rounds <= last_passable_ && memo_->pass_over(block)) {
    round_ += block.rounds;
    return false;
  }
  memo_->enter(block);
  return true;
}

void Replay::leave() {
  end_round();
  if (!done()) memo_->leave();
}

void Replay::begin_round() {
  end_round();
  if (done()) return;
  if (round_ == game_.stage().rounds) {
    ended_ = {ReplayResult::Verdict::no_win, round_,
              "not won within the limit of " + counted(round_, "round")};
    return;
  }
  if (memo_) memo_->update_game();
  ++round_;
  if (activity_ != nullptr) activity_->work.store(round_, std::memory_order_relaxed);
  in_round_ = true;
  if (copy_ != nullptr) copy_->begin_round();
}

void Replay::add(const Action& action) {
  if (done()) return;
  if (!in_round_) throw std::logic_error("a plan has an action before its first round");
  if (is_marching(action.unit)) throw std::logic_error("a plan has an action during a march");
  if (const auto rule = game_.why_illegal(action)) {
    const std::string& name = game_.stage().units[action.unit].name;
    ended_ = {ReplayResult::Verdict::illegal, round_,
              fmt::format("round {}: {} {}", round_, quote(name), *rule)};
    return;
  }
  if (memo_) memo_->note(action);
  game_.play(action);
  if (copy_ != nullptr) copy_->add(action);
}

bool Replay::is_marching(UnitId unit) const { return seclusion_ && arrivals_[unit] >= round_; }

bool Replay::march(UnitId unit, Point to) {
  if (done() || !in_round_ || copy_ != nullptr || memo_) return false;
  const Stage& stage = game_.stage();
  if (!seclusion_) {
    arrivals_.resize(stage.units.size());
    seclusion_.emplace(stage, board_);
  }
  UnitState state = game_.position()[unit];
  const int mov = stage.units[unit].mov;
  if (!state.alive() || state.acted || is_marching(unit) || mov == 0 ||
      !seclusion_->hides(unit, state.at, to)) {
    return false;
  }
  arrivals_[unit] = round_ + (distance(state.at, to) - 1) / mov;
  state.at = to;
  game_.amend({{{unit, state}}});
  return true;
}

ReplayResult Replay::finish() {
  end_round();
  if (ended_) return *ended_;
  if (game_.outcome() == Outcome::win) return {ReplayResult::Verdict::win, round_, ""};
  if (game_.outcome() == Outcome::open) {
    return {ReplayResult::Verdict::no_win, round_,
            "the plan ends after " + counted(round_, "round") + " without a win"};
  }
  if (game_.broke_keep()) {
    return {ReplayResult::Verdict::no_win, round_,
            fmt::format("round {}: {} is not kept", round_, quote(game_.stage().keep->text()))};
  }
  const UnitId lord = game_.stage().find_lord();
  const std::string fallen = lord == no_unit ? "the last player unit"
                                             : "the lord " + quote(game_.stage().units[lord].name);
  return {ReplayResult::Verdict::no_win, round_, fmt::format("round {}: {} dies", round_, fallen)};
}

ReplayResult replay(const Stage& stage, const PlanSource& plan, const Budget& budget) {
  const Board board(stage.map, budget);
  Replay replayer(stage, board);
  plan(replayer);
  return replayer.finish();
}

Rounds certify(const Stage& stage, const PlanSource& plan, OutputFile* file, const Budget& budget,
               std::vector<UnitId>* lost_units) {
  budget.activity().begin("replay", "round");
  const Board board(stage.map, budget);
  Replay replayer(stage, board);
  replayer.count_rounds_in(budget.activity());
  std::optional<PlanWriter> writer;
  if (file != nullptr) replayer.forward_to(&writer.emplace(stage, *file));
  plan(replayer);
  const ReplayResult result = replayer.finish();
  if (!result.won()) throw std::logic_error("our plan fails its replay: " + result.reason);
  std::vector<UnitId> lost;
  for (UnitId id = 0; id < stage.unit_count(); ++id) {
    if (stage.units[id].is_player() && !replayer.game().position()[id].alive()) lost.push_back(id);
  }
  if (lost_units != nullptr) *lost_units = std::move(lost);
  return result.rounds;
}

}  // namespace seize
