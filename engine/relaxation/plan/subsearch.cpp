#include "engine/relaxation/plan/subsearch.hpp"

#include <absl/hash/hash.h>

#include <algorithm>
#include <functional>
#include <queue>
#include <tuple>
#include <unordered_set>

#include "support/memory.hpp"

namespace seize::relaxation {
namespace {

struct ChangesHash {
  std::size_t operator()(const Changes& changes) const {
    std::size_t hash = 0;
    for (const auto& [id, state] : changes) {
      hash = absl::HashOf(hash, id, state.at.x, state.at.y, state.hp, state.uses, state.patient);
    }
    return hash;
  }
};

class GreedySearch {
 public:
  GreedySearch(const Subsearch& subsearch, Game& game, const Position& start, const Meter& meter)
      : subsearch_(subsearch),
        game_(game),
        start_(start),
        budget_(meter.budget()),
        tries_(meter, &Counters::plan_tries),
        charge_(budget_),
        visits_(budget_),
        open_(std::less<>(), ChargedVector<Try>(budget_)),
        changed_{subsearch.unit} {}

  Script run() {
    Script script;
    game_.record(&events_);
    keep(-1, {});
    while (visits_[best_].shortfall > 0 && !open_.empty() && script.tries < subsearch_.max_tries) {
      budget_.check();
      tries_.add_one();
      const Try next = open_.top();
      open_.pop();
      restore(*visits_[next.parent].changes);
      play_round(next.action);
      keep(next.parent, next.action);
      script.tries += 1 + changed_.size() / changes_per_try;
    }
    restore(*visits_.front().changes);
    game_.record(nullptr);
    for (int index = best_; index > 0; index = visits_[index].parent) {
      script.actions.push_back(visits_[index].action);
    }
    std::ranges::reverse(script.actions);
    script.shortfall = visits_[best_].shortfall;
    script.changes = *visits_[best_].changes;
    return script;
  }

 private:
  static constexpr std::size_t changes_per_try = 8;  // A crowded state counts as several tries.

  struct Visit {
    const Changes* changes;
    int parent;
    Action action;
    Rounds rounds;
    int shortfall;
  };
  struct Try {
    int shortfall;
    int remoteness;
    int parent;
    Action action;

    // The queue gives the greatest first.
    friend bool operator<(const Try& a, const Try& b) {
      return std::tie(b.shortfall, b.remoteness, b.parent, b.action.target, b.action.to) <
             std::tie(a.shortfall, a.remoteness, a.parent, a.action.target, a.action.to);
    }
  };

  void restore(const Changes& changes) {
    Changes amendments = changes;
    for (const UnitId id : changed_) {
      if (!std::ranges::binary_search(changes, id, {}, &Changes::value_type::first)) {
        amendments.emplace_back(id, start_[id]);
      }
    }
    game_.amend(amendments);
    changed_.assign(1, subsearch_.unit);
    for (const auto& [id, state] : changes) changed_.push_back(id);
    tidy_changed();
  }

  void play_round(const Action& action) {
    events_.clear();
    game_.play(action);
    if (game_.outcome() == Outcome::open) game_.enemy_phase();
    for (const Event& event : events_) {
      changed_.push_back(event.unit);
      if (event.target != no_unit) changed_.push_back(event.target);
    }
    tidy_changed();
  }

  void tidy_changed() {
    std::ranges::sort(changed_);
    changed_.erase(std::unique(changed_.begin(), changed_.end()), changed_.end());
  }

  // Notes the game's position, and queues its actions if it is new.
  void keep(int parent, const Action& action) {
    const int shortfall = subsearch_.shortfall(game_);
    if (shortfall == Subsearch::ruined && parent >= 0) return;
    Changes changes;
    for (const UnitId id : changed_) {
      if (game_.position()[id] != start_[id]) changes.emplace_back(id, game_.position()[id]);
    }
    const std::uint64_t bytes = 4 * sizeof(Changes) + changes.capacity() * sizeof(changes[0]);
    charge_.cover(bytes_ + bytes);
    const auto [stored, fresh] = seen_.insert(std::move(changes));
    if (!fresh) return;
    bytes_ += bytes;

    const int index = std::ssize(visits_);
    const Rounds rounds = parent < 0 ? 0 : visits_[parent].rounds + 1;
    visits_.push_back({&*stored, parent, action, rounds, shortfall});
    if (shortfall < visits_[best_].shortfall) best_ = index;
    if (game_.outcome() != Outcome::open || rounds >= subsearch_.max_rounds) return;
    for (const Action& next : game_.legal_actions(subsearch_.unit)) {
      poll_.step(8);
      open_.push({shortfall, subsearch_.remoteness(game_, next), index, next});
    }
  }

  const Subsearch& subsearch_;
  Game& game_;
  const Position& start_;
  const Budget& budget_;
  Poll poll_{budget_};
  Tally tries_;
  Charge charge_;
  std::uint64_t bytes_ = 0;
  std::unordered_set<Changes, ChangesHash> seen_;
  ChargedVector<Visit> visits_;
  std::priority_queue<Try, ChargedVector<Try>, std::less<>> open_;
  int best_ = 0;
  std::vector<UnitId> changed_;  // all units that may differ from the start in the game now
  std::vector<Event> events_;
};

}  // namespace

Script run_subsearch(const Subsearch& subsearch, Game& game, const Position& start,
                     const Meter& meter) {
  return GreedySearch(subsearch, game, start, meter).run();
}

}  // namespace seize::relaxation
