#include "ops/image/pixel_options.h"

#include <cfloat>
#include <cmath>

namespace tensorlane::image {
namespace {

Status RequirePixelValue(const char* name, int32_t value) {
  TL_REQUIRE(value >= 0 && value <= 255, "{} must be in 0 to 255, received {}", name, value);
  return {};
}

Status CheckParameter(const char* name, double value, DType dtype) {
  TL_REQUIRE(dtype != DType::kUint8, "{} must be omitted with dtype \"uint8\", which is not normalized, received {}",
             name, value);
  TL_REQUIRE(std::isfinite(value), "{} must be finite, received {}", name, value);
  return {};
}

Status ReadChannelValues(const char* name, const ChannelValues& option, const PixelOptions& options,
                         std::array<double, 3>& values) {
  const auto channel_count = static_cast<int32_t>(options.GetChannelCount());
  const int32_t length = option.list_length.value_or(channel_count);
  TL_REQUIRE(length == channel_count,
             "{} must be a number or have one entry for each of {} channels, received {} entries", name, channel_count,
             length);
  values = {option.first, option.second, option.third};
  for (const double value : values) TL_TRY(CheckParameter(name, value, options.dtype));
  return {};
}

}  // namespace

Expected<Normalization> PlanNormalization(const PixelOptions& options) {
  if (const auto& color = options.background) {
    for (const int32_t value : {color->red, color->green, color->blue}) TL_TRY(RequirePixelValue("background", value));
  }
  TL_TRY(RequirePixelValue("padValue", options.pad_value));
  if (options.quantization) TL_TRY(CheckScale("quantize.scale", options.quantization->scale));

  Normalization normalization{options.scale.value_or(1.0 / 255), {0, 0, 0}, {1, 1, 1}};
  if (options.scale) TL_TRY(CheckParameter("scale", *options.scale, options.dtype));
  if (options.mean) TL_TRY(ReadChannelValues("mean", *options.mean, options, normalization.mean));
  if (options.std) TL_TRY(ReadChannelValues("std", *options.std, options, normalization.std));
  for (size_t channel = 0; channel < options.GetChannelCount(); ++channel) {
    TL_REQUIRE(normalization.std[channel] != 0, "std must not be zero, received 0");
    const double magnitude =
        std::abs(normalization.NormalizePixel(0, channel)) + std::abs(normalization.NormalizePixel(255, channel));
    TL_REQUIRE(magnitude <= FLT_MAX / 2,
               "scale, mean and std must keep values within half the range of float32, received {}, {} and {}",
               normalization.scale, normalization.mean[channel], normalization.std[channel]);
  }
  return normalization;
}

}  // namespace tensorlane::image
