#include "ops/audio/frame_reader.h"

#include "core/validation.h"
#include "ops/audio/kernels/preemphasis.h"
#include "ops/audio/validation.h"
#include "primitives/padding/windows.h"

namespace tensorlane::audio {

Expected<Framing> PlanFraming(int64_t signal_length, int32_t fft_length, int32_t hop_length, bool center,
                              CenterPadMode pad_mode) {
  TL_TRY(RequireInRange("nFft", fft_length, 1, kMaxSpectrumSize));
  TL_TRY(RequireAtLeast("hopLength", hop_length, 1));
  const bool reflects = center && pad_mode == CenterPadMode::kReflect;
  TL_REQUIRE(signal_length > 0 || !reflects, "samples must not be empty for padMode \"reflect\", received length 0");
  const int64_t padding = center ? fft_length / 2 : 0;
  const int64_t frame_count = CountWindows(signal_length + 2 * padding, {fft_length, hop_length});
  if (const auto count = CountWithinLimits({frame_count}); !count) return Error(count.error());
  return Framing{.signal_length = signal_length,
                 .pad_mode = reflects ? PadMode::kReflect : PadMode::kConstant,
                 .first_start = -padding,
                 .frame_length = static_cast<size_t>(fft_length),
                 .hop_length = static_cast<size_t>(hop_length),
                 .frame_count = static_cast<size_t>(frame_count)};
}

FrameReader::FrameReader(const Signal& signal, const Framing& framing, size_t batch_size)
    : framing_(framing),
      batch_size_(batch_size),
      stride_(std::min(framing.hop_length, framing.frame_length)),
      frames_per_tile_(
          std::clamp<size_t>(framing.frame_count, 1, RoundUp(kTileBytes / sizeof(float) / stride_ + 1, batch_size))),
      capacity_((frames_per_tile_ - 1) * stride_ + framing.frame_length),
      samples_(signal, capacity_ + 1),
      tile_(Allocate<float>(capacity_)),
      preemphasized_(framing.preemphasis == 0 ? nullptr : Allocate<float>(capacity_ + kBatchSize)) {}

const float* FrameReader::ReadFrames(size_t first, size_t count) const {
  const float zero = 0;
  const PaddedAxis axis{framing_.pad_mode, framing_.signal_length, 1, sizeof(float), &zero};
  const auto get_start = [&](uint64_t frame) {
    return framing_.first_start + static_cast<int64_t>(frame * framing_.hop_length);
  };
  if (stride_ == framing_.hop_length) {
    const size_t length = (count - 1) * stride_ + framing_.frame_length;
    return static_cast<const float*>(axis.Read(*this, get_start(first), length, tile_));
  }
  for (size_t i = 0; i < count; ++i) axis.Copy(*this, get_start(first + i), stride_, tile_ + i * stride_);
  return tile_;
}

const uint8_t* FrameReader::Read(uint64_t first, size_t count) const {
  const auto start = static_cast<int64_t>(first);
  if (!preemphasized_) return reinterpret_cast<const uint8_t*>(samples_.Read(start, count));
  ApplyPreemphasis(samples_.Read(start - 1, count + 1), count, 0, framing_.preemphasis, preemphasized_);
  return reinterpret_cast<const uint8_t*>(preemphasized_);
}

}  // namespace tensorlane::audio
