#include "engine/packed/plan_extraction.hpp"

#include <algorithm>
#include <atomic>
#include <stdexcept>

#include "engine/packed/stage_space.hpp"
#include "engine/packed/steps.hpp"
#include "search/macro_step_cache.hpp"
#include "support/hash_map.hpp"
#include "support/team.hpp"

namespace seize::packed {
namespace {

using Key = std::vector<Word>;

class PlanExtractor {
 public:
  PlanExtractor(const Rulebook& rules, PlanSink& sink, const Budget& budget)
      : layout_(rules.layout),
        sink_(sink),
        words_(layout_.words()),
        budget_(budget),
        poll_(budget),
        space_(rules),
        macro_step_cache_(space_, budget_),
        linked_orders_(rules, Ordering::linked_units),
        all_orders_(rules, Ordering::all_units),
        enemy_phase_(rules),
        footprints_(rules),
        tried_(words_, budget_),
        known_(2 * words_, budget_),
        question_(2 * words_) {}

  // As a StretchSink is told of it.
  std::vector<Action> round(std::size_t number,
                            const search::learning::StretchSink::Describe& describe) {
    Key state(words_);
    Key next(words_);
    if (describe(number, state.data(), next.data())) return connect(state, next, false);
    if (macro_step_cache_.play(state.data()) != search::MacroStepCache::Ending::won) {
      budget_.check();
      throw std::logic_error("the last round of a learned plan does not win");
    }
    return winning_round(state, macro_step_cache_.winning_key());
  }

  void tell(const search::Trail& trail) {
    Key state = trail[0].key;
    Key next;
    for (std::size_t index = 1; index + 1 < trail.size() && !sink_.done(); ++index) {
      for (Rounds round = trail[index - 1].round + 1; round <= trail[index].round; ++round) {
        if (round == trail[index].round) {
          next = trail[index].key;
        } else {
          find_only_successor(state, next);
        }
        send(round_between(state, next));
        state.swap(next);
      }
    }
    send(winning_round(state, trail.back().key));
  }

 private:
  std::vector<Action> winning_round(const Key& state, const Key& winning_key) {
    std::vector<Action> last = connect(state, winning_key, true);
    if (!layout_.closed().any(winning_key.data())) {
      all_orders_.list(winning_key.data());
      last.push_back(all_orders_.winner().value());
    }
    return last;
  }

  void send(const std::vector<Action>& actions) {
    sink_.begin_round();
    for (const Action& action : actions) sink_.add(action);
  }

  void find_only_successor(const Key& state, Key& next) {
    if (macro_step_cache_.play(state.data()) != search::MacroStepCache::Ending::open ||
        macro_step_cache_.successors().count != 1) {
      budget_.check();
      throw std::logic_error("a trail skips a round that is not forced");
    }
    next.assign(macro_step_cache_.successors()[0], macro_step_cache_.successors()[1]);
  }

  // A long plan plays the same few rounds again and again, whatever happens far away.
  const std::vector<Action>& round_between(const Key& state, const Key& next) {
    constexpr std::size_t most_known_words = 1 << 19;
    if (known_.size() * words_ > most_known_words) {
      known_.clear();
      answers_.clear();
    }
    footprints_.fill(state.data(), question_.data());
    for (std::size_t word = 0; word < words_; ++word) {
      question_[word] &= state[word];
      question_[words_ + word] = state[word] ^ next[word];
    }
    const auto [id, is_new] = known_.insert(question_.data());
    if (is_new) answers_.push_back(connect(state, next, false));
    return answers_[id];
  }

  // Actions from a state to the next one, or with `within_round` to a partial of the same round.
  // Fewer orders reach every state, but not every partial of a search that tried them all.
  std::vector<Action> connect(const Key& from, const Key& to, bool within_round) {
    for (Steps* const steps : {&linked_orders_, &all_orders_}) {
      if (auto actions = find_actions(*steps, from, to, within_round)) return std::move(*actions);
    }
    throw std::logic_error("no actions join two steps of a trail");
  }

  std::optional<std::vector<Action>> find_actions(Steps& steps, const Key& from, const Key& to,
                                                  bool within_round) {
    const bool is_half_played = within_round && !layout_.closed().any(to.data());
    struct Visit {
      std::size_t parent;
      Action action;
    };
    std::vector<Visit> visits(1);
    std::vector<std::size_t> stack{0};
    tried_.clear();
    tried_.insert(from.data());
    while (!stack.empty()) {
      const std::size_t id = stack.back();
      stack.pop_back();
      Key key(tried_[id], tried_[id] + words_);
      const bool is_closed = layout_.closed().any(key.data());
      const bool has_arrived =
          within_round ? key == to
                       : is_closed && enemy_phase_.play(key.data()) == Outcome::open && key == to;
      if (has_arrived) return actions_to(id, visits, from);
      if (is_closed) continue;
      steps.list(key.data());
      for (std::size_t index = steps.size(); index-- > 0; poll_.step(words_)) {
        if (!may_lead_to(steps.action(index), steps.key(index), to, is_half_played)) continue;
        if (!tried_.insert(steps.key(index)).is_new) continue;
        stack.push_back(visits.size());
        visits.push_back({id, steps.action(index)});
      }
    }
    return std::nullopt;
  }

