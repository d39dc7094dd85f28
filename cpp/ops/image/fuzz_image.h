// Random images, for the family's fuzzers.
#pragma once

#include <cstdint>
#include <vector>

#include "core/image_layout.h"
#include "testing/fuzz_input.h"

namespace tensorlane::testing {

struct FuzzImage {
  ImageLayout layout;
  std::vector<uint8_t> bytes;

  const uint8_t* GetPixel(int64_t x, int64_t y) const {
    return &bytes[y * layout.stride_bytes + x * layout.channel_count];
  }

  // Channel 0 is red.
  int64_t GetColor(int64_t x, int64_t y, size_t channel) const {
    if (layout.channel_count < 3) return *GetPixel(x, y);
    return GetPixel(x, y)[layout.is_bgr ? 2 - channel : channel];
  }
};

// For a positive size. An image with alpha is often opaque except for at most one pixel.
inline FuzzImage ConsumeImage(FuzzInput& fuzz, int32_t width, int32_t height) {
  const auto channel_count = static_cast<int32_t>(fuzz.ConsumeIntInRange(1, 4));
  const int32_t stride = width * channel_count + fuzz.PickValue({0, 0, 1, 40});
  const bool has_alpha = channel_count == 2 || (channel_count == 4 && fuzz.ConsumeIntInRange(0, 3) > 0);
  FuzzImage image{{width, height, channel_count, stride, channel_count == 4 && fuzz.ConsumeBool(), has_alpha},
                  fuzz.ConsumeBitPatterns<uint8_t>(stride * (height - 1) + width * channel_count)};
  if (has_alpha && fuzz.ConsumeBool()) {
    const int64_t translucent_index = fuzz.ConsumeIntInRange(0, int64_t{2} * width * height);
    for (int32_t i = 0; i < width * height; ++i) {
      if (i != translucent_index) image.bytes[i / width * stride + (i % width + 1) * channel_count - 1] = 255;
    }
  }
  return image;
}

}  // namespace tensorlane::testing
