#pragma once

#include <cstddef>
#include <cstdint>

#include "primitives/fft/real_kernels.h"
#include "primitives/fft/table_layout.h"

namespace tensorlane::inline fft {

// The DFT of real frames of any one length, in O(n log n), kBatchSize frames at a time.
//
// An even length is transformed as half as many complex points. A point count with a prime factor above kMaxRadix
// becomes a convolution with a chirp (Bluestein's algorithm).
class RealFft {
 public:
  explicit RealFft(size_t length);

  // Assigns the tables' addresses. Call BuildTables next, unless the block holds the tables of an earlier instance.
  void AssignTables(TableLayout* layout);
  void BuildTables() const;

  size_t length() const { return length_; }
  size_t bin_count() const { return length_ / 2 + 1; }

  // The most frames that ComputeSpectrum and AddInverse accept: a multiple of kBatchSize.
  size_t GetMaxFrameCount() const;

  // The `work` buffer that a transform of up to `frame_count` frames overwrites.
  Complex4* AllocateWork(size_t frame_count = kBatchSize) const;

  // The forward transforms. A window that is shorter than length() is followed by zeros.
  // Writes bin_count() squared magnitudes, with one lane for each of up to kBatchSize frames.
  void ComputePower(const FrameBatch& frames, const FrameWindow& window, Complex4* work, Float4* power) const;
  // Writes bin_count() rows of frames.count (real, imaginary) pairs, `bin_stride` floats apart.
  void ComputeSpectrum(const FrameBatch& frames, const FrameWindow& window, Complex4* work, float* spectrum,
                       size_t bin_stride) const;

  // Whether one frame can be transformed in about a third of the time of a batch, with equal results.
  bool has_single_frame_path() const { return length_ % 16 == 0 && !uses_bluestein(); }
  // Requires has_single_frame_path().
  void ComputeSingleFramePower(const float* frame, const FrameWindow& window, Complex4* work, float* power) const;

  // The inverse of ComputeSpectrum, times length() and `window`. Adds frame i to `sums` from index i * hop_length, and
  // may add zeros to the 3 floats after it.
  void AddInverse(const float* spectrum, size_t bin_stride, size_t frame_count, const float* window, size_t hop_length,
                  Complex4* work, float* sums) const;

 private:
  bool is_packed() const { return length_ % 2 == 0; }
  bool uses_bluestein() const { return transform_size_ != point_count_; }
  void BuildBluesteinTables() const;

  // A `work` buffer is GetWorkSize() points of scratch, then the points of each batch.
  size_t GetWorkSize() const { return (uses_bluestein() ? 2 : 1) * transform_size_ + kBatchSize; }
  // The padding maps the batches to different cache sets.
  size_t GetBatchStride() const { return point_count_ + 2 * kBatchSize + 2; }

  TransformResult TransformPoints(Complex4* points, Complex4* scratch) const;
  TransformResult TransformBatch(const FrameBatch& frames, FrameWindow window, size_t batch, Complex4* work) const;
  TransformResult TransformSingleFrame(const float* frame, FrameWindow window, Complex4* work) const;

  size_t length_;
  size_t point_count_;
  size_t transform_size_;

  Twiddle* roots_ = nullptr;
  Twiddle* unpack_roots_ = nullptr;
  uint32_t* bin_indices_ = nullptr;
  Complex4* single_frame_twiddles_ = nullptr;
  // For Bluestein's algorithm only.
  Twiddle* chirp_ = nullptr;
  Twiddle* chirp_spectrum_ = nullptr;
  uint32_t* forward_indices_ = nullptr;
  uint32_t* inverse_indices_ = nullptr;  // a forward transform, read in reverse order, is an inverse one
};

}  // namespace tensorlane::inline fft
