// The separable kernels, which reduce windows along one axis by maximum or sum. They are selected by element size, so
// every offset and step is in bytes. A slice is the contiguous data at one index of that axis.
#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/loops.h"

namespace tensorlane::pooling {

// Unless stated otherwise, a kernel writes rows in memory order, and may write this far past the end of each.
constexpr size_t kOverrunBytes = kVectorBytes;

inline uint8_t* AllocateWithOverrun(size_t bytes) { return Allocate<uint8_t>(bytes + kOverrunBytes); }

// One level of a loop nest.
struct Loop {
  size_t count;
  size_t input_step;
  size_t output_step;
};

constexpr Loop kSingleIteration = {1, 0, 0};

// Unpadded windows, each of which reduces the slices at `kernel_offsets` from its start.
struct WindowParams {
  const uint8_t* input;
  uint8_t* output;
  const ptrdiff_t* kernel_offsets;
  size_t kernel_size;
  Loop planes;
  Loop windows;
  size_t slice_bytes;
  // Only the float32 sum of `along_kernel` applies it.
  float divisor = 1;
};

// Windows of consecutive slices, clipped to [0, input_size).
struct VanHerkParams {
  const uint8_t* input;
  uint8_t* output;
  Loop planes;
  // The window count, and the steps between input slices and between output slices.
  Loop slices;
  size_t slice_bytes;
  int64_t input_size;
  int64_t origin;
  int64_t stride;
  int64_t kernel_size;
};

constexpr size_t CountWindowsPerVector(size_t slice_bytes, size_t window_step) {
  return (kVectorBytes - slice_bytes) / window_step + 1;
}

struct ReductionKernels {
  // Returns false only if it loaded no NaN.
  using Kernel = bool (*)(const WindowParams&);

  size_t element_size;
  // The identity element, which replaces padding, repeated to fill eight bytes.
  uint64_t identity;

  // Vectorized along each slice. Overruns only if `slice_bytes` is less than a vector.
  Kernel along_slices;
  // Vectorized across windows, for slices of at most one vector and a contiguous output.
  Kernel across_windows;
  // Vectorized along each window, for one-element slices at consecutive offsets. May be null.
  Kernel along_kernel;
  // The van Herk/Gil-Werman algorithm, whose time is independent of kernel_size. Overruns as `along_slices` does.
  void (*van_herk)(const VanHerkParams&);

  // NaN-propagating max is slow, so the driver first runs two variants that do not propagate NaN. `nan_detecting` runs
  // the first pass and returns true if the input may contain NaN; `nan_ignoring` runs the later passes. Both are null
  // for reductions without a fast variant.
  const ReductionKernels* nan_detecting = nullptr;
  const ReductionKernels* nan_ignoring = nullptr;
};

// Calls kernels, and records whether any of them may have loaded a NaN.
class ReductionRunner {
 public:
  explicit ReductionRunner(const ReductionKernels& kernels) : kernels_(kernels) {}

  const ReductionKernels& kernels() const { return kernels_; }
  bool may_contain_nan() const { return may_contain_nan_; }

  void ReduceAlongSlices(const WindowParams& params) { may_contain_nan_ |= kernels_.along_slices(params); }
  void ReduceAcrossWindows(const WindowParams& params) { may_contain_nan_ |= kernels_.across_windows(params); }
  void ReduceAlongKernel(const WindowParams& params) { may_contain_nan_ |= kernels_.along_kernel(params); }
  void ReduceWithVanHerk(const VanHerkParams& params) {
    kernels_.van_herk(params);
    may_contain_nan_ = true;
  }

 private:
  const ReductionKernels& kernels_;
  bool may_contain_nan_ = false;
};

extern const ReductionKernels kMaxFloat32, kMaxFloat64, kNanIgnoringMaxFloat64;
extern const ReductionKernels kMaxUint8, kMaxInt16, kMaxInt32, kMaxInt64;
// Elements are pairs of int64, compared by the second and then by the first.
extern const ReductionKernels kMaxInt64Pair;
extern const ReductionKernels kSumFloat32, kSumFloat64;

// Fills `row_count` rows that are `row_step` bytes apart. Overruns only if `row_bytes` is less than a vector.
void FillIdentity(uint64_t identity, uint8_t* output, size_t row_bytes, size_t row_count, size_t row_step);

}  // namespace tensorlane::pooling
