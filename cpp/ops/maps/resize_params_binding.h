#pragma once

#include "ops/maps/geometry.h"
#include "wasm/call.h"
#include "wasm/transform_binding.h"

namespace tensorlane::maps {

inline void RegisterResizeParams() {
  RegisterTransform();
  value_object<ResizeParams>("ResizeParams")
      .field("transform", &ResizeParams::transform)
      .field("width", &ResizeParams::width)
      .field("height", &ResizeParams::height)
      .field("alignCorners", &ResizeParams::align_corners);
}

}  // namespace tensorlane::maps
