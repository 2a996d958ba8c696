// The Dantzig-Wolfe relaxation of a CoverProblem, solved by column generation.
//
// A column is a bundle: whole counts that meet one cover. Mixing bundles, unlike
// mixing blows, pays for the overkill on each enemy, which is most of what the
// plain relaxation misses. A variable in several covers stays a column of its
// own, and no bundle may on average use more of it than that column holds.
//
// The simplex only proposes prices for the budgets. A box is refuted when, at those
// prices, the cheapest way to meet the covers costs more than the budgets are
// worth. That holds for any prices, and we compute it ourselves with a margin
// far above rounding, so no tolerance can refute a box wrongly.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "knapsack/planners/cover/cover_problem.hpp"
#include "knapsack/planners/cover/simplex.hpp"

namespace seize::planners {

struct Bundle {
  int cover = 0;
  Counts counts;  // By term of the cover.
};

struct RelaxedPoint {
  double room = 0;
  std::vector<double> values;                    // By variable, then by total.
  std::vector<std::pair<double, Bundle>> mixed;  // The bundles in use, with their shares.
};

class CoverRelaxation {
 public:
  explicit CoverRelaxation(const CoverProblem& problem);

  // Nothing only if the box holds no solution. The point is a hint and promises nothing.
  std::optional<RelaxedPoint> solve(const Box& box);

  // Whether the variable belongs to exactly one cover.
  [[nodiscard]] bool is_private(int variable) const { return own_column_[variable] < 0; }

 private:
  using Entries = std::vector<Simplex::Entry>;
  struct Prices {
    std::vector<double> by_row;
    std::vector<double> by_variable;
    double worth = 0;      // Of the budgets and totals.
    double magnitude = 0;  // Bounds every sum that went into the above.
  };
  enum class Pricing : std::uint8_t { refuted, improved, converged };

  std::vector<Simplex::Bounds> lay_out_rows();
  void add_fixed_columns();
  void add_bundle(Bundle bundle);
  void drop_idle_bundles();
  void restrict_to(const Box& box);
  [[nodiscard]] Prices prices(const Box& box) const;
  Pricing price_bundles(const Box& box);
  [[nodiscard]] RelaxedPoint point() const;

  const CoverProblem& problem_;
  // lay_out_rows() fills in the members above lp_.
  std::vector<Entries> entries_;             // By variable, in the budgets and totals.
  std::vector<int> own_column_;              // By variable; -1 if it is private.
  std::vector<std::vector<int>> link_rows_;  // By cover and term; -1 if private.
  int first_total_row_ = 0;
  int first_cover_row_ = 0;
  int first_link_row_ = 0;
  Simplex lp_;
  int first_bundle_column_ = 0;
  std::vector<Bundle> bundles_;
};

}  // namespace seize::planners
