// The baseline for the packed engine: a census by plain search over the reference rules.
//
//   plain STAGE ROUNDS        prints JSON
#include <fmt/format.h>

#include <cstdio>

#include "engine/rules/stage_file.hpp"
#include "support/budget.hpp"
#include "support/error.hpp"
#include "support/resources.hpp"
#include "support/text.hpp"
#include "tests/fixtures/plain_search.hpp"

int main(int argc, char** argv) {
  try {
    const auto rounds = argc == 3 ? seize::parse_integer(argv[2]) : std::nullopt;
    if (!rounds || *rounds < 0) throw seize::UserError("usage: plain STAGE ROUNDS");
    seize::Stage stage = seize::load_stage(argv[1]);
    stage.rounds = *rounds;

    const seize::Stopwatch clock;
    const auto census = seize::testing::plain_search(stage)->census;
    fmt::print(R"({{"census":[{}],"seconds":{},"peak_memory_bytes":{}}})"
               "\n",
               fmt::join(census, ","), clock.seconds(), seize::peak_resident_bytes());
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "plain: %s\n", error.what());
    return 2;
  }
}
