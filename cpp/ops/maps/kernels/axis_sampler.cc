#include "ops/maps/kernels/axis_sampler.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>

#include "core/scratch.h"
#include "primitives/interpolation/linear_taps.h"

namespace tensorlane::maps {
namespace {

// Integer positions are input centers, except in nearest mode, where the position is rounded down. Without a transform,
// the operations and their precision are PyTorch's.
template <class T>
[[gnu::always_inline]] inline double ComputePosition(const AxisGeometry& geometry, T scale, size_t output) {
  const bool is_nearest = geometry.mode == ResizeMode::kNearest;
  const auto index = static_cast<int32_t>(output);
  if (const auto& transform = geometry.transform) {
    const double image_position = (index + 0.5) * transform->image_size / static_cast<int32_t>(geometry.output_size);
    const double position = (image_position * transform->scale + transform->offset) *
                                static_cast<int32_t>(geometry.input_size) / transform->tensor_size -
                            0.5;
    return is_nearest ? position + 0.5 : position;
  }
  if (geometry.IsIdentity()) return index;
  if (is_nearest) return static_cast<float>(scale * static_cast<T>(index));
  return geometry.align_corners ? scale * static_cast<T>(index) : scale * (static_cast<T>(index) + T{0.5}) - T{0.5};
}

// Fills `taps` from its `output_begin`, and sets its counts. The arguments are copies, which no store can alias.
template <size_t kTapCount, class T>
AxisTaps<T> ComputeTaps(const AxisGeometry geometry, T scale, size_t max_output_count, size_t max_input_count,
                        AxisTaps<T> taps) {
  const auto size = static_cast<int32_t>(geometry.input_size);
  int32_t input_begin = 0;
  size_t count = 0;
  for (; count < max_output_count; ++count) {
    const double position = ComputePosition(geometry, scale, taps.output_begin + count);
    int32_t indices[kMaxTapCount];
    if constexpr (kTapCount == kMaxTapCount) {
      // Beyond these bounds every tap is clamped to the same input.
      const double bounded = std::clamp(position, -2.0, size + 1.0);
      const double base = std::floor(bounded);
      for (int tap = 0; tap < 4; ++tap) {
        indices[tap] = static_cast<int32_t>(std::clamp<int64_t>(static_cast<int64_t>(base) + tap - 1, 0, size - 1));
      }
      taps.weights[0][count] = static_cast<T>(bounded - base);
    } else {
      const auto [first, second, fraction] = ComputeLinearTaps(position, size);
      indices[0] = first;
      indices[1] = second;
      if constexpr (kTapCount == 2) {
        taps.weights[0][count] = 1 - static_cast<T>(fraction);
        taps.weights[1][count] = static_cast<T>(fraction);
      }
    }
    if (count == 0) input_begin = indices[0];
    if (static_cast<size_t>(indices[kTapCount - 1] - input_begin) >= max_input_count) break;
    for (size_t tap = 0; tap < kTapCount; ++tap) taps.indices[tap][count] = indices[tap] - input_begin;
  }
  taps.output_count = count;
  taps.input_begin = input_begin;
  taps.input_count = taps.indices[kTapCount - 1][count - 1] + 1;
  for (size_t tap = 0; tap < kTapCount; ++tap) {
    std::fill_n(taps.indices[tap] + count, kTapPadding, taps.indices[0][count - 1]);
    std::fill_n(taps.weights[tap] + count, kTapPadding, T{0.5});
  }
  if constexpr (kTapCount == kMaxTapCount) ExpandCubicWeights(taps);
  PackTaps<kTapCount>(taps);
  return taps;
}

}  // namespace

template <class T>
AxisSampler<T>::AxisSampler(const AxisGeometry& geometry, size_t max_output_count, size_t max_input_count)
    : geometry_(geometry),
      max_output_count_(std::min(geometry.output_size, max_output_count)),
      max_input_count_(std::min(geometry.input_size, max_input_count)),
      scale_(geometry.align_corners ? static_cast<T>(geometry.input_size - 1) /
                                          static_cast<T>(std::max<size_t>(geometry.output_size - 1, 1))
                                    : static_cast<T>(geometry.input_size) / static_cast<T>(geometry.output_size)) {
  taps_.tap_count = geometry.GetTapCount();
  assert(max_output_count_ >= 1 && max_input_count_ >= std::min(taps_.tap_count, geometry.input_size));
  const size_t capacity = RoundUp(max_output_count_, kTapPadding) + kTapPadding;
  auto* indices = Allocate<int32_t>(taps_.tap_count * capacity);
  auto* weights = Allocate<T>(taps_.tap_count * capacity);
  for (size_t tap = 0; tap < taps_.tap_count; ++tap) {
    taps_.indices[tap] = indices + tap * capacity;
    taps_.weights[tap] = weights + tap * capacity;
  }
  using LargestPackedTaps = PackedTaps<kMaxTapCount, T>;
  taps_.packed = Allocate<LargestPackedTaps>(capacity / LargestPackedTaps::kLaneCount);
  Restart({0, geometry.output_size});
}

template <class T>
void AxisSampler<T>::Restart(BasicRange<size_t> outputs) {
  assert(outputs.begin <= outputs.end && outputs.end <= geometry_.output_size);
  outputs_ = outputs;
  taps_.output_begin = outputs.begin;
  taps_.output_count = 0;
}

template <class T>
bool AxisSampler<T>::ComputeNextChunk() {
  const size_t output_begin = taps_.output_begin + taps_.output_count;
  if (output_begin == outputs_.end) {
    Restart(outputs_);
    return false;
  }
  taps_.output_begin = output_begin;
  static constexpr std::array kKernels{ComputeTaps<1, T>, ComputeTaps<2, T>, ComputeTaps<4, T>};
  taps_ = kKernels[taps_.tap_count / 2](geometry_, scale_, std::min(max_output_count_, outputs_.end - output_begin),
                                        max_input_count_, taps_);
  return true;
}

template <class T>
void AxisSampler<T>::RemoveZeroWeights() {
  assert(taps_.tap_count == 2);
  for (size_t i = 0; i < taps_.output_count; ++i) {
    if (taps_.weights[0][i] != 0 && taps_.weights[1][i] != 0) continue;
    const int32_t index = taps_.indices[taps_.weights[0][i] == 0 ? 1 : 0][i];
    taps_.indices[0][i] = taps_.indices[1][i] = index;
    taps_.weights[0][i] = taps_.weights[1][i] = 0.5;
  }
  PackTaps<2>(taps_);
}

template class AxisSampler<float>;
template class AxisSampler<double>;

}  // namespace tensorlane::maps
