#include "engine/bmc/model_checker.hpp"

#include <mutex>

#include "engine/bmc/unrolling.hpp"
#include "engine/cdcl/solver.hpp"
#include "search/scratch_pool.hpp"

namespace seize::bmc {
namespace {

using packed::Word;

constexpr int most_solvers = 16;
constexpr int longest_shared_clause = 24;
// A conflict costs about as much as weighing one key for every so many variables.
constexpr std::uint64_t variables_a_work_unit = 48;
constexpr std::uint64_t work_a_step = 1 << 19;

class PortfolioSolver final : public cdcl::Solver {
 public:
  PortfolioSolver(int number, const Budget& budget)
      : Solver(budget), inbox_(budget), learnt_(budget) {
    // Few conflicts are needed and each is dear, so none of the usual extras pays.
    for (const char* const extra : {"inprocessing", "lucky", "walk", "phase"})
      cadical().set(extra, 0);
    cadical().set("seed", number);
    cadical().set("stabilizeonly", 1);
    cadical().set("stabilize", number % 2 == 0 ? 1 : 0);
    cadical().set("chronoalways", number % 4 < 2 ? 1 : 0);
    cadical().set("shuffle", number >= 4 ? 1 : 0);
    cadical().set("shufflerandom", 1);
  }

  // Takes note of what is new in the formula and among the shared clauses, and adds its own there.
  void exchange(const Circuit& circuit, ChargedVector<Literal>& shared) {
    const std::span<const Literal> formula = circuit.clauses();
    inbox_.insert(inbox_.end(), formula.begin() + formula_read_, formula.end());
    inbox_.insert(inbox_.end(), shared.begin() + shared_read_, shared.end());
    shared.insert(shared.end(), learnt_.begin(), learnt_.end());
    learnt_.clear();
    formula_read_ = std::ssize(formula);
    shared_read_ = std::ssize(shared);
    formula_variables_ = circuit.variables();
  }
  [[nodiscard]] bool has_read(const Circuit& circuit) const {
    return formula_read_ == std::ssize(circuit.clauses());
  }

  // Goes on for one step, and adds the work of that to `step`.
  std::optional<bool> advance(search::ModelChecker::Step& step) {
    constexpr std::uint64_t literals_a_work_unit = 4;
    step.work += inbox_.size() / literals_a_work_unit;
    cadical().reserve(formula_variables_);
    add_all(inbox_);
    inbox_.clear();
    inbox_.shrink_to_fit();

    const std::uint64_t conflict_work = 16 + formula_variables_ / variables_a_work_unit;
    const std::uint64_t most_conflicts = 1 + work_a_step / conflict_work;
    learnt_.reserve(most_conflicts * (longest_shared_clause + 1));
    conflicts_ = 0;
    cadical().limit("conflicts", static_cast<int>(most_conflicts));
    const std::optional<bool> answer = decide();
    step.conflicts = conflicts_;
    step.work += (conflicts_ + 1) * conflict_work;
    return answer;
  }

 private:
  bool wants_learnt(int size) override {
    ++conflicts_;
    return size <= longest_shared_clause && learnt_.size() + size < learnt_.capacity();
  }
  void learn(int literal) override { learnt_.push_back(literal); }

