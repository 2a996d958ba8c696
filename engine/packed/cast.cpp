#include "engine/packed/cast.hpp"

#include <algorithm>
#include <numeric>

namespace seize::packed {
namespace {

// Units that would fill more of the lists than this are looked at in every round.
constexpr double most_listings = 1 << 14;

class Casting {
 public:
  Casting(const Layout& layout, Cast& cast)
      : layout_(layout),
        terrain_(layout.terrain()),
        cast_(cast),
        is_bystander_(layout.pieces().size()),
        has_party_(terrain_.room_count()) {}

  void cast_players() {
    std::vector<std::pair<Spot, UnitId>> listings;
    for (UnitId id = 0; id < layout_.stage().unit_count(); ++id) {
      const Piece& piece = layout_.piece(id);
      if (!piece.is_player) continue;
      is_bystander_[id] = piece.is_fixture() && !piece.hp.exists() && piece.range.empty() &&
                          !layout_.stage().units[id].lord &&
                          Terrain::area(piece.heal_range) <= most_listings;
      if (is_bystander_[id]) {
        terrain_.for_each_in_range(piece.first_spot, piece.heal_range,
                                   [&](Spot spot) { listings.emplace_back(spot, id); });
      } else {
        cast_.party.push_back(id);
        has_party_[terrain_.room_of(piece.first_spot)] = true;
        party_range_ = std::max(party_range_, piece.range.max);
      }
    }
    cast_.bystanders = {terrain_.spot_count(), std::move(listings)};
  }

  void cast_enemies() {
    std::vector<std::vector<UnitId>> shut_in(terrain_.room_count());
    for (UnitId id = 0; id < layout_.stage().unit_count(); ++id) {
      const Piece& piece = layout_.piece(id);
      const int room = terrain_.room_of(piece.first_spot);
      if (piece.is_player) continue;
      if (!layout_.room_has_player(room)) {
        shut_in[room].push_back(id);
      } else if (piece.is_fixture()) {
        cast_group({&id, 1}, piece.first_spot, 1);
      } else {
        cast_.regulars.push_back(id);
      }
    }
    for (int room = 0; room < terrain_.room_count(); ++room) {
      if (shut_in[room].empty()) continue;
      cast_group(shut_in[room], terrain_.room_start(room), terrain_.room_size(room));
    }
    std::ranges::sort(cast_.regulars);
    cast_.local_enemies = {terrain_.spot_count(), std::move(enemy_listings_)};
  }

 private:
  // A strike on a bystander does no damage and draws no counter, but the striker may change.
  [[nodiscard]] bool is_stirred_by_bystander(const Piece& enemy) const {
    return (enemy.steps > 0 || enemy.uses.exists() || enemy.patience.exists()) &&
           std::ranges::any_of(enemy.targets, [&](UnitId id) { return is_bystander_[id]; });
  }

  // The members are confined to `size` spots from `first`.
  void cast_group(std::span<const UnitId> members, Spot first, int size) {
    Range range{1, party_range_};
    bool is_local = true;
    for (const UnitId id : members) {
      range.max = std::max(range.max, layout_.piece(id).range.max);
      is_local = is_local && !is_stirred_by_bystander(layout_.piece(id));
    }
    if (!is_local ||
        Terrain::area(range) * size * static_cast<double>(members.size()) > most_listings) {
      cast_.regulars.insert(cast_.regulars.end(), members.begin(), members.end());
      return;
    }
    std::vector<Spot> near;
    for (Spot centre = first; centre < first + size; ++centre) {
      terrain_.for_each_in_range(centre, range, [&](Spot spot) {
        if (has_party_[terrain_.room_of(spot)]) near.push_back(spot);
      });
    }
    std::ranges::sort(near);
    near.erase(std::unique(near.begin(), near.end()), near.end());
    for (const Spot spot : near) {
      for (const UnitId id : members) enemy_listings_.emplace_back(spot, id);
    }
  }

  const Layout& layout_;
  const Terrain& terrain_;
  Cast& cast_;
  std::vector<bool> is_bystander_;
  std::vector<bool> has_party_;  // by room
  int party_range_ = 0;
  std::vector<std::pair<Spot, UnitId>> enemy_listings_;
};

}  // namespace

SpotLists::SpotLists(int spot_count, std::vector<std::pair<Spot, UnitId>> entries) {
  if (entries.empty()) return;
  std::ranges::sort(entries);
  starts_.resize(spot_count + 1);
  for (const auto& [spot, id] : entries) {
    ++starts_[spot + 1];
    units_.push_back(id);
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
}

Cast::Cast(const Layout& layout) {
  Casting casting(layout, *this);
  casting.cast_players();
  casting.cast_enemies();
  for (const auto* side : {&party, &regulars}) {
    for (const UnitId id : *side) {
      if (!layout.piece(id).is_fixture()) movers.push_back(id);
    }
  }
}

}  // namespace seize::packed
