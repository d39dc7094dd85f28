#include "ops/audio/kernels/preemphasis.h"

#include "simd/loops.h"

namespace tensorlane::audio {

void ApplyPreemphasis(const float* samples, size_t count, float mean, float coefficient, float* destination) {
  const auto means = hn::Set(kF32, mean);
  const auto coefficients = hn::Set(kF32, coefficient);
  HWY_UNROLL(4)
  for (size_t i = 0; i < count; i += kLanes<float>) {
    const auto previous = hn::LoadU(kF32, samples + i) - means;
    hn::StoreU(hn::LoadU(kF32, samples + i + 1) - means - previous * coefficients, kF32, destination + i);
  }
}

void PreprocessKaldiFrame(const float* frame, size_t length, float* destination) {
  constexpr float kCoefficient = 0.97F;
  constexpr size_t kBlock = 4 * kLanes<float>;
  // Summing differences from the first sample keeps the mean accurate under a large DC offset.
  const auto first = hn::Set(kF32, frame[0]);
  Vec<float> sums[4];
  Unroll<4>([&](size_t j) { sums[j] = hn::Zero(kF32); });
  size_t i = 0;
  HWY_UNROLL(1)
  for (; i + kBlock <= length; i += kBlock) {
    Unroll<4>([&](size_t j) { sums[j] += hn::LoadU(kF32, frame + i + j * kLanes<float>) - first; });
  }
  float sum = hn::ReduceSum(kF32, (sums[0] + sums[1]) + (sums[2] + sums[3]));
  HWY_UNROLL(1)
  for (; i < length; ++i) sum += frame[i] - frame[0];
  const float mean = frame[0] + sum / static_cast<float>(length);

  destination[0] = (frame[0] - mean) * (1 - kCoefficient);
  ApplyPreemphasis(frame, length - 1, mean, kCoefficient, destination + 1);
}

}  // namespace tensorlane::audio
