#include "search/learning/abstraction.hpp"

#include <algorithm>
#include <bit>
#include <condition_variable>
#include <mutex>
#include <numeric>

#include "search/macro_step_cache.hpp"
#include "support/team.hpp"

namespace seize::search::learning {
namespace {

constexpr std::size_t most_combinations = 256;
constexpr std::size_t most_partials = 1 << 10;
constexpr std::size_t most_outcomes = 1 << 10;
constexpr Node won = UINT32_MAX;  // until the goal has a number

// One thread's work on a node: a round for each combination of values.
struct Expansion {
  static constexpr std::size_t win = SIZE_MAX;
  struct Outcome {
    std::size_t combination;  // in mixed radix, the first variable lowest
    std::size_t offset;       // in `successors`, or `win`
  };

  Node node = 0;
  std::vector<Word> state;
  std::vector<Word> footprint;
  std::vector<std::uint32_t> read;
  std::vector<std::vector<Word>> values;  // of those, as they were known at the start
  std::vector<std::size_t> radices;
  std::size_t combinations = 1;
  std::vector<Outcome> outcomes;
  std::vector<Word> successors;
};

class Fixpoint {
 public:
  Fixpoint(const Space& space, Abstraction& result, std::size_t most_nodes, const Budget& budget)
      : space_(space),
        result_(result),
        data_(result.factoring.data()),
        most_nodes_(most_nodes),
        budget_(budget),
        start_(space.start()),
        readers_(data_.size()) {
    for (std::uint32_t variable = 0; variable < data_.size(); ++variable) {
      add_value(variable, start_.data());
    }
    add_node(start_.data());
  }

  bool run() {
    Team(budget_.threads()).run([this](unsigned) {
      try {
        work();
      } catch (...) {
        const std::lock_guard lock(mutex_);
        give_up();
        throw;
      }
    });
    return !has_given_up_;
  }

 private:
  struct Status {
    std::size_t combinations = 0;  // that its edges stand for
    bool is_queued = true;
    bool is_reader = false;  // it is listed under its variables
  };

  void give_up() {
    has_given_up_ = true;
    changed_.notify_all();
  }

  void work() {
    MacroStepCache player(space_, budget_, most_partials);
    const auto expander = space_.make_expander(Mode::exact);
    Expansion job{.state = start_, .footprint = start_};
    std::unique_lock lock(mutex_);
    while (take(job, lock)) {
      lock.unlock();
      bool fits = expander->footprint(job.state.data(), job.footprint.data());
      job.read = result_.factoring.read_by(job.footprint);
      fits = fits && copy_values(job) && play(job, player, *expander);
      budget_.note_states(budget_.activity().work);
      budget_.check();
      lock.lock();
      --busy_;
      if (!fits || !record(job)) give_up();
      if (queue_.size() > 1 || (queue_.empty() && busy_ == 0)) changed_.notify_all();
    }
  }

  bool take(Expansion& job, std::unique_lock<std::mutex>& lock) {
    changed_.wait(lock, [&] { return has_given_up_ || !queue_.empty() || busy_ == 0; });
    if (has_given_up_ || queue_.empty()) return false;
    job.node = queue_.back();
    queue_.pop_back();
    ++busy_;
    set_value(result_.factoring.control(), job.state.data(), result_.controls[job.node]);
    return true;
  }

  // From here on, a new value of any variable that the node reads queues it again.
  bool copy_values(Expansion& job) {
    job.values.resize(job.read.size());
    job.radices.clear();
    job.combinations = 1;
    if (job.read.empty()) return true;
    const std::lock_guard lock(mutex_);
    statuses_[job.node].is_queued = false;
    const bool is_listed = std::exchange(statuses_[job.node].is_reader, true);
    for (std::size_t index = 0; index < job.read.size(); ++index) {
      const std::uint32_t variable = job.read[index];
      if (!is_listed) readers_[variable].push_back(job.node);
      job.values[index] = result_.values[variable];
      job.radices.push_back(job.values[index].size() / data_[variable].size());
      job.combinations *= job.radices.back();
      if (job.combinations > most_combinations) return false;
    }
    return true;
  }

