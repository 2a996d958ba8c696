#include "engine/pruning/relaxation/survey.hpp"

#include <algorithm>
#include <iterator>

#include "engine/pruning/relaxation/solo.hpp"
#include "engine/pruning/relaxation/workers.hpp"

namespace seize::pruning::relaxation {
namespace {

using Options = std::vector<std::vector<UnitId>>;
using Spot = std::pair<Tile, StatusId>;
constexpr std::uint64_t bytes_per_spot = 64;

// A breadth-first search of one unit's states.
class Exploration {
 public:
  Exploration(const Field& field, Witness& witness, Walker& walker, const Focus& focus)
      : field_(field),
        self_(witness.self()),
        rules_(field, witness, walker, focus),
        lease_(walker.budget()) {}

  // False if the focus is too fine.
  bool run() {
    std::vector<Spot> layer{{field_.unit(self_).post, SoloRules::start}};
    std::vector<Spot> next_layer;
    for (Rounds round = 1; !layer.empty(); ++round) {
      for (const auto& [from, status] : layer) {
        play_round(from, status, round, next_layer);
        if (rules_.overgrown()) return false;
        lease_.cover(bytes_per_spot * ends_.size());
      }
      layer = std::exchange(next_layer, {});
    }
    options_ = maximal_touches();
    return options_.size() <= max_options;
  }

  [[nodiscard]] const SoloRules& rules() const { return rules_; }
  [[nodiscard]] std::size_t states() const { return ends_.size(); }
  [[nodiscard]] std::optional<Rounds> rounds_to_goal() const { return rounds_to_goal_; }

  [[nodiscard]] Repertoire repertoire() const {
    Repertoire found{.option_count = static_cast<int>(options_.size())};
    for (const UnitId enemy : rules_.touches()) {
      const OptionMask mask = rules_.tracks(enemy) ? mask_of({&enemy, 1}) : every_option;
      if (mask != 0) found.touches.push_back({enemy, mask});
    }
    std::vector<OptionMask> masks(rules_.status_count());
    for (StatusId id = 0; id < std::ssize(masks); ++id) {
      masks[id] = mask_of(rules_.status(id).touched);
    }
    found.stands.reserve(ends_.size());
    for (const auto& [tile, status] : ends_) found.stands.push_back({tile, masks[status]});
    merge_repeats(found.touches);
    merge_repeats(found.stands);
    found.stirs.assign(rules_.stirs().begin(), rules_.stirs().end());
    std::ranges::sort(found.stirs);
    return found;
  }

 private:
  void play_round(Tile from, StatusId status, Rounds round, std::vector<Spot>& next_layer) {
    rules_.moves(from, status, tiles_);
    for (const Tile tile : tiles_) {
      if (self_ == field_.runner() && field_.is_goal(tile)) {
        if (!rounds_to_goal_) rounds_to_goal_ = round;
        continue;
      }
      if (!arrivals_.emplace(tile, status).second) continue;
      rules_.outcomes(tile, status, outcomes_);
      for (const StatusId outcome : outcomes_) {
        if (ends_.emplace(tile, outcome).second && rules_.status(outcome).hp > 0) {
          next_layer.emplace_back(tile, outcome);
        }
      }
    }
  }

  [[nodiscard]] Options maximal_touches() const {
    Options options;
    for (StatusId id = 0; id < static_cast<StatusId>(rules_.status_count()); ++id) {
      const auto& touched = rules_.status(id).touched;
      const auto covers = [&](const auto& option) {
        return std::ranges::includes(option, touched);
      };
      if (std::ranges::any_of(options, covers)) continue;
      std::erase_if(options,
                    [&](const auto& option) { return std::ranges::includes(touched, option); });
      options.emplace_back(touched.begin(), touched.end());
    }
    std::ranges::sort(options);
    return options;
  }

