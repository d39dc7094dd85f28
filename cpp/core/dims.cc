#include "core/dims.h"

#include <algorithm>

namespace tensorlane::inline core {

Dims::Dims(std::initializer_list<int64_t> values) {
  for (int64_t value : values) push_back(value);
}

Dims::Dims(std::span<const int32_t> values) : size_(static_cast<int>(values.size())) {
  assert(size_ <= kCapacity);
  std::ranges::copy(values, values_);
}

Dims::Dims(const Dims& other) { *this = other; }

Dims& Dims::operator=(const Dims& other) {
  if (this == &other) return *this;
  size_ = other.size_;
  for (int axis = 0; axis < other.size_; ++axis) values_[axis] = other.values_[axis];
  return *this;
}

int64_t Dims::Product(int begin_axis, int end_axis) const {
  constexpr int64_t kSaturated = kMaxElements + 1;
  int64_t product = 1;
  for (int axis = begin_axis; axis < end_axis; ++axis)
    product = std::min(product * std::min(values_[axis], kSaturated), kSaturated);
  return product;
}

bool Dims::operator==(const Dims& other) const {
  if (size_ != other.size_) return false;
  for (int axis = 0; axis < size_; ++axis) {
    if (values_[axis] != other.values_[axis]) return false;
  }
  return true;
}

}  // namespace tensorlane::inline core
