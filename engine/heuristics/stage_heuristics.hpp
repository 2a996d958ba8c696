// A stage's bounds and estimates, as the informed searches see them. Threads share it.
#pragma once

#include "engine/heuristics/bounds.hpp"
#include "search/heuristics.hpp"
#include "support/lazy.hpp"

namespace seize::heuristics {

class StageHeuristics final : public search::Heuristics {
 public:
  // Without `has_bounds`, every bound is 1.
  StageHeuristics(const packed::Rulebook& rules, bool has_bounds)
      : rules_(rules), has_bounds_(has_bounds) {}

  [[nodiscard]] Rounds bound(const Word* key, Rounds enough) const override {
    return has_bounds_ ? bounds().at(key, enough) : 1;
  }
  [[nodiscard]] std::unique_ptr<search::Estimator> make_estimator(
      std::uint64_t seed) const override;
  [[nodiscard]] std::unique_ptr<search::LocalSearch> make_local_search(
      std::uint64_t seed) const override;
  [[nodiscard]] std::unique_ptr<search::ModelChecker> make_model_checker(
      const Word* state, Rounds least, Rounds most, const Budget& budget) const override;
  [[nodiscard]] double branching() const override;
  [[nodiscard]] std::uint64_t work_per_key() const override {
    return 1 + rules_.layout.pieces().size() / 24;
  }

  // Built when first needed, since the exact mode never does.
  [[nodiscard]] const Bounds& bounds() const { return bounds_.get(rules_); }

 private:
  const packed::Rulebook& rules_;
  bool has_bounds_;
  Lazy<Bounds> bounds_;
  Lazy<WalkTable> walks_;
};

}  // namespace seize::heuristics
