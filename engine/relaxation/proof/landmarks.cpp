#include "engine/relaxation/proof/landmarks.hpp"

#include <algorithm>
#include <deque>
#include <iterator>
#include <queue>
#include <utility>

#include "engine/relaxation/proof/state_set.hpp"
#include "engine/relaxation/workers.hpp"
#include "support/random.hpp"

namespace seize::relaxation {
namespace {

// A fact that has held nothing up for this many cuts is granted for good. Sooner would hide
// the landmarks of neighbouring enemies; never would make a pass quadratic.
constexpr std::size_t cuts_kept_open = 4;
constexpr std::uint64_t bytes_per_fact = 96;

// A stretch runs on for this many moves into the next, which starts in the midst of obstacles.
constexpr std::int64_t moves_of_overlap = 6;

struct FocusTooFine {};

void sort_and_dedupe(std::vector<UnitId>& enemies) {
  std::ranges::sort(enemies);
  enemies.erase(std::unique(enemies.begin(), enemies.end()), enemies.end());
}

}  // namespace

class LandmarkFinder::Pass {
 public:
  Pass(const LandmarkFinder& finder, Stretch& stretch, const Selection* selection, Walker& walker)
      : finder_(finder),
        snapshot_(finder.snapshot_),
        stretch_(stretch),
        walker_(walker),
        granted_{selection},
        environment_(snapshot_, finder.interference_, snapshot_.runner(), &granted_),
        rules_(snapshot_, environment_, walker, stretch.focus),
        states_(walker.meter(), &Counters::states),
        random_(finder.passes_) {
    for (const Tile tile : stretch.starts) reach({tile, SoloRules::start, false, -1});
  }

  // Returns whether she got through without a landmark.
  bool run() {
    bool unhindered = true;
    while (!get_nearer_than(stretch_.until)) {
      unhindered = false;
      Landmark landmark;
      const std::vector<Fact> helpful = find_landmark(landmark);
      stretch_.found.push_back(std::move(landmark));
      if (helpful.empty()) break;
      go_on_with(random_.pick(helpful));
    }
    return unhindered;
  }

  // The enemies that the path to her goal takes to be touched.
  std::vector<UnitId> enemies_counted_on() {
    environment_.contests.clear();
    for (int index = nodes_[nearest_].parent; index >= 0; index = nodes_[index].parent) {
      successors(nodes_[index]);
    }
    sort_and_dedupe(environment_.contests);
    return environment_.contests;
  }

  [[nodiscard]] const SoloRules& rules() const { return rules_; }

 private:
  struct Node {
    Tile tile;
    StatusId status;
    bool moved;  // She has yet to act and face the enemy phase.
    int parent;

    [[nodiscard]] int number() const { return 2 * status + int{moved}; }
  };
  struct Watch {
    Fact reliance;
    int node;
    int previous;  // the watch before it on the same fact
  };
  struct Checkpoint {
    std::size_t nodes;
    std::size_t watches;
    std::size_t grants;
    int nearest;
  };

  [[nodiscard]] int steps_left(int node) const { return finder_.steps_to_goal_[nodes_[node].tile]; }

  void reach(const Node& node) {
    if (!seen_.insert(node.tile, node.number())) return;
    const int index = std::ssize(nodes_);
    nodes_.push_back(node);
    open_.emplace(steps_left(index), index);
    const bool survives = !node.moved || steps_left(index) == 0;
    if (survives && steps_left(index) < steps_left(nearest_)) nearest_ = index;
    states_.add_one();
  }

  void successors(const Node& node) {
    tiles_.clear();
    statuses_.clear();
    if (node.moved) {
      rules_.outcomes(node.tile, node.status, statuses_);
    } else {
      rules_.moves(node.tile, node.status, tiles_);
    }
  }

  void expand(int index) {
    const Node node = nodes_[index];
    environment_.reliances.clear();
    environment_.contests.clear();
    successors(node);
    if (rules_.overgrown()) throw FocusTooFine();
    for (const Tile tile : tiles_) {
      if (finder_.steps_to_goal_[tile] <= stretch_.farthest)
        reach({tile, node.status, true, index});
    }
    for (const StatusId status : statuses_) {
      if (rules_.status(status).hp > 0) reach({node.tile, status, false, index});
    }
    const std::size_t first_watch = watches_.size();
    for (const Fact reliance : environment_.reliances) watch(reliance, index, first_watch);
    poll_.step();
  }

