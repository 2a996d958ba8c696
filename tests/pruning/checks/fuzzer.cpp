#include "tests/pruning/checks/fuzzer.hpp"

#include "engine/rules/game.hpp"
#include "engine/rules/stage_file.hpp"
#include "engine/solve.hpp"
#include "tests/pruning/checks/audit.hpp"
#include "tests/pruning/checks/stage_maker.hpp"

namespace seize::testing {
namespace {

using pruning::Technique;
using pruning::Techniques;

constexpr std::size_t most_audited_keys = 2500;

class Comparison {
 public:
  Comparison(const Stage& stage, std::uint64_t seed, FuzzTally& tally)
      : stage_(stage), random_(seed), tally_(tally) {
    const Solution plain = solve(stage, {.optimal = true, .plain = true}, Budget());
    if (plain.verdict == Verdict::win) fewest_ = plain.rounds;
    tally.wins += fewest_ ? 1 : 0;
  }

  std::string find_fault() {
    for (const auto& info : pruning::all_techniques) {
      const bool is_in_auto =
          info.technique == Technique::relaxation || info.technique == Technique::beam ||
          info.technique == Technique::best_first || info.technique == Technique::bmc;
      const Algorithm algorithm = is_in_auto ? Algorithm::automatic : any_search();
      if (!agrees(Techniques::all_but(info.technique), algorithm, random_.between(0, 2))) {
        return std::string(info.name) + " alone differs from plain search";
      }
    }
    for (int limit = 0; limit < 3; ++limit) {
      if (!agrees({}, any_search(), limit)) return "all prunings together differ from plain search";
    }
    // The relaxation would answer for most stages before the anytime searches begin.
    const Techniques off =
        random_.percent(75) ? Techniques().with(Technique::relaxation) : Techniques();
    return agrees(off, Algorithm::automatic, random_.between(0, 2))
               ? ""
               : "auto differs from plain search";
  }

 private:
  Algorithm any_search() { return random_.percent(75) ? Algorithm::bfs : Algorithm::iddfs; }

  // `limit` is 0 for none, 1 for the fewest rounds, and 2 for one round less.
  bool agrees(Techniques off, Algorithm algorithm, int limit) {
    stage_.rounds.reset();
    if (limit > 0) stage_.rounds = fewest_.value_or(random_.between(2, 6)) + 1 - limit;
    const SolveOptions options{.optimal = random_.percent(80),
                               .search = {.algorithm = algorithm, .parallel_grain = 0},
                               .pruning = {off, random_.percent(2)}};
    const Solution found =
        solve(stage_, options, Budget({.threads = random_.percent(2) ? 3U : 1U}));
    ++tally_.searches;
    tally_.counters += found.counters;
    if (!fewest_ || limit == 2) return found.verdict == Verdict::loss;
    return found.verdict == Verdict::win && found.no_win_within < *fewest_ &&
           (found.optimal ? found.rounds == *fewest_ : !options.optimal);
  }

  Stage stage_;
  Random random_;
  FuzzTally& tally_;
  std::optional<Rounds> fewest_;
};

}  // namespace

std::optional<std::string> check_stage(const Stage& stage, std::uint64_t seed, FuzzTally& tally) {
  if (is_won_at_start(stage)) return std::nullopt;
  // Asking the relaxation about every key is slow, so only some stages get that.
  const pruning::Settings settings{.asks_at_every_key = seed % 32 == 0};
  try {
    const std::optional<Audit> audited = audit(stage, settings, most_audited_keys);
    if (!audited) return std::nullopt;
    ++tally.stages;
    tally.winnable_keys += audited->winnable_keys;
    if (!audited->fault.empty()) return audited->fault;
    return Comparison(stage, seed, tally).find_fault();
  } catch (const std::logic_error& error) {
    return error.what();  // a plan that does not replay, for one
  }
}

std::optional<std::string> fuzz(std::uint64_t seed, std::uint64_t count,
                                std::span<const Stage> gadgets, FuzzTally& tally) {
  Random random(seed);
  for (const std::uint64_t end = tally.stages + count; tally.stages < end;) {
    const Stage stage = make_stage(random, gadgets);
    const std::uint64_t choices = random.next();
    if (check_stage(stage, choices, tally).value_or("").empty()) continue;

    FuzzTally uncounted;
    const auto fault_of = [&](const Stage& smaller) {
      return check_stage(smaller, choices, uncounted).value_or("");
    };
    const Stage least =
        shrink(stage, [&](const Stage& smaller) { return !fault_of(smaller).empty(); });
    return format_stage(least, fault_of(least));
  }
  return std::nullopt;
}

}  // namespace seize::testing
