// The steps of the player phase from one key, listed so that they can be compared and dropped.
// For one thread.
#pragma once

#include <vector>

#include "engine/packed/player_phase.hpp"

namespace seize::pruning {

class Steps {
 public:
  Steps(const packed::Rulebook& rules, packed::Ordering ordering)
      : player_phase_(rules, ordering), words_(rules.layout.words()) {}

  // From a key that is not closed. Given a `search`, steps that it has been offered may be left
  // out.
  void list(const hashing::Word* key, const search::Successors* search = nullptr) {
    search_ = search;
    actions_.clear();
    can_win_ = false;
    player_phase_.expand(key, *this);
  }

  // By an action that is not among the steps.
  [[nodiscard]] bool can_win() const { return can_win_; }
  [[nodiscard]] std::size_t size() const { return actions_.size(); }
  [[nodiscard]] const Action& action(std::size_t index) const { return actions_[index]; }
  [[nodiscard]] const hashing::Word* key(std::size_t index) const { return &keys_[index * words_]; }

  // These three make it a packed::StepSink.
  hashing::Word* step(const Action& action, const hashing::Word* key) {
    const std::size_t start = actions_.size() * words_;
    if (keys_.size() == start) keys_.resize(2 * start + words_);
    actions_.push_back(action);
    hashing::copy_key(&keys_[start], key, words_);
    return &keys_[start];
  }
  void win(const Action& /*action*/) { can_win_ = true; }
  hashing::Word unseen(const hashing::Word* stem, std::uint32_t family,
                       hashing::Word members) const {
    return search_ == nullptr ? members : search_->unseen(stem, family, members);
  }

 private:
  packed::PlayerPhase player_phase_;
  std::size_t words_;
  std::vector<Action> actions_;
  std::vector<hashing::Word> keys_;
  bool can_win_ = false;
  const search::Successors* search_ = nullptr;
};

}  // namespace seize::pruning
