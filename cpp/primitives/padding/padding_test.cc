#include <gtest/gtest.h>

#include <cstdint>
#include <string>

#include "core/scratch.h"
#include "primitives/padding/padded_axis.h"
#include "primitives/padding/windows.h"

namespace tensorlane {
namespace {

class Letters final : public ItemReader {
 public:
  const uint8_t* Read(uint64_t first, size_t /*count*/) const override { return letters_ + first; }

 private:
  uint8_t letters_[6 + kOverreadBytes] = "abcdef";
};

std::string PadLetters(PadMode mode, int64_t first, size_t count, size_t row_count = 1) {
  std::string result(count * row_count, '?');
  PaddedAxis{mode, 3, 1, 1, "."}.Copy(Letters(), first, count, result.data(), row_count);
  return result;
}

TEST(PaddedAxis, MatchesNumpyBeyondOnePeriod) {
  EXPECT_EQ(PadLetters(PadMode::kConstant, -5, 13), ".....abc.....");
  EXPECT_EQ(PadLetters(PadMode::kEdge, -5, 13), "aaaaaabcccccc");
  EXPECT_EQ(PadLetters(PadMode::kReflect, -5, 13), "babcbabcbabcb");
  EXPECT_EQ(PadLetters(PadMode::kWrap, -5, 13), "bcabcabcabcab");
  EXPECT_EQ(PadLetters(PadMode::kSymmetric, -5, 13), "bccbaabccbaab");
}

TEST(PaddedAxis, PadsEachRow) {
  EXPECT_EQ(PadLetters(PadMode::kConstant, -1, 5, 2), ".abc..def.");
  EXPECT_EQ(PadLetters(PadMode::kReflect, -1, 5, 2), "babcbedefe");
}

TEST(CountWindows, CountsCompleteWindows) {
  EXPECT_EQ(CountWindows(2, {3, 1}), 0);
  EXPECT_EQ(CountWindows(8, {3, 2}), 3);
}

}  // namespace
}  // namespace tensorlane
