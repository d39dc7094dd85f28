#include <algorithm>
#include <array>
#include <cmath>

#include "ops/image/fuzz_image.h"
#include "ops/image/tensor_to_image.h"
#include "testing/native_host.h"

namespace tensorlane::testing {
namespace {

using namespace image;

template <class T>
ValueRange ComputeExpectedRange(const std::vector<T>& values, const TensorToImageOptions& options) {
  if (!options.is_min_max) return options.range.value_or(ValueRange{0, std::is_floating_point_v<T> ? 1.0 : 255.0});
  ValueRange range{INFINITY, -INFINITY};
  for (const T element : values) {
    const auto value = static_cast<double>(element);
    if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
  }
  return range.low <= range.high ? range : ValueRange{0, 0};
}

int64_t ComputeExpectedLevel(double value, ValueRange range) {
  const double level = (value - range.low) / (range.high - range.low) * 255;
  return level > 0 ? std::llrint(std::min(level, 255.0)) : 0;
}

TensorToImageOptions ConsumeOptions(FuzzInput& fuzz) {
  TensorToImageOptions options;
  options.layout = fuzz.PickValue({TensorLayout::kNchw, TensorLayout::kNhwc});
  options.channels = fuzz.PickValue({ChannelOrder::kRgb, ChannelOrder::kBgr});
  if (fuzz.ConsumeBool()) {
    options.range = fuzz.PickValue<ValueRange>(
        {{-1, 1}, {0, 255}, {0, 510}, {30, -7}, {-0.3, 4.1}, {2.7, 2.7001}, {0, 1e-40}, {-3e9, 5e18}});
  } else {
    options.is_min_max = fuzz.ConsumeBool();
  }
  return options;
}

template <class T>
void CheckTensorToImage(FuzzInput& fuzz) {
  const auto width = static_cast<int32_t>(fuzz.ConsumeIntInRange(1, 40));
  const auto height = static_cast<int32_t>(fuzz.ConsumeIntInRange(1, 12));
  const int64_t area = int64_t{width} * height;
  const auto channel_count = fuzz.PickValue<int64_t>({1, 1, 3});
  const auto values = fuzz.ConsumeValues<T>(area * channel_count, true);
  TensorToImageOptions options = ConsumeOptions(fuzz);
  const bool is_nchw = options.layout == TensorLayout::kNchw;
  const FuzzImage image = ConsumeImage(fuzz, width, height);
  const Dims palette_shape{fuzz.PickValue<int64_t>({200, 256, 300}), fuzz.ConsumeIntInRange(3, 4)};
  const auto colors = fuzz.ConsumeBitPatterns<uint8_t>(palette_shape.Count());

  Call call(fuzz);
  const Source x =
      call.AddInput(is_nchw ? Dims{channel_count, height, width} : Dims{1, height, width, channel_count}, values);
  std::optional<Source> palette;
  std::optional<Source> pixels;
  if (channel_count == 1 && fuzz.ConsumeBool()) {
    palette = call.AddInput(palette_shape, colors);
  } else if (channel_count == 1 && fuzz.ConsumeBool()) {
    pixels = call.AddInput({std::ssize(image.bytes)}, image.bytes);
    options.alpha_of = image.layout;
  }
  const ValueRange range = ComputeExpectedRange(values, options);
  const auto compute_level = [&](T value) { return ComputeExpectedLevel(static_cast<double>(value), range); };
  const bool is_valid =
      !palette || std::ranges::all_of(values, [&](T value) { return compute_level(value) < palette_shape[0]; });
  TL_CHECK(TensorToImage(x, palette, pixels, options, call.GetOutput(0)).ok() == is_valid);
  if (!is_valid) return;

  const auto result = call.GetResultValues<uint8_t>(0);
  for (int64_t i = 0; i < area; ++i) {
    std::array<int64_t, 4> expected{0, 0, 0, 255};
    for (int64_t c = 0; c < 3; ++c) {
      const int64_t channel = (options.channels == ChannelOrder::kBgr ? 2 - c : c) % channel_count;
      expected[c] = compute_level(values[is_nchw ? channel * area + i : i * channel_count + channel]);
    }
    const int64_t level = expected[0];
    if (palette) std::copy_n(colors.begin() + level * palette_shape[1], palette_shape[1], expected.begin());
    if (pixels) {
      const auto get_color = [&](size_t channel) { return image.GetColor(i % width, i / width, channel); };
      expected = {get_color(0), get_color(1), get_color(2), level};
    }
    TL_CHECK(std::equal(expected.begin(), expected.end(), result.begin() + 4 * i));
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  FuzzInput fuzz(data, size);
  fuzz.PickValue({CheckTensorToImage<float>, CheckTensorToImage<float>, CheckTensorToImage<double>,
                  CheckTensorToImage<uint8_t>, CheckTensorToImage<int16_t>, CheckTensorToImage<int32_t>,
                  CheckTensorToImage<int64_t>})(fuzz);
  return 0;
}

}  // namespace tensorlane::testing