  bool play(Expansion& job, MacroStepCache& player, Expander& expander) const {
    job.outcomes.clear();
    job.successors.clear();
    std::vector<Word> footprint = job.footprint;
    for (std::size_t combination = 0; combination < job.combinations; ++combination) {
      for (std::size_t index = 0, left = combination; index < job.read.size(); ++index) {
        const Variable& variable = data_[job.read[index]];
        set_value(variable, job.state.data(),
                  &job.values[index][left % job.radices[index] * variable.size()]);
        left /= job.radices[index];
      }
      expander.footprint(job.state.data(), footprint.data());
      if (footprint != job.footprint) return false;
      const MacroStepCache::Ending ending = player.play(job.state.data());
      if (ending == MacroStepCache::Ending::won) {
        job.outcomes.push_back({combination, Expansion::win});
        continue;
      }
      if (ending != MacroStepCache::Ending::open) return false;
      const Records next = player.successors();
      if (job.outcomes.size() + next.count > most_outcomes) return false;
      for (std::size_t index = 0; index < next.count; ++index) {
        job.outcomes.push_back({combination, job.successors.size()});
        job.successors.insert(job.successors.end(), next[index], next[index] + start_.size());
      }
    }
    return true;
  }

  bool record(const Expansion& job) {
    budget_.activity().work.fetch_add(job.combinations, std::memory_order_relaxed);
    // Another thread may have played the node since, with more values.
    if (job.combinations <= statuses_[job.node].combinations) return true;
    statuses_[job.node].combinations = job.combinations;
    std::vector<Edge> edges;
    edges.reserve(job.outcomes.size());
    for (auto [combination, offset] : job.outcomes) {
      const Word* const next = offset == Expansion::win ? nullptr : &job.successors[offset];
      Edge& edge = edges.emplace_back();
      edge.to = next != nullptr ? add_node(next) : won;
      for (std::size_t index = 0; index < job.read.size(); ++index) {
        const std::size_t before = combination % job.radices[index];
        const std::size_t after = next != nullptr ? add_value(job.read[index], next) : before;
        if (after == most_values) return false;
        edge.terms.push_back({job.read[index], Values{1} << before, static_cast<int>(after)});
        combination /= job.radices[index];
      }
    }
    result_.reads[job.node].assign(job.read.begin(), job.read.end());
    bytes_ += 2 * edges.size() * (sizeof(Edge) + job.read.size() * sizeof(Term));
    constexpr std::uint64_t bytes_a_node = 220;  // its lists, here and in contraction
    result_.charge.set(bytes_ + statuses_.size() * bytes_a_node);
    result_.graph.edges[job.node] = std::move(edges);
    return statuses_.size() <= most_nodes_;
  }

  Node add_node(const Word* state) {
    control_.resize(result_.factoring.control().size());
    get_value(result_.factoring.control(), state, control_.data());
    const auto [node, is_new] = result_.controls.insert(control_.data());
    if (is_new) {
      statuses_.emplace_back();
      result_.reads.emplace_back();
      result_.graph.edges.emplace_back();
      queue_.push_back(static_cast<Node>(node));
    }
    return static_cast<Node>(node);
  }

  // most_values if the variable has too many.
  std::size_t add_value(std::uint32_t variable, const Word* state) {
    if (const std::size_t known = result_.value_in(variable, state); known != most_values) {
      return known;
    }
    std::vector<Word>& values = result_.values[variable];
    const std::size_t stride = data_[variable].size();
    if (values.size() == most_values * stride) return most_values;
    values.resize(values.size() + stride);
    get_value(data_[variable], state, &values[values.size() - stride]);
    for (const Node reader : readers_[variable]) {
      if (!std::exchange(statuses_[reader].is_queued, true)) queue_.push_back(reader);
    }
    return values.size() / stride - 1;
  }

  const Space& space_;
  Abstraction& result_;
  const std::vector<Variable>& data_;
  std::size_t most_nodes_;
  const Budget& budget_;
  const std::vector<Word> start_;