  // The options that hold all these enemies.
  [[nodiscard]] OptionMask mask_of(std::span<const UnitId> enemies) const {
    OptionMask mask = 0;
    for (std::size_t index = 0; index < options_.size(); ++index) {
      mask |= OptionMask{std::ranges::includes(options_[index], enemies)} << index;
    }
    return std::popcount(mask) == std::ssize(options_) ? every_option : mask;
  }

  static void merge_repeats(std::vector<Mark>& marks) {
    std::ranges::sort(marks, {}, &Mark::subject);
    std::vector<Mark> merged;
    for (const Mark& mark : marks) {
      if (merged.empty() || merged.back().subject != mark.subject) merged.push_back(mark);
      merged.back().options |= mark.options;
    }
    marks = std::move(merged);
  }

  const Field& field_;
  UnitId self_;
  SoloRules rules_;
  Lease lease_;
  absl::flat_hash_set<Spot> arrivals_;  // after a move
  absl::flat_hash_set<Spot> ends_;      // after a round, dead or alive
  Options options_;
  std::optional<Rounds> rounds_to_goal_;
  std::vector<Tile> tiles_;
  std::vector<StatusId> outcomes_;
};

// Adds `found` to the sorted list `known`. Returns whether that changed it.
template <class Item, class Key>
bool absorb(std::vector<Item>& known, const std::vector<Item>& found, Key key) {
  if (std::ranges::includes(known, found, {}, key, key)) return false;
  std::vector<Item> both;
  std::ranges::set_union(known, found, std::back_inserter(both), {}, key, key);
  known = std::move(both);
  return true;
}

class Surveyor {
 public:
  Surveyor(const Field& field, Waivers waivers, Meter& meter)
      : field_(field),
        waivers_(waivers),
        meter_(meter),
        walkers_(meter.budget().threads(),
                 [&field, &meter] { return Walker(field.board(), meter); }),
        known_(field.players().size()),
        focuses_(field.players().size()) {
    result_.repertoires.resize(known_.size());
    for (std::size_t index = 0; index < known_.size(); ++index) {
      focuses_[index].tracks_touches = field.players()[index] != field.runner();
    }
  }

  Survey run() {
    do {
      sweep();
    } while (grew_.exchange(false));
    result_.states = states_;
    return std::move(result_);
  }

 private:
  void sweep() {
    ++result_.sweeps;
    const Doings doings(field_, known_, walkers_.local());
    meter_.spend(field_.tile_count() + field_.unit_count());
    walkers_.for_each(known_.size(),
                      [&](std::size_t index, Walker& walker) { explore(index, doings, walker); });
  }

  void explore(std::size_t index, const Doings& doings, Walker& walker) {
    Witness witness(field_, doings, field_.players()[index], waivers_);
    Focus& focus = focuses_[index];
    while (true) {
      Exploration exploration(field_, witness, walker, focus);
      const bool finished = exploration.run();
      states_ += exploration.states();
      if (!finished) {
        focus = exploration.rules().coarser_focus();
        continue;
      }
      if (witness.self() == field_.runner()) {
        result_.rounds_to_goal = exploration.rounds_to_goal();
      }
      result_.repertoires[index] = exploration.repertoire();
      remember(known_[index], result_.repertoires[index]);
      return;
    }
  }

  void remember(Repertoire& known, const Repertoire& found) {
    const bool touches = absorb(known.touches, found.touches, &Mark::subject);
    const bool stands = absorb(known.stands, found.stands, &Mark::subject);
    const bool stirs = absorb(known.stirs, found.stirs, std::identity{});
    if (touches || stands || stirs) grew_ = true;
  }

  const Field& field_;
  Waivers waivers_;
  Meter& meter_;
  Workers<Walker> walkers_;
  std::vector<Repertoire> known_;  // the union of all sweeps; its masks are not used
  std::vector<Focus> focuses_;
  std::atomic<bool> grew_ = false;
  std::atomic<std::uint64_t> states_ = 0;
  Survey result_;
};

}  // namespace

Survey survey(const Field& field, Waivers waivers, Meter& meter) {
  return Surveyor(field, waivers, meter).run();
}

}  // namespace seize::pruning::relaxation
