#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/tiles.h"
#include "primitives/reduction/axis_tiles.h"
#include "primitives/reduction/column_kernels.h"
#include "primitives/reduction/normalization.h"
#include "primitives/reduction/row_kernels.h"
#include "testing/native_host.h"
#include "testing/reference_scores.h"

namespace tensorlane::testing {
namespace {

using AccessPattern = ReductionTiling::AccessPattern;

class ReductionTest : public ::testing::Test {
 protected:
  // Followed by NaN, which kernels may read and must ignore.
  std::vector<float> CreatePaddedValues(size_t count, bool has_special_values = false) {
    auto values = fuzz_.ConsumeValues<float>(count, has_special_values);
    values.resize(count + kOverreadBytes / sizeof(float), NAN);
    return values;
  }

  FuzzInput fuzz_{nullptr, 0};
};

TEST_F(ReductionTest, ReaderAndWriterVisitEveryElementOnce) {
  for (const auto pattern : {AccessPattern::kOnePass, AccessPattern::kTwoPasses, AccessPattern::kRows}) {
    for (const Dims& shape : {Dims{50, 3, 1}, Dims{9, 5, 2}, Dims{2, 700, 3}, Dims{2, 9, 150}, Dims{1, 20000, 1}}) {
      std::vector<int16_t> values(shape.Count());
      std::ranges::generate(values, [next = int16_t{0}]() mutable { return next++; });
      Call call(fuzz_);
      const Source source = call.AddInput(shape, values);
      Sink sink = call.GetOutput(0);
      ASSERT_TRUE(sink.Open(DType::kInt16, shape).ok());
      const ReductionTiling tiling(shape, 1, DType::kFloat32, pattern);
      AxisReader reader(source, tiling);
      AxisWriter writer(sink, tiling, tiling.dtype, tiling.axis_length, tiling.chunk_length);
      ReductionBlock block = tiling.GetFirstBlock();
      do {
        ForEachTile(tiling.axis_length, tiling.chunk_length, [&](size_t axis_begin, size_t length) {
          const auto* chunk = static_cast<const float*>(reader.Read(block, axis_begin, length));
          std::copy_n(chunk, block.line_count() * length, static_cast<float*>(writer.Begin(block, axis_begin, length)));
          writer.Commit();
        });
      } while (tiling.AdvanceBlock(block));
      EXPECT_EQ(call.GetResultValues<int16_t>(0), values);
    }
  }
}

TEST_F(ReductionTest, ArgMaxFindsTheFirstMaximumOrNaN) {
  constexpr size_t kLineCount = 9;
  for (size_t length = 1; length < 140; ++length) {
    const auto rows = CreatePaddedValues(kLineCount * length, length % 3 == 0);
    auto columns = rows;
    std::vector<int32_t> expected;
    for (size_t line = 0; line < kLineCount; ++line) {
      const float* row = &rows[line * length];
      expected.push_back(static_cast<int32_t>(std::min_element(row, row + length, RanksAbove) - row));
      for (size_t i = 0; i < length; ++i) columns[i * kLineCount + line] = row[i];
    }
    std::vector<int32_t> indices(kStripColumns);
    std::vector<float> maxima(kStripColumns);
    ArgMaxRows(rows.data(), kLineCount, length, indices.data(), maxima.data());
    EXPECT_TRUE(std::equal(expected.begin(), expected.end(), indices.begin())) << "rows of " << length;
    ArgMaxColumns(columns.data(), kLineCount, length, kLineCount, 0, true, indices.data(), maxima.data());
    EXPECT_TRUE(std::equal(expected.begin(), expected.end(), indices.begin())) << "columns of " << length;
  }
}

TEST_F(ReductionTest, FindIndicesAtLeastIncludesNaN) {
  for (size_t length = 0; length < 100; ++length) {
    const auto x = CreatePaddedValues(length, true);
    std::vector<int32_t> expected;
    for (size_t i = 0; i < length; ++i) {
      if (x[i] >= 0.125F || std::isnan(x[i])) expected.push_back(static_cast<int32_t>(i));
    }
    std::vector<int32_t> indices(length);
    indices.resize(FindIndicesAtLeast(x.data(), length, 0.125F, indices.data()));
    EXPECT_EQ(indices, expected);
  }
}

TEST_F(ReductionTest, SumExpMatchesTheStandardLibrary) {
  for (const size_t length : {1, 3, 4, 5, 17, 256, 257, 3000}) {
    const auto x = CreatePaddedValues(length);
    const float max = *std::max_element(x.data(), x.data() + length);
    double expected = 0;
    for (size_t i = 0; i < length; ++i) expected += std::exp(double{x[i]} - max);
    EXPECT_NEAR(SumExp(x.data(), length, max), expected, 2e-6 * expected) << "length " << length;
  }
}

TEST_F(ReductionTest, NormalizeLinesAppliesCorrectionAndEpsilonsInPlace) {
  const Call call(fuzz_);
  for (const auto layout : {VectorizationAxis::kRows, VectorizationAxis::kColumns}) {
    std::vector<float> x{1e7F + 1, 1e7F + 3, 1e7F + 5};
    x.resize(x.size() + kOverreadBytes / sizeof(float), NAN);
    // The sample variance is 4, so the divisor is sqrt(4 + 5) + 1.
    NormalizeLines<float>({x.data(), layout, 1, 3, 1}, {.epsilon = 5, .deviation_epsilon = 1, .correction = 1},
                          x.data());
    x.resize(3);
    EXPECT_EQ(x, (std::vector{-0.5F, 0.0F, 0.5F}));
  }
}

}  // namespace
}  // namespace tensorlane::testing
