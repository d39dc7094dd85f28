#pragma once

#include <cstdint>

namespace tensorlane::image {

enum class TensorLayout : int32_t { kNchw, kNhwc };

}  // namespace tensorlane::image
