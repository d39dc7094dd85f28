#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "core/status.h"
#include "core/tiles.h"
#include "ops/audio/sample_reader.h"
#include "primitives/fft/real_kernels.h"
#include "primitives/padding/padded_axis.h"

namespace tensorlane::audio {

// The padding of centred frames, a subset of PadMode.
enum class CenterPadMode : int32_t { kConstant, kReflect };

// How a signal is split into frames.
struct Framing {
  int64_t signal_length;  // the signal is extended with zeros to this length before it is padded
  PadMode pad_mode;
  int64_t first_start;
  size_t frame_length;
  size_t hop_length;
  size_t frame_count;
  float preemphasis = 0;  // applied to the signal before it is padded
};

// The framing of librosa and PyTorch, where `center` pads each end with fft_length / 2 samples.
Expected<Framing> PlanFraming(int64_t signal_length, int32_t fft_length, int32_t hop_length, bool center,
                              CenterPadMode pad_mode);

class FrameReader final : private ItemReader {
 public:
  // `batch_size`, the most frames in a batch, is a multiple of kBatchSize.
  FrameReader(const Signal& signal, const Framing& framing, size_t batch_size);

  // Calls visit(batch, index) for consecutive batches of `count` frames from `first`. `index` counts from `first`.
  template <class Visit>
  void ForEachBatch(size_t first, size_t count, Visit visit) const {
    ForEachTile(count, frames_per_tile_, [&](size_t tile_index, size_t tile_count) {
      const float* samples = ReadFrames(first + tile_index, tile_count);
      ForEachTile(tile_count, batch_size_, [&](size_t index, size_t batch_count) {
        visit(FrameBatch{samples + index * stride_, stride_, batch_count}, tile_index + index);
      });
    });
  }

 private:
  const float* ReadFrames(size_t first, size_t count) const;
  const uint8_t* Read(uint64_t first, size_t count) const override;

  const Framing& framing_;
  size_t batch_size_;
  size_t stride_;  // overlapping frames share their samples, and others are read without the gaps
  size_t frames_per_tile_;
  size_t capacity_;
  SampleReader samples_;
  float* tile_;
  float* preemphasized_;
};

}  // namespace tensorlane::audio
