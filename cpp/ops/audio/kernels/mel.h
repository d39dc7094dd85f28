#pragma once

#include <cstddef>
#include <cstdint>

#include "primitives/fft/complex_kernels.h"

namespace tensorlane::audio {

// A triangular filter that covers 2 * pair_count bins. Its weights follow those of the previous filter.
struct MelFilter {
  uint32_t first_bin;
  uint32_t pair_count;
};

// A sparse matrix. A filter may cover one bin past the last, with weight 0.
struct MelFilterbank {
  MelFilter* filters;
  float* weights;
  size_t filter_count;
};

// Replaces squared magnitudes with magnitudes to the power `exponent`, which is positive.
void RaiseMagnitudes(Float4* power, size_t count, float exponent);

// Writes each filter's energy for the first `frame_count` lanes, as rows that are `stride` floats apart.
void ApplyFilterbank(const Float4* power, const MelFilterbank& filterbank, size_t frame_count, float* energies,
                     size_t stride);

// The same for one frame, with equal results.
void ApplyFilterbankToFrame(const float* power, const MelFilterbank& filterbank, float* energies, size_t stride);

// Transposes `count` values per lane into kBatchSize consecutive rows. May write 3 floats past the end.
void TransposeToRows(const Float4* values, size_t count, float* rows);

}  // namespace tensorlane::audio
