#include "core/copy.h"

#include <gtest/gtest.h>

#include <cstdint>
#include <numeric>
#include <vector>

namespace tensorlane {
namespace {

constexpr uint8_t kGuard = 0xA5;

TEST(CopyTest, CopyRowsWritesOnlyTheRows) {
  constexpr size_t kRowCount = 3;
  for (size_t row_bytes = 0; row_bytes < 300; ++row_bytes) {
    const size_t source_stride = row_bytes + 1;
    const size_t destination_stride = row_bytes + 5;
    std::vector<uint8_t> source(kRowCount * source_stride);
    std::iota(source.begin(), source.end(), 1);
    std::vector<uint8_t> actual(kRowCount * destination_stride, kGuard);
    std::vector<uint8_t> expected = actual;
    for (size_t row = 0; row < kRowCount; ++row) {
      std::copy_n(&source[row * source_stride], row_bytes, &expected[row * destination_stride]);
    }
    CopyRows(actual.data(), destination_stride, source.data(), source_stride, row_bytes, kRowCount);
    ASSERT_EQ(actual, expected) << row_bytes;
  }
}

TEST(CopyTest, FillElementsRepeatsTheElementAtAMisalignedAddress) {
  constexpr uint8_t kElement[] = {1, 2, 3, 4, 5, 6, 7, 8};
  for (const size_t element_bytes : {1, 2, 4, 8}) {
    for (const size_t count : {0, 1, 3, 17, 255, 1025, 40001}) {
      std::vector<uint8_t> actual(count * element_bytes + 2, kGuard);
      std::vector<uint8_t> expected = actual;
      for (size_t i = 0; i < count * element_bytes; ++i) expected[i + 1] = kElement[i % element_bytes];
      FillElements(&actual[1], count, kElement, element_bytes);
      ASSERT_EQ(actual, expected) << element_bytes << " bytes, count " << count;
    }
  }
}

}  // namespace
}  // namespace tensorlane
