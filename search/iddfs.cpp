#include "search/iddfs.hpp"

#include <algorithm>

#include "search/depth_pass.hpp"

namespace seize::search {
namespace {

class Deepening {
 public:
  Deepening(const Space& space, const Options& options, const Budget& budget)
      : space_(space),
        options_(options),
        budget_(budget),
        last_limit_(options.round_limit.value_or(never)),
        table_(space.shape().words(), budget),
        team_(budget.threads()) {
    result_.algorithm = Algorithm::iddfs;
    result_.states = 1;
    if (options.question == Question::census) result_.census = {1};
  }

  Result run() {
    try {
      while (!is_answered() && result_.stop == Stop::none) search_to(next_limit());
    } catch (const std::bad_alloc&) {
      result_.stop = Stop::memory_limit;
    }
    return std::move(result_);
  }

 private:
  bool is_answered() {
    if (result_.verdict == Verdict::win) {
      return options_.question == Question::any_win || result_.is_optimal();
    }
    if (result_.no_win_within == last_limit_) result_.verdict = Verdict::loss;
    return result_.verdict == Verdict::loss;
  }

  [[nodiscard]] Rounds next_limit() const {
    const Rounds proved = result_.no_win_within;
    if (result_.verdict != Verdict::win) return std::min(proved + step_, last_limit_);
    // The first win found is often a shortest one, and a single pass then proves it.
    return wins_ == 1 ? result_.rounds - 1 : (proved + result_.rounds) / 2;
  }

  void search_to(Rounds limit) {
    if (limit > hashing::DepthCache::max_depth) throw MemoryExhausted();
    if (entries_ > table_.capacity() / 4) enlarge();
    Team alone(1);
    Team& team = last_work_ < options_.parallel_grain ? alone : team_;
    PassResult pass = depth_pass(space_, options_, limit, table_, team, budget_);
    entries_ += pass.new_entries;
    states_ += pass.new_states;
    options_.progress->states = result_.states = std::max(result_.states, states_);

    switch (pass.ending) {
      case PassResult::Ending::stopped:
        result_.stop = budget_.stop();
        break;
      case PassResult::Ending::table_full:
        last_work_ = std::max(last_work_, pass.work);
        enlarge();
        break;
      case PassResult::Ending::won:
        ++wins_;
        result_.verdict = Verdict::win;
        result_.rounds = pass.trail.back().round + 1;
        result_.trail = std::move(pass.trail);
        break;
      case PassResult::Ending::whole:
        accept(pass, limit);
    }
  }

  void enlarge() {
    if (table_.enlarge(8)) entries_ = states_ = 0;
  }

  void accept(const PassResult& pass, Rounds limit) {
    if (options_.question == Question::census) take_census();
    options_.progress->depth = result_.no_win_within = limit;
    if (pass.exhausted && result_.verdict != Verdict::win) result_.verdict = Verdict::loss;
    if (pass.work < 2 * last_work_) step_ *= 2;
    if (pass.work > 4 * last_work_) step_ = std::max<Rounds>(step_ / 2, 1);
    last_work_ = pass.work;
  }

  void take_census() {
    if (table_.has_forgotten()) throw MemoryExhausted();
    result_.census.clear();
    table_.for_each([&](bool is_state, Rounds depth) {
      if (!is_state) return;
      if (depth >= result_.census.size()) result_.census.resize(depth + 1);
      ++result_.census[depth];
    });
  }

  const Space& space_;
  const Options& options_;
  const Budget& budget_;
  Rounds last_limit_;
  hashing::DepthCache table_;
  Team team_;

  Rounds step_ = 1;
  int wins_ = 0;
  std::uint64_t last_work_ = 0;
  std::uint64_t entries_ = 0;  // these two since the table was last emptied
  std::uint64_t states_ = 0;
  Result result_;
};

}  // namespace

Result iddfs(const Space& space, const Options& options, const Budget& budget) {
  return Deepening(space, options, budget).run();
}

}  // namespace seize::search
