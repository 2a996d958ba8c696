// Shares the census and the search of many stages among ranks, in one start of MPI, and compares
// each answer with that of one process.
//
//   mpirun -np N ranks_on_corpus STAGE...
#include <fmt/core.h>

#include "engine/census.hpp"
#include "engine/rules/stage_file.hpp"
#include "engine/solve.hpp"
#include "search/mpi/world.hpp"

namespace seize::testing {
namespace {

bool ranks_agree_on(const Stage& stage, search::World& world) {
  // With no grain, even the smallest stage is shared.
  const search::Options shared{.algorithm = Algorithm::bfs, .parallel_grain = 0, .cluster = &world};
  const Budget budget({.threads = world.size() < 4 ? 2U : 1U});
  const Census census = take_census(stage, shared, budget);
  world.dismiss();
  const Solution solution =
      solve(stage, {.optimal = true, .plain = true, .search = shared}, budget);
  world.dismiss();
  const Solution pruned = solve(stage, {.optimal = true, .search = shared}, budget);
  world.dismiss();
  if (!world.leads()) return true;

  const Solution expected = solve(stage, {.optimal = true, .plain = true}, Budget());
  return census.layers == take_census(stage, {}, Budget()).layers &&
         solution.verdict == expected.verdict && solution.rounds == expected.rounds &&
         pruned.verdict == expected.verdict && pruned.rounds == expected.rounds;
}

int compare_ranks(std::span<char* const> paths, search::World& world) {
  std::size_t agreed = 0;
  for (const char* path : paths) {
    if (ranks_agree_on(load_stage(path), world)) {
      ++agreed;
    } else {
      fmt::print("{} differs\n", path);
    }
  }
  if (world.leads()) fmt::print("{} of {} agree on {} ranks\n", agreed, paths.size(), world.size());
  return agreed == paths.size() ? 0 : 1;
}

}  // namespace
}  // namespace seize::testing

int main(int argc, char** argv) {
  std::unique_ptr<seize::search::World> world;
  try {
    world = seize::search::World::join();
    return seize::testing::compare_ranks({argv + 1, argv + argc}, *world);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "ranks_on_corpus: %s\n", error.what());
    if (world) world->abort(2);
    return 2;
  }
}
