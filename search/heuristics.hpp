// What an informed search may be told about the distance from a key to a win.
//
// A *bound* is admissible, and a proof may rest on it. An *estimate* only says what to try first.
// Neither converts to the other.
#pragma once

#include <compare>
#include <memory>

#include "search/search.hpp"

namespace seize::search {

// Lower is better.
struct Estimate {
  float value = 0;

  friend auto operator<=>(const Estimate&, const Estimate&) = default;
};

// Hashes that group similar keys, so that a search can spread its attention.
struct Niches {
  Word fine = 0;    // variations of one idea
  Word coarse = 0;  // ideas of one kind
};

// An inadmissible heuristic, for one thread.
class Estimator {
 public:
  virtual ~Estimator() = default;
  [[nodiscard]] virtual Estimate estimate(const Word* key) = 0;
  // A dearer estimate of a partial, which looks ahead to the end of its round.
  [[nodiscard]] virtual Estimate look_ahead(const Word* partial) = 0;
  [[nodiscard]] virtual Niches niches(const Word* key) = 0;
};

// A model's own way to look for a win by changing whole plans, for one thread. It proves nothing
// but its wins.
class LocalSearch {
 public:
  virtual ~LocalSearch() = default;
  // Goes on for about so much effort, or begins again if `rounds` has changed. Gives a trail of
  // exact mode that wins within `rounds`, or an empty one.
  [[nodiscard]] virtual Trail advance(Rounds rounds, std::uint64_t effort) = 0;
};

// A model's own way to decide, in steps, whether there is a win within some rounds. Any number of
// threads may call any member.
class ModelChecker {
 public:
  struct Step {
    std::uint64_t work = 0;  // as so many keys weighed; none if it has no use for this thread
    std::uint64_t conflicts = 0;
    bool is_refuted = false;
    Trail win;  // of exact mode
  };

  virtual ~ModelChecker() = default;
  // Throws Stopped and std::bad_alloc.
  [[nodiscard]] virtual Step step() = 0;
  // Its steps soon throw Stopped.
  virtual void cancel() = 0;
};

// Any thread may call any member.
class Heuristics {
 public:
  virtual ~Heuristics() = default;
  // No win from this key takes fewer rounds, counting the one being played. `never` marks a dead
  // end. It may settle for any bound above `enough`.
  [[nodiscard]] virtual Rounds bound(const Word* key, Rounds enough) const = 0;
  // These two are null if there is none. No win from `state` takes fewer than `least` rounds.
  [[nodiscard]] virtual std::unique_ptr<ModelChecker> make_model_checker(
      const Word* state, Rounds least, Rounds most, const Budget& budget) const = 0;
  [[nodiscard]] virtual std::unique_ptr<LocalSearch> make_local_search(
      std::uint64_t seed) const = 0;
  // Each seed but 0 weighs and groups keys in its own way.
  [[nodiscard]] virtual std::unique_ptr<Estimator> make_estimator(std::uint64_t seed) const = 0;
  // About how many ways there are to play a round, and the cost of weighing a key, from 1.
  [[nodiscard]] virtual double branching() const = 0;
  [[nodiscard]] virtual std::uint64_t work_per_key() const = 0;
};

}  // namespace seize::search
