#include "engine/relaxation/proof/fixpoint.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <iterator>

#include "engine/relaxation/proof/solo.hpp"
#include "engine/relaxation/proof/state_set.hpp"
#include "engine/relaxation/workers.hpp"

namespace seize::relaxation {
namespace {

using Options = std::vector<std::vector<UnitId>>;
using Spot = std::pair<Tile, StatusId>;
using Layer = ChargedVector<Spot>;

// A breadth-first search of one unit's states.
class Exploration {
 public:
  Exploration(const Snapshot& snapshot, Environment& environment, Walker& walker,
              const Focus& focus)
      : snapshot_(snapshot),
        self_(environment.self()),
        rules_(snapshot, environment, walker, focus),
        arrivals_(walker.budget()),
        ends_(walker.budget()),
        states_(walker.meter(), &Counters::states) {}

  // False if the focus is too fine.
  bool run() {
    Layer layer({{post(), SoloRules::start}}, snapshot_.budget());
    Layer next_layer(snapshot_.budget());
    for (Rounds round = 1; !layer.empty(); ++round) {
      for (const auto& [from, status] : layer) {
        play_round(from, status, round, next_layer);
        if (rules_.overgrown()) return false;
      }
      layer.swap(next_layer);
      next_layer.clear();
    }
    options_ = maximal_touches();
    return options_.size() <= max_options;
  }

  [[nodiscard]] const SoloRules& rules() const { return rules_; }
  [[nodiscard]] std::optional<Rounds> rounds_to_goal() const { return rounds_to_goal_; }

  // `charge` covers it twice, to allow for the union of all sweeps.
  [[nodiscard]] Summary summary(Charge& charge) const {
    Summary found{.option_count = static_cast<int>(options_.size())};
    for (const UnitId enemy : rules_.touches()) {
      const OptionMask mask = rules_.tracks(enemy) ? mask_of({&enemy, 1}) : every_option;
      if (mask != 0) found.touches.push_back({enemy, mask});
    }
    std::ranges::sort(found.touches, {}, &Mark::subject);
    std::size_t tiles = 0;
    for (const auto& [key, bits] : ends_.blocks()) tiles += std::popcount(bits);
    tiles = std::min<std::size_t>(tiles, snapshot_.board().room_size(snapshot_.room(post())));
    charge.cover(2 * sizeof(Mark) * (tiles + 2 * found.touches.size()));
    found.stands.reserve(tiles);
    list_stands(found.stands);
    found.stirs.assign(rules_.stirs().begin(), rules_.stirs().end());
    std::ranges::sort(found.stirs);
    return found;
  }

 private:
  void play_round(Tile from, StatusId status, Rounds round, Layer& next_layer) {
    rules_.moves(from, status, tiles_);
    for (const Tile tile : tiles_) {
      if (self_ == snapshot_.runner() && snapshot_.is_goal(tile)) {
        if (!rounds_to_goal_) rounds_to_goal_ = round;
        continue;
      }
      if (!arrivals_.insert(tile, status)) continue;
      rules_.outcomes(tile, status, outcomes_);
      for (const StatusId outcome : outcomes_) {
        if (!ends_.insert(tile, outcome)) continue;
        states_.add_one();
        if (rules_.status(outcome).hp > 0) next_layer.emplace_back(tile, outcome);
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

  [[nodiscard]] Tile post() const { return snapshot_.unit(self_).post; }

  void list_stands(std::vector<Mark>& stands) const {
    std::vector<OptionMask> masks(rules_.status_count());
    for (StatusId id = 0; id < std::ssize(masks); ++id) {
      masks[id] = mask_of(rules_.status(id).touched);
    }
    ChargedVector<std::pair<StateSet::Key, std::uint64_t>> blocks(
        ends_.blocks().begin(), ends_.blocks().end(), snapshot_.budget());
    std::ranges::sort(blocks);
    Poll poll(snapshot_.budget());
    for (auto block = blocks.begin(); block != blocks.end();) {
      const Tile first = block->first.first;
      std::array<OptionMask, StateSet::block_tiles> merged{};
      std::uint64_t tiles = 0;
      for (; block != blocks.end() && block->first.first == first; ++block) {
        poll.step(StateSet::block_tiles);
        tiles |= block->second;
        for (std::uint64_t rest = block->second; rest != 0; rest &= rest - 1) {
          merged[std::countr_zero(rest)] |= masks[block->first.second];
        }
      }
      for (; tiles != 0; tiles &= tiles - 1) {
        stands.push_back({first + std::countr_zero(tiles), merged[std::countr_zero(tiles)]});
      }
    }
  }

  const Snapshot& snapshot_;
  UnitId self_;
  SoloRules rules_;
  StateSet arrivals_;  // after a move
  StateSet ends_;      // after a round, dead or alive
  Tally states_;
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
  both.reserve(found.size());
  std::ranges::set_union(known, found, std::back_inserter(both), {}, key, key);
  known = std::move(both);
  return true;
}

// Adds a sweep's summary to the union of all sweeps, whose masks are not used. True if that grew.
bool remember(Summary& known, const Summary& found) {
  const bool touches = absorb(known.touches, found.touches, &Mark::subject);
  const bool stands = absorb(known.stands, found.stands, &Mark::subject);
  return absorb(known.stirs, found.stirs, std::identity{}) || touches || stands;
}

}  // namespace

Fixpoint find_fixpoint(const Snapshot& snapshot, Meter& meter) {
  meter.begin("exploring each unit alone", "state");
  const std::span<const UnitId> players = snapshot.players();
  Fixpoint result{.summaries = std::vector<Summary>(players.size())};
  std::vector<Summary> known(players.size());
  std::vector<Focus> focuses;
  for (const UnitId unit : players) {
    result.charges.emplace_back(meter.budget());
    focuses.push_back({.tracks_touches = unit != snapshot.runner()});
  }
  // The Lord's walk is the longest, so it begins first.
  const std::size_t first = std::ranges::find(players, snapshot.runner()) - players.begin();
  const auto make_walker = [&] { return Walker(snapshot.board(), meter); };
  Walker own_walker = make_walker();
  for (std::atomic<bool> grew = true; grew.exchange(false);) {
    ++meter.counters().sweeps;
    const Interference interference(snapshot, known, own_walker);
    meter.spend(snapshot.tile_count() + snapshot.unit_count());
    const auto explore = [&](std::size_t turn, Walker& walker) {
      const std::size_t index = (first + turn) % players.size();
      Environment environment(snapshot, interference, players[index]);
      std::optional<Exploration> search;
      while (!search.emplace(snapshot, environment, walker, focuses[index]).run()) {
        focuses[index] = search->rules().coarser_focus();
      }
      if (players[index] == snapshot.runner()) {
        result.rounds_to_goal = search->rounds_to_goal();
        result.first_touches.assign(search->rules().first_touches().begin(),
                                    search->rules().first_touches().end());
      }
      result.summaries[index] = search->summary(result.charges[index]);
      if (remember(known[index], result.summaries[index])) grew = true;
    };
    for_each_index(meter.team(), players.size(), players.size(), make_walker, explore);
  }
  return result;
}

}  // namespace seize::relaxation
