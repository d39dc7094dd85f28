#include "core/convert.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <vector>

#include "core/scratch.h"
#include "testing/reference_dtypes.h"

namespace tensorlane {
namespace {

template <class Out, class In>
std::vector<Out> ConvertVector(std::vector<In> input, DType input_dtype, DType output_dtype) {
  std::vector<Out> output(input.size());
  input.resize(input.size() + kOverreadBytes);
  Convert(input.data(), input_dtype, output.data(), output_dtype, output.size());
  return output;
}

TEST(ConvertTest, EveryFloat16SurvivesARoundTripThroughFloat32) {
  std::vector<uint16_t> patterns(65536);
  std::iota(patterns.begin(), patterns.end(), 0);
  const auto floats = ConvertVector<float>(patterns, DType::kFloat16, DType::kFloat32);
  const auto round_trip = ConvertVector<uint16_t>(floats, DType::kFloat32, DType::kFloat16);
  for (const uint16_t bits : patterns) {
    const auto expected = testing::DecodeFloat16(bits);
    if (std::isnan(expected)) {
      ASSERT_TRUE(std::isnan(floats[bits]) && std::isnan(testing::DecodeFloat16(round_trip[bits]))) << bits;
    } else {
      ASSERT_EQ(floats[bits], expected) << bits;
      ASSERT_EQ(round_trip[bits], bits);
    }
  }
}

TEST(ConvertTest, EveryNanBecomesAQuietFloat16OfItsSign) {
  const std::vector<uint32_t> input{0x7F800001, 0x7FC00000, 0x7FFF8000, 0xFF800001, 0xFFFF7FFF};
  const std::vector<uint16_t> expected{0x7E00, 0x7E00, 0x7E00, 0xFE00, 0xFE00};
  EXPECT_EQ(ConvertVector<uint16_t>(input, DType::kFloat32, DType::kFloat16), expected);
}

TEST(ConvertTest, Float16RoundsOnceWithTiesToEven) {
  const std::vector<double> input{2049, 2051, 2049.0000001, 65519.999, 65520, 0x1p-25, -0x1.000001p-25};
  const std::vector<uint16_t> expected{0x6800, 0x6802, 0x6801, 0x7BFF, 0x7C00, 0, 0x8001};
  EXPECT_EQ(ConvertVector<uint16_t>(input, DType::kFloat64, DType::kFloat16), expected);
}

TEST(ConvertTest, FloatToIntegerTruncatesAndWrapsInEveryLane) {
  const std::pair<float, uint8_t> cases[] = {{-1.9F, 255}, {300.7F, 44}, {4194305, 1}, {NAN, 0}, {-INFINITY, 0}};
  for (const auto& [value, expected_value] : cases) {
    for (size_t index = 0; index < 19; ++index) {
      std::vector<float> input(19, 7.5F);
      std::vector<uint8_t> expected(19, 7);
      input[index] = value;
      expected[index] = expected_value;
      ASSERT_EQ(ConvertVector<uint8_t>(input, DType::kFloat32, DType::kUint8), expected) << value;
    }
  }
}

}  // namespace
}  // namespace tensorlane
