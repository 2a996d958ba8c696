// Measure 4 litres with a jug of 3 and a jug of 5.
#include <algorithm>
#include <cstdio>
#include <seize/model.hpp>

struct Litres {
  int a, b;
};

struct Jugs {
  Litres start() const { return {0, 0}; }
  bool goal(Litres now) const { return now.b == 4; }
  void successors(Litres now, auto emit) const {
    const auto [a, b] = now;
    for (int level : {0, 3}) emit({level, b});  // empty or fill a jug
    for (int level : {0, 5}) emit({a, level});
    for (int poured : {std::min(a, 5 - b), -std::min(b, 3 - a)}) emit({a - poured, b + poured});
  }
};

int main() {
  for (const auto [a, b] : seize::solve_model(Jugs{}).path) std::printf("%d %d\n", a, b);
}
