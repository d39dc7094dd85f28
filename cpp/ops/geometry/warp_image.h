#pragma once

#include <cstdint>
#include <optional>

#include "core/image_layout.h"
#include "core/sink.h"
#include "core/source.h"
#include "core/status.h"
#include "ops/geometry/kernels/warp.h"
#include "ops/geometry/warp_source.h"

namespace tensorlane::geometry {

// What the operand `mapping` of WarpImage holds.
enum class WarpMapping : int32_t { kMatrix, kQuad };

struct WarpOptions {
  WarpMapping mapping;
  // Both are present with a matrix.
  std::optional<int32_t> width;
  std::optional<int32_t> height;
  WarpFilter filter;
  WarpBorder border;
  int32_t pad_value;
};

// Writes uint8 [height, width, channel_count] to `result`, and the float64 [3, 3] map from the image to
// `result_matrix`.
Status WarpImage(const Source& pixels, const ImageLayout& layout, const Source& mapping, const WarpOptions& options,
                 Sink result, Sink result_matrix);

}  // namespace tensorlane::geometry
