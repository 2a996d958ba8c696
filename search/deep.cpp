#include "search/deep.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "search/checkpoints.hpp"
#include "search/macro_step_cache.hpp"
#include "support/ceiling.hpp"
#include "support/team.hpp"

namespace seize::search {
namespace {

constexpr Word distinguished_spacing = 256;
constexpr Rounds longest_run = 4096;
// A small space is stored whole, so that its count of states is exact.
constexpr std::size_t stored_before_skipping = 1 << 16;

// Signs of a wide space.
constexpr std::size_t wide_round_partials = 1 << 12;
constexpr std::uint64_t wide_layer_states = 64;
constexpr std::uint64_t states_before_judging = 256;

// Not by the high bits, or they would crowd one end of the table that stores them.
bool is_distinguished(const Word* state, std::size_t words) {
  return (hashing::hash_key(state, words) >> 8) % distinguished_spacing == 0;
}

// Expands stored states for one thread: plays a round, and follows each successor's forced run.
class alignas(cache_line_bytes) Runner {
 public:
  struct Edge {
    std::size_t parent;
    Rounds round;  // of the state at its end
    Rounds length;
  };
  struct Win {
    std::size_t parent = 0;
    Rounds rounds = never;
    Trail tail;  // what follows the parent, with rounds counted from there
  };

  Runner(const Space& space, const hashing::KeyIndex& stored, const Budget& budget, Width width)
      : edges(budget),
        edge_keys(budget),
        words_(space.shape().words()),
        stored_(stored),
        steps_(space, budget, width == Width::narrow ? wide_round_partials : never),
        branches_(budget),
        current_(words_) {}

  // Looks only for wins in at most `limit` rounds.
  void expand(std::size_t id, const Word* state, Rounds round, Rounds limit, bool skips) {
    if (!play(state, round, id, nullptr, 0)) return;
    const Records successors = steps_.successors();
    branches_.assign(successors.data, successors[successors.count]);
    for (std::size_t index = 0; index < successors.count; ++index) {
      follow(id, &branches_[index * words_], round + 1, limit, skips);
    }
    branching += successors.count;
  }

  ChargedVector<Edge> edges;
  ChargedVector<Word> edge_keys;  // two for each edge: its first state and its last
  Win win;
  bool gave_up = false;  // some round was not played out
  std::uint64_t skipped = 0;
  std::uint64_t branching = 0;

 private:
  void follow(std::size_t parent, const Word* first, Rounds first_round, Rounds limit, bool skips) {
    hashing::copy_key(current_.data(), first, words_);
    Rounds round = first_round;
    for (; round < limit && skips && round - first_round < longest_run; ++round, ++skipped) {
      if (is_distinguished(current_.data(), words_)) break;
      if (!play(current_.data(), round, parent, first, round - first_round + 1)) return;
      const Records next = steps_.successors();
      if (next.count == 0) return;
      if (next.count > 1) break;
      hashing::copy_key(current_.data(), next.data, words_);
    }
    if (round >= limit) return;
    stored_.prefetch(current_.data());
    edges.push_back({parent, round, round - first_round + 1});
    edge_keys.insert(edge_keys.end(), first, first + words_);
    edge_keys.insert(edge_keys.end(), current_.begin(), current_.end());
  }

  // True if the round stays open. `state` is `length` rounds after the parent, by way of `first`.
  bool play(const Word* state, Rounds round, std::size_t parent, const Word* first, Rounds length) {
    const MacroStepCache::Ending ending = steps_.play(state);
    if (ending == MacroStepCache::Ending::open) return true;
    if (ending != MacroStepCache::Ending::won) {
      gave_up = true;
    } else if (round + 1 < win.rounds) {
      win = {parent, round + 1, {}};
      if (length > 0) win.tail.push_back({1, {first, first + words_}});
      if (length > 1) win.tail.push_back({length, {state, state + words_}});
      win.tail.push_back({length, steps_.winning_key()});
    }
    return false;
  }

  std::size_t words_;
  const hashing::KeyIndex& stored_;
  MacroStepCache steps_;
  ChargedVector<Word> branches_;
  std::vector<Word> current_;
};

class DeepSearch {
 public:
  DeepSearch(const Space& space, const Options& options, const Budget& budget, Width width)
      : space_(space),
        options_(options),
        budget_(budget),
        width_(width),
        words_(space.shape().words()),
        stored_(words_, budget),
        nodes_(budget),
        first_steps_(budget),
        queue_(budget),
        team_(budget.threads()),
        runners_(budget.threads()) {
    result_.algorithm = Algorithm::deep;
    result_.mode = Mode::exact;
  }

