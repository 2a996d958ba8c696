// A list with a known greatest length that is refilled for every key. Whether a unit is alive or
// has acted cannot be predicted, so items are added with no branch.
#pragma once

#include <cstddef>
#include <vector>

namespace seize::packed {

template <class Item>
class ShortList {
 public:
  explicit ShortList(std::size_t longest) : items_(longest + 1) {}

  void clear() { size_ = 0; }
  void add_if(bool wanted, Item item) {
    items_[size_] = item;
    size_ += wanted ? 1 : 0;
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] Item& operator[](std::size_t index) { return items_[index]; }
  [[nodiscard]] const Item* begin() const { return items_.data(); }
  [[nodiscard]] const Item* end() const { return items_.data() + size_; }

 private:
  std::vector<Item> items_;
  unsigned long long size_ = 0;  // no item and no word of a key has this type, so none aliases it
};

}  // namespace seize::packed
