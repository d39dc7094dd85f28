#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/scratch.h"
#include "primitives/strided_copy/run_kernels.h"
#include "primitives/strided_copy/strided_layout.h"
#include "primitives/strided_copy/transpose_matrices.h"

namespace tensorlane {
namespace {

using Bytes = std::vector<uint8_t>;

constexpr uint8_t kCanary = 0xFF;
constexpr size_t kGuardBytes = 32;

Bytes CreateSource(size_t length_bytes) {
  Bytes source(length_bytes + kOverreadBytes);
  for (size_t i = 0; i < source.size(); ++i) source[i] = i % 251;
  return source;
}

// The result of transposing `matrix_count` matrices, followed by an unchanged guard region.
Bytes ReferenceTranspose(const Bytes& source, size_t matrix_count, size_t row_count, size_t column_count,
                         size_t element_bytes) {
  Bytes expected;
  for (size_t matrix = 0; matrix < matrix_count; ++matrix) {
    for (size_t column = 0; column < column_count; ++column) {
      for (size_t row = 0; row < row_count; ++row) {
        const uint8_t* element = &source[((matrix * row_count + row) * column_count + column) * element_bytes];
        expected.insert(expected.end(), element, element + element_bytes);
      }
    }
  }
  expected.resize(expected.size() + kGuardBytes, kCanary);
  return expected;
}

TEST(StridedLayout, MergesContiguousAxesAndDropsUnitAxes) {
  StridedLayout layout;
  layout.AppendAxis(2, 12, 12);
  layout.AppendAxis(1, 99, 99);
  layout.AppendAxis(12, 1, 1);
  EXPECT_EQ(layout.rank, 1);
  EXPECT_EQ(layout.RemoveContiguousRun(), 24U);
  EXPECT_EQ(layout.RemoveAxis(0).size, 1U);
}

TEST(CopyRuns, WritesOnlyItsRunsForStridesOfAnySign) {
  constexpr ptrdiff_t kRunCount = 70;
  for (size_t run_bytes = 1; run_bytes <= 70; ++run_bytes) {
    for (const ptrdiff_t stride : {-40, -3, 0, 1, 5, 80}) {
      const Bytes source = CreateSource(kRunCount * 200);
      const uint8_t* first = &source[kRunCount * 40];
      Bytes expected(kRunCount * run_bytes + kGuardBytes, kCanary);
      Bytes actual = expected;
      for (ptrdiff_t run = 0; run < kRunCount; ++run) {
        std::copy_n(first + run * stride, run_bytes, &expected[run * run_bytes]);
      }
      CopyRuns(actual.data(), static_cast<ptrdiff_t>(run_bytes), first, stride, run_bytes, kRunCount);
      ASSERT_EQ(actual, expected) << run_bytes << " bytes, stride " << stride;
    }
  }
}

TEST(Transpose, BothEntryPointsMatchTheReference) {
  for (const size_t element_bytes : {1, 2, 4, 8}) {
    for (const int64_t row_count : {2, 3, 4, 5, 16, 35}) {
      for (const int64_t column_count : {2, 3, 4, 7, 17, 40}) {
        const Bytes source = CreateSource(2 * row_count * column_count * element_bytes);
        const Bytes expected = ReferenceTranspose(source, 2, row_count, column_count, element_bytes);
        StridedLayout layout;
        layout.AppendAxis(2, row_count * column_count, row_count * column_count);
        layout.AppendAxis(column_count, 1, row_count);
        layout.AppendAxis(row_count, column_count, 1);
        Bytes actual(expected.size(), kCanary);
        CopyStrided(actual.data(), source.data(), layout, element_bytes);
        ASSERT_EQ(actual, expected);
        if (element_bytes < 4) continue;
        std::ranges::fill(actual, kCanary);
        TransposeMatrices(source.data(), 2, row_count, column_count, element_bytes, actual.data());
        ASSERT_EQ(actual, expected);
      }
    }
  }
}

}  // namespace
}  // namespace tensorlane
