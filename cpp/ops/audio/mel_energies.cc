#include "ops/audio/mel_energies.h"

#include <algorithm>

#include "core/tiles.h"
#include "ops/audio/kernels/preemphasis.h"

namespace tensorlane::audio {

MelEnergies::MelEnergies(const Signal& signal, const Framing& framing, const MelTables& tables,
                         const FrameProcessing& processing)
    : framing_(framing),
      tables_(tables),
      processing_(processing),
      reader_(signal, framing, kBatchSize),
      work_(tables.fft().AllocateWork()),
      power_(Allocate<Float4>(tables.fft().bin_count() + 1)),
      preprocessed_(Allocate<float>((framing.frame_length + 1) * kBatchSize)) {}

void MelEnergies::ComputeBatch(FrameBatch batch, float* energies, size_t mel_stride) const {
  const RealFft& fft = tables_.fft();
  const FrameWindow window{processing_.window, framing_.frame_length, processing_.scale};
  if (processing_.is_kaldi) {
    for (size_t i = 0; i < batch.count; ++i) {
      PreprocessKaldiFrame(batch.samples + i * batch.stride, window.length, preprocessed_ + i * window.length);
    }
    batch = {preprocessed_, window.length, batch.count};
  }
  if (batch.count <= 2 && processing_.exponent == 2 && fft.has_single_frame_path()) {
    auto* const power = reinterpret_cast<float*>(power_);
    power[fft.bin_count()] = 0;
    for (size_t i = 0; i < batch.count; ++i) {
      fft.ComputeSingleFramePower(batch.samples + i * batch.stride, window, work_, power);
      ApplyFilterbankToFrame(power, tables_.filterbank(), energies + i, mel_stride);
    }
    return;
  }
  power_[fft.bin_count()] = {};
  fft.ComputePower(batch, window, work_, power_);
  if (processing_.exponent != 2) RaiseMagnitudes(power_, fft.bin_count(), processing_.exponent);
  ApplyFilterbank(power_, tables_.filterbank(), batch.count, energies, mel_stride);
}

void MelEnergies::ComputeMelMajor(size_t first, size_t count, float* energies) const {
  reader_.ForEachBatch(first, count,
                       [&](const FrameBatch& batch, size_t index) { ComputeBatch(batch, energies + index, count); });
}

void MelEnergies::WriteLogFrameMajor(const LogTransform<float>& transform, const Sink& y) const {
  const size_t mel_count = tables_.filterbank().filter_count;
  const size_t frames_per_tile = std::min(framing_.frame_count, GetFramesPerTile(kTileBytes, mel_count));
  auto* const batch_energies = Allocate<Float4>(mel_count);
  auto* const energies = Allocate<float>(RoundUp(frames_per_tile, kBatchSize) * mel_count + kBatchSize);
  Writer<float> writer(y, frames_per_tile * mel_count);
  ForEachTile(framing_.frame_count, frames_per_tile, [&](size_t first, size_t count) {
    reader_.ForEachBatch(first, count, [&](const FrameBatch& batch, size_t index) {
      float* const rows = energies + index * mel_count;
      if (batch.count == 1) return ComputeBatch(batch, rows, 1);
      ComputeBatch(batch, reinterpret_cast<float*>(batch_energies), kBatchSize);
      TransposeToRows(batch_energies, mel_count, rows);
    });
    ApplyLogTransform(energies, count * mel_count, transform, writer.Begin(first * mel_count));
    writer.Commit(count * mel_count);
  });
}

}  // namespace tensorlane::audio
