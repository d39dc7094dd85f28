#include "core/tiles.h"

#include <gtest/gtest.h>

#include <numeric>
#include <vector>

#include "core/region.h"
#include "core/scratch_vector.h"
#include "testing/native_host.h"

namespace tensorlane {
namespace {

// The parameter's bits choose which tensors are zero-copy.
class TilesTest : public ::testing::TestWithParam<uint8_t> {
 protected:
  Source AddIota(const Dims& shape) {
    std::vector<int16_t> values(shape.Count());
    std::iota(values.begin(), values.end(), 0);
    return call.AddInput(shape, values);
  }

  uint8_t zero_copy_bits = GetParam();
  testing::FuzzInput fuzz{&zero_copy_bits, 1};
  testing::Call call{fuzz};
};

TEST_P(TilesTest, ReaderAndWriterConvertAcrossTileBoundaries) {
  constexpr size_t kCount = 100;
  constexpr size_t kTileLength = 33;
  const Source x = AddIota({kCount});
  Sink y = call.GetOutput(0);
  ASSERT_TRUE(y.Open(DType::kFloat64, x.shape()).ok());
  const Reader<float> reader(x, kTileLength);
  Writer<float> writer(y, kTileLength);
  ForEachTile(kCount, kTileLength, [&](size_t offset, size_t length) {
    const float* input = reader.Read(offset, length);
    std::transform(input, input + length, writer.Begin(offset), [](float value) { return value + 0.5F; });
    writer.Commit(length);
  });
  std::vector<double> expected(kCount);
  std::iota(expected.begin(), expected.end(), 0.5);
  EXPECT_EQ(call.GetResultValues<double>(0), expected);
}

TEST_P(TilesTest, RegionGathersAndScattersASubtensor) {
  const Source x = AddIota({2, 3, 4});
  Region region;
  region.AddAxis(2, 0, 2);
  region.AddAxis(3, 1, 2);
  region.AddAxis(4, 3, 1);
  const auto* values = static_cast<const int32_t*>(region.Read(x, DType::kInt32));
  EXPECT_EQ(std::vector(values, values + region.count()), (std::vector{7, 11, 19, 23}));

  Sink y = call.GetOutput(0);
  ASSERT_TRUE(y.Open(DType::kUint8, x.shape()).ok());
  const uint8_t zero = 0;
  y.Fill(0, y.count(), &zero);
  region.Write(y, values, DType::kInt32);
  std::vector<uint8_t> expected(24);
  for (uint8_t index : {7, 11, 19, 23}) expected[index] = index;
  EXPECT_EQ(call.GetResultValues<uint8_t>(0), expected);
}

TEST_P(TilesTest, ScratchVectorKeepsItsValuesWhenItGrows) {
  ScratchVector<int> values;
  for (int i = 0; i < 1000; ++i) values.append() = i;
  ASSERT_EQ(values.size(), 1000U);
  for (int i = 0; i < 1000; ++i) ASSERT_EQ(values[i], i);
}

INSTANTIATE_TEST_SUITE_P(MemoryKinds, TilesTest, ::testing::Values(0, 2, 4, 255));

}  // namespace
}  // namespace tensorlane
