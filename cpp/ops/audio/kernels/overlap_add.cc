#include "ops/audio/kernels/overlap_add.h"

#include "simd/loops.h"
#include "simd/pointer_barrier.h"

namespace tensorlane::audio {

void AddWindowedFrame(const float* frame, const float* window, size_t length, float* sums) {
  size_t i = 0;
  HWY_UNROLL(4)
  for (; i + kLanes<float> <= length; i += kLanes<float>) {
    hn::StoreU(hn::LoadU(kF32, sums + i) + hn::LoadU(kF32, frame + i) * hn::LoadU(kF32, window + i), kF32, sums + i);
  }
  HWY_UNROLL(1)
  for (; i < length; ++i) sums[i] += frame[i] * window[i];
}

void MultiplyInPlace(const float* factors, size_t count, float* values) {
  size_t i = 0;
  HWY_UNROLL(1)
  for (; i + 4 * kLanes<float> <= count; i += 4 * kLanes<float>) {
    float* const block = HidePointer(values + i);
    const float* const block_factors = HidePointer(factors + i);
    Unroll<4>([&](size_t j) {
      hn::StoreU(hn::LoadU(kF32, block + 4 * j) * hn::LoadU(kF32, block_factors + 4 * j), kF32, block + 4 * j);
    });
  }
  HWY_UNROLL(1)
  for (; i + kLanes<float> <= count; i += kLanes<float>) {
    hn::StoreU(hn::LoadU(kF32, values + i) * hn::LoadU(kF32, factors + i), kF32, values + i);
  }
  HWY_UNROLL(1)
  for (; i < count; ++i) values[i] *= factors[i];
}

bool AreAllAbove(const float* values, size_t count, float threshold) {
  const auto thresholds = hn::Set(kF32, threshold);
  size_t i = 0;
  HWY_UNROLL(1)
  for (; i + kLanes<float> <= count; i += kLanes<float>) {
    if (!hn::AllTrue(kF32, hn::LoadU(kF32, values + i) > thresholds)) return false;
  }
  HWY_UNROLL(1)
  for (; i < count; ++i) {
    if (!(values[i] > threshold)) return false;
  }
  return true;
}

void InvertInPlace(float numerator, size_t count, float* values) {
  const auto numerators = hn::Set(kF32, numerator);
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; i += kLanes<float>)
    hn::StoreU(numerators / hn::LoadU(kF32, values + i), kF32, values + i);
}

}  // namespace tensorlane::audio
