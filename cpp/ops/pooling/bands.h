// A tile as the single-pass kernels take it, and its division into bands.
#pragma once

#include <cstdint>
#include <span>

#include "ops/pooling/kernels/single_pass.h"
#include "ops/pooling/pool_2d.h"

namespace tensorlane::pooling {

constexpr int64_t kMaxKernelDepth = 16;

struct OutputBuffer {
  uint8_t* data;
  // Whether kOverrunBytes past the end may be overwritten.
  bool allows_overrun;
};

struct SinglePassTile {
  // Only a float32 maximum can drop a NaN.
  bool ChecksNan() const { return element_size == sizeof(float) && !divisors; }
  size_t GetInputSliceBytes() const { return static_cast<size_t>(pool.rows.input_size) * input_row_bytes; }
  size_t GetInputPlaneBytes() const { return slice_count * GetInputSliceBytes(); }
  size_t GetOutputPlaneBytes() const { return static_cast<size_t>(pool.rows.output_size) * output_row_bytes; }

  Pool2d pool;
  const uint8_t* input;
  size_t element_size;
  // The consecutive input planes per output plane: 2 if a kernel of twice the height also reduces the depth.
  int slice_count = 1;
  size_t input_row_bytes;
  size_t output_row_bytes;
  // Averages only: the windows from GetDivisorAxes, those along the depth of a 3-D pooling, and a padding row.
  const Pool2d* divisors = nullptr;
  const Axis* depth_divisors = nullptr;
  const uint8_t* zero_row = nullptr;
};

// The size of ClipWindow. An out-of-range `window` is clamped.
float GetDivisor(const Axis& axis, int window);

// Covers output rows `first_row` to `end_row` - 1, at least `band_height`, with bands of which the last may overlap
// the previous one. Output offsets are from `first_row`. `scales` is left uninitialized.
std::span<BandRun> CreateBandRuns(const SinglePassTile& tile, int first_row, int end_row, int band_height);

}  // namespace tensorlane::pooling
