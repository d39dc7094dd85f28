#pragma once

#include <cstdint>
#include <optional>

#include "core/image_layout.h"
#include "core/sink.h"
#include "core/source.h"
#include "ops/image/kernels/levels.h"
#include "ops/image/tensor_layout.h"

namespace tensorlane::image {

enum class ChannelOrder : int32_t { kRgb, kBgr };

struct TensorToImageOptions {
  std::optional<ValueRange> range;  // by default it depends on the dtype
  bool is_min_max = false;          // the range is that of x's finite values
  TensorLayout layout = TensorLayout::kNchw;
  ChannelOrder channels = ChannelOrder::kRgb;
  std::optional<ImageLayout> alpha_of;  // the layout of `alpha_of_pixels`
};

// `result` is uint8 [H, W, 4].
Status TensorToImage(const Source& x, const std::optional<Source>& palette,
                     const std::optional<Source>& alpha_of_pixels, const TensorToImageOptions& options, Sink result);

}  // namespace tensorlane::image
