#include "search/bfs.hpp"

#include <algorithm>
#include <array>

#include "hashing/key_set.hpp"
#include "search/frontier.hpp"
#include "search/team.hpp"

namespace seize::search {
namespace {

// A frontier that takes only records whose keys are new to a set.
struct Sieve {
  Sieve(std::size_t key_bits, std::size_t stride, Frontier::History history, const Budget& budget)
      : seen(hashing::KeySet::make(key_bits, budget.threads(), budget)),
        frontier(stride, budget.threads(), history, budget) {}

  // Returns how many were new. If it throws, it has taken none.
  std::size_t offer(unsigned worker, Records records) {
    std::array<std::uint32_t, hashing::batch_keys> fresh;
    Word* const room = frontier.reserve(worker, records.count);
    const std::size_t count = seen->insert(worker, records, fresh.data());
    for (std::size_t index = 0; index < count; ++index) {
      hashing::copy_key(room + index * records.stride, records[fresh[index]], records.stride);
    }
    frontier.commit(worker, count);
    return count;
  }

  std::unique_ptr<hashing::KeySet> seen;
  Frontier frontier;
};

class LayeredSearch {
 public:
  LayeredSearch(const Space& space, const Options& options, const Budget& budget)
      : space_(space),
        options_(options),
        budget_(budget),
        words_(space.shape().words()),
        seeks_win_(options.question != Question::census),
        stride_(words_ + (seeks_win_ ? 1 : 0)),
        states_(space.shape().state_bits, stride_,
                seeks_win_ ? Frontier::History::kept : Frontier::History::dropped, budget),
        partials_(space.shape().key_bits, stride_, Frontier::History::dropped, budget),
        families_(words_, budget),
        team_(budget.threads()),
        workers_(budget.threads()) {}

  Result run() {
    const Stopwatch clock;
    try {
      search();
    } catch (const std::bad_alloc&) {
      result_.stop = Stop::memory_limit;
    }
    result_.states = states_.seen->size();
    result_.serial_seconds = clock.seconds() - parallel_seconds_;
    return std::move(result_);
  }

 private:
  class alignas(cache_line_bytes) Worker final : public Successors {
   public:
    Worker(LayeredSearch& search, unsigned number)
        : Successors(search.words_, search.seeks_win_),
          search_(search),
          number_(number),
          expander_(search.space_.make_expander()) {
      filter = &search.families_;
    }

    void expand(const Frontier::Run& run, Kind kind) {
      rounds_left = search_.options_.round_limit.value_or(never - 1) - search_.round_;
      number_parents_from(kind == Kind::state ? run.first_id : never);
      expander_->expand(run.records, *this);
      flush();
      if (found_ > 0) search_.options_.progress->states += std::exchange(found_, 0);
    }

   private:
    void on_batch(Kind kind, Records records) override {
      if (kind == Kind::partial) {
        search_.partials_.offer(number_, records);
      } else if (!search_.seeks_win_ || rounds_left > 1) {  // or it is too late to win from them
        found_ += search_.states_.offer(number_, records);
      }
    }
    void on_win(const Word* parent, Word origin) override { search_.record_win(parent, origin); }

    LayeredSearch& search_;
    unsigned number_;
    std::unique_ptr<Expander> expander_;
    std::uint64_t found_ = 0;
  };

  void search() {
    std::vector<Word> start = space_.start();
    start.push_back(never);
    options_.progress->states = states_.offer(0, {start.data(), 1, stride_});
    for (;; ++round_) {
      states_.frontier.seal();
      result_.no_win_within = options_.progress->depth = round_;
      if (!seeks_win_ && states_.frontier.size() > 0) {
        result_.census.push_back(states_.frontier.size());
      }
      if (states_.frontier.size() == 0 || round_ == options_.round_limit) break;
      if (play_round()) continue;
      if (!won_) {
        result_.stop = budget_.stop();
        return;
      }
      return report_win();
    }
    result_.verdict = Verdict::loss;
  }

  // False if a win or a limit ended it.
  bool play_round() {
    if (!expand_wave(states_.frontier, Kind::state)) return false;
    for (;;) {
      partials_.frontier.seal();
      if (partials_.frontier.size() == 0) return true;
      has_partials_ = true;
      partials_.seen->reset(partials_.frontier.size());
      if (!expand_wave(partials_.frontier, Kind::partial)) return false;
    }
  }

  bool expand_wave(const Frontier& wave, Kind kind) {
    next_position_ = 0;
    abandoned_ = false;
    if (has_partials_) families_.begin_wave(wave.size());
    if (wave.size() < options_.parallel_grain) {
      work_on(wave, kind, 0, wave.size());
    } else {
      // Pieces are small enough to end the wave together, and to stop soon when asked.
      const auto piece = std::clamp<std::uint64_t>(wave.size() / (64 * team_.size()), 1, 256);
      const Stopwatch clock;
      team_.run([&](unsigned worker) { work_on(wave, kind, worker, piece); });
      parallel_seconds_ += clock.seconds();
    }
    return !abandoned_;
  }

  void work_on(const Frontier& wave, Kind kind, unsigned number, std::uint64_t piece) {
    try {
      for (std::uint64_t first = 0; (first = next_position_.fetch_add(piece)) < wave.size();) {
        if (budget_.stopped()) abandoned_ = true;
        if (abandoned_) return;
        if (!workers_[number]) workers_[number] = std::make_unique<Worker>(*this, number);
        for (const std::uint64_t end = std::min(first + piece, wave.size()); first < end;) {
          const Frontier::Run run = wave.run_at(first, end - first);
          workers_[number]->expand(run, kind);
          first += run.records.count;
        }
      }
    } catch (const std::bad_alloc&) {
      abandoned_ = true;
      if (!won_) throw;
    }
  }

  void record_win(const Word* parent, Word origin) {
    if (!seeks_win_ || won_.exchange(true)) return;
    winning_key_.assign(parent, parent + words_);
    winning_origin_ = origin;
    abandoned_ = true;
  }

  void report_win() {
    Trail& trail = result_.trail;
    trail.resize(round_ + 2);
    trail.back() = {round_, winning_key_};
    Word id = winning_origin_;
    for (Rounds round = round_ + 1; round-- > 0;) {
      const Word* const record = states_.frontier.find(id);
      trail[round] = {round, {record, record + words_}};
      id = record[words_];
    }
    result_.rounds = round_ + 1;
    result_.verdict = Verdict::win;
  }

  const Space& space_;
  const Options& options_;
  const Budget& budget_;
  std::size_t words_;
  bool seeks_win_;
  std::size_t stride_;
  Sieve states_;
  Sieve partials_;
  hashing::FamilyFilter families_;
  Team team_;
  std::vector<std::unique_ptr<Worker>> workers_;

  Rounds round_ = 0;  // full rounds played by the layer being expanded
  bool has_partials_ = false;
  Result result_;
  double parallel_seconds_ = 0;
  std::vector<Word> winning_key_;
  Word winning_origin_ = 0;
  std::atomic<bool> won_ = false;
  std::atomic<bool> abandoned_ = false;
  alignas(cache_line_bytes) std::atomic<std::uint64_t> next_position_ = 0;
};

}  // namespace

Result bfs(const Space& space, const Options& options, const Budget& budget) {
  return LayeredSearch(space, options, budget).run();
}

}  // namespace seize::search
