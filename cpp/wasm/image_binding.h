#pragma once

#include "core/image_layout.h"
#include "wasm/call.h"

namespace tensorlane::inline wasm {

// For a module with an `ImageLayout` among its parameters.
inline void RegisterImageLayout() {
  value_object<ImageLayout>("ImageLayout")
      .field("width", &ImageLayout::width)
      .field("height", &ImageLayout::height)
      .field("channelCount", &ImageLayout::channel_count)
      .field("strideBytes", &ImageLayout::stride_bytes)
      .field("isBgr", &ImageLayout::is_bgr)
      .field("hasAlpha", &ImageLayout::has_alpha);
}

}  // namespace tensorlane::inline wasm
