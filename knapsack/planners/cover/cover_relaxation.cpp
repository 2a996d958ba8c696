#include "knapsack/planners/cover/cover_relaxation.hpp"

#include <algorithm>
#include <cmath>

#include "knapsack/planners/cover/cheapest_cover.hpp"

namespace seize::planners {
namespace {

// Any row may be broken at this cost, so that there are always prices.
constexpr double penalty = 1000;

// The simplex sees each budget divided by this.
double row_scale(const BudgetRow& budget) {
  std::int64_t largest = 1;
  for (const Term& term : budget.terms) largest = std::max(largest, std::abs(term.coefficient));
  return static_cast<double>(largest);
}

}  // namespace

CoverRelaxation::CoverRelaxation(const CoverProblem& problem)
    : problem_(problem), entries_(problem.most.size()), lp_(lay_out_rows()) {
  add_fixed_columns();
  first_bundle_column_ = lp_.column_count();
}

// The budgets, the totals, a row a cover whose bundles' shares make 1, and the links.
std::vector<Simplex::Bounds> CoverRelaxation::lay_out_rows() {
  std::vector<Simplex::Bounds> rows;
  const auto add_row = [&](Simplex::Bounds bounds, const Terms& terms = {}, double scale = 1) {
    const auto row = static_cast<int>(rows.size());
    rows.push_back(bounds);
    for (const Term& term : terms) {
      entries_[term.variable].push_back({row, static_cast<double>(term.coefficient) / scale});
    }
    return row;
  };
  for (const BudgetRow& budget : problem_.budgets) {
    const double scale = row_scale(budget);
    add_row({-Simplex::infinity, static_cast<double>(budget.limit) / scale}, budget.terms, scale);
  }
  first_total_row_ = static_cast<int>(rows.size());
  for (const Terms& total : problem_.totals) add_row({}, total);
  first_cover_row_ = static_cast<int>(rows.size());
  rows.resize(rows.size() + problem_.covers.size(), {1, 1});
  first_link_row_ = static_cast<int>(rows.size());

  std::vector<int> cover_count(entries_.size());
  for (const Cover& cover : problem_.covers) {
    for (const Term& term : cover.terms) ++cover_count[term.variable];
  }
  for (const int count : cover_count) own_column_.push_back(count == 1 ? -1 : 0);
  for (const Cover& cover : problem_.covers) {
    std::vector<int>& links = link_rows_.emplace_back();
    for (const Term& term : cover.terms) {
      links.push_back(is_private(term.variable) ? -1 : add_row({-Simplex::infinity, 0}));
    }
  }
  return rows;
}

void CoverRelaxation::add_fixed_columns() {
  Entries room;
  for (const BudgetRow& budget : problem_.budgets) {
    room.push_back({static_cast<int>(room.size()), budget.give / row_scale(budget)});
  }
  constexpr double ample_room = 10;
  lp_.add_column(room, {-Simplex::infinity, ample_room}, -1);

  std::vector<Entries> columns = entries_;
  for (std::size_t cover = 0; cover < link_rows_.size(); ++cover) {
    for (std::size_t term = 0; term < link_rows_[cover].size(); ++term) {
      columns[problem_.covers[cover].terms[term].variable].push_back({link_rows_[cover][term], -1});
    }
  }
  for (int variable = 0; variable < std::ssize(columns); ++variable) {
    if (!is_private(variable)) own_column_[variable] = lp_.add_column(columns[variable], {}, 0);
  }

  // Link rows need no penalty, since the bundles and the variable share their bounds.
  for (int row = 0; row < first_link_row_; ++row) {
    if (row < first_cover_row_) lp_.add_column(Entries{{row, -1}}, {}, penalty);
    if (row >= first_total_row_)
      lp_.add_column(Entries{{row, 1}}, {}, row < first_cover_row_ ? penalty : penalty * penalty);
  }
}

void CoverRelaxation::add_bundle(Bundle bundle) {
  Entries column{{first_cover_row_ + bundle.cover, 1}};
  const Terms& terms = problem_.covers[bundle.cover].terms;
  for (std::size_t term = 0; term < terms.size(); ++term) {
    if (bundle.counts[term] == 0) continue;
    const auto count = static_cast<double>(bundle.counts[term]);
    if (const int link = link_rows_[bundle.cover][term]; link >= 0) {
      column.push_back({link, count});
      continue;
    }
    for (const Simplex::Entry& entry : entries_[terms[term].variable]) {
      column.push_back({entry.row, entry.coefficient * count});
    }
  }
  lp_.add_column(column, {}, 0);
  bundles_.push_back(std::move(bundle));
}

// A pivot's time grows with the columns, and a dropped one is cheap to find again.
void CoverRelaxation::drop_idle_bundles() {
  constexpr int kept_newest = 100;
  if (std::ssize(bundles_) < 2 * kept_newest) return;
  std::vector<bool> dropped(first_bundle_column_);
  std::vector<Bundle> kept;
  for (Bundle& bundle : bundles_) {
    const auto column = static_cast<int>(dropped.size());
    dropped.push_back(column + kept_newest < lp_.column_count() && !lp_.is_basic(column));
    if (!dropped.back()) kept.push_back(std::move(bundle));
  }
  lp_.remove_columns(dropped);
  bundles_ = std::move(kept);
}

void CoverRelaxation::restrict_to(const Box& box) {
  for (std::size_t index = 0; index < box.size(); ++index) {
    const auto low = static_cast<double>(box[index].low);
    const auto high = static_cast<double>(box[index].high);
    if (index >= own_column_.size()) {
      lp_.set_row_bounds(first_total_row_ + static_cast<int>(index - own_column_.size()),
                         {low, high});
    } else if (own_column_[index] >= 0) {
      lp_.set_bounds(own_column_[index], {low, high});
    }
  }
  int column = first_bundle_column_;
  for (const Bundle& bundle : bundles_) {
    const Terms& terms = problem_.covers[bundle.cover].terms;
    const bool inside = std::equal(terms.begin(), terms.end(), bundle.counts.begin(),
                                   [&](const Term& term, std::int64_t count) {
                                     const Range range = box[term.variable];
                                     return range.low <= count && count <= range.high;
                                   });
    lp_.set_bounds(column++, {0, inside ? Simplex::infinity : 0});
  }
}

CoverRelaxation::Prices CoverRelaxation::prices(const Box& box) const {
  Prices prices;
  for (int row = 0; row < lp_.row_count(); ++row) {
    const Simplex::Bounds bounds = lp_.row_bounds(row);
    double price = lp_.price(row);
    if (!std::isfinite(price * (price > 0 ? bounds.high : bounds.low))) price = 0;
    prices.by_row.push_back(price);
    if (row >= first_cover_row_ || price == 0) continue;
    const double worth = price * (price > 0 ? bounds.high : bounds.low);
    prices.worth += worth;
    prices.magnitude += std::abs(worth);
  }
  for (std::size_t variable = 0; variable < entries_.size(); ++variable) {
    double cost = 0;
    for (const Simplex::Entry& entry : entries_[variable]) {
      const double part = entry.coefficient * prices.by_row[entry.row];
      cost += part;
      prices.magnitude += std::abs(part) * static_cast<double>(box[variable].high);
    }
    prices.by_variable.push_back(cost);
  }
  return prices;
}

CoverRelaxation::Pricing CoverRelaxation::price_bundles(const Box& box) {
  Prices price = prices(box);
  double least_cost = 0;
  bool improved = false;
  for (int cover = 0; cover < std::ssize(problem_.covers); ++cover) {
    std::vector<CoverItem> items;
    for (const Term& term : problem_.covers[cover].terms) {
      const Range range = box[term.variable];
      const int link = link_rows_[cover][items.size()];
      const double cost = link < 0 ? price.by_variable[term.variable] : price.by_row[link];
      if (link >= 0) price.by_variable[term.variable] -= cost;
      price.magnitude += std::abs(cost) * static_cast<double>(range.high);
      items.push_back({term.coefficient, cost, range.low, range.high});
    }
    CheapestCover cheapest = cheapest_cover(items, problem_.covers[cover].demand,
                                            -price.by_row[first_cover_row_ + cover]);
    least_cost += cheapest.lower_bound;
    if (cheapest.counts.empty()) continue;
    add_bundle({cover, std::move(cheapest.counts)});
    improved = true;
  }
  for (int variable = 0; variable < std::ssize(entries_); ++variable) {
    if (is_private(variable)) continue;
    const double cost = price.by_variable[variable];
    least_cost += cost * static_cast<double>(cost < 0 ? box[variable].high : box[variable].low);
  }
  // Rounding is below 10^-16 of the magnitude for each of some thousands of operations.
  const double margin = 1e-6 + 1e-11 * price.magnitude;
  if (least_cost > price.worth + margin) return Pricing::refuted;
  // More rounds could not refute a box that has room, and would only refine the hint.
  const double value = lp_.objective();
  const bool close_enough = value < 0 && least_cost - price.worth > 1.5 * value;
  return improved && !close_enough ? Pricing::improved : Pricing::converged;
}

RelaxedPoint CoverRelaxation::point() const {
  RelaxedPoint point;
  point.room = -lp_.objective();
  for (const int column : own_column_) point.values.push_back(column < 0 ? 0 : lp_.value(column));
  for (std::size_t index = 0; index < bundles_.size(); ++index) {
    const double share = lp_.value(first_bundle_column_ + static_cast<int>(index));
    if (share < 1e-9) continue;
    const Bundle& bundle = bundles_[index];
    point.mixed.emplace_back(share, bundle);
    for (std::size_t term = 0; term < bundle.counts.size(); ++term) {
      const int variable = problem_.covers[bundle.cover].terms[term].variable;
      if (is_private(variable))
        point.values[variable] += share * static_cast<double>(bundle.counts[term]);
    }
  }
  for (const Terms& total : problem_.totals) {
    double sum = 0;
    for (const Term& term : total) sum += point.values[term.variable];
    point.values.push_back(sum);
  }
  return point;
}

std::optional<RelaxedPoint> CoverRelaxation::solve(const Box& box) {
  constexpr int most_rounds = 300;
  drop_idle_bundles();
  restrict_to(box);
  lp_.solve();
  for (int round = 0; round < most_rounds; ++round) {
    const Pricing outcome = price_bundles(box);
    if (outcome == Pricing::refuted) return std::nullopt;
    if (outcome == Pricing::converged) break;
    lp_.solve();
  }
  return point();
}

}  // namespace seize::planners