  std::mutex mutex_;  // guards what follows, and the result
  std::condition_variable changed_;
  std::vector<Node> queue_;
  unsigned busy_ = 0;
  bool has_given_up_ = false;
  std::vector<Status> statuses_;
  std::vector<std::vector<Node>> readers_;  // by variable
  std::vector<Word> control_;
  std::uint64_t bytes_ = 0;
};

// The indices of records in their sorted order.
std::vector<std::uint32_t> sorted_order(Records records) {
  std::vector<std::uint32_t> order(records.count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](std::uint32_t a, std::uint32_t b) {
    return std::lexicographical_compare(records[a], records[a + 1], records[b], records[b + 1]);
  });
  return order;
}

std::vector<std::uint32_t> inverse(const std::vector<std::uint32_t>& order) {
  std::vector<std::uint32_t> places(order.size());
  for (std::uint32_t place = 0; place < order.size(); ++place) places[order[place]] = place;
  return places;
}

// Returns the new number of each value.
std::vector<std::uint32_t> sort_values(std::vector<Word>& values, std::size_t stride) {
  const std::vector<Word> found = std::exchange(values, {});
  const Records records{found.data(), found.size() / stride, stride};
  const std::vector<std::uint32_t> order = sorted_order(records);
  for (const auto index : order) values.insert(values.end(), records[index], records[index + 1]);
  return inverse(order);
}

void renumber(Abstraction& result, const Budget& budget) {
  ControlGraph& graph = result.graph;
  std::vector<std::vector<std::uint32_t>> numbers;
  for (std::size_t variable = 0; variable < result.values.size(); ++variable) {
    numbers.push_back(
        sort_values(result.values[variable], result.factoring.data()[variable].size()));
    graph.domains.push_back(UINT32_MAX >> (most_values - numbers.back().size()));
  }
  result.indices =
      sorted_order({result.controls[0], result.controls.size(), result.factoring.control().size()});
  result.nodes = inverse(result.indices);
  graph.start = result.nodes[0];
  graph.goal = static_cast<Node>(result.nodes.size());

  std::vector<std::vector<Edge>> found = std::exchange(graph.edges, {});
  graph.edges.resize(found.size() + 1);
  Poll poll(budget);
  for (std::size_t index = 0; index < found.size(); ++index) {
    poll.step(found[index].size() * found[index].size());
    for (Edge& edge : found[index]) {
      Edge normal{edge.to == won ? graph.goal : result.nodes[edge.to]};
      for (const Term& term : edge.terms) {
        const std::vector<std::uint32_t>& number = numbers[term.variable];
        graph.append(normal, {term.variable, Values{1} << number[std::countr_zero(term.allowed)],
                              static_cast<int>(number[term.assigned])});
      }
      edge = std::move(normal);
    }
    graph.simplify(found[index]);
    graph.edges[result.nodes[index]] = std::move(found[index]);
  }
}

}  // namespace

std::size_t Abstraction::value_in(std::uint32_t variable, const Word* state) const {
  const Variable& bits = factoring.data()[variable];
  absl::InlinedVector<Word, 4> value(bits.size());
  get_value(bits, state, value.data());
  for (std::size_t offset = 0; offset < values[variable].size(); offset += bits.size()) {
    if (hashing::equal_keys(value.data(), &values[variable][offset], bits.size())) {
      return offset / bits.size();
    }
  }
  return most_values;
}

void Abstraction::assign(std::uint32_t variable, std::size_t value, Word* state) const {
  const Variable& bits = factoring.data()[variable];
  set_value(bits, state, &values[variable][value * bits.size()]);
}

std::optional<Abstraction> abstract(const Space& space, std::vector<Variable> data,
                                    std::size_t most_nodes, const Budget& budget) {
  const Factoring factoring(space.shape().words(), std::move(data));
  Abstraction result{.factoring = factoring,
                     .controls = {factoring.control().size(), budget},
                     .values = std::vector<std::vector<Word>>(factoring.data().size()),
                     .charge = Charge(budget)};
  if (!Fixpoint(space, result, std::min<std::size_t>(most_nodes, won / 2), budget).run()) {
    return std::nullopt;
  }
  renumber(result, budget);
  return result;
}

}  // namespace seize::search::learning
