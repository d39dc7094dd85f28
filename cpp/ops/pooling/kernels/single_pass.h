// The single-pass kernels, which reduce both axes of a small 1-D or 2-D window in registers. Offsets are in bytes.
// A band is the group of output rows that a kernel computes together, so that their shared input rows are loaded once.
//
// A kernel returns true if its result is unreliable: a float maximum may have dropped a NaN, or a sum may be
// non-finite.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/pooling/kernels/reduce.h"

namespace tensorlane::pooling {

constexpr int kMaxBandHeight = 4;
constexpr int kMaxPlanarBandHeight = 2;
constexpr int kMaxBandInputRows = 6;

// Whether an average is a product with the reciprocal of its divisor. In float32, that is exact for a representable
// quotient if the divisor is a product of two counts of at most 4. Other kernels divide.
constexpr bool UsesReciprocals(int kernel_width) { return kernel_width <= 4; }

// Consecutive bands of a plane: one with padding rows, or any number without.
struct BandRun {
  // The output vectors of a row that have distinct divisors.
  enum Position { kFirst, kInterior, kSecondLast, kLast, kPositionCount };
  static constexpr ptrdiff_t kPaddingRow = -1;

  // From the start of the plane to the rows of the first band. A padding row is kPaddingRow for a sum, and the nearest
  // valid row for a maximum.
  ptrdiff_t input_offsets[kMaxBandInputRows];
  size_t output_offset;
  size_t band_count;
  // Averages only: the vertical factor of each output row's divisor.
  float row_divisors[kMaxBandHeight];
  // Planar averages only: the divisors of each output row, or their reciprocals.
  float scales[kMaxPlanarBandHeight][kPositionCount][4];
};

// The part of a planar kernel's geometry that is known at compile time.
struct PlanarShape {
  uint8_t kernel_height;
  uint8_t kernel_width;
  // If band_height > 1, it is also the vertical stride.
  uint8_t stride;
  // The columns of a window that are loaded with the previous window.
  uint8_t carried_columns;
  uint8_t band_height = 1;
  // Only for stride 1 with kernel_width / 2 padding columns at each end.
  bool is_centered = false;
  // If not 0, only for rows of this many output vectors.
  uint8_t vector_count = 0;
};

// A hardware prefetcher loses track of several rows in one page, so planar kernels also read up to kMaxPrefetchedRows
// rows one page ahead, in order.
constexpr size_t kPageBytes = 4096;
constexpr size_t kMaxPrefetchedRows = 4;

// Whether a kernel is only for rows of at least half a page, where reading more rows at once is faster than
// prefetching.
constexpr bool IsForLongRows(PlanarShape shape) { return shape.stride > 1 && shape.band_height > 1; }

// The input rows of a band that a float maximum checks for NaN. Adjacent bands check the others.
struct CheckedRows {
  int first;
  int count;
};

constexpr CheckedRows GetCheckedRows(PlanarShape shape) {
  if (shape.stride == 1 && shape.band_height > 1) return {shape.kernel_height / 2, shape.band_height};
  if (shape.stride == 2 && shape.kernel_height == 3) return {1, 2 * shape.band_height};
  return {0, (shape.band_height - 1) * shape.stride + shape.kernel_height};
}

// For one channel, vectorized along the row. May write kOverrunBytes past the last plane.
struct PlanarParams {
  const uint8_t* input;
  uint8_t* output;
  size_t plane_count;
  size_t input_plane_bytes;
  size_t output_plane_bytes;
  std::span<const BandRun> runs;
  // From a band's input rows to those of the next.
  size_t band_step;
  // Replaces BandRun::kPaddingRow.
  const uint8_t* zero_row;
  int input_width;
  int output_width;
  // At most `carried_columns`. The end padding is at most `stride`, or 2 for a kernel width of 5.
  int begin_padding;
  // The prefetches of a band start at or below this address. Unless `prefetches`, they do not advance.
  uintptr_t max_prefetch_address = 0;
  bool prefetches = false;
};

// The geometry of an interleaved kernel.
struct InterleavedShape {
  uint8_t kernel_height;
  uint8_t kernel_width;
  uint8_t band_height = 1;
  // If not 0, only for this stride along both axes. Such a kernel checks only the last `stride` columns of each window
  // for NaN.
  uint8_t stride = 0;
  // Per loop iteration and output row. If it is 1, `run_bytes` must be at most a vector, and otherwise at least this
  // many.
  uint8_t vector_count = 1;
  // If not 0, only for pixels of this size. Each vector is then one window, and overruns into the next output pixel,
  // and `window_count` must be at least `vector_count`.
  uint8_t pixel_bytes = 0;
};

// For channels-last float32, vectorized along the channels: the windows of a BandRun that have the same columns valid.
struct InterleavedParams {
  // Of the first window.
  const uint8_t* input_rows[kMaxBandInputRows];
  uint8_t* output;
  size_t band_count;
  size_t band_step;
  size_t output_row_bytes;
  size_t window_count;
  size_t window_step;
  size_t pixel_bytes;
  // The bytes computed per window. At stride 1, one window may stand for several consecutive pixels.
  size_t run_bytes;
  // Averages only: the reciprocal of each output row's divisor.
  float scales[kMaxBandHeight];
};

struct PlanarEntry {
  PlanarShape shape;
  bool (*kernel)(const PlanarParams&);
};

struct InterleavedEntry {
  static constexpr int kMaxKernelSize = 3;

  InterleavedShape shape;
  bool (*kernel)(const InterleavedParams&);
};

// In each list, the kernels for one window are adjacent and in descending order of speed, and end with general ones.
struct SinglePassKernels {
  size_t element_size;
  bool is_average;
  std::span<const PlanarEntry> planar;
  std::span<const InterleavedEntry> interleaved;
  // For channels-first global pooling: ReductionKernels::along_kernel, or null.
  ReductionKernels::Kernel global = nullptr;
};

extern const SinglePassKernels kSinglePassMaxFloat32, kSinglePassMaxUint8, kSinglePassMaxInt16;
// The subset that findPeaks uses, so that its module stays small.
extern const SinglePassKernels kSinglePassMaxFilterFloat32;
extern const SinglePassKernels kSinglePassAverageFloat32;

}  // namespace tensorlane::pooling
