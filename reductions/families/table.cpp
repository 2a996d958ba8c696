#include <fmt/format.h>

#include <array>
#include <utility>
#include <vector>

#include "reductions/families.hpp"
#include "reductions/families/skirmish.hpp"
#include "reductions/formula_model.hpp"
#include "reductions/qbf/families.hpp"
#include "reductions/qbf/reduce.hpp"
#include "reductions/qbf/strategy.hpp"
#include "reductions/sat/families.hpp"
#include "reductions/sat/reduce.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace seize::reductions {
namespace {

Instance from_cnf(Formula formula) {
  sat::Reduction reduction = sat::reduce(formula);
  return {std::move(reduction.stage), std::move(formula)};
}

Instance make_sat_ring(int size, std::uint64_t /*seed*/) {
  return from_cnf(sat::ring_formula(size));
}

Instance make_sat_random(int size, std::uint64_t seed) {
  return from_cnf(sat::random_formula(size, seed));
}

Instance from_qbf(Formula formula) {
  qbf::Reduction reduction = qbf::reduce(formula);
  return {std::move(reduction.layout.track.stage), std::move(formula)};
}

Instance make_qbf_doubling(int size, std::uint64_t /*seed*/) {
  return from_qbf(qbf::doubling_formula(size));
}

Instance make_qbf_random(int size, std::uint64_t seed) {
  return from_qbf(qbf::random_formula(size, seed));
}

Instance make_skirmish(int size, std::uint64_t seed) { return {.stage = skirmish(size, seed)}; }

std::optional<bool> is_satisfiable_cnf(const Instance& instance) {
  return find_model(*instance.formula).has_value();
}

std::optional<bool> is_true_qbf(const Instance& instance) {
  const qbf::Prenex formula = qbf::to_prenex(*instance.formula);
  if (!qbf::can_decide(formula)) return std::nullopt;
  return qbf::Strategy::find(formula).has_value();
}

std::optional<bool> no_expectation(const Instance& /*instance*/) { return std::nullopt; }

constexpr std::array family_table{
    Family{.name = "sat-ring",
           .summary = "neighbours on a ring of SIZE variables differ; a win when SIZE is even",
           .least_size = sat::min_family_size,
           .most_size = 40'000,
           .make = make_sat_ring,
           .expect_win = is_satisfiable_cnf},
    Family{.name = "sat-random",
           .summary = "a random planar CNF of SIZE variables",
           .least_size = sat::min_family_size,
           .most_size = 40'000,
           .seeded = true,
           .make = make_sat_random,
           .expect_win = is_satisfiable_cnf},
    Family{.name = "qbf-doubling",
           .summary = "a true QBF with SIZE universal variables; each doubles the rounds",
           .most_size = 10'000,
           .make = make_qbf_doubling,
           .expect_win = is_true_qbf},
    Family{.name = "qbf-random",
           .summary = "a random QBF of SIZE variables, a third of them universal",
           .most_size = 100,
           .seeded = true,
           .make = make_qbf_random,
           .expect_win = is_true_qbf},
    Family{.name = "skirmish",
           .summary = "a battle like the game's own, on a map SIZE + 6 tiles wide",
           .most_size = 250,
           .seeded = true,
           .make = make_skirmish,
           .expect_win = no_expectation},
};

}  // namespace

std::span<const Family> families() { return family_table; }

const Family& find_family(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Family& family : family_table) {
    if (equals_ignoring_case(family.name, name)) return family;
    names.push_back(family.name);
  }
  throw UserError(fmt::format("unknown family {}{}; the families are {}", quote(name),
                              suggestion(name, names), fmt::join(names, ", ")));
}

Instance generate(const Family& family, std::int64_t size, std::uint64_t seed) {
  if (size < family.least_size || size > family.most_size) {
    throw UserError(fmt::format("{} takes a size from {} to {}, not {}", family.name,
                                family.least_size, family.most_size, size));
  }
  return family.make(static_cast<int>(size), seed);
}

std::string recipe(const Family& family, std::int64_t size, std::uint64_t seed) {
  const std::string command = fmt::format("seize generate {} {}", family.name, size);
  return family.seeded ? fmt::format("{} --seed {}", command, seed) : command;
}

}  // namespace seize::reductions
