// The steps before and after the complex FFT that make it a transform of real frames.
//
// A frame of even length is "packed": each pair of samples is one complex point. The spectrum that is unpacked from
// their transform is twice the true one.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "primitives/fft/complex_kernels.h"

namespace tensorlane::inline fft {

// At least one frame. Their first samples are `stride` apart.
struct FrameBatch {
  const float* samples;
  size_t stride;
  size_t count;
};

// Sample i of a frame is multiplied by weights[i] * scale.
struct FrameWindow {
  const float* weights;
  size_t length;
  float scale;
};

// The result of a complex FFT of `count` points: value k is points[indices[k]], and indices[count] repeats indices[0].
struct TransformResult {
  const Complex4* points;
  const uint32_t* indices;
  size_t count;
  // For packed frames, the first count / 2 + 1 roots of unity of order 2 * count. Otherwise null.
  const Twiddle* unpack_roots;
};

// Applies the window and gives each of up to kBatchSize frames a lane. May write 3 values past the end.
void InterleaveFrames(const FrameBatch& frames, const FrameWindow& window, Float4* destination);

// Writes the squared magnitude of each bin.
void UnpackPower(const TransformResult& result, Float4* power);

// A spectrum with one row per bin, of (real, imaginary) pairs, one per frame. Accessing several batches per row
// amortizes the row's cache and TLB misses.
struct SpectrumLayout {
  size_t bin_stride;  // in floats
  size_t batch_count;
  size_t batch_stride;  // in points: the distance between the transforms of consecutive batches
};

void UnpackSpectrum(const TransformResult& first_result, const SpectrumLayout& layout, float* spectrum);

// The inverse of UnpackSpectrum, in reverse order, so that a forward FFT of the `count` points computes the inverse
// one. The imaginary parts of the DC and Nyquist bins are ignored.
void PackSpectrum(const float* spectrum, const SpectrumLayout& layout, const Twiddle* unpack_roots, size_t count,
                  Complex4* points);

// Multiplies the samples of each lane by `window`, and adds them to that lane's `sums`, which may overlap. May add
// zeros to 3 floats past each frame.
void AddWindowedFrames(const TransformResult& result, const float* window, std::array<float*, kBatchSize> sums);

// The single-frame kernels vectorize within one packed frame. The first radix-4 pass leaves four independent
// transforms, which take a lane each. The arithmetic is that of the batch kernels, and so are the results.

// May write 3 floats past the end.
void ApplyWindow(const float* frame, const FrameWindow& window, float* destination);

// Reads `count` packed points and writes count / 4, rounded up to a multiple of 4. For each block of four butterflies,
// `twiddles` has those of outputs 1, 2 and 3.
void RunSingleFramePass(const float* frame, size_t count, const Complex4* twiddles, Complex4* points);

// result.count is a multiple of 8.
void UnpackSingleFramePower(const TransformResult& result, float* power);
void UnpackSingleFrameSpectrum(const TransformResult& result, float* spectrum);

}  // namespace tensorlane::inline fft
