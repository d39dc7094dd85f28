#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "ops/geometry/decode_text_boxes.h"
#include "ops/geometry/estimate_similarity.h"
#include "ops/geometry/map_points.h"
#include "ops/geometry/reference.h"
#include "ops/geometry/warp_image.h"
#include "testing/fuzz_input.h"
#include "testing/native_host.h"

namespace tensorlane::geometry {
namespace {

using testing::Call;
using testing::FuzzInput;

// A multiple of `limit` / 1000 within +-`limit`.
double ConsumeReal(FuzzInput& fuzz, double limit) {
  return static_cast<double>(fuzz.ConsumeIntInRange(-1000, 1000)) * limit / 1000;
}

int32_t ConsumeInt32(FuzzInput& fuzz, int32_t min_value, int32_t max_value) {
  return static_cast<int32_t>(fuzz.ConsumeIntInRange(min_value, max_value));
}

// A 3 x 3 matrix. The irrational last element keeps the horizon off integer points.
std::vector<double> ConsumeMatrix(FuzzInput& fuzz) {
  const double scale = fuzz.PickValue({0.2, 2.0, 12.0});
  const double perspective = fuzz.PickValue({0.0, 1e-7, 0.01, 0.3});
  std::vector<double> matrix;
  for (const double limit : {scale, scale, 30.0, scale, scale, 30.0, perspective, perspective}) {
    matrix.push_back(ConsumeReal(fuzz, limit));
  }
  matrix.push_back(std::sqrt(1.1));
  return matrix;
}

void FuzzWarpImage(FuzzInput& fuzz) {
  ImageLayout layout{ConsumeInt32(fuzz, 1, 40), ConsumeInt32(fuzz, 1, 30), ConsumeInt32(fuzz, 1, 4), 0, false, false};
  const int32_t row_bytes = layout.width * layout.channel_count;
  layout.stride_bytes = row_bytes + fuzz.PickValue({0, 0, 3, layout.height < 6 ? 1100 : 1});
  layout.is_bgr = layout.channel_count == 4 && fuzz.ConsumeBool();
  layout.has_alpha = layout.channel_count == 2 || (layout.channel_count == 4 && fuzz.ConsumeBool());
  const int32_t byte_count = (layout.height - 1) * layout.stride_bytes + row_bytes;
  const auto pixels = fuzz.ConsumeBitPatterns<uint8_t>(byte_count);
  const int32_t width = ConsumeInt32(fuzz, 1, fuzz.PickValue({8, 20, 140}));
  const int32_t height = ConsumeInt32(fuzz, 1, width > 20 ? 3 : 16);
  const WarpOptions options{fuzz.PickValue({WarpMapping::kMatrix, WarpMapping::kQuad}),
                            width,
                            height,
                            fuzz.PickValue({WarpFilter::kLinear, WarpFilter::kCubic}),
                            fuzz.PickValue({WarpBorder::kConstant, WarpBorder::kReplicate}),
                            ConsumeInt32(fuzz, 0, 255)};
  const bool is_quad = options.mapping == WarpMapping::kQuad;
  std::vector<double> mapping = ConsumeMatrix(fuzz);
  if (is_quad) {
    mapping.resize(8);
    for (double& coordinate : mapping) coordinate = 20 + ConsumeReal(fuzz, 10 * std::sqrt(7.0));
  }
  // An extreme element is only checked for memory safety and undefined behavior.
  const bool is_extreme = fuzz.ConsumeIntInRange(0, 3) == 0;
  if (is_extreme)
    mapping[fuzz.ConsumeIntInRange(0, mapping.size() - 1)] =
        fuzz.PickValue<double>({0, 1e-300, 1e-9, -1e12, 1e300, NAN});

  Call call(fuzz);
  const Source image = call.AddInput({byte_count}, pixels);
  const Source operand = call.AddInput(is_quad ? Dims{4, 2} : Dims{3, 3}, mapping);
  if (!WarpImage(image, layout, operand, options, call.GetOutput(0), call.GetOutput(1)).ok() || is_extreme) return;
  const auto matrix = call.GetResultValues<double>(1);
  TL_CHECK(matrix[8] == 1);
  const auto inverse = reference::ComputeAdjugate(is_quad ? matrix : mapping);
  const auto result = call.GetResultValues<uint8_t>(0);
  for (int i = 0; i < 48; ++i) {
    const size_t index = fuzz.ConsumeBits() % result.size();
    const size_t row = index / layout.channel_count / width;
    const size_t column = index / layout.channel_count % width;
    const Point position = reference::ApplyMatrix(inverse, {static_cast<double>(column), static_cast<double>(row)});
    if (!(Dot(position, position) < 1e10)) continue;
    const auto channel = static_cast<int>(index % layout.channel_count);
    TL_CHECK(std::abs(result[index] - reference::SampleImage(pixels, layout, options, position, channel)) < 0.7);
  }
}

template <class T>
void FuzzMapPoints(FuzzInput& fuzz) {
  const int64_t point_size = fuzz.ConsumeIntInRange(2, 4);
  const int64_t point_count = fuzz.ConsumeIntInRange(0, 60);
  const auto points = fuzz.ConsumeValues<T>(point_count * point_size);
  const Transform transform{{1.001 + ConsumeReal(fuzz, 1), ConsumeReal(fuzz, 50), 100, 64},
                            {1.001 + ConsumeReal(fuzz, 1), ConsumeReal(fuzz, 50), 30, 64}};
  const bool clip = fuzz.ConsumeBool();
  const bool uses_matrix = point_size < 4 && fuzz.ConsumeBool();
  const auto matrix = ConsumeMatrix(fuzz);

  Call call(fuzz);
  const Source source = call.AddInput({point_count, point_size}, points);
  if (uses_matrix) {
    if (!MapPointsByMatrix(source, call.AddInput({3, 3}, matrix), call.GetOutput(0)).ok()) return;
  } else {
    TL_CHECK(MapPointsByTransform(source, transform, clip, call.GetOutput(0)).ok());
  }
  const auto result = call.GetResultValues<T>(0);
  const auto inverse = reference::ComputeAdjugate(matrix);
  for (size_t i = 0; i < points.size(); ++i) {
    const size_t component = i % point_size;
    double expected = points[i];
    if (uses_matrix && component < 2) {
      const Point point = reference::ApplyMatrix(inverse, {points[i - component], points[i - component + 1]});
      if (!(Dot(point, point) < 1e12)) continue;
      expected = component == 0 ? point.x : point.y;
    } else if (point_size == 4 || component < 2) {
      const AxisTransform& axis = component % 2 == 0 ? transform.x : transform.y;
      expected = axis.MapToImage(expected);
      if (clip) expected = std::clamp<double>(expected, 0, axis.image_size);
    }
    TL_CHECK(std::abs(result[i] - expected) <= 1e-6 * (1 + std::abs(expected)));
  }
}

template <class Target>
void FuzzEstimateSimilarity(FuzzInput& fuzz) {
  const int64_t point_count = fuzz.ConsumeIntInRange(0, 90);
  const auto source = fuzz.ConsumeValues<float>(2 * point_count, point_count < 5);
  const auto target = fuzz.ConsumeValues<Target>(2 * point_count);
  Call call(fuzz);
  const Source source_operand = call.AddInput({point_count, 2}, source);
  if (!EstimateSimilarity(source_operand, call.AddInput({point_count, 2}, target), call.GetOutput(0)).ok()) return;
  auto matrix = call.GetResultValues<double>(0);
  TL_CHECK(matrix[0] == matrix[4] && matrix[1] == -matrix[3]);
  matrix.insert(matrix.end(), {0, 0, 1});
  // The gradient of the squared error, by translation and by rotation and scale, is zero at the minimum.
  Point by_translation{};
  Point by_rotation{};
  for (size_t i = 0; i < source.size(); i += 2) {
    const Point point{source[i], source[i + 1]};
    const Point residual = reference::ApplyMatrix(matrix, point) - Point{target[i], target[i + 1]};
    by_translation = by_translation + residual;
    by_rotation = by_rotation + Point{Dot(point, residual), Cross(point, residual)};
  }
  TL_CHECK(Dot(by_translation, by_translation) + Dot(by_rotation, by_rotation) < 1e-10);
}

template <class T>
void FuzzDecodeTextBoxes(FuzzInput& fuzz) {
  const int64_t width = fuzz.ConsumeIntInRange(0, 70);
  const int64_t height = fuzz.ConsumeIntInRange(0, 24);
  const uint64_t density_percent = fuzz.PickValue({0, 10, 30, 45, 95});
  std::vector<T> values(width * height);
  for (T& value : values) value = fuzz.ConsumeBits() % 100 < density_percent ? 1 : 0;
  for (int64_t count = values.empty() ? 0 : fuzz.ConsumeIntInRange(0, 6); count > 0; --count) {
    const T value = fuzz.PickValue<T>({1, 0.5, 0.75, NAN, INFINITY});
    const int64_t first = fuzz.ConsumeIntInRange(0, values.size() - 1);
    const int64_t length = fuzz.ConsumeIntInRange(1, 20);
    const int64_t stride = width + fuzz.ConsumeIntInRange(-1, 1);
    for (int64_t i = length * fuzz.ConsumeIntInRange(1, 8) - 1; i >= 0; --i) {
      values[(first + i / length * stride + i % length) % values.size()] = value;
    }
  }
  Call call(fuzz);
  const TextBoxOptions options{0.3, 0, fuzz.PickValue({0.0, 1.5, 1e308}), std::nullopt};
  TL_CHECK(DecodeTextBoxes(call.AddInput({height, width}, values), options, call.GetOutput(0), call.GetOutput(1)).ok());

  std::vector<bool> mask(values.size());
  for (size_t i = 0; i < values.size(); ++i) mask[i] = values[i] > 0.3;
  const auto expected_count =
      std::ranges::count_if(reference::FindRegions(mask, width, height),
                            [](const auto& region) { return reference::ComputeShortSide(region) >= 3; });
  TL_CHECK((call.GetResultShape(0) == Dims{expected_count, 4, 2}));
  const auto quads = call.GetResultValues<T>(0);
  for (size_t i = 0; i < quads.size(); ++i) TL_CHECK(quads[i] >= 0 && quads[i] <= (i % 2 == 0 ? width : height));
  for (const T score : call.GetResultValues<T>(1)) TL_CHECK(score >= 0 && score <= 1);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  FuzzInput fuzz(data, size);
  fuzz.PickValue({FuzzWarpImage, FuzzWarpImage, FuzzWarpImage, FuzzMapPoints<float>, FuzzMapPoints<double>,
                  FuzzEstimateSimilarity<float>, FuzzEstimateSimilarity<double>, FuzzDecodeTextBoxes<float>,
                  FuzzDecodeTextBoxes<double>})(fuzz);
  return 0;
}

}  // namespace tensorlane::geometry
