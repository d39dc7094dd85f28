#include <algorithm>
#include <cmath>
#include <vector>

#include "ops/maps/decode_masks.h"
#include "ops/maps/reference.h"
#include "ops/maps/resize.h"
#include "ops/maps/resize_arg_max.h"
#include "testing/native_host.h"
#include "testing/reference_scores.h"

namespace tensorlane::testing {
namespace {

using namespace maps;

int32_t ConsumeSize(FuzzInput& fuzz, int max_size) {
  return fuzz.ConsumeIntInRange(1, fuzz.PickValue({3, 7, max_size}));
}

// [1, planes, height, width], with one long axis at most.
Dims ConsumeShape(FuzzInput& fuzz, int max_plane_count) {
  const int64_t height = ConsumeSize(fuzz, 24);
  return {1, ConsumeSize(fuzz, max_plane_count), height, ConsumeSize(fuzz, height > 7 ? 7 : 70)};
}

AxisTransform ConsumeAxisTransform(FuzzInput& fuzz, int32_t image_size) {
  if (fuzz.ConsumeIntInRange(0, 30) == 0) {
    return {fuzz.PickValue({1e-300, 1.0, 1e308}), fuzz.PickValue({-1e308, 0.0, 1e308}), image_size,
            fuzz.PickValue({1, INT32_MAX})};
  }
  return {fuzz.ConsumeIntInRange(1, 40) / 16.0, static_cast<double>(fuzz.ConsumeIntInRange(-6, 6)), image_size,
          ConsumeSize(fuzz, 32) + 4};
}

ResizeParams ConsumeParams(FuzzInput& fuzz) {
  const int32_t height = ConsumeSize(fuzz, 24);
  ResizeParams params{{}, ConsumeSize(fuzz, height > 7 ? 7 : 40), height, fuzz.ConsumeIntInRange(0, 3) == 0};
  if (fuzz.ConsumeIntInRange(0, 2) == 0) {
    params.transform = {ConsumeAxisTransform(fuzz, ConsumeSize(fuzz, 30)), ConsumeAxisTransform(fuzz, height)};
  }
  if (fuzz.ConsumeIntInRange(0, 40) == 0) {
    params.width = fuzz.PickValue({INT32_MIN, 0, INT32_MAX});
    params.height = fuzz.PickValue({2, INT32_MAX});
  }
  return params;
}

bool AreValid(const ResizeParams& params, ResizeMode mode) {
  return params.width >= 1 && params.width < INT32_MAX &&
         !(params.align_corners && (params.transform || mode == ResizeMode::kNearest));
}

double FindMaxFiniteMagnitude(const std::vector<Exact>& values) {
  double magnitude = 0;
  for (const double value : values) magnitude = std::isfinite(value) ? std::max(magnitude, std::abs(value)) : magnitude;
  return magnitude;
}

std::vector<double> ComputeExpected(const Scores& input, const ResizeGeometry& geometry) {
  return input.dtype == DType::kFloat64 ? ComputeReferenceResize<double>(input.values, geometry)
                                        : ComputeReferenceResize<float>(input.values, geometry);
}

void CheckResize(FuzzInput& fuzz) {
  const Dims shape = ConsumeShape(fuzz, 3);
  const ResizeParams params = ConsumeParams(fuzz);
  const auto mode = fuzz.PickValue({ResizeMode::kBilinear, ResizeMode::kBicubic, ResizeMode::kNearest});
  const Scores input =
      CreateScores(PickFloatDType(fuzz), fuzz.ConsumeValues<double>(shape.Count(), mode == ResizeMode::kNearest));
  Call call(fuzz);
  TL_CHECK(Resize(call.AddInput(shape, input.stored, input.dtype), params, mode, call.GetOutput(0)).ok() ==
           AreValid(params, mode));
  if (!AreValid(params, mode)) return;

  const auto expected = ComputeExpected(input, PlanResize(shape, params, mode).value());
  const auto actual = DecodeScores(input.dtype, call.GetResultValues<uint8_t>(0)).values;
  const double precision = input.dtype == DType::kFloat64 ? 1e-13 : input.dtype == DType::kFloat32 ? 2e-6 : 2e-3;
  const double tolerance = mode == ResizeMode::kNearest ? 0 : precision * FindMaxFiniteMagnitude(input.values);
  TL_CHECK(actual.size() == expected.size());
  for (size_t i = 0; i < actual.size(); ++i) {
    const double value = actual[i];
    TL_CHECK(value == expected[i] || std::abs(value - expected[i]) <= tolerance ||
             (std::isnan(value) && std::isnan(expected[i])));
  }
}

void CheckResizeArgMax(FuzzInput& fuzz) {
  const Dims shape = ConsumeShape(fuzz, 12);
  const ResizeParams params = ConsumeParams(fuzz);
  // A transform's weights can be too small for float32, where the reference would still propagate an infinity.
  const bool has_special_values = !params.transform && fuzz.ConsumeIntInRange(0, 2) == 0;
  auto values = fuzz.ConsumeValues<double>(shape.Count(), has_special_values);
  const int64_t plane_length = shape[2] * shape[3];
  if (fuzz.ConsumeIntInRange(0, 3) == 0) {
    std::fill_n(values.begin() + fuzz.ConsumeIntInRange(0, shape[1] - 1) * plane_length, plane_length, -INFINITY);
  }
  if (fuzz.ConsumeBool()) {
    // Planes that are far apart, so that most classes are pruned.
    for (int64_t i = 0; i < std::ssize(values); ++i) values[i] -= i / plane_length % 3 * 1000.0;
  }
  const Scores logits = CreateScores(fuzz.PickValue({DType::kFloat32, DType::kFloat32, DType::kFloat16}), values);
  Call call(fuzz);
  const bool is_valid = AreValid(params, ResizeMode::kBilinear);
  TL_CHECK(ResizeArgMax(call.AddInput(shape, logits.stored, logits.dtype), params, call.GetOutput(0)).ok() == is_valid);
  if (!is_valid) return;

  const auto resized = ComputeExpected(logits, PlanResize(shape, params, ResizeMode::kBilinear).value());
  const auto classes = call.GetResultValues<int32_t>(0);
  const double tolerance = 1e-6 * FindMaxFiniteMagnitude(logits.values);
  TL_CHECK(classes.size() * shape[1] == resized.size());
  for (size_t pixel = 0; pixel < classes.size(); ++pixel) {
    size_t best = pixel;
    for (size_t i = pixel; i < resized.size(); i += classes.size())
      best = RanksAbove(resized[i], resized[best]) ? i : best;
    const size_t actual = classes[pixel] * classes.size() + pixel;
    TL_CHECK(actual == best || resized[best] - resized.at(actual) <= tolerance);
  }
}

void CheckDecodeMasks(FuzzInput& fuzz) {
  const Dims shape = ConsumeShape(fuzz, 10);
  const int64_t mask_count = fuzz.ConsumeIntInRange(0, 3);
  const int32_t height = ConsumeSize(fuzz, 24);
  const int32_t width = ConsumeSize(fuzz, height > 7 ? 7 : 40);
  const Transform transform{ConsumeAxisTransform(fuzz, width), ConsumeAxisTransform(fuzz, height)};
  const Scores prototypes = CreateScores(PickFloatDType(fuzz), fuzz.ConsumeValues<double>(shape.Count()));
  const auto coefficients = fuzz.ConsumeValues<float>(mask_count * shape[1]);
  std::vector<double> boxes(4 * mask_count);
  for (size_t i = 0; i < boxes.size(); ++i) {
    const int64_t size = i % 2 == 0 ? width : height;
    boxes[i] = fuzz.ConsumeIntInRange(0, 30) == 0 ? fuzz.PickValue<double>({NAN, INFINITY, -1e300})
               : i % 4 < 2                        ? fuzz.ConsumeIntInRange(-size, size) / 2.0
                                                  : fuzz.ConsumeIntInRange(size / 2, 3 * size) / 2.0;
  }
  Call call(fuzz);
  const Source prototype_input = call.AddInput(shape, prototypes.stored, prototypes.dtype);
  const Source coefficient_input = call.AddInput({mask_count, shape[1]}, coefficients);
  TL_CHECK(DecodeMasks(prototype_input, coefficient_input, call.AddInput({mask_count, 4}, boxes), transform,
                       call.GetOutput(0))
               .ok());

  const size_t plane_length = shape[2] * shape[3];
  std::vector<double> sums(mask_count * plane_length);
  for (size_t i = 0; i < sums.size(); ++i) {
    for (int64_t m = 0; m < shape[1]; ++m) {
      sums[i] += coefficients[i / plane_length * shape[1] + m] * prototypes.values[m * plane_length + i % plane_length];
    }
  }
  const auto geometry = PlanResize(shape, {transform, width, height, false}, ResizeMode::kBilinear).value();
  const auto resized = ComputeReferenceResize<double>(sums, geometry);
  const double tolerance = 1e-5 * FindMaxFiniteMagnitude(prototypes.values) *
                           FindMaxFiniteMagnitude({coefficients.begin(), coefficients.end()});
  const auto masks = call.GetResultValues<uint8_t>(0);
  TL_CHECK(masks.size() == resized.size());
  for (int64_t i = 0; i < std::ssize(masks); ++i) {
    const double* box = &boxes[4 * (i / width / height)];
    const int64_t x = i % width;
    const int64_t y = i / width % height;
    const bool is_inside = box[0] <= x && x < box[2] && box[1] <= y && y < box[3];
    TL_CHECK(masks[i] == (is_inside && resized[i] > 0) ||
             (is_inside && masks[i] <= 1 && std::abs(resized[i]) <= tolerance));
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  FuzzInput fuzz(data, size);
  fuzz.PickValue({CheckResize, CheckResizeArgMax, CheckDecodeMasks})(fuzz);
  return 0;
}

}  // namespace tensorlane::testing
