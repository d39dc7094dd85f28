// The weights of Pillow's convolution filters, in the packed form that both passes read.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ops/image/band.h"

namespace tensorlane::image {

// Pillow's weights are fixed-point numbers with kWeightBits fractional bits. Vectors multiply 16-bit integers, so each
// weight is split into its low byte and the remaining high part.
constexpr int kWeightBits = 22;
constexpr int kLowWeightBits = 8;
constexpr int kHighWeightBits = kWeightBits - kLowWeightBits;

// The weights of two adjacent taps.
struct WeightPair {
  int16_t first;
  int16_t second;
};

// Selects the cheapest arithmetic that is exact for a window.
enum class WeightPattern : uint8_t {
  kGeneral,
  kNoLowBits,  // most windows of a resize by a power of two
  kHalving,    // (1, 3, 3, 1) / 8, the interior of a bilinear resize to half the size
};

// The header of one window. In memory it is followed by `pair_count` SplitPairs.
struct WindowWeights {
  struct SplitPair {
    WeightPair high;
    WeightPair low;
  };

  uint16_t pair_count;
  // The pairs outside this range have no high parts: small weights fit the low part whole.
  uint16_t high_begin;
  uint16_t high_count;
  WeightPattern pattern;

  // The size of a window, in units of sizeof(WindowWeights).
  static constexpr size_t GetSlotCount(size_t pair_count) { return 1 + pair_count; }

  SplitPair* GetPairs() { return reinterpret_cast<SplitPair*>(this + 1); }
  const SplitPair* GetPairs() const { return reinterpret_cast<const SplitPair*>(this + 1); }
};
static_assert(sizeof(WindowWeights) == sizeof(WindowWeights::SplitPair) && kMaxBandWidth / 2 < UINT16_MAX);

// Each value is the kernel's radius.
enum class KernelShape : int32_t { kTriangle = 1, kCubic = 2, kLanczos = 3 };

// Input i has the coefficient shape((i + 0.5 - center) * inverse_scale).
struct FilterKernel {
  KernelShape shape;
  double center;
  double inverse_scale;
};

// Writes the coefficients of `inputs`, after a 0 if `has_leading_zero`, and padded with 0 to an even count. Returns
// `sum` plus each of them, in order.
double EvaluateKernel(const FilterKernel& kernel, IndexRange inputs, bool has_leading_zero, double sum,
                      double* coefficients);

// Divides `count` coefficients by `sum`, and writes them as a window. Returns whether the weights are stable.
bool QuantizeWeights(const double* coefficients, size_t count, double sum, WindowWeights* weights);

// Stable weights are at least 2^-11 of their last bit from a rounding tie. A weight changes by less than 16 times a
// shift of the kernel's center, so they are the same for any center within this distance.
constexpr double kStableCenterShift = 0x1p-38;

}  // namespace tensorlane::image
