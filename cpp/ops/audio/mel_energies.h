#pragma once

#include <cstddef>

#include "core/sink.h"
#include "ops/audio/frame_reader.h"
#include "ops/audio/kernels/log.h"
#include "ops/audio/mel_tables.h"

namespace tensorlane::audio {

// What is done to each frame before the filterbank.
struct FrameProcessing {
  const float* window;
  float scale = 1;
  bool is_kaldi = false;  // see PreprocessKaldiFrame
  float exponent = 2;     // of the magnitudes
};

// The pipeline of every mel op: framing, window, FFT, magnitudes and filterbank.
class MelEnergies {
 public:
  MelEnergies(const Signal& signal, const Framing& framing, const MelTables& tables, const FrameProcessing& processing);

  // Writes the energies of `count` frames from `first`, as [mels, count].
  void ComputeMelMajor(size_t first, size_t count, float* energies) const;

  // Writes the transformed energies of every frame to the start of y, as [frames, mels].
  void WriteLogFrameMajor(const LogTransform<float>& transform, const Sink& y) const;

 private:
  void ComputeBatch(FrameBatch batch, float* energies, size_t mel_stride) const;

  const Framing& framing_;
  const MelTables& tables_;
  FrameProcessing processing_;
  FrameReader reader_;
  Complex4* work_;
  Float4* power_;
  float* preprocessed_;
};

// The number of frames whose energies fit in about `bytes`: an odd multiple of kBatchSize, so that the rows of a tile
// map to different cache sets.
constexpr size_t GetFramesPerTile(size_t bytes, size_t mel_count) {
  return bytes / sizeof(Float4) / mel_count * kBatchSize | kBatchSize;
}

}  // namespace tensorlane::audio
