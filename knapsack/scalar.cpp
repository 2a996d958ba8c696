#include "knapsack/scalar.hpp"

#include <algorithm>
#include <utility>

namespace seize::knapsack::scalar {
namespace {

ValueTable filled(std::int64_t capacity, std::int64_t value) {
  ValueTable table(static_cast<std::size_t>(capacity) + 1, value);
  return table;
}

// Improves `to` at this room by adding the item to a packing of `from`.
void try_item(ValueTable& to, const ValueTable& from, std::int64_t room, const Item& item) {
  const std::int64_t rest = from[static_cast<std::size_t>(room - item.weight)];
  std::int64_t& best = to[static_cast<std::size_t>(room)];
  if (rest != infeasible) best = std::max(best, rest + item.profit);
}

}  // namespace

ValueTable zero_one_table(std::span<const Item> items, std::int64_t capacity) {
  ValueTable table = filled(capacity, 0);
  for (const Item& item : items) {
    for (std::int64_t room = capacity; room >= item.weight; --room) {
      try_item(table, table, room, item);
    }
  }
  return table;
}

ValueTable bounded_table(std::span<const BoundedItem> items, std::int64_t capacity) {
  std::vector<Item> copies;
  for (const auto [profit, weight, count] : items) {
    copies.insert(copies.end(), static_cast<std::size_t>(count), {profit, weight});
  }
  return scalar::zero_one_table(copies, capacity);
}

ValueTable unbounded_table(std::span<const Item> items, std::int64_t capacity) {
  ValueTable table = filled(capacity, 0);
  for (const Item& item : items) {
    for (std::int64_t room = item.weight; room <= capacity; ++room) {
      try_item(table, table, room, item);
    }
  }
  return table;
}

ValueTable multiple_choice_table(std::span<const Group> groups, std::int64_t capacity) {
  ValueTable table = filled(capacity, 0);
  for (const Group& group : groups) {
    ValueTable next = filled(capacity, infeasible);
    for (const Item& item : group) {
      for (std::int64_t room = item.weight; room <= capacity; ++room) {
        try_item(next, table, room, item);
      }
    }
    table = std::move(next);
  }
  return table;
}

}  // namespace seize::knapsack::scalar
