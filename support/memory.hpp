// Memory that counts against a Budget. All of these throw std::bad_alloc when it is refused.
#pragma once

#include <bit>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "support/budget.hpp"

namespace seize {

inline constexpr std::size_t cache_line_bytes = 64;
inline constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

// A number of bytes held against a budget until destruction.
class Charge {
 public:
  explicit Charge(const Budget& budget, std::uint64_t bytes = 0) : budget_(&budget) { set(bytes); }
  Charge(Charge&& other) noexcept
      : budget_(other.budget_), bytes_(std::exchange(other.bytes_, 0)) {}
  Charge& operator=(Charge&& other) noexcept {
    std::swap(budget_, other.budget_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Charge() { budget_->refund(bytes_); }

  void set(std::uint64_t bytes) {
    if (bytes > bytes_) budget_->charge(bytes - bytes_);
    if (bytes < bytes_) budget_->refund(bytes_ - bytes);
    bytes_ = bytes;
  }
  // Rounds up by an eighth at most, so that it is cheap to call for each new element.
  void cover(std::uint64_t bytes) { set(bytes | (std::bit_ceil(bytes / 16 + 1) - 1)); }
  [[nodiscard]] const Budget& budget() const { return *budget_; }

 private:
  const Budget* budget_;
  std::uint64_t bytes_ = 0;
};

// Zeroed pages straight from the kernel, huge ones where they fit. A page takes memory only when it
// is first touched, and then on the node of the thread that touches it. Pair it with a Charge.
class Pages {
 public:
  Pages() = default;
  explicit Pages(std::size_t bytes);
  Pages(Pages&& other) noexcept { *this = std::move(other); }
  Pages& operator=(Pages&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Pages();

  template <class T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(data_);
  }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  // Gives back part, from a page boundary. It reads as zeros again.
  void discard(std::size_t offset, std::size_t bytes) const;

 private:
  void* data_ = nullptr;
  std::size_t bytes_ = 0;
};

// Asks the kernel for huge pages wherever a whole one fits in the range.
void prefer_huge_pages(void* data, std::size_t bytes);

template <class T>
class ChargedAllocator {
 public:
  using value_type = T;

  ChargedAllocator(const Budget& budget) : budget_(&budget) {}
  template <class Other>
  ChargedAllocator(const ChargedAllocator<Other>& other) : budget_(&other.budget()) {}

  [[nodiscard]] T* allocate(std::size_t count) {
    budget_->charge(count * sizeof(T));
    T* const items = std::allocator<T>().allocate(count);
    if (count * sizeof(T) >= 2 * huge_page_bytes) prefer_huge_pages(items, count * sizeof(T));
    return items;
  }
  void deallocate(T* items, std::size_t count) {
    std::allocator<T>().deallocate(items, count);
    budget_->refund(count * sizeof(T));
  }
  [[nodiscard]] const Budget& budget() const { return *budget_; }
  friend bool operator==(ChargedAllocator, ChargedAllocator) = default;

 private:
  const Budget* budget_;
};

// Construct it from the budget.
template <class T>
using ChargedVector = std::vector<T, ChargedAllocator<T>>;

}  // namespace seize
