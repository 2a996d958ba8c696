#include "seize/model.hpp"

#include <algorithm>
#include <climits>
#include <numeric>

#include "api/translate.hpp"

namespace seize {
inline namespace v1 {
namespace detail {
namespace {

using search::Word;
static_assert(std::endian::native == std::endian::little, "a state fills the low bits of a key");

template <class Visit>
void visit_successors(const ByteModel& model, const void* state, Visit visit) {
  class Visitor final : public Sink {
   public:
    explicit Visitor(Visit visit) : visit_(visit) {}
    void add(const void* next, bool is_goal) override { visit_(next, is_goal); }

   private:
    Visit visit_;
  } visitor(visit);
  model.expand(model.model, state, visitor);
}

// A caller's model as a search::Model.
struct KeyModel {
  ByteModel model;

  [[nodiscard]] search::Shape shape() const {
    return {model.state_bytes * CHAR_BIT, model.state_bytes * CHAR_BIT};
  }
  void start(Word* key) const { std::memcpy(key, model.start, model.state_bytes); }
  void expand(const Word* key, search::Successors& out) const {
    visit_successors(model, key, [&](const void* next, bool is_goal) {
      if (is_goal) return out.win();
      std::memcpy(out.next(key), next, model.state_bytes);
    });
  }
};

search::Result explore(const ByteModel& model, search::Question question,
                       std::optional<std::uint64_t> rounds, const Resources& resources) {
  const Budget budget(api::limits_of(resources));
  return search::run(
      search::space_of(KeyModel{model}),
      {.algorithm = search::Algorithm::bfs, .question = question, .round_limit = rounds}, budget);
}

void append_state(std::vector<std::byte>& path, const ByteModel& model, const void* state) {
  const auto* const bytes = static_cast<const std::byte*>(state);
  path.insert(path.end(), bytes, bytes + model.state_bytes);
}

// Takes each step of the win again, with the model alone. A breadth-first trail has a waypoint for
// each round, but none for the goal.
void replay_path(const ByteModel& model, const search::Result& result,
                 std::vector<std::byte>& path) {
  for (search::Rounds round = 1; round <= result.rounds; ++round) {
    const std::vector<std::byte> state(path.end() - model.state_bytes, path.end());
    bool stepped = false;
    visit_successors(model, state.data(), [&](const void* next, bool is_goal) {
      const bool is_step =
          round == result.rounds
              ? is_goal
              : std::memcmp(next, result.trail.at(round).key.data(), model.state_bytes) == 0;
      if (is_step && !std::exchange(stepped, true)) append_state(path, model, next);
    });
    if (!stepped) throw BadInput("the model gave other successors when asked again");
  }
}

}  // namespace

ModelAnswer<std::byte> solve_bytes(const ByteModel& model, bool starts_at_goal, const Query& query,
                                   const Resources& resources) {
  const search::Result result =
      starts_at_goal ? search::Result{.verdict = search::Verdict::win, .states = 1}
                     : explore(model, search::Question::fewest_rounds, query.rounds, resources);
  ModelAnswer<std::byte> answer{api::answer_of(result.verdict, result.stop)};
  answer.states = result.states;
  if (!answer.won()) return answer;
  answer.rounds = result.rounds;
  answer.optimal = starts_at_goal || result.is_optimal();
  append_state(answer.path, model, model.start);
  replay_path(model, result, answer.path);
  return answer;
}

StateCounts count_bytes(const ByteModel& model, std::optional<std::uint64_t> rounds,
                        const Resources& resources) {
  const search::Result result = explore(model, search::Question::census, rounds, resources);
  return {.by_round = result.census,
          .states = std::accumulate(result.census.begin(), result.census.end(), std::uint64_t{0}),
          .complete = result.stop == Stop::none};
}

}  // namespace detail
}  // namespace v1
}  // namespace seize
