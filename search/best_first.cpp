#include "search/best_first.hpp"

#include <algorithm>
#include <queue>
#include <tuple>

#include "hashing/key_index.hpp"
#include "search/successor_list.hpp"

namespace seize::search {

struct BestFirst::Node {
  Rounds round;        // full rounds played
  std::size_t origin;  // the id of the latest state before it
  bool is_state;
};

// Successors on their way to a shard.
struct BestFirst::Mail {
  struct Child {
    Node node;
    Rounds cost;
    Estimate estimate;
  };

  explicit Mail(const Budget& budget) : children(budget), keys(budget) {}

  void add(const Word* key, std::size_t words, const Child& child) {
    children.push_back(child);
    keys.insert(keys.end(), key, key + words);
    least_cost = std::min(least_cost, child.cost);
  }
  void take_over(Mail& other) {
    if (children.empty()) return std::swap(*this, other);
    children.insert(children.end(), other.children.begin(), other.children.end());
    keys.insert(keys.end(), other.keys.begin(), other.keys.end());
    least_cost = std::min(least_cost, other.least_cost);
    other.clear();
  }
  void clear() {
    children.clear();
    keys.clear();
    least_cost = never;
  }

  ChargedVector<Child> children;
  ChargedVector<Word> keys;
  Rounds least_cost = never;
};

struct alignas(cache_line_bytes) BestFirst::Shard {
  struct Waiting {
    Rounds cost;
    Estimate estimate;
    std::size_t number;
    Rounds round;

    friend auto operator<=>(const Waiting&, const Waiting&) = default;
  };

  Shard(std::size_t key_words, const Budget& budget)
      : words(key_words),
        keys(words, budget),
        nodes(budget),
        open({}, ChargedVector<Waiting>(budget)),
        opened(budget),
        inbox(budget) {}

  // It needs no `mutex`, so nobody waits while a shard's tables grow.
  void post(Mail& mail) {
    const std::lock_guard lock(inbox_mutex);
    inbox.take_over(mail);
    best_cost = std::min(best_cost.load(), inbox.least_cost);
  }

  // Returns how many states were new.
  std::uint64_t read_mail() {
    constexpr std::size_t lookahead = 8;
    is_reading = true;
    {
      const std::lock_guard lock(inbox_mutex);
      opened.take_over(inbox);
    }
    std::uint64_t states = 0;
    for (std::size_t index = 0; index < opened.children.size(); ++index) {
      const auto& [node, cost, estimate] = opened.children[index];
      if (index + lookahead < opened.children.size()) {
        keys.prefetch(&opened.keys[(index + lookahead) * words]);
      }
      if (nodes.size() == keys.size()) nodes.push_back({.round = never});  // ready for a new key
      const auto [number, is_new] = keys.insert(&opened.keys[index * words]);
      if (node.round >= nodes[number].round) continue;
      open.push({cost, estimate, number, node.round});
      nodes[number] = node;
      if (is_new && node.is_state) ++states;
    }
    opened.clear();
    is_reading = false;
    return states;
  }

  void show_best() {
    const std::lock_guard lock(inbox_mutex);
    best_cost = std::min(inbox.least_cost, open.empty() ? never : open.top().cost);
    if (!open.empty()) best_estimate = open.top().estimate;
  }

  std::size_t words;
  std::mutex mutex;
  hashing::KeyIndex keys;
  ChargedVector<Node> nodes;
  std::priority_queue<Waiting, ChargedVector<Waiting>, std::greater<>> open;
  Mail opened;

  alignas(cache_line_bytes) std::mutex inbox_mutex;
  Mail inbox;
  // These three may be read with no lock.
  std::atomic<Rounds> best_cost = never;  // no key that waits here costs less
  std::atomic<Estimate> best_estimate{};
  std::atomic<bool> is_reading = false;
};

struct BestFirst::Worker {
  explicit Worker(const BestFirst& search)
      : successors(search.space_, search.budget_),
        estimator(search.heuristics_.make_estimator(0)),
        mail(search.shards_.size(), Mail(search.budget_)),
        poll(search.budget_) {}

