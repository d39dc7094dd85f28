// The taps of OpenCV's linear filter. Each function fills its arrays up to a multiple of kBlockSize, where the last
// output is repeated. `step` is the number of input pixels per output pixel.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ops/image/band.h"
#include "ops/image/kernels/weights.h"

namespace tensorlane::image {

// The first of each output's two rows, which may be outside the image: OpenCV clamps row indices but not the weights.
void ComputeRowTaps(IndexRange outputs, double step, int32_t* rows, WeightPair* weights);

// The left one of each output's two columns, as an offset in bytes from the first of the returned input columns.
IndexRange ComputeColumnTaps(IndexRange outputs, double step, int32_t input_width, size_t pixel_bytes,
                             uint32_t* offsets, WeightPair* weights);

}  // namespace tensorlane::image
