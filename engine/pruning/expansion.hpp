// The pruned successors of one key at a time, for a search that picks its own order. For one
// thread.
#pragma once

#include "engine/pruning/pruned_model.hpp"

namespace seize::pruning {

class Expansion final : private search::Successors {
 public:
  explicit Expansion(const Pruner& pruner)
      : Successors(pruner.rules.layout.words(), false),
        model_(pruner),
        parent_(pruner.rules.layout.words()) {}

  [[nodiscard]] std::vector<Word> start() const {
    std::vector<Word> key(parent_.size());
    model_.start(key.data());
    return key;
  }

  // True if the key wins in this step. `rounds` are left, counting the one being played.
  bool expand(const Word* key, Rounds rounds) {
    parent_.assign(key, key + parent_.size());
    states_.clear();
    partials_.clear();
    wins_ = false;
    rounds_left = rounds;
    begin(parent_.data());
    model_.expand(parent_.data(), *this);
    flush();
    return wins_;
  }

  // Valid until the next expansion.
  [[nodiscard]] hashing::Records states() const { return as_records(states_); }
  [[nodiscard]] hashing::Records partials() const { return as_records(partials_); }

 private:
  [[nodiscard]] hashing::Records as_records(const std::vector<Word>& keys) const {
    return {keys.data(), keys.size() / parent_.size(), parent_.size()};
  }
  void on_batch(search::Kind kind, hashing::Records records) override {
    std::vector<Word>& keys = kind == search::Kind::state ? states_ : partials_;
    keys.insert(keys.end(), records[0], records[records.count]);
  }
  void on_win(const Word* /*parent*/, Word /*tag*/) override { wins_ = true; }

  PrunedModel model_;
  std::vector<Word> parent_;
  std::vector<Word> states_;
  std::vector<Word> partials_;
  bool wins_ = false;
};

}  // namespace seize::pruning
