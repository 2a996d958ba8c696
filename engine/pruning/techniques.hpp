// The techniques that `solve` adds to plain search: their names, scopes, switches and counters.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "engine/rules/combat.hpp"
#include "engine/rules/condition.hpp"
#include "search/search.hpp"

namespace seize::pruning {

template <class Enum>
class EnumSet {
 public:
  [[nodiscard]] constexpr bool has(Enum member) const { return (bits_ & bit(member)) != 0; }
  [[nodiscard]] constexpr EnumSet with(Enum member) const { return EnumSet(bits_ | bit(member)); }
  [[nodiscard]] static constexpr EnumSet all_but(Enum member) { return EnumSet(~bit(member)); }

  constexpr EnumSet() = default;
  constexpr EnumSet(std::initializer_list<Enum> members) {
    for (const Enum member : members) bits_ |= bit(member);
  }

 private:
  explicit constexpr EnumSet(std::uint64_t bits) : bits_(bits) {}
  static constexpr std::uint64_t bit(Enum member) {
    return std::uint64_t{1} << static_cast<unsigned>(member);
  }

  std::uint64_t bits_ = 0;
};

enum class Technique : std::uint8_t {
  relaxation,
  dead_ends,
  bounds,
  spans,
  ordering,
  zones,
  symmetry,
  dominance,
  beam,
  best_first,
  corridors,
  stretches,
  learning,
  bmc,
};
using Techniques = EnumSet<Technique>;

// The rules and questions that a technique's argument covers; for any other it stands down. Widen
// one technique's at a time, after checking the argument in its header.
struct Scope {
  EnumSet<CombatRules> combat{CombatRules::subtractive};
  EnumSet<Objective> objectives{Objective::seize, Objective::rout, Objective::leader};
  EnumSet<search::Question> questions{search::Question::any_win, search::Question::fewest_rounds};
  EnumSet<Constraint> constraints{Constraint::none};

  [[nodiscard]] bool covers(const Stage& stage, search::Question question) const {
    return combat.has(combat_rules) && objectives.has(stage.objective) && questions.has(question) &&
           constraints.has(constraint_of(stage));
  }
};
inline constexpr Scope keeps_a_shortest_win;
inline constexpr Scope keeps_every_state{
    .objectives = keeps_a_shortest_win.objectives.with(Objective::condition),
    .questions = keeps_a_shortest_win.questions.with(search::Question::census),
    .constraints = {Constraint::none, Constraint::unit_by_unit}};
// A `keep` only takes plays away. So a lower bound on a win still holds, and a search that leans on
// no more than bounds and the space's own successors is still right.
inline constexpr Scope under_any_keep{
    .constraints = {Constraint::none, Constraint::unit_by_unit, Constraint::any}};

struct TechniqueInfo {
  Technique technique;
  std::string_view name;
  Scope scope;
  std::string_view purpose;
  bool has_counter = true;
};

inline constexpr std::array<TechniqueInfo, 14> all_techniques{{
    {Technique::relaxation, "relaxation", keeps_a_shortest_win,
     "try first to decide the stage a unit at a time"},
    {Technique::dead_ends, "dead-ends", keeps_a_shortest_win,
     "drop positions that the relaxation proves lost"},
    {Technique::bounds, "bounds", under_any_keep, "drop positions that are too far from a win"},
    {Technique::spans, "spans", keeps_every_state,
     "let units that are far apart act in one order only", false},
    {Technique::ordering, "ordering", keeps_a_shortest_win,
     "do likewise for nearer units that cannot interact"},
    {Technique::zones, "zones", keeps_a_shortest_win,
     "keep a unit that nobody can notice from wandering"},
    {Technique::symmetry, "symmetry", keeps_a_shortest_win,
     "merge states that differ in the names of equal units"},
    {Technique::dominance, "dominance", keeps_a_shortest_win,
     "drop states with less of the Lord's HP or of a staff"},
    {Technique::beam, "beam", under_any_keep, "look for a first plan by beam search"},
    {Technique::best_first, "best-first", under_any_keep,
     "raise the lower bound by best-first search"},
    {Technique::corridors, "corridors", keeps_a_shortest_win,
     "cut quiet corridors out of the relaxation's map"},
    {Technique::stretches, "stretches", keeps_a_shortest_win,
     "let the relaxation search the Lord's way in parts, side by side", false},
    {Technique::learning, "learning", keeps_a_shortest_win,
     "learn why positions are dead, and summarise stretches of play"},
    {Technique::bmc, "bmc", keeps_a_shortest_win, "ask a SAT solver for a win within a few rounds"},
}};

struct Settings {
  Techniques off;
  bool asks_at_every_key = false;  // for tests: dead ends are not throttled

  // With every technique off whose scope leaves out this stage or question.
  [[nodiscard]] Settings within_scope(const Stage& stage, search::Question question) const {
    Settings sound = *this;
    for (const TechniqueInfo& info : all_techniques) {
      if (!info.scope.covers(stage, question)) sound.off = sound.off.with(info.technique);
    }
    return sound;
  }
  [[nodiscard]] constexpr bool uses(Technique technique) const { return !off.has(technique); }
};

// docs/pruning.md says what each counts.
class Counters {
 public:
  [[nodiscard]] std::uint64_t& operator[](Technique technique) {
    return counts_[static_cast<std::size_t>(technique)];
  }
  [[nodiscard]] std::uint64_t operator[](Technique technique) const {
    return counts_[static_cast<std::size_t>(technique)];
  }
  Counters& operator+=(const Counters& other) {
    for (std::size_t index = 0; index < counts_.size(); ++index) {
      counts_[index] += other.counts_[index];
    }
    return *this;
  }

 private:
  std::array<std::uint64_t, all_techniques.size()> counts_{};
};

}  // namespace seize::pruning