  Result run() {
    budget_.activity().begin("deep");
    try {
      begin();
      if (search()) result_.verdict = Verdict::loss;
    } catch (const std::bad_alloc&) {
      pause(Stop::memory_limit);
    } catch (const Stopped& stop) {
      pause(stop.reason());
    }
    if (!has_begun_) return std::move(result_);
    const ceiling::Overdraft overdraft;
    result_.states = states();
    if (win_.rounds != never) report_win();
    return std::move(result_);
  }

 private:
  using Node = Runner::Edge;  // the best one known into a stored state
  using Waiting = std::pair<Rounds, std::size_t>;

  [[nodiscard]] std::uint64_t states() const { return stored_.size() + skipped_; }
  // Only a win in at most this many rounds is still of use.
  [[nodiscard]] Rounds limit() const {
    return std::min(options_.round_limit.value_or(never), win_.rounds - 1);
  }
  [[nodiscard]] bool skips() const { return stored_.size() >= stored_before_skipping; }

  void begin() {
    if (resumes(options_, Algorithm::deep)) {
      load(options_.checkpoints->open(Algorithm::deep));
    } else {
      const std::vector<Word> start = space_.start();
      reach({0, 0, 0}, start.data(), start.data());
    }
    has_begun_ = true;
  }

  // True if nothing is left to search.
  bool search() {
    while (!queue_.empty() && queue_.front().first < limit()) {
      result_.no_win_within = queue_.front().first;
      options_.progress->raise_depth(result_.no_win_within);
      options_.progress->states.store(states(), std::memory_order_relaxed);
      budget_.note_states(states());
      take_batch();
      if (budget_.stopped() || is_wide() || !expand_batch()) {
        if (budget_.stopped()) pause(budget_.stop());
        return false;
      }
      batch_.clear();
      if (is_save_due(options_)) pause(Stop::none);
      if (result_.stop != Stop::none) return false;
    }
    if (win_.rounds != never) result_.no_win_within = win_.rounds - 1;
    return true;
  }

  [[nodiscard]] bool is_wide() const {
    const bool mostly_forced = branching_ + skipped_ < 2 * (expanded_ + skipped_);
    return width_ == Width::narrow && states() > states_before_judging && !mostly_forced &&
           states() / (result_.no_win_within + 1) > wide_layer_states;
  }

  void take_batch() {
    const bool shares = team_.size() > 1 && queue_.size() >= options_.parallel_grain && skips();
    const std::size_t most = shares ? 256 * team_.size() : 1;
    const Rounds horizon = std::min(limit(), queue_.front().first + distinguished_spacing);
    for (; !queue_.empty() && queue_.front().first < horizon && batch_.size() < most; dequeue()) {
      const auto [round, id] = queue_.front();
      if (nodes_[id].round == round) batch_.push_back(id);  // or it has since been reached sooner
    }
  }

  bool expand_batch() {
    std::atomic<std::size_t> next = 0;
    const auto work = [&](unsigned worker) {
      for (std::size_t index = 0; (index = next++) < batch_.size();) {
        auto& runner = runners_[worker];
        if (!runner) runner = std::make_unique<Runner>(space_, stored_, budget_, width_);
        const std::size_t id = batch_[index];
        runner->expand(id, stored_[id], nodes_[id].round, limit(), skips());
      }
    };
    const bool shares = batch_.size() > 1 && batch_.size() >= options_.parallel_grain / 4;
    shares ? team_.run(work) : work(0);
    expanded_ += batch_.size();

    bool whole = true;
    for (unsigned worker = 0; worker < (shares ? team_.size() : 1); ++worker) {
      if (runners_[worker]) whole &= collect(*runners_[worker]);
    }
    return whole;
  }

  bool collect(Runner& runner) {
    if (runner.win.rounds < win_.rounds) win_ = Runner::Win(runner.win);  // whole or not at all
    for (std::size_t index = 0; index < runner.edges.size(); ++index) {
      const Word* const first = &runner.edge_keys[2 * index * words_];
      reach(runner.edges[index], first, first + words_);
    }
    runner.edges.clear();
    runner.edge_keys.clear();
    skipped_ += std::exchange(runner.skipped, 0);
    branching_ += std::exchange(runner.branching, 0);
    return !runner.gave_up;
  }

