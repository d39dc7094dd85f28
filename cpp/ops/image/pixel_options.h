// The options of imageToTensor that determine the tensor's values, as opposed to its geometry.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/dtype.h"
#include "core/status.h"
#include "ops/image/tensor_layout.h"
#include "primitives/quantize/quantizer.h"

namespace tensorlane::image {

enum class Channels : int32_t { kRgb, kBgr, kGray };
enum class Filter : int32_t { kPillowBilinear, kPillowBicubic, kPillowLanczos, kPillowNearest, kOpenCvLinear };

struct Color {
  int32_t red;
  int32_t green;
  int32_t blue;
};

// A list with one entry per channel, or a number, which is repeated in all three entries.
struct ChannelValues {
  std::optional<int32_t> list_length;
  double first;
  double second;
  double third;
};

struct PixelOptions {
  std::optional<Color> background;  // without it, alpha is dropped
  Channels channels = Channels::kRgb;
  Filter filter = Filter::kPillowBilinear;
  int32_t pad_value = 0;
  std::optional<double> scale;
  std::optional<ChannelValues> mean;
  std::optional<ChannelValues> std;
  TensorLayout layout = TensorLayout::kNchw;
  DType dtype = DType::kFloat32;
  std::optional<Quantization> quantization;  // of the float32 values

  size_t GetChannelCount() const { return channels == Channels::kGray ? 1 : 3; }
};

struct Normalization {
  double scale;
  std::array<double, 3> mean;
  std::array<double, 3> std;

  double NormalizePixel(double pixel, size_t channel) const { return (pixel * scale - mean[channel]) / std[channel]; }
};

// Validates all of `options`, and fills in the defaults of `scale`, `mean` and `std`.
Expected<Normalization> PlanNormalization(const PixelOptions& options);

}  // namespace tensorlane::image
