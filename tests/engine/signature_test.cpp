// The work signature: what each search does on one thread with fixed inputs. A refactoring leaves
// these counts alone. A commit that changes one should mean to, and say why.
#include <fmt/core.h>

#include <boost/test/unit_test.hpp>

#include "engine/packed/stage_model.hpp"
#include "engine/rules/stage_file.hpp"
#include "reductions/families.hpp"
#include "search/search.hpp"
#include "tests/fixtures/locations.hpp"

namespace seize::testing {
namespace {

class CountingModel : public packed::StageModel {
 public:
  CountingModel(const packed::Rulebook& rules, std::uint64_t& expansions)
      : StageModel(rules), expansions_(&expansions) {}

  void expand(const hashing::Word* key, search::Successors& out) {
    ++*expansions_;
    StageModel::expand(key, out);
  }

 private:
  std::uint64_t* expansions_;
};

std::string signature(const Stage& stage, const search::Options& options) {
  const packed::Rulebook rules(stage);
  std::uint64_t expansions = 0;
  const auto result =
      search::run(search::space_of(CountingModel(rules, expansions)), options, Budget());
  return fmt::format("{} bits, {} states, {} expansions", rules.layout.state_bits(), result.states,
                     expansions);
}

}  // namespace

BOOST_AUTO_TEST_CASE(the_work_signature_is_unchanged) {
  using search::Algorithm;
  using search::Question;
  const Stage skirmish = load_stage(source_path("examples/skirmish.stage"));
  BOOST_TEST(signature(skirmish, {Algorithm::bfs, Question::census, 1}) ==
             "53 bits, 2700 states, 3269 expansions");
  BOOST_TEST(signature(skirmish, {Algorithm::iddfs, Question::census, 1}) ==
             "53 bits, 2700 states, 4677 expansions");

  const Stage duo = load_stage(source_path("bench/stages/duo-10x7.stage"));
  BOOST_TEST(signature(duo, {Algorithm::bfs, Question::census, 5}) ==
             "51 bits, 89766 states, 421340 expansions");
  BOOST_TEST(signature(duo, {Algorithm::iddfs, Question::fewest_rounds, 4}) ==
             "51 bits, 26915 states, 293761 expansions");

  const Stage doubling = reductions::generate(reductions::find_family("qbf-doubling"), 9, 1).stage;
  BOOST_TEST(signature(doubling, {Algorithm::deep, Question::fewest_rounds}) ==
             "78 bits, 466785 states, 38172 expansions");
}

}  // namespace seize::testing
