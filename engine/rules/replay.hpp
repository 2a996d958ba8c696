// Checks a streamed plan with the reference rules.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/rules/game.hpp"
#include "engine/rules/seclusion.hpp"
#include "support/output_file.hpp"

namespace seize {

struct ReplayResult {
  enum class Verdict : std::uint8_t { win, illegal, no_win };

  Verdict verdict = Verdict::no_win;
  Rounds rounds = 0;   // the round in which the replay ended
  std::string reason;  // unless a win: the round, and the unit and rule if there is one

  [[nodiscard]] bool won() const { return verdict == Verdict::win; }
};

[[nodiscard]] std::string_view to_string(ReplayResult::Verdict verdict);

class BlockMemo;

// The round limit is the stage's. The board's budget may end it by an exception.
class Replay final : public PlanSink {
 public:
  Replay(const Stage& stage, const Board& board);
  ~Replay() override;

  void begin_round() override;
  void add(const Action& action) override;
  // It takes at once a march that nobody can notice (seclusion.hpp).
  [[nodiscard]] bool march(UnitId unit, Point to) override;
  // It passes over a block that it has played in the same circumstances (block_memo.hpp).
  [[nodiscard]] bool enter(const Block& block) override;
  void leave() override;
  [[nodiscard]] bool done() const override { return ended_ || game_.outcome() != Outcome::open; }

  // Plays the last round's enemy phase and gives the verdict.
  [[nodiscard]] ReplayResult finish();

  [[nodiscard]] Game& game();
  // The rounds begun or passed over.
  [[nodiscard]] Rounds round() const { return round_; }
  // No block that ends later is passed over.
  void play_in_full_after(Rounds round) { last_passable_ = std::min(last_passable_, round); }
  // Copies to `sink` each round that is played from now on, and so none that is passed over.
  void show_to(PlanSink* sink) { copy_ = sink; }
  // Likewise, but none is passed over.
  void forward_to(PlanSink* sink) {
    show_to(sink);
    play_in_full_after(0);
  }
  void count_rounds_in(Activity& activity) { activity_ = &activity; }

 private:
  void end_round();
  [[nodiscard]] bool is_marching(UnitId unit) const;

  const Board& board_;
  Game game_;
  std::unique_ptr<BlockMemo> memo_;     // from the first block on
  std::optional<Seclusion> seclusion_;  // these two from the first march on
  ChargedVector<Rounds> arrivals_;      // by unit, the last round of its latest march
  Rounds last_passable_;
  PlanSink* copy_ = nullptr;
  Activity* activity_ = nullptr;
  Rounds round_ = 0;
  bool in_round_ = false;
  std::optional<ReplayResult> ended_;  // by an illegal action or the round limit
};

[[nodiscard]] ReplayResult replay(const Stage& stage, const PlanSource& plan,
                                  const Budget& budget = no_limits());

// For plans that we made: replays one, writes it to `file` unless that is null, and returns its
// rounds. It plays every round that it writes; write_plan does not. A plan that does not win is our
// fault, so it throws std::logic_error. The caller commits the file. `lost_units` is set to the
// player units that the plan loses.
Rounds certify(const Stage& stage, const PlanSource& plan, OutputFile* file = nullptr,
               const Budget& budget = no_limits(), std::vector<UnitId>* lost_units = nullptr);

}  // namespace seize
