#include "ops/audio/kernels/mel.h"

#include <cfloat>
#include <cmath>

#include "core/dims.h"
#include "simd/constants.h"
#include "simd/exp_log.h"
#include "simd/transpose.h"

namespace tensorlane::audio {

void RaiseMagnitudes(Float4* power, size_t count, float exponent) {
  if (exponent == 1) {
    HWY_UNROLL(2)
    for (size_t i = 0; i < count; ++i) hn::Store(hn::Sqrt(hn::Load(kF32, power[i].lanes)), kF32, power[i].lanes);
    return;
  }
  const auto half_exponent = hn::Set(kF32, exponent / 2);
  const auto zero = hn::Zero(kF32);
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; ++i) {
    const auto x = hn::Load(kF32, power[i].lanes);
    const auto log = LogOfNormal(hn::Max(SplatConstant<FLT_MIN>(), x)) * half_exponent;
    const auto at_most_one = ExpOfNonPositive(hn::Neg(hn::Abs(log)));
    const auto raised = hn::IfThenElse(log > zero, SplatConstant<1.0F>() / at_most_one, at_most_one);
    const auto is_regular = hn::And(x > zero, x < SplatConstant<INFINITY>());
    hn::Store(hn::IfThenElse(is_regular, raised, x), kF32, power[i].lanes);
  }
}

void ApplyFilterbank(const Float4* power, const MelFilterbank& filterbank, size_t frame_count, float* energies,
                     size_t stride) {
  const float* weights = filterbank.weights;
  const MelFilter* const end = filterbank.filters + filterbank.filter_count;
  HWY_UNROLL(1)
  for (const MelFilter* filter = filterbank.filters; filter < end; ++filter, energies += stride) {
    const Float4* bins = power + filter->first_bin;
    auto sum = hn::Zero(kF32);
    HWY_UNROLL(1)
    for (size_t remaining = filter->pair_count; remaining > 0; --remaining, bins += 2, weights += 2) {
      sum += hn::Load(kF32, bins[0].lanes) * hn::Set(kF32, weights[0]) +
             hn::Load(kF32, bins[1].lanes) * hn::Set(kF32, weights[1]);
    }
    hn::StoreN(sum, kF32, energies, frame_count);
  }
}

void ApplyFilterbankToFrame(const float* power, const MelFilterbank& filterbank, float* energies, size_t stride) {
  const float* weights = filterbank.weights;
  const MelFilter* const end = filterbank.filters + filterbank.filter_count;
  HWY_UNROLL(1)
  for (const MelFilter* filter = filterbank.filters; filter < end; ++filter, energies += stride) {
    const float* bins = power + filter->first_bin;
    float sum = 0;
    HWY_UNROLL(1)
    for (size_t remaining = filter->pair_count; remaining > 0; --remaining, bins += 2, weights += 2) {
      sum += bins[0] * weights[0] + bins[1] * weights[1];
    }
    *energies = sum;
  }
}

void TransposeToRows(const Float4* values, size_t count, float* rows) {
  // The last block is first, so that the other blocks overwrite what it stores past the end of a row.
  HWY_UNROLL(1)
  for (size_t end = RoundUp(count, kBatchSize); end > 0; end -= kBatchSize) {
    const size_t first = end - kBatchSize;
    Vec<float> block[kBatchSize];
    Unroll<kBatchSize>([&](size_t i) { block[i] = hn::Load(kF32, values[first + i].lanes); });
    TransposeSquare<float>(block);
    Unroll<kBatchSize>([&](size_t row) { hn::StoreU(block[row], kF32, rows + row * count + first); });
  }
}

}  // namespace tensorlane::audio
