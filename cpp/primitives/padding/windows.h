#pragma once

#include <cstdint>

namespace tensorlane::inline padding {

struct Windows {
  int32_t width;
  int32_t step;
};

// The number of complete windows in `size` elements.
inline int64_t CountWindows(int64_t size, Windows windows) {
  return size < windows.width ? 0 : (size - windows.width) / windows.step + 1;
}

}  // namespace tensorlane::inline padding
