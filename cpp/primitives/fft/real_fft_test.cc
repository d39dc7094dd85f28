#include "primitives/fft/real_fft.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <random>
#include <vector>

#include "core/scratch.h"
#include "testing/native_host.h"

namespace tensorlane {
namespace {

constexpr double kTwoPi = 2 * std::numbers::pi;

TEST(RootsOfUnityTest, MatchesSineAndCosine) {
  for (int numerator = 0; numerator < 200; ++numerator) {
    const Complex<double> root = ComputeRootOfUnity(numerator, 97);
    EXPECT_NEAR(root.re, std::cos(kTwoPi * numerator / 97), 1e-14);
    EXPECT_NEAR(root.im, -std::sin(kTwoPi * numerator / 97), 1e-14);
  }
}

// The parameter is the FFT length.
class RealFftTest : public ::testing::TestWithParam<size_t> {
 protected:
  // Two full batches and a partial one.
  static constexpr size_t kFrameCount = 11;
  static constexpr size_t kStride = 3;

  RealFftTest() {
    TableLayout counter;
    fft_.AssignTables(&counter);
    TableLayout layout(Allocate<int32_t>(counter.word_count()));
    fft_.AssignTables(&layout);
    fft_.BuildTables();
    std::mt19937 random(length_);
    const auto generate = [&] { return std::uniform_real_distribution<float>(-1, 1)(random); };
    std::generate_n(samples_, length_ + kFrameCount * kStride, generate);
    std::generate_n(weights_, length_, generate);
  }

  double GetWindowedSample(size_t frame, size_t index) const {
    return index < window_.length ? double{samples_[frame * kStride + index]} * weights_[index] * window_.scale : 0;
  }

  const float* ComputeSpectrum(size_t frame_count) const {
    auto* const spectrum = Allocate<float>(2 * frame_count * fft_.bin_count());
    fft_.ComputeSpectrum({samples_, kStride, frame_count}, window_, fft_.AllocateWork(frame_count), spectrum,
                         2 * frame_count);
    return spectrum;
  }

  testing::FuzzInput input_{nullptr, 0};
  testing::Call call_{input_};
  size_t length_ = GetParam();
  RealFft fft_{length_};
  float* samples_ = Allocate<float>(length_ + kFrameCount * kStride);
  float* weights_ = Allocate<float>(length_);
  FrameWindow window_{weights_, length_ - length_ / 5, 0.75F};
};

TEST_P(RealFftTest, SpectrumMatchesDirectDft) {
  const float* const spectrum = ComputeSpectrum(kFrameCount);
  for (size_t bin = 0; bin < fft_.bin_count(); ++bin) {
    const size_t frame = bin % kFrameCount;
    const auto root = std::polar(1.0, -kTwoPi * static_cast<double>(bin) / static_cast<double>(length_));
    std::complex<double> expected;
    for (size_t i = length_; i-- > 0;) expected = expected * root + GetWindowedSample(frame, i);
    const float* const actual = spectrum + 2 * (bin * kFrameCount + frame);
    ASSERT_LT(std::abs(std::complex<double>(actual[0], actual[1]) - expected), 1e-6 * std::sqrt(length_)) << bin;
  }
}

TEST_P(RealFftTest, InverseOverlapAddsWindowedFrames) {
  const size_t hop_length = length_ / 3 + 1;
  std::vector<double> expected(kFrameCount * hop_length + length_ + 3);
  for (size_t frame = 0; frame < kFrameCount; ++frame) {
    for (size_t i = 0; i < length_; ++i) expected[frame * hop_length + i] += GetWindowedSample(frame, i) * weights_[i];
  }
  std::vector<float> sums(expected.size());
  fft_.AddInverse(ComputeSpectrum(kFrameCount), 2 * kFrameCount, kFrameCount, weights_, hop_length,
                  fft_.AllocateWork(kFrameCount), sums.data());
  for (size_t i = 0; i < sums.size(); ++i) ASSERT_NEAR(sums[i] / static_cast<double>(length_), expected[i], 4e-6) << i;
}

TEST_P(RealFftTest, PowerAndSingleFramePathsEqualBatchSpectrum) {
  const float* const batch = ComputeSpectrum(kBatchSize);
  const float* const single = ComputeSpectrum(1);
  auto* const power = Allocate<Float4>(fft_.bin_count());
  auto* const single_power = Allocate<float>(fft_.bin_count());
  fft_.ComputePower({samples_, kStride, 2}, window_, fft_.AllocateWork(), power);
  if (fft_.has_single_frame_path()) fft_.ComputeSingleFramePower(samples_, window_, fft_.AllocateWork(), single_power);
  for (size_t bin = 0; bin < fft_.bin_count(); ++bin) {
    const float re = batch[2 * kBatchSize * bin];
    const float im = batch[2 * kBatchSize * bin + 1];
    ASSERT_EQ(single[2 * bin], re);
    ASSERT_EQ(single[2 * bin + 1], im);
    ASSERT_EQ(power[bin].lanes[0], re * re + im * im);
    ASSERT_TRUE(!fft_.has_single_frame_path() || single_power[bin] == power[bin].lanes[0]);
  }
}

INSTANTIATE_TEST_SUITE_P(SmallLengths, RealFftTest, ::testing::Range<size_t>(1, 140));
INSTANTIATE_TEST_SUITE_P(LargeLengths, RealFftTest, ::testing::Values(400, 512, 882, 1009, 1072, 2048, 2310, 3721));

}  // namespace
}  // namespace tensorlane
