#include "ops/pooling/kernels/scan.h"

#include "ops/pooling/kernels/reduce_loops.h"

namespace tensorlane::pooling {
namespace {

template <class T, class Transform>
HWY_INLINE T SumTransformed(const T* values, size_t count, Transform transform) {
  constexpr size_t kVectorCount = 8;
  const Tag<T> d;
  Vec<T> sums[kVectorCount];
  Unroll<kVectorCount>([&](size_t i) { sums[i] = hn::Zero(d); });
  const T* end = values + count;
  HWY_UNROLL(1)
  for (size_t remaining = count / (kVectorCount * kLanes<T>); remaining > 0; --remaining) {
    Unroll<kVectorCount>(
        [&](size_t i) { sums[i] = hn::Add(sums[i], transform(hn::LoadU(d, values + i * kLanes<T>))); });
    values = HidePointer(values + kVectorCount * kLanes<T>);
  }
  HWY_UNROLL(1)
  for (; values < end; values += kLanes<T>) {
    sums[0] = hn::Add(sums[0], hn::IfThenElseZero(hn::FirstN(d, end - values), transform(hn::LoadU(d, values))));
  }
  Unroll<kVectorCount - 1>([&](size_t i) { sums[0] = hn::Add(sums[0], sums[i + 1]); });
  return hn::ReduceSum(d, sums[0]);
}

}  // namespace

double SumElements(const void* values, size_t element_size, size_t count) {
  const auto identity = [](auto vector) { return vector; };
  return element_size == sizeof(float) ? SumTransformed(static_cast<const float*>(values), count, identity)
                                       : SumTransformed(static_cast<const double*>(values), count, identity);
}

bool MayContainNanInRuns(const uint8_t* values, size_t run_bytes, size_t run_count, size_t step_bytes) {
  auto total = hn::Zero(kF32);
  HWY_UNROLL(1)
  for (; run_count > 0 && run_bytes > 0; --run_count, values += step_bytes) {
    auto sum = hn::Zero(kF32);
    HWY_UNROLL(1)
    for (size_t offset = 0; offset < run_bytes; offset += 2 * kVectorBytes) {
      const uint8_t* pair = HidePointer(values + offset);
      sum = hn::Add(sum, hn::Add(FromBytes<float>(LoadBytes(pair)), FromBytes<float>(LoadBytes(pair + kVectorBytes))));
    }
    total = hn::Add(total, sum);
  }
  return !hn::AllFalse(kF32, hn::IsNaN(total));
}

bool AreAllFinite(const float* values, size_t count) {
  // x - x is 0 if x is finite, and NaN otherwise.
  return SumTransformed(values, count, [](auto vector) { return hn::Sub(vector, vector); }) == 0;
}

bool ContainsNegativeInfinity(const float* values, size_t count) {
  const auto target = hn::Set(kF32, -INFINITY);
  return SumTransformed(values, count,
                        [&](auto vector) { return hn::IfThenElseZero(hn::Eq(vector, target), vector); }) != 0;
}

void CopyNans(const float* source, size_t count, float* destination) {
  ForEachBlock<kLanes<float>>(count, destination, [&](size_t offset, float* block) {
    // A lane with every bit set is a NaN.
    const auto is_nan = hn::VecFromMask(kF32, hn::IsNaN(hn::LoadU(kF32, source + offset)));
    hn::StoreU(hn::Or(hn::LoadU(kF32, destination + offset), is_nan), kF32, block);
  });
}

}  // namespace tensorlane::pooling
