#include "ops/quantization/kernels/expand_runs.h"

#include "simd/loops.h"
#include "simd/pointer_barrier.h"

namespace tensorlane::quantization {
namespace {

// Each run's stores overrun into the next run, which overwrites them.
template <size_t kVectorCount>
void ExpandToVectors(const ParameterRuns runs, size_t count, float* scales, int32_t* zero_points) {
  HWY_UNROLL(1)
  for (size_t offset = 0, end = runs.first_run_length, index = 0; offset < count;
       offset = end, end += runs.run_length) {
    const auto scale = hn::Set(kF32, runs.scales[index]);
    const auto zero_point = hn::Set(kI32, runs.zero_points[index++]);
    float* run_scales = HidePointer(scales + offset);
    int32_t* run_zero_points = HidePointer(zero_points + offset);
    Unroll<kVectorCount>([&](size_t i) { hn::StoreU(scale, kF32, run_scales + 4 * i); });
    Unroll<kVectorCount>([&](size_t i) { hn::StoreU(zero_point, kI32, run_zero_points + 4 * i); });
  }
}

}  // namespace

void ExpandShortRuns(const ParameterRuns& runs, size_t count, float* scales, int32_t* zero_points) {
  assert(runs.run_length <= kMaxExpandedRunLength);
  if (runs.run_length <= 4) return ExpandToVectors<1>(runs, count, scales, zero_points);
  ExpandToVectors<kMaxExpandedRunLength / 4>(runs, count, scales, zero_points);
}

}  // namespace tensorlane::quantization
