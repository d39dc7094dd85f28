#pragma once

#include <cassert>
#include <cstdint>
#include <initializer_list>
#include <span>

namespace tensorlane::inline core {

constexpr int kMaxRank = 8;
constexpr int64_t kMaxElements = INT32_MAX;

// A shape, or an option with one or two entries per axis. Entries are 64 bits wide so that plans cannot overflow.
class Dims {
 public:
  static constexpr int kCapacity = 2 * kMaxRank;

  // Leaves the entries uninitialized: zeroing them measurably slows a small call.
  Dims() {}
  Dims(std::initializer_list<int64_t> values);
  explicit Dims(std::span<const int32_t> values);
  // These copy only the entries in use. Copying all of them is a call out of WebAssembly.
  Dims(const Dims& other);
  Dims& operator=(const Dims& other);

  int size() const { return size_; }
  int64_t& operator[](int axis) { return values_[axis]; }
  int64_t operator[](int axis) const { return values_[axis]; }
  int64_t back() const {
    assert(size_ > 0);
    return values_[size_ - 1];
  }
  const int64_t* begin() const { return values_; }
  const int64_t* end() const { return values_ + size_; }
  void push_back(int64_t value) {
    assert(size_ < kCapacity);
    values_[size_++] = value;
  }

  // The product of the sizes in [begin_axis, end_axis), saturated at kMaxElements + 1.
  int64_t Product(int begin_axis, int end_axis) const;
  int64_t Count() const { return Product(0, size_); }

  bool operator==(const Dims& other) const;

 private:
  int size_ = 0;
  int64_t values_[kCapacity];
};

// For non-negative operands.
template <class T>
constexpr T CeilDiv(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
constexpr T RoundUp(T value, T multiple) {
  return CeilDiv(value, multiple) * multiple;
}

}  // namespace tensorlane::inline core
