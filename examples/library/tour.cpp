// Solves the stage that is named on the command line, and a small knapsack.
#include <iostream>
#include <seize/seize.hpp>

int main(int argc, char** argv) try {
  if (argc != 2) throw seize::BadInput("usage: tour STAGE");
  const seize::StageAnswer answer = seize::solve_file(argv[1], {.optimal = true}, {.seconds = 60});
  std::cout << to_string(answer.verdict) << '\n' << answer.plan;

  const seize::Packing best = seize::pack({{60, 10}, {100, 20}, {120, 30}}, 50);
  std::cout << "profit " << best.profit << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
