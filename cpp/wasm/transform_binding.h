#pragma once

#include "core/transform.h"
#include "wasm/call.h"

namespace tensorlane::inline wasm {

// For a module with a `Transform` or `std::optional<Transform>` among its options.
inline void RegisterTransform() {
  value_object<AxisTransform>("AxisTransform")
      .field("scale", &AxisTransform::scale)
      .field("offset", &AxisTransform::offset)
      .field("imageSize", &AxisTransform::image_size)
      .field("tensorSize", &AxisTransform::tensor_size);
  value_object<Transform>("Transform").field("x", &Transform::x).field("y", &Transform::y);
  register_optional<Transform>();
}

}  // namespace tensorlane::inline wasm
