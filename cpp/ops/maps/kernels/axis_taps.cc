#include "ops/maps/kernels/axis_taps.h"

#include <algorithm>
#include <cassert>

#include "primitives/interpolation/cubic_weights.h"
#include "simd/constants.h"
#include "simd/loops.h"

namespace tensorlane::maps {

template <class T>
void ExpandCubicWeights(const AxisTaps<T>& taps) {
  const Tag<T> d;
  HWY_UNROLL(1)
  for (size_t i = 0; i < taps.output_count; i += kLanes<T>) {
    const auto weights = ComputeCubicWeights(hn::Load(d, taps.weights[0] + i));
    Unroll<kMaxTapCount>([&](size_t tap) { hn::Store(weights[tap], d, taps.weights[tap] + i); });
  }
}

template <size_t kTapCount, class T>
void PackTaps(const AxisTaps<T> taps) {
  static_assert(PackedTaps<kTapCount, T>::kLaneCount == kLanes<T>);
  assert(taps.tap_count == kTapCount);
  const hn::Rebind<int32_t, Tag<T>> d;
  const size_t count = taps.output_count;
  const auto full_span = hn::ResizeBitCast(d, SplatConstant<int32_t{kTapCount - 1}>());
  auto* packed = static_cast<PackedTaps<kTapCount, T>*>(taps.packed);
  for (size_t begin = 0; begin < count; begin += kLanes<T>, ++packed) {
    const size_t column = std::min(begin, count - std::min(count, kLanes<T>));
    const int32_t* first = taps.indices[0] + column;
    const auto spans = hn::Sub(hn::LoadU(d, taps.indices[kTapCount - 1] + column), hn::LoadU(d, first));
    auto layout = TapLayout::kScattered;
    if (count >= kLanes<T> && hn::AllTrue(d, hn::Eq(spans, full_span))) {
      const int32_t steps[] = {first[1] - first[0], first[2] - first[1], first[3] - first[2]};
      const bool is_expanding = kLanes<T> == 4 && static_cast<uint32_t>(steps[0] | steps[1] | steps[2]) <= 1;
      layout = is_expanding ? static_cast<TapLayout>(steps[0] + 2 * steps[1] + 4 * steps[2]) : TapLayout::kConsecutive;
    }
    Unroll<kTapCount>(
        [&](size_t tap) { hwy::CopyBytes<kVectorBytes>(taps.weights[tap] + column, packed->weights[tap]); });
    hwy::CopyBytes<sizeof packed->first_indices>(first, packed->first_indices);
    packed->column = column;
    packed->layout = layout;
    packed->ends_run = layout == TapLayout::kScattered || begin + kLanes<T> >= count;
  }
}

template void PackTaps<1>(AxisTaps<float>);
template void PackTaps<2>(AxisTaps<float>);
template void PackTaps<4>(AxisTaps<float>);
template void PackTaps<1>(AxisTaps<double>);
template void PackTaps<2>(AxisTaps<double>);
template void PackTaps<4>(AxisTaps<double>);
template void ExpandCubicWeights(const AxisTaps<float>&);
template void ExpandCubicWeights(const AxisTaps<double>&);

}  // namespace tensorlane::maps
