#include "ops/ctc/candidate_selector.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "ops/ctc/constants.h"
#include "testing/native_host.h"

namespace tensorlane::ctc {
namespace {

TEST(CandidateSelectorTest, SelectsTheBestScoresStably) {
  testing::FuzzInput fuzz(nullptr, 0);
  for (int32_t count = 0; count < 40; ++count) {
    for (size_t max_count = 1; max_count < 12; ++max_count) {
      const testing::Call call(fuzz);
      CandidateSelector selector;
      selector.Reset(max_count);
      std::vector<double> scores(count);
      std::vector<int32_t> expected;
      BeamCandidate* output = selector.BeginAppend(count);
      for (int32_t i = 0; i < count; ++i) {
        scores[i] = fuzz.PickValue({-3.0, -2.0, -1.0, -0.1 * i});
        *output++ = {scores[i], i, kNone};
        expected.push_back(i);
      }
      selector.EndAppend(output);
      selector.Select();

      std::ranges::stable_sort(expected, std::greater(), [&](int32_t i) { return scores[i]; });
      expected.resize(std::min(expected.size(), max_count));
      std::ranges::sort(expected);
      EXPECT_TRUE(std::ranges::equal(selector.candidates(), expected, {}, &BeamCandidate::source_index));
    }
  }
}

}  // namespace
}  // namespace tensorlane::ctc