  // No enemy gains HP, and a player unit acts once in a round, so one that lives is still where its
  // action ended.
  [[nodiscard]] bool may_lead_to(const Action& action, const Word* result, const Key& goal,
                                 bool is_half_played) const {
    if (action.unit == no_unit) return true;
    if (action.deed == Deed::attack &&
        health(action.target, result) < health(action.target, goal.data())) {
      return false;
    }
    const Piece& piece = layout_.piece(action.unit);
    if (!piece.alive(goal.data())) return true;
    return (!is_half_played || piece.acted.any(goal.data())) &&
           layout_.terrain().point(piece.spot(goal.data())) == action.to;
  }

  [[nodiscard]] int health(UnitId id, const Word* key) const {
    const Piece& piece = layout_.piece(id);
    return piece.alive(key) ? piece.health(key) : 0;
  }

  // Waiting needs no line in a plan.
  template <class Visits>
  std::vector<Action> actions_to(std::size_t id, const Visits& visits, const Key& from) const {
    std::vector<Action> actions;
    for (; id != 0; id = visits[id].parent) {
      const Action& action = visits[id].action;
      if (action.unit == no_unit) continue;
      const Point start = layout_.terrain().point(layout_.piece(action.unit).spot(from.data()));
      if (action != Action{action.unit, start}) actions.push_back(action);
    }
    std::ranges::reverse(actions);
    return actions;
  }

  const Layout& layout_;
  PlanSink& sink_;
  std::size_t words_;
  const Budget& budget_;
  Poll poll_;
  StageSpace space_;
  search::MacroStepCache macro_step_cache_;
  Steps linked_orders_;
  Steps all_orders_;
  EnemyPhase enemy_phase_;
  Footprints footprints_;
  hashing::KeyIndex tried_;
  hashing::KeyIndex known_;
  std::vector<std::vector<Action>> answers_;
  Key question_;
};

// Equal content gets one block.
class GrammarBuilder final : public search::learning::StretchSink {
 public:
  GrammarBuilder(const Rulebook& rules, PlanGrammar& grammar, const Budget& budget)
      : rules_(rules), grammar_(grammar), budget_(budget) {}

  void set_rounds(std::size_t count, const Describe& describe) override {
    constexpr std::size_t batch = 256;
    rounds_.resize(count);
    std::atomic<std::size_t> taken = 0;
    Team(std::min<std::size_t>(budget_.threads(), 1 + count / batch)).run([&](unsigned) {
      PlanExtractor extractor(rules_, grammar_, budget_);
      for (std::size_t first = 0; (first = taken.fetch_add(batch)) < count;) {
        for (std::size_t round = first; round < std::min(first + batch, count); ++round) {
          rounds_[round] = extractor.round(round, describe);
        }
        budget_.activity().work += batch;
      }
    });
  }

  Symbol add_stretch(std::span<const std::uint32_t> rounds) override {
    std::vector<int> content;
    for (const std::uint32_t round : rounds) {
      content.push_back(-1);
      for (const auto& [unit, to, deed, target] : rounds_[round]) {
        content.insert(content.end(), {unit, to.x, to.y, static_cast<int>(deed), target});
      }
    }
    return define(std::move(content), [&] {
      for (const std::uint32_t round : rounds) {
        grammar_.begin_round();
        for (const Action& action : rounds_[round]) grammar_.add(action);
      }
    });
  }

  Symbol add_sequence(std::span<const Symbol> parts) override {
    return define({parts.begin(), parts.end()}, [&] {
      for (const Symbol part : parts) grammar_.call(part);
    });
  }

 private:
  template <class Fill>
  Symbol define(std::vector<int> content, Fill fill) {
    const auto [entry, is_new] = symbols_.try_emplace(std::move(content));
    if (!is_new) return entry->second;
    grammar_.open();
    fill();
    return entry->second = grammar_.close();
  }

  const Rulebook& rules_;
  PlanGrammar& grammar_;
  const Budget& budget_;
  std::vector<std::vector<Action>> rounds_;
  HashMap<std::vector<int>, Symbol> symbols_;
};

}  // namespace

std::unique_ptr<search::learning::StretchSink> make_grammar_builder(const Rulebook& rules,
                                                                    PlanGrammar& grammar,
                                                                    const Budget& budget) {
  return std::make_unique<GrammarBuilder>(rules, grammar, budget);
}

void extract_plan(const Rulebook& rules, const search::Trail& trail, PlanSink& sink,
                  const Budget& budget) {
  PlanExtractor(rules, sink, budget).tell(trail);
}

}  // namespace seize::packed