  void reach(const Runner::Edge& edge, const Word* first, const Word* last) {
    const auto [id, is_new] = stored_.insert(last);
    if (is_new) {
      first_steps_.resize(stored_.size() * words_);
      nodes_.push_back({0, never, 0});
    }
    if (edge.round >= nodes_[id].round) return;
    enqueue(edge.round, id);  // first, so that a search that runs out of memory can be saved
    nodes_[id] = edge;
    hashing::copy_key(&first_steps_[id * words_], first, words_);
  }

  void enqueue(Rounds round, std::size_t id) {
    queue_.emplace_back(round, id);
    std::ranges::push_heap(queue_, std::greater());
  }
  void dequeue() {
    std::ranges::pop_heap(queue_, std::greater());
    queue_.pop_back();
  }

  void pause(Stop stop) {
    result_.stop = !has_begun_ ? stop
                               : save_at(stop, options_, Algorithm::deep, states(),
                                         [this](SectionWriter& out) { save(out); });
  }

  // A batch that was cut short waits again: expanding a state twice does no harm.
  void save(SectionWriter& out) const {
    out.write_words(std::array<Word, 6>{result_.no_win_within, expanded_, branching_, skipped_,
                                        win_.parent, win_.rounds});
    write_trail(win_.tail, out);
    std::vector<Word> record;
    for (std::size_t id = 0; id < nodes_.size(); ++id) {
      record = {nodes_[id].parent, nodes_[id].round, nodes_[id].length};
      record.insert(record.end(), stored_[id], stored_[id] + words_);
      record.insert(record.end(), &first_steps_[id * words_], &first_steps_[id * words_] + words_);
      out.add({record.data(), 1, record.size()});
    }
    out.end_section();
    const auto add_waiting = [&](Word id) { out.add({&id, 1, 1}); };
    std::ranges::for_each(batch_, add_waiting);
    for (const auto& [round, id] : queue_) {
      if (nodes_[id].round == round) add_waiting(id);
    }
    out.end_section();
  }

  void load(SectionReader in) {
    const std::vector<Word> figures = in.read_words(6);
    result_.no_win_within = figures[0];
    expanded_ = figures[1];
    branching_ = figures[2];
    skipped_ = figures[3];
    win_ = {figures[4], figures[5], read_trail(in, words_)};
    in.read(3 + 2 * words_, [&](Records records) {
      budget_.check();
      for (std::size_t i = 0; i < records.count; ++i) {
        const Word* const record = records[i];
        nodes_.push_back({record[0], record[1], record[2]});
        stored_.insert(record + 3);
        for (std::size_t word = 0; word < words_; ++word) {
          first_steps_.push_back(record[3 + words_ + word]);
        }
      }
    });
    in.read(1, [&](Records ids) {
      for (std::size_t i = 0; i < ids.count; ++i) enqueue(nodes_.at(*ids[i]).round, *ids[i]);
    });
  }

  // Rounds are added up afresh: if a limit ended the search, a node may not have heard yet that
  // its ancestor was reached sooner.
  void report_win() {
    std::vector<std::size_t> path;
    for (std::size_t id = win_.parent; id != 0; id = nodes_[id].parent) path.push_back(id);
    Trail& trail = result_.trail;
    const auto add = [&](Rounds round, const Word* key) {
      trail.push_back({round, {key, key + words_}});
    };
    Rounds round = 0;
    add(0, stored_[0]);
    for (const std::size_t id : std::views::reverse(path)) {
      if (nodes_[id].length > 1) add(round + 1, &first_steps_[id * words_]);
      add(round += nodes_[id].length, stored_[id]);
    }
    for (const Waypoint& waypoint : win_.tail) add(round + waypoint.round, waypoint.key.data());
    result_.rounds = trail.back().round + 1;
    result_.verdict = Verdict::win;
  }

  const Space& space_;
  const Options& options_;
  const Budget& budget_;
  Width width_;
  std::size_t words_;

  hashing::KeyIndex stored_;
  ChargedVector<Node> nodes_;
  ChargedVector<Word> first_steps_;  // by node: the state that follows its parent
  ChargedVector<Waiting> queue_;     // a heap, the earliest first
  std::vector<std::size_t> batch_;
  Team team_;
  std::vector<std::unique_ptr<Runner>> runners_;

  bool has_begun_ = false;  // until then, there is nothing that may be saved
  Runner::Win win_;
  std::uint64_t expanded_ = 0;
  std::uint64_t branching_ = 0;  // the successors of those expanded
  std::uint64_t skipped_ = 0;
  Result result_;
};

}  // namespace

Result deep_search(const Space& space, const Options& options, const Budget& budget, Width width) {
  return DeepSearch(space, options, budget, width).run();
}

}  // namespace seize::search