  // A node needs only one watch on a fact; its own start at `first_watch`.
  void watch(Fact reliance, int node, std::size_t first_watch) {
    int& last = last_watch_.try_emplace(reliance, -1).first->second;
    if (last >= static_cast<int>(first_watch)) return;
    watches_.push_back({reliance, node, last});
    last = static_cast<int>(watches_.size()) - 1;
    charge_.cover(bytes_per_fact * last_watch_.size());
  }

  // Searches on until she is fewer than `steps` from her goal, or can do nothing new.
  bool get_nearer_than(int steps) {
    while (steps_left(nearest_) >= steps && !open_.empty()) {
      const auto next = open_.top();
      while (!open_.empty() && open_.top() == next) open_.pop();
      expand(next.second);
    }
    return steps_left(nearest_) < steps;
  }

  void grant(Fact fact) {
    if (!granted_.facts.insert(fact).second) return;
    grants_.push_back(fact);
    for (int index = last_watch_.at(fact); index >= 0; index = watches_[index].previous) {
      open_.emplace(steps_left(watches_[index].node), watches_[index].node);
      walker_.count(1);
    }
  }

  // Only for a search that has run dry.
  [[nodiscard]] Checkpoint checkpoint() const {
    return {nodes_.size(), watches_.size(), grants_.size(), nearest_};
  }

  void undo(const Checkpoint& checkpoint) {
    for (; nodes_.size() > checkpoint.nodes; nodes_.pop_back()) {
      poll_.step();
      seen_.erase(nodes_.back().tile, nodes_.back().number());
    }
    for (; watches_.size() > checkpoint.watches; watches_.pop_back()) {
      last_watch_[watches_.back().reliance] = watches_.back().previous;
    }
    for (; grants_.size() > checkpoint.grants; grants_.pop_back()) {
      granted_.facts.erase(grants_.back());
    }
    nearest_ = checkpoint.nearest;
    while (!open_.empty()) open_.pop();
  }

  // Grants the fact, and takes it back if it gets her nearer to her goal.
  bool helps(Fact fact) {
    const Checkpoint before = checkpoint();
    grant(fact);
    if (!get_nearer_than(steps_left(before.nearest))) return false;
    undo(before);
    return true;
  }

  // Returns the facts behind it.
  std::vector<Fact> find_landmark(Landmark& landmark) {
    std::vector<Fact> helpful;
    const Checkpoint stuck = checkpoint();
    for (std::size_t index = first_open_watch_; index < watches_.size(); ++index) {
      const Fact fact = watches_[index].reliance;
      if (std::ranges::count(helpful, fact) > 0 || !helps(fact)) continue;
      helpful.push_back(fact);
      for (const Actor& actor : environment_.supporters(fact)) {
        std::ranges::copy(choices_of(actor), std::back_inserter(landmark.choices));
      }
    }
    landmark.enemies = enemies_in_the_way();
    undo(stuck);
    return helpful;
  }

  // Those that she still trusts, and that hold or threaten her next steps towards her goal.
  std::vector<UnitId> enemies_in_the_way() {
    std::vector<UnitId> enemies;
    walker_.reach(nodes_[nearest_].tile, snapshot_.unit(snapshot_.runner()).mov, tiles_);
    for (const Tile tile : tiles_) {
      if (finder_.steps_to_goal_[tile] >= steps_left(nearest_)) continue;
      if (snapshot_.enemy_posted_at(tile) != no_unit)
        enemies.push_back(snapshot_.enemy_posted_at(tile));
      enemies.insert(enemies.end(), snapshot_.threats(tile).begin(), snapshot_.threats(tile).end());
    }
    sort_and_dedupe(enemies);
    std::erase_if(enemies, [&](UnitId enemy) {
      return snapshot_.unit(enemy).loose() || environment_.contested(enemy);
    });
    return enemies;
  }

  void go_on_with(Fact fact) {
    grant(fact);
    watches_at_cuts_.push_back(watches_.size());
    if (watches_at_cuts_.size() <= cuts_kept_open) return;
    for (; first_open_watch_ < watches_at_cuts_.front(); ++first_open_watch_) {
      grant(watches_[first_open_watch_].reliance);
    }
    watches_at_cuts_.pop_front();
  }

  using Entry = std::pair<int, int>;  // steps left, node

  const LandmarkFinder& finder_;
  const Snapshot& snapshot_;
  Stretch& stretch_;
  Walker& walker_;
  Grants granted_;
  Environment environment_;
  SoloRules rules_;
  Tally states_;
  Random random_;
  Poll poll_{snapshot_.budget()};
  Charge charge_{snapshot_.budget()};

  ChargedVector<Node> nodes_{snapshot_.budget()};
  StateSet seen_{snapshot_.budget()};
  std::priority_queue<Entry, ChargedVector<Entry>, std::greater<>> open_{
      std::greater<>(), ChargedVector<Entry>(snapshot_.budget())};
  int nearest_ = 0;  // of the nodes in which she has survived or won