  SuccessorList successors;
  std::unique_ptr<Estimator> estimator;
  std::vector<std::pair<std::size_t, Node>> parents;
  std::vector<Word> parent_keys;
  std::vector<Trail> wins;
  std::vector<Mail> mail;  // by shard
  Poll poll;
};

BestFirst::BestFirst(const Space& space, const Heuristics& heuristics, Rounds limit,
                     const Budget& budget)
    : space_(space),
      heuristics_(heuristics),
      budget_(budget),
      words_(space.shape().words()),
      limit_(limit),
      shards_(std::min(2 * budget.threads() - 1, 63U)),
      shortest_(limit + 1) {
  for (auto& shard : shards_) shard = std::make_unique<Shard>(words_, budget);
  const std::vector<Word> start = space.start();
  start_id_ = shard_of(start.data());
  lower_bound_ = std::min(heuristics.bound(start.data(), never), limit + 1);
  Mail mail(budget);
  mail.add(start.data(), words_, {{0, start_id_, true}, lower_bound_});
  shards_[start_id_]->post(mail);
}

BestFirst::~BestFirst() = default;

// By bits of the hash that a shard's own table hardly uses.
std::size_t BestFirst::shard_of(const Word* key) const {
  if (shards_.size() == 1) return 0;
  return hashing::scale(hashing::hash_key(key, words_) << 32, shards_.size());
}

std::size_t BestFirst::best_shard() const {
  const auto best_of = [](const std::unique_ptr<Shard>& shard) {
    return std::tuple(shard->best_cost.load(), shard->is_reading.load(),
                      shard->best_estimate.load());
  };
  return std::ranges::min_element(shards_, {}, best_of) - shards_.begin();
}

BestFirst::Step BestFirst::step() {
  Step step;
  std::unique_lock lock(mutex_);
  const std::size_t shard = best_shard();
  const Rounds cost = shards_[shard]->best_cost;
  if (is_over() || cost == never) return step;
  std::unique_ptr<Worker> worker = workers_.borrow();
  const auto busy = busy_.insert(cost);
  lock.unlock();

  if (!worker) worker = std::make_unique<Worker>(*this);
  take(*worker, shard, cost);
  step.expanded = step.weighed = std::max<std::size_t>(worker->parents.size(), 1);
  for (std::size_t index = 0; index < worker->parents.size(); ++index) expand(*worker, index, step);
  hand_in(*worker);

  lock.lock();
  for (Trail& trail : std::exchange(worker->wins, {})) {
    if (trail.back().round + 1 >= shortest_) continue;
    shortest_ = trail.back().round + 1;
    step.win = std::move(trail);
  }
  workers_.give_back(std::move(worker));
  busy_.erase(busy);
  Rounds least = std::min(shortest_.load(), busy_.empty() ? never : *busy_.begin());
  for (const auto& other : shards_) least = std::min(least, other->best_cost.load());
  lower_bound_ = std::max(lower_bound_.load(), least);
  return step;
}

// A small search goes a key at a time, and a larger one takes several to spare locks, the more
// so the more shards there are to post to. All have the cost that was declared busy.
void BestFirst::take(Worker& worker, std::size_t number, Rounds cost) {
  Shard& shard = *shards_[number];
  worker.parents.clear();
  worker.parent_keys.clear();
  const std::lock_guard lock(shard.mutex);
  states_ += shard.read_mail();
  const std::size_t shards = shards_.size();
  const std::size_t most =
      std::clamp<std::size_t>(shard.keys.size() * shards * shards >> 14, 1, 14 + 2 * shards);
  for (auto& open = shard.open;
       !open.empty() && open.top().cost == cost && worker.parents.size() < most; open.pop()) {
    const std::size_t key = open.top().number;
    if (shard.nodes[key].round != open.top().round) continue;  // it has since been reached sooner
    worker.parents.emplace_back(key * shards_.size() + number, shard.nodes[key]);
    worker.parent_keys.insert(worker.parent_keys.end(), shard.keys[key], shard.keys[key] + words_);
  }
  shard.show_best();
}

void BestFirst::expand(Worker& worker, std::size_t index, Step& step) const {
  const auto [id, parent] = worker.parents[index];
  if (worker.successors.expand(&worker.parent_keys[index * words_], limit_ - parent.round)) {
    worker.wins.push_back(trail_to(id));
    return;
  }
  for (const bool is_state : {false, true}) {
    const Records keys = worker.successors.of(is_state ? Kind::state : Kind::partial);
    const Node node{parent.round + (is_state ? 1 : 0), parent.is_state ? id : parent.origin,
                    is_state};
    step.weighed += keys.count;
    for (std::size_t child = 0; child < keys.count; ++child, worker.poll.step(64 * words_)) {
      const Rounds bound = heuristics_.bound(keys[child], never);
      if (bound > limit_ - node.round) continue;
      worker.mail[shard_of(keys[child])].add(
          keys[child], words_, {node, node.round + bound, worker.estimator->estimate(keys[child])});
    }
  }
}

void BestFirst::hand_in(Worker& worker) {
  for (std::size_t number = 0; number < shards_.size(); ++number) {
    if (worker.mail[number].children.empty()) continue;
    Shard& shard = *shards_[number];
    shard.post(worker.mail[number]);
    if (const std::unique_lock lock(shard.mutex, std::try_to_lock); lock) {
      if (const std::uint64_t states = shard.read_mail(); states > 0) states_ += states;
      shard.show_best();
    }
  }
}

// Rounds are counted afresh, since a key may not have heard that its origin was reached sooner.
Trail BestFirst::trail_to(std::size_t id) const {
  Trail trail;
  const auto add = [&](std::size_t key_id) {
    Shard& shard = *shards_[key_id % shards_.size()];
    const std::size_t key = key_id / shards_.size();
    const std::lock_guard lock(shard.mutex);
    trail.push_back({0, {shard.keys[key], shard.keys[key] + words_}});
    return shard.nodes[key];
  };
  if (const Node last = add(id); !last.is_state) id = last.origin;
  for (bool is_start = false; !is_start;) {
    is_start = id == start_id_;
    id = add(id).origin;
  }
  std::ranges::reverse(trail);
  for (Rounds round = 0; round < trail.size(); ++round) trail[round].round = round;
  --trail.back().round;
  return trail;
}

}  // namespace seize::search
