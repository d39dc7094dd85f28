#include "ops/image/fuzz_image.h"
#include "ops/image/image_to_tensor.h"
#include "ops/image/reference.h"
#include "testing/native_host.h"
#include "testing/reference_dtypes.h"

namespace tensorlane::testing {
namespace {

using namespace image;

constexpr int64_t kMaxPixelCount = 3000;

int32_t ConsumeInt(FuzzInput& fuzz, int32_t min_value, int32_t max_value) {
  return static_cast<int32_t>(fuzz.ConsumeIntInRange(min_value, max_value));
}

bool ConsumeOneIn(FuzzInput& fuzz, int32_t count) { return ConsumeInt(fuzz, 1, count) == 1; }
int32_t ConsumeSide(FuzzInput& fuzz) { return ConsumeInt(fuzz, 1, fuzz.PickValue({3, 8, 20, 45})); }
Size ConsumeSize(FuzzInput& fuzz) { return {ConsumeSide(fuzz), ConsumeSide(fuzz)}; }

Size ConsumeImageSize(FuzzInput& fuzz) {
  if (ConsumeOneIn(fuzz, 8)) return {ConsumeInt(fuzz, 30, 200), ConsumeInt(fuzz, 1, 3)};
  if (ConsumeOneIn(fuzz, 16)) return {ConsumeInt(fuzz, 1, 2), ConsumeInt(fuzz, 95, 230)};
  return ConsumeSize(fuzz);
}

std::optional<ChannelValues> ConsumeChannelValues(FuzzInput& fuzz, int32_t channel_count, int32_t min_percent) {
  if (fuzz.ConsumeBool()) return std::nullopt;
  const auto consume_value = [&] { return ConsumeInt(fuzz, min_percent, 200) / 100.0; };
  return ChannelValues{channel_count, consume_value(), consume_value(), consume_value()};
}

GeometryOptions ConsumeGeometryOptions(FuzzInput& fuzz, Size size) {
  GeometryOptions options;
  if (ConsumeOneIn(fuzz, 4)) {
    options.crop = CropBox{ConsumeInt(fuzz, -4, 2 * size.width) / 2.0, ConsumeInt(fuzz, -4, 2 * size.height) / 2.0,
                           ConsumeInt(fuzz, 0, 2 * size.width) / 2.0, ConsumeInt(fuzz, 0, 2 * size.height) / 2.0};
  }
  if (ConsumeOneIn(fuzz, 4)) {
    const int32_t ratio = fuzz.PickValue({2, 2, 3, 4});
    options.crop = CropBox{0, 0, static_cast<double>(size.width - size.width % ratio),
                           static_cast<double>(size.height - size.height % ratio)};
    options.width = size.width / ratio;
    options.height = size.height / ratio;
  } else if (ConsumeOneIn(fuzz, 4)) {
    if (fuzz.ConsumeBool()) options.shortest_edge = ConsumeSide(fuzz);
    if (fuzz.ConsumeBool()) options.max_edge = ConsumeSide(fuzz);
    if (fuzz.ConsumeBool()) options.multiple_of = ConsumeSide(fuzz);
  } else {
    options.fit = static_cast<Fit>(ConsumeInt(fuzz, 0, 2));
    if (options.fit != Fit::kStretch || !ConsumeOneIn(fuzz, 4)) options.width = ConsumeSide(fuzz);
    if (options.fit != Fit::kStretch || !ConsumeOneIn(fuzz, 4)) options.height = ConsumeSide(fuzz);
  }
  options.position = fuzz.PickValue({Position::kCenter, Position::kStart});
  if (ConsumeOneIn(fuzz, 6)) options.center_crop = Size{ConsumeInt(fuzz, 1, 6), ConsumeInt(fuzz, 1, 6)};
  if (ConsumeOneIn(fuzz, 6)) options.pad_to = Size{ConsumeInt(fuzz, 20, 50), ConsumeInt(fuzz, 20, 50)};
  return options;
}

ProcessorGeometryOptions ConsumeProcessorOptions(FuzzInput& fuzz) {
  const auto consume_optional_size = [&] {
    return ConsumeOneIn(fuzz, 3) ? std::optional(ConsumeSize(fuzz)) : std::nullopt;
  };
  return {ConsumeSize(fuzz), consume_optional_size(), consume_optional_size(), consume_optional_size(),
          fuzz.PickValue({1, 1, 7})};
}

PixelOptions ConsumePixelOptions(FuzzInput& fuzz) {
  PixelOptions options;
  const auto consume_level = [&] { return fuzz.ConsumeBool() ? 255 : ConsumeInt(fuzz, 0, 255); };
  if (!ConsumeOneIn(fuzz, 4)) options.background = Color{consume_level(), consume_level(), 255};
  options.channels = static_cast<Channels>(ConsumeInt(fuzz, 0, 2));
  options.filter = static_cast<Filter>(ConsumeInt(fuzz, 0, 4));
  options.pad_value = ConsumeInt(fuzz, 0, 255);
  options.layout = fuzz.PickValue({TensorLayout::kNchw, TensorLayout::kNhwc});
  options.dtype = fuzz.PickValue({DType::kUint8, DType::kUint8, DType::kFloat32, DType::kFloat16});
  if (options.dtype == DType::kUint8) return options;
  const auto channel_count = static_cast<int32_t>(options.GetChannelCount());
  options.mean = ConsumeChannelValues(fuzz, channel_count, -100);
  options.std = ConsumeChannelValues(fuzz, channel_count, 10);
  if (options.dtype == DType::kFloat32 && fuzz.ConsumeBool()) {
    options.quantization = Quantization{0.125, 3, fuzz.PickValue({DType::kInt16, DType::kInt32})};
    // With the default normalization, the first of these only shifts the levels.
    if (fuzz.ConsumeBool()) options.quantization = Quantization{fuzz.PickValue({1.0 / 255, 0.125}), -128, DType::kInt8};
  }
  return options;
}

// Sets one option to a value at or past its limits.
void SetExtremeOption(FuzzInput& fuzz, GeometryOptions& geometry, PixelOptions& options) {
  const auto integer = fuzz.PickValue<int32_t>({INT32_MIN, -1, 0, 256, 65536, INT32_MAX - 1, INT32_MAX});
  const auto number = fuzz.PickValue<double>({NAN, INFINITY, 0, -1, 1e-320, 1e-40, 1e30, 1e37, 1e300});
  switch (ConsumeInt(fuzz, 0, 11)) {
    case 0: geometry.width = integer; break;
    case 1: geometry.height = integer; break;
    case 2: geometry.shortest_edge = integer; break;
    case 3: geometry.max_edge = integer; break;
    case 4: geometry.multiple_of = integer; break;
    case 5: geometry.center_crop = Size{integer, 1}; break;
    case 6: geometry.pad_to = Size{integer, integer}; break;
    case 7: geometry.crop = CropBox{fuzz.PickValue({0.0, number, -number}), 0, number, 1}; break;
    case 8: options.pad_value = integer; break;
    case 9: options.scale = number; break;
    case 10: options.mean = ChannelValues{std::nullopt, number, number, number}; break;
    default: options.std = ChannelValues{std::nullopt, number, number, number};
  }
}

Plane ExtractPlane(const FuzzImage& image, const Geometry& geometry, const PixelOptions& options, size_t channel) {
  Plane plane{geometry.x.cropped_size, geometry.y.cropped_size};
  const Color color = options.background.value_or(Color{});
  const int64_t background[] = {color.red, color.green, color.blue};
  for (int64_t i = 0; i < plane.width * plane.height; ++i) {
    const int64_t x = geometry.x.crop_begin + i % plane.width;
    const int64_t y = geometry.y.crop_begin + i / plane.width;
    const bool blends = image.layout.has_alpha && options.background;
    const int64_t alpha = blends ? image.GetPixel(x, y)[image.layout.channel_count - 1] : 255;
    const auto blend = [&](size_t c) {
      return (image.GetColor(x, y, c) * alpha + background[c] * (255 - alpha) + 127) / 255;
    };
    const size_t color_channel = options.channels == Channels::kBgr ? 2 - channel : channel;
    plane.pixels[i] = options.channels == Channels::kGray
                          ? (blend(0) * 19595 + blend(1) * 38470 + blend(2) * 7471 + 0x8000) >> 16
                          : blend(color_channel);
  }
  return plane;
}

// Without `pixel`, the expected value is the 0 of `padTo`.
void CheckValue(Exact actual, std::optional<int64_t> pixel, const PixelOptions& options,
                const Normalization& normalization, size_t channel) {
  const double expected = pixel ? normalization.NormalizePixel(static_cast<double>(*pixel), channel) : 0;
  const double tolerance =
      std::abs(expected) * 0x1p-23 + std::abs(normalization.NormalizePixel(255, channel)) * 0x1p-30 + 0x1p-135;
  if (options.dtype == DType::kUint8) {
    TL_CHECK(actual == pixel.value_or(0));
  } else if (options.quantization) {
    const auto [scale, zero_point, dtype] = *options.quantization;
    const double level = expected / scale + zero_point;
    const double saturated = dtype == DType::kInt8 ? std::clamp(level, -128.0, 127.0) : level;
    TL_CHECK(std::abs(expected) > 100 || std::abs(actual - saturated) <= 0.5001);
  } else if (options.dtype == DType::kFloat32) {
    TL_CHECK(std::abs(actual - expected) <= tolerance);
  } else {
    TL_CHECK(actual >= RoundToHalf(expected - tolerance) && actual <= RoundToHalf(expected + tolerance));
  }
}

bool Contains(Range range, int64_t index) { return index >= range.begin && index < range.end; }

void CheckImageToTensor(FuzzInput& fuzz) {
  const Size size = ConsumeImageSize(fuzz);
  const FuzzImage image = ConsumeImage(fuzz, size.width, size.height);
  GeometryOptions geometry_options = ConsumeGeometryOptions(fuzz, size);
  PixelOptions options = ConsumePixelOptions(fuzz);
  if (ConsumeOneIn(fuzz, 8)) SetExtremeOption(fuzz, geometry_options, options);

  Call call(fuzz);
  const auto geometry = ConsumeOneIn(fuzz, 6) ? PlanProcessorGeometry(image.layout, ConsumeProcessorOptions(fuzz))
                                              : PlanGeometry(image.layout, geometry_options);
  const auto normalization = PlanNormalization(options);
  if (!geometry || !normalization) return;
  const auto& [x, y] = *geometry;
  const int64_t area = x.tensor_size * y.tensor_size;
  if (area > kMaxPixelCount || x.resized_size * y.resized_size > kMaxPixelCount) return;
  const Source source = call.AddInput({std::ssize(image.bytes)}, image.bytes);
  TL_CHECK(ImageToTensor(source, image.layout, *geometry, options, call.GetOutput(0), call.GetOutput(1)).ok());

  const auto result = call.GetResultValues<uint8_t>(0);
  const size_t channel_count = options.GetChannelCount();
  for (size_t channel = 0; channel < channel_count && area > 0; ++channel) {
    const Plane resized = ReferenceResize(ExtractPlane(image, *geometry, options, channel), x.resized_size,
                                          y.resized_size, options.filter);
    for (int64_t i = 0; i < area; ++i) {
      const int64_t column = i % x.tensor_size;
      const int64_t row = i / x.tensor_size;
      std::optional<int64_t> pixel;
      if (Contains(x.canvas, column) && Contains(y.canvas, row)) pixel = options.pad_value;
      if (Contains(x.content, column) && Contains(y.content, row)) {
        pixel = resized.GetPixel(column - x.offset, row - y.offset);
      }
      const size_t index = options.layout == TensorLayout::kNchw ? channel * area + i : i * channel_count + channel;
      const Exact actual =
          options.dtype == DType::kUint8 ? result.at(index) : ValueAt(result, call.GetResultTensor(0).dtype, index);
      CheckValue(actual, pixel, options, *normalization, channel);
    }
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  FuzzInput fuzz(data, size);
  CheckImageToTensor(fuzz);
  return 0;
}

}  // namespace tensorlane::testing