  ChargedVector<Watch> watches_{snapshot_.budget()};
  absl::flat_hash_map<Fact, int> last_watch_;
  std::size_t first_open_watch_ = 0;  // All that the earlier ones relied on is granted.
  std::deque<std::size_t> watches_at_cuts_;
  std::vector<Fact> grants_;

  std::vector<Tile> tiles_;
  std::vector<StatusId> statuses_;
};

LandmarkFinder::LandmarkFinder(const Snapshot& snapshot, const Fixpoint& fixpoint,
                               const Interference& interference, Walker& walker)
    : snapshot_(snapshot),
      interference_(interference),
      walker_(walker),
      steps_to_goal_(snapshot.steps_to_goal()),
      whole_{.starts = {snapshot.unit(snapshot.runner()).post}} {
  cut_into_stretches(fixpoint);
}

void LandmarkFinder::cut_into_stretches(const Fixpoint& fixpoint) {
  constexpr std::size_t most_forgotten_in_all = 1 << 20;
  const Fighter& lord = snapshot_.unit(snapshot_.runner());
  const int steps = steps_to_goal_[lord.post];
  const std::int64_t length = std::int64_t{snapshot_.settings().stretch_moves} * lord.mov;
  if (length == 0 || steps == Snapshot::unreachable || steps < 2 * length) return;
  const auto count = static_cast<std::size_t>(steps / length);
  Environment environment(snapshot_, interference_, snapshot_.runner());
  if (count * fixpoint.first_touches.size() > most_forgotten_in_all ||
      SoloRules(snapshot_, environment, walker_, whole_.focus).duels()) {
    return;
  }
  whole_.focus.duels = false;  // She cannot, and no stretch need find that out again.
  // Stretch i starts (i + 1) * length steps from the goal, but the last where she does.
  stretches_.resize(count, {.focus = whole_.focus});
  stretches_.back() = whole_;
  for (std::size_t index = 0; index < count; ++index) {
    const auto end = static_cast<std::int64_t>(index) * length;
    Stretch& stretch = stretches_[index];
    stretch.until = static_cast<int>(std::max<std::int64_t>(1, end - moves_of_overlap * lord.mov));
    if (index + 1 == count) break;
    stretch.farthest = static_cast<int>(end + length - 1);
    if (is_waived(Condition::stretches_follow_fights)) continue;
    stretch.focus.forgotten.insert(fixpoint.first_touches.begin(), fixpoint.first_touches.end());
  }
  for (Tile tile = 0; tile < std::ssize(steps_to_goal_); ++tile) {
    const int left = steps_to_goal_[tile];
    if (left < length || left >= std::ssize(stretches_) * length || left % length >= lord.mov)
      continue;
    if (snapshot_.room(tile) == snapshot_.room(lord.post))
      stretches_[left / length - 1].starts.push_back(tile);
  }
}

void LandmarkFinder::begin_pass() {
  walker_.meter().begin("finding what the lord needs", "state");
  ++passes_;
  ++walker_.meter().counters().passes;
}

void LandmarkFinder::collect(MasterProblem& master) {
  begin_pass();
  const std::span<Stretch> all = stretches_.empty() ? std::span(&whole_, 1) : std::span(stretches_);
  for_each_index(
      walker_.meter().team(), all.size(), all.size(),
      [&] { return Walker(snapshot_.board(), walker_.meter()); },
      [&](std::size_t index, Walker& walker) { search(all[index], nullptr, walker); });
  for (std::size_t index = all.size(); index-- > 0;) {
    for (Landmark& landmark : std::exchange(all[index].found, {})) master.add(std::move(landmark));
  }
}

std::optional<std::vector<UnitId>> LandmarkFinder::check(const Selection& selection,
                                                         MasterProblem& master) {
  begin_pass();
  std::optional<std::vector<UnitId>> needed = search(whole_, &selection, walker_);
  for (Landmark& landmark : std::exchange(whole_.found, {})) master.add(std::move(landmark));
  return needed;
}

std::optional<std::vector<UnitId>> LandmarkFinder::search(Stretch& stretch,
                                                          const Selection* selection,
                                                          Walker& walker) const {
  while (true) {
    Pass pass(*this, stretch, selection, walker);
    try {
      if (!pass.run()) return std::nullopt;
      return pass.enemies_counted_on();
    } catch (const FocusTooFine&) {
      stretch.focus = pass.rules().coarser_focus();
    }
  }
}

}  // namespace seize::relaxation
