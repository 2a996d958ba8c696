// Exact parallel breadth-first search of your own puzzle or game. A model is a type like this:
//
//   struct Doubling {
//     int start() const { return 1; }
//     void successors(int n, auto emit) const { emit(n + 1); emit(2 * n); }
//     bool goal(int n) const { return n == 100; }
//   };
//
// A step to a successor is one round. Many threads call the one model at once, and it must give the
// same successors each time. An exception that it throws reaches the caller.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>
#include <vector>

#include "seize/common.hpp"

namespace seize {
inline namespace v1 {

template <class M>
using StateOf = decltype(std::declval<const M&>().start());

// States are stored and compared as bytes, so equal states must have equal bytes: integers, enums,
// and arrays or structs of them with no padding.
template <class M>
concept Explorable = std::has_unique_object_representations_v<StateOf<M>>;

template <class M>
concept Solvable = Explorable<M> && requires(const M& model, const StateOf<M>& state) {
  { model.goal(state) } -> std::convertible_to<bool>;
};

template <class State>
struct ModelAnswer : Answer {
  std::vector<State> path;  // of a win: from the start to a goal, `rounds` steps
};

struct StateCounts {
  std::vector<std::uint64_t> by_round;  // states first reached in 0, 1, 2... rounds
  std::uint64_t states = 0;             // their sum
  bool complete = false;                // no limit but that on rounds cut the count short
};

// How a model crosses into the compiled library. Not for callers.
namespace detail {

class Sink {
 public:
  virtual void add(const void* state, bool is_goal) = 0;

 protected:
  ~Sink() = default;
};

struct ByteModel {
  std::size_t state_bytes;
  const void* start;
  const void* model;
  void (*expand)(const void* model, const void* state, Sink& sink);
};

// The path is its states, one after another.
ModelAnswer<std::byte> solve_bytes(const ByteModel& model, bool starts_at_goal, const Query& query,
                                   const Resources& resources);
StateCounts count_bytes(const ByteModel& model, std::optional<std::uint64_t> rounds,
                        const Resources& resources);

template <class State>
State load(const void* from) {
  std::array<std::byte, sizeof(State)> bytes{};
  std::memcpy(bytes.data(), from, bytes.size());
  return std::bit_cast<State>(bytes);
}

template <class M, bool seeks_goal>
void expand(const void* erased, const void* state, Sink& sink) {
  const M& model = *static_cast<const M*>(erased);
  model.successors(load<StateOf<M>>(state), [&](const StateOf<M>& next) {
    bool is_goal = false;
    if constexpr (seeks_goal) is_goal = model.goal(next);
    sink.add(&next, is_goal);
  });
}

}  // namespace detail

// Finds a shortest path to a goal, whatever Query::optimal says, or proves that there is none.
template <Solvable M>
[[nodiscard]] ModelAnswer<StateOf<M>> solve_model(const M& model, const Query& query = {},
                                                  const Resources& resources = {}) {
  using State = StateOf<M>;
  const State start = model.start();
  const auto found = detail::solve_bytes({sizeof(State), &start, &model, detail::expand<M, true>},
                                         model.goal(start), query, resources);
  ModelAnswer<State> answer{found, {}};
  for (std::size_t offset = 0; offset < found.path.size(); offset += sizeof(State)) {
    answer.path.push_back(detail::load<State>(&found.path[offset]));
  }
  return answer;
}

// Counts the states within `rounds` of the start, or all of them. The model needs no goal.
template <Explorable M>
[[nodiscard]] StateCounts count_states(const M& model,
                                       std::optional<std::uint64_t> rounds = std::nullopt,
                                       const Resources& resources = {}) {
  const StateOf<M> start = model.start();
  return detail::count_bytes({sizeof(start), &start, &model, detail::expand<M, false>}, rounds,
                             resources);
}

}  // namespace v1
}  // namespace seize