  ChargedVector<Literal> inbox_;
  ChargedVector<Literal> learnt_;  // since the last exchange
  std::ptrdiff_t formula_read_ = 0;
  std::ptrdiff_t shared_read_ = 0;
  int formula_variables_ = 0;
  std::uint64_t conflicts_ = 0;  // in this step
};

// Plays a guess under the reference rules. Empty unless it wins.
search::Trail trail_of(const Plan& plan, const packed::Layout& layout, const Board& board,
                       const Position& start) {
  Game game(layout.stage(), board);
  game.set_position(start);
  search::Trail trail;
  std::vector<Word> key(layout.words());
  for (Rounds round = 0; round < plan.rounds() && game.outcome() == Outcome::open; ++round) {
    layout.encode(game.position(), key.data());
    trail.push_back({round, key});
    std::vector<UnitId> actors;  // a key marks these even if they die
    for (Action action : plan.round(round)) {
      if (game.why_illegal(action)) action = {action.unit, action.to};
      const bool waits = action == Action{action.unit, game.position()[action.unit].at};
      if (game.outcome() != Outcome::open || waits || game.why_illegal(action)) continue;
      layout.encode(game.position(), key.data());
      for (const UnitId id : actors) layout.piece(id).acted.fill(key.data());
      actors.push_back(action.unit);
      game.play(action);
    }
    if (game.outcome() != Outcome::open) break;
    layout.encode(game.position(), key.data());
    layout.close(key.data());
    game.enemy_phase();
  }
  if (game.outcome() != Outcome::win) return {};
  trail.push_back({trail.back().round, key});
  return trail;
}

class SatPortfolio final : public search::ModelChecker {
 public:
  SatPortfolio(const packed::Layout& layout, Position start, Rounds least, Rounds most,
               const Budget& budget)
      : layout_(layout),
        start_(std::move(start)),
        least_(least),
        most_(most),
        budget_(budget, {}),
        board_(layout.stage().map, budget_),
        shared_(budget_) {}

  Step step() override {
    // The others have better things to do than to wait for the formula.
    if (is_unrolling_) return {};
    std::unique_lock lock(mutex_);
    budget_.check();
    if (!unrolling_) return unroll();
    std::unique_ptr<PortfolioSolver> solver = solvers_.borrow();
    if (!solver && !has_room_for_a_solver()) return {};
    if (!solver) solver = std::make_unique<PortfolioSolver>(solver_count_++, budget_);
    solver->exchange(unrolling_->circuit(), shared_);

    Step step;
    lock.unlock();
    const std::optional<bool> answer = solver->advance(step);
    lock.lock();
    budget_.check();
    step.is_refuted = answer == false;
    if (answer == true) step.win = judge(*solver);
    solvers_.give_back(std::move(solver));
    return step;
  }

  void cancel() override { budget_.cancel(Stop::cancelled); }

 private:
  // A formula that is left half changed must never be solved.
  template <class Change>
  void change_formula(Change change) try {
    change();
  } catch (...) {
    cancel();
    throw;
  }

  Step unroll() {
    is_unrolling_ = true;
    change_formula([&] { unrolling_.emplace(layout_.stage(), board_, start_, least_, most_); });
    is_unrolling_ = false;
    return {.work = unrolling_->circuit().clauses().size() / 4 + 1};
  }

  [[nodiscard]] bool has_room_for_a_solver() const {
    constexpr std::uint64_t bytes_a_literal = 256;  // once it is refined
    const std::uint64_t bytes = bytes_a_literal * unrolling_->circuit().clauses().size();
    return solver_count_ == 0 ||
           (solver_count_ < most_solvers && solver_count_ * bytes < budget_.available_bytes());
  }

  // A model of an earlier formula may still win, but says nothing of what is missing now.
  search::Trail judge(PortfolioSolver& solver) {
    const Model model = [&](Literal literal) { return solver.is_true(literal); };
    search::Trail win = trail_of(unrolling_->plan_of(model), layout_, board_, start_);
    if (!win.empty() || !solver.has_read(unrolling_->circuit())) return win;
    change_formula([&] {
      if (unrolling_->refine(model)) return;
      throw std::logic_error("an exact model of a stage does not win");
    });
    return {};
  }

  const packed::Layout& layout_;
  Position start_;
  Rounds least_;
  Rounds most_;
  Budget budget_;
  Board board_;
  std::atomic<bool> is_unrolling_ = false;

  std::mutex mutex_;
  std::optional<Unrolling> unrolling_;
  ChargedVector<Literal> shared_;  // learnt clauses, each ended by 0
  search::ScratchPool<PortfolioSolver> solvers_;
  int solver_count_ = 0;
};

}  // namespace

std::unique_ptr<search::ModelChecker> make_model_checker(const packed::Rulebook& rules,
                                                         const Word* state, Rounds least,
                                                         Rounds most, const Budget& budget) {
  if (!Unrolling::suits(rules.layout.stage(), most)) return nullptr;
  return std::make_unique<SatPortfolio>(rules.layout, rules.layout.decode(state), least, most,
                                        budget);
}

}  // namespace seize::bmc
