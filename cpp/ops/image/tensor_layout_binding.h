#pragma once

#include "ops/image/tensor_layout.h"
#include "wasm/call.h"

namespace tensorlane::image {

inline void RegisterTensorLayout() {
  enum_<TensorLayout>("ImageTensorLayout").value("NCHW", TensorLayout::kNchw).value("NHWC", TensorLayout::kNhwc);
}

}  // namespace tensorlane::image
