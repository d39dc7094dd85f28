#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>

#include "core/zeros.h"

namespace tensorlane::ctc {

// A direct-mapped cache in scratch. The hypotheses of a beam mostly end alike, so they repeat each other's lookups.
template <class Value, int kIndexBits>
class MemoTable {
 public:
  // Returns the value of `key`, which is not 0, after a call of compute(value) if it is not cached.
  // The reference is valid until the next call.
  template <class Compute>
  [[gnu::always_inline]] const Value& GetOrCompute(uint64_t key, Compute compute) const {
    assert(key != 0);
    const size_t index = key * 0x9E3779B97F4A7C15 >> (64 - kIndexBits);
    if (keys_[index] != key) [[unlikely]] {
      keys_[index] = key;
      compute(values_[index]);
    }
    return values_[index];
  }

 private:
  uint64_t* keys_ = AllocateZeros<uint64_t>(size_t{1} << kIndexBits);
  Value* values_ = Allocate<Value>(size_t{1} << kIndexBits);
};

}  // namespace tensorlane::ctc
