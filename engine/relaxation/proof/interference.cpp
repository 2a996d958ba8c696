#include "engine/relaxation/proof/interference.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace seize::relaxation {
namespace {

Buckets<Actor> index_marks(const Snapshot& snapshot, std::span<const Summary> summaries,
                           std::vector<Mark> Summary::*marks, std::size_t subjects,
                           const Meter& meter) {
  return Buckets<Actor>(subjects, meter, [&](std::size_t first, std::size_t end, auto put) {
    for (std::size_t i = 0; i < summaries.size(); ++i) {
      const std::vector<Mark>& all = summaries[i].*marks;
      for (auto mark = std::ranges::lower_bound(all, static_cast<int>(first), {}, &Mark::subject);
           mark != all.end() && mark->subject < static_cast<int>(end); ++mark) {
        put(mark->subject, Actor{snapshot.players()[i], mark->options});
      }
    }
  });
}

Buckets<Strays> index_strays(const Snapshot& snapshot, std::span<const Summary> summaries,
                             const Meter& meter) {
  std::vector<bool> stirred(snapshot.unit_count());
  for (const Summary& summary : summaries) {
    for (const UnitId enemy : summary.stirs) stirred[enemy] = true;
  }
  std::map<std::tuple<int, int, int, int, int, bool>, Strays> kinds;
  for (const UnitId enemy : snapshot.loose_enemies()) stirred[enemy] = true;
  for (const UnitId enemy : snapshot.enemies()) {
    if (!stirred[enemy]) continue;
    const Fighter& stray = snapshot.unit(enemy);
    const auto [kind, fresh] =
        kinds.try_emplace({snapshot.room(stray.post), stray.atk, stray.mov, stray.range.min,
                           stray.range.max, stray.tireless()},
                          Strays{enemy, false});
    kind->second.several = !fresh;
  }
  return {snapshot.room_count(), meter, [&](std::size_t first, std::size_t end, auto put) {
            for (const auto& [kind, strays] : kinds) {
              if (std::get<0>(kind) - first < end - first) put(std::get<0>(kind), strays);
            }
          }};
}

std::vector<std::atomic<bool>> find_near_strays(const Snapshot& snapshot,
                                                const Buckets<Strays>& strays, Meter& meter) {
  constexpr int longest_range_worth_tracing = 8;
  constexpr std::size_t tiles_worth_sharing = 1 << 14;
  const bool everywhere = snapshot.longest_range() > longest_range_worth_tracing;
  std::vector<std::atomic<bool>> near(snapshot.tile_count());
  const auto mark = [&](Tile tile) { near[tile].store(true, std::memory_order_relaxed); };
  meter.team().share(near.size(), tiles_worth_sharing, [&](std::size_t first, std::size_t end) {
    Walker walker(snapshot.board(), meter);
    for (Tile tile = static_cast<Tile>(first); tile < static_cast<Tile>(end); ++tile) {
      if (everywhere) {
        mark(tile);
      } else if (!strays[snapshot.room(tile)].empty()) {
        walker.for_each_in_range(tile, {1, snapshot.longest_range()}, mark);
      }
    }
  });
  return near;
}

}  // namespace

Interference::Interference(const Snapshot& snapshot, std::span<const Summary> summaries,
                           Walker& walker)
    : touchers_(index_marks(snapshot, summaries, &Summary::touches, snapshot.unit_count(),
                            walker.meter())),
      standers_(index_marks(snapshot, summaries, &Summary::stands, snapshot.tile_count(),
                            walker.meter())),
      strays_(index_strays(snapshot, summaries, walker.meter())),
      near_strays_(find_near_strays(snapshot, strays_, walker.meter())) {}

std::span<const Actor> Environment::actors_of(Fact fact) const {
  return fact.kind == Fact::Kind::contested ? interference_.touchers(fact.subject)
                                            : interference_.standers(fact.subject);
}

// A Lord whom the strike would kill is no decoy, since the game would end. Only that depends on
// the striker, so for the Lord herself a Fact says it all.
bool Environment::supports(UnitId other, Fact fact, const Fighter* striker) const {
  if (other == self_) return false;
  const Fighter& unit = snapshot_.unit(other);
  switch (fact.kind) {
    case Fact::Kind::contested:
      return !snapshot_.unit(fact.subject).turret() || unit.can_hurt(snapshot_.unit(fact.subject));
    case Fact::Kind::decoy_stands:
      return snapshot_.outranks(other, self_) &&
             !(unit.lord && striker != nullptr && striker->damage_to(unit) >= unit.best_hp());
    case Fact::Kind::ally_stands:
      break;
  }
  return true;
}

bool Environment::holds(Fact fact, const Fighter* striker) {
  bool is_withheld = false;
  for (const auto [other, options] : actors_of(fact)) {
    if (!supports(other, fact, striker)) continue;
    if (grants_ == nullptr || (options & always_granted) != 0) return true;
    if (grants_->selection != nullptr && (options >> (*grants_->selection)[other] & 1) != 0)
      return true;
    is_withheld = true;
  }
  if (!is_withheld) return false;
  if (grants_->facts.contains(fact)) return true;
  reliances.push_back(fact);
  return false;
}

bool Environment::contested(UnitId enemy) {
  const bool found = holds({Fact::Kind::contested, enemy});
  if (found && counts_options()) contests.push_back(enemy);
  return found;
}

std::vector<Actor> Environment::supporters(Fact fact) const {
  std::vector<Actor> found;
  for (const Actor& actor : actors_of(fact)) {
    if (supports(actor.unit, fact, nullptr)) found.push_back(actor);
  }
  return found;
}

}  // namespace seize::relaxation
