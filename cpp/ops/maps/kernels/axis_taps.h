#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::maps {

constexpr size_t kMaxTapCount = 4;
// The arrays of AxisTaps end with this many valid entries of padding, for the last vector.
constexpr size_t kTapPadding = 4;

// How the taps of one vector of outputs can be loaded. Below kConsecutive, they are consecutive, and bit i of the value
// is the distance from the first tap of output i to that of output i + 1.
enum class TapLayout : uint8_t {
  kConsecutive = 8,  // each output's taps are adjacent inputs
  kScattered,
};

// The taps of one vector of outputs, interleaved so that a loop needs a single pointer to them.
template <size_t kTapCount, class T>
struct alignas(16) PackedTaps {
  static constexpr size_t kLaneCount = 16 / sizeof(T);

  T weights[kTapCount][kLaneCount];
  int32_t first_indices[kLaneCount];
  uint32_t column;  // of the first output; the last vector overlaps the one before it
  TapLayout layout;
  bool ends_run;  // the vector is scattered, or is the last one
};

// The interpolation of consecutive outputs along one axis: output i is the sum over each tap t of
// input[input_begin + indices[t][i]] * weights[t][i]. A single tap has no weights.
template <class T>
struct AxisTaps {
  size_t tap_count;  // 1, 2 or 4
  size_t output_begin;
  size_t output_count;
  size_t input_begin;
  size_t input_count;
  // Non-decreasing in t and in i.
  int32_t* indices[kMaxTapCount];
  T* weights[kMaxTapCount];
  // One PackedTaps<tap_count, T> per vector of outputs, for the horizontal kernels.
  void* packed;
};

// Computes `taps.packed`. kTapCount is `taps.tap_count`.
template <size_t kTapCount, class T>
void PackTaps(AxisTaps<T> taps);

// Replaces the fractions in `weights[0]` with the weights of four taps.
template <class T>
void ExpandCubicWeights(const AxisTaps<T>& taps);

}  // namespace tensorlane::maps
