// Expands one wave of the breadth-first search on all the threads of a rank.
//
// Successors go to the store of the rank that owns them. A wave too small to share stays on one
// thread and costs no barrier. A wave may end early; if it lost nothing, another call goes on from
// where it ended.
#pragma once

#include "hashing/family_filter.hpp"
#include "search/cluster.hpp"
#include "search/layer_store.hpp"
#include "search/search.hpp"
#include "support/ceiling.hpp"
#include "support/output_file.hpp"
#include "support/team.hpp"

namespace seize::search {

// Runs a step that uses a store, and tells which limit ended it, if one did.
template <class Step>
[[nodiscard]] Stop attempt(const Options& options, const Step& step) {
  try {
    const ceiling::Overdraft none(false);
    step();
    return Stop::none;
  } catch (const std::bad_alloc&) {
    return Stop::memory_limit;
  } catch (const Stopped& stop) {
    return stop.reason();
  } catch (const OutputError& error) {
    options.warn(error.what());
    return Stop::disk_full;
  }
}

class WaveRunner {
 public:
  struct Wave {
    Kind kind = Kind::state;
    std::uint64_t size = 0;  // on this rank
  };

  // The same on every rank. The wave is done if it has none of these.
  struct Ending {
    bool is_won = false;
    Stop failure = Stop::none;  // successors were lost, so the whole wave must be expanded again
    Stop stop = Stop::none;     // of the budget
    bool is_save_due = false;
  };

  // Every rank of the cluster has one, and runs every wave.
  WaveRunner(const Space& space, const RecordFormat& format, const Options& options,
             const Budget& budget, Cluster& cluster);
  ~WaveRunner();

  // `round` is the number of full rounds played.
  [[nodiscard]] Ending run(LayerStore& store, Wave wave, Rounds round);

  // The waves to come will share few partials with those before.
  void forget_families() { families_.clear(); }

  // The record whose expansion won, if one did on this rank.
  [[nodiscard]] const std::vector<Word>& winner() const { return winner_; }

 private:
  class Worker;

  Worker& worker(unsigned number);
  void work(unsigned number, std::size_t largest_piece);
  void note_failure(Stop failure);
  void halt();
  [[nodiscard]] Ending agree_on_ending();

  const Space& space_;
  const RecordFormat& format_;
  const Options& options_;
  const Budget& budget_;
  Cluster& cluster_;
  std::unique_ptr<Exchange> exchange_;
  hashing::FamilyFilter families_;
  bool has_met_partials_ = false;
  Team team_;
  std::vector<std::unique_ptr<Worker>> workers_;

  LayerStore* store_ = nullptr;
  Kind kind_ = Kind::state;
  Rounds rounds_left_ = 0;
  std::vector<Word> winner_;
  std::atomic<bool> is_won_ = false;
  std::atomic<bool> is_halted_ = false;
  std::atomic<bool> is_save_due_ = false;
  std::atomic<Stop> failure_ = Stop::none;
  std::atomic<Stop> stop_ = Stop::none;
};

}  // namespace seize::search
