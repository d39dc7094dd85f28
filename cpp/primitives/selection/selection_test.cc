#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "primitives/selection/thresholds.h"
#include "primitives/selection/top_k_selector.h"
#include "testing/native_host.h"
#include "testing/reference_scores.h"

namespace tensorlane::testing {
namespace {

class TopKSelectorTest : public ::testing::Test {
 protected:
  FuzzInput fuzz_{nullptr, 0};
  Call call_{fuzz_};
};

TEST_F(TopKSelectorTest, MatchesAStableSort) {
  for (const size_t count : {0, 1, 16, 17, 300, 5000}) {
    for (const size_t k : {0, 1, 7, 200, 10000}) {
      const auto scores = fuzz_.ConsumeValues<double>(count, true);
      TopKSelector selector(k);
      if (fuzz_.ConsumeBool()) selector.Reserve(count);
      for (size_t i = 0; i < count; ++i) selector.Push(scores[i], static_cast<int32_t>(i));
      std::vector<int32_t> indices;
      for (const ScoredIndex& entry : selector.GetSortedEntries()) indices.push_back(entry.index);
      auto expected = ComputeReferenceOrder({scores.begin(), scores.end()});
      expected.resize(std::min(k, count));
      EXPECT_EQ(indices, expected) << "count " << count << ", k " << k;
    }
  }
}

TEST_F(TopKSelectorTest, RaisesItsThresholdUntilCleared) {
  TopKSelector selector(2);
  for (const int32_t score : {1, 5, 3}) selector.Push(score, score);
  selector.GetSortedEntries();
  EXPECT_EQ(selector.GetScoreThreshold(), 3);
  selector.Clear();
  EXPECT_EQ(selector.GetScoreThreshold(), -INFINITY);
  EXPECT_TRUE(selector.GetSortedEntries().empty());
}

TEST_F(TopKSelectorTest, ReservesNoMoreThanThePushesNeed) {
  TopKSelector selector(1'000'000'000);
  selector.Reserve(100);
  ASSERT_EQ(call_.scratch.size(), 1U);
  EXPECT_EQ(call_.scratch.back().bytes(), 100 * sizeof(ScoredIndex));
}

TEST(ScoredIndexTest, TiesTheZerosAndPreservesTheirSigns) {
  EXPECT_EQ(ScoredIndex::FromScore(-0.0, 0).key, ScoredIndex::FromScore(0.0, 0).key);
  EXPECT_TRUE(std::signbit(ScoredIndex::FromScore(-0.0, 0).score()));
  EXPECT_FALSE(std::signbit(ScoredIndex::FromScore(0.0, 0).score()));
}

TEST(ThresholdsTest, RoundInTheStatedDirection) {
  EXPECT_EQ(RoundUpTo<float>(0.5), 0.5F);
  EXPECT_GT(RoundUpTo<float>(0.7), 0.7);
  EXPECT_LT(RoundDownTo<float>(0.7), 0.7);
  EXPECT_EQ(GetNextAbove(RoundDownTo<float>(0.7)), RoundUpTo<float>(0.7));
  EXPECT_EQ(GetNextAbove(INT64_MAX), INT64_MAX);
}

}  // namespace
}  // namespace tensorlane::testing
