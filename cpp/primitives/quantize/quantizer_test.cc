#include "primitives/quantize/quantizer.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/scratch.h"
#include "primitives/quantize/kernels/quantize.h"
#include "testing/native_host.h"

namespace tensorlane::testing {
namespace {

using enum RoundingMode;

// Adds the slack that kernels may read.
template <class T>
std::vector<T> AddOverread(std::vector<T> values) {
  values.resize(values.size() + kOverreadBytes / sizeof(T));
  return values;
}

template <class Out>
std::vector<Out> RunQuantizer(const std::vector<float>& input, const Quantization& quantization, RoundingMode mode) {
  const Quantizer quantizer(quantization, mode);
  EXPECT_EQ(quantizer.output_dtype(), GetDType<Out>());
  constexpr Out kSentinel = 77;
  std::vector<Out> output(input.size() + 1, kSentinel);
  quantizer.Run(AddOverread(input).data(), input.size(), output.data());
  EXPECT_EQ(output.back(), kSentinel);
  output.pop_back();
  return output;
}

TEST(QuantizerTest, RoundsTiesByMode) {
  const std::vector<float> input = {0.5F, 1.5F, 2.5F, -0.5F, -2.5F};
  const Quantization quantization = {1, 0, DType::kInt8};
  EXPECT_EQ(RunQuantizer<int8_t>(input, quantization, kHalfToEven), (std::vector<int8_t>{0, 2, 2, 0, -2}));
  EXPECT_EQ(RunQuantizer<int8_t>(input, quantization, kHalfAwayFromZero), (std::vector<int8_t>{1, 2, 3, -1, -3}));
}

TEST(QuantizerTest, SaturatesAndMapsNanToZeroPoint) {
  const std::vector<float> input = {NAN, INFINITY, -INFINITY, 1e30F};
  EXPECT_EQ(RunQuantizer<uint8_t>(input, {1, 9, DType::kUint8}, kHalfToEven), (std::vector<uint8_t>{9, 255, 0, 255}));
  EXPECT_EQ(RunQuantizer<int8_t>(input, {1, 2, DType::kInt4}, kHalfToEven), (std::vector<int8_t>{2, 7, -8, 7}));
  EXPECT_EQ(RunQuantizer<int32_t>(input, {1, 9, DType::kInt32}, kHalfAwayFromZero),
            (std::vector<int32_t>{9, INT32_MAX, INT32_MIN, INT32_MAX}));
}

TEST(QuantizerTest, WritesInt32ForALargeZeroPoint) {
  EXPECT_EQ(RunQuantizer<int32_t>({-0x1p24F, 0}, {1, (1 << 24) + 2, DType::kUint8}, kHalfAwayFromZero),
            (std::vector<int32_t>{2, 255}));
}

TEST(QuantizerTest, MatchesDivisionAtEveryLength) {
  constexpr float kScale = 0.1F;
  std::vector<float> input;
  std::vector<int8_t> expected;
  for (int length = 0; length < 700; ++length) {
    ASSERT_EQ(RunQuantizer<int8_t>(input, {kScale, 3, DType::kInt8}, kHalfToEven), expected) << "length " << length;
    // Every 150th value is a near-tie.
    input.push_back((static_cast<float>(length % 300 - 150) + (length % 150 == 149 ? 0.5F : 0.3F)) * kScale);
    expected.push_back(static_cast<int8_t>(std::clamp(std::nearbyint(input.back() / kScale) + 3, -128.0F, 127.0F)));
  }
}

TEST(QuantizeNarrowTest, AppliesEachParameterToItsRun) {
  constexpr size_t kCount = 100;
  const std::vector<float> input = AddOverread(std::vector<float>(kCount, 12));
  std::vector<float> scales;
  std::vector<int32_t> zero_points;
  for (int i = 0; i < 200; ++i) {
    scales.push_back(static_cast<float>(i % 4 + 1));
    zero_points.push_back(i);
  }
  for (const size_t run_length : {1, 2, 15, 16, 17, 40}) {
    std::vector<int16_t> output(kCount);
    QuantizeNarrow(input.data(), kCount, {scales.data(), zero_points.data(), 1, run_length}, kHalfToEven, DType::kInt16,
                   output.data());
    for (size_t i = 0; i < kCount; ++i) {
      const auto run = static_cast<int>((i + run_length - 1) / run_length);
      ASSERT_EQ(output[i], 12 / (run % 4 + 1) + run) << "run_length " << run_length << ", index " << i;
    }
  }
}

TEST(CheckScaleTest, RejectsZeroAndNonFiniteFloat32) {
  const uint8_t seed = 0;
  FuzzInput fuzz(&seed, 1);
  const Call call(fuzz);
  EXPECT_TRUE(CheckScale("scale", -1e-40).ok());
  EXPECT_TRUE(CheckFiniteScale("scale", 0).ok());
  for (const double scale : {0.0, 1e-60, double{INFINITY}, double{NAN}}) EXPECT_FALSE(CheckScale("scale", scale).ok());
}

}  // namespace
}  // namespace tensorlane::testing
