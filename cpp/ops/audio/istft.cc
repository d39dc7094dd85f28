#include "ops/audio/istft.h"

#include <algorithm>
#include <cstring>

#include "core/copy.h"
#include "core/range.h"
#include "core/region.h"
#include "core/tiles.h"
#include "core/validation.h"
#include "core/zeros.h"
#include "ops/audio/kernels/overlap_add.h"
#include "ops/audio/stft_tables.h"
#include "ops/audio/validation.h"

namespace tensorlane::audio {
namespace {

// PyTorch's threshold for the nonzero overlap-add (NOLA) condition.
constexpr float kMinEnvelope = 1e-11F;

// Positions count from the start of the first frame.
struct IstftPlan {
  size_t hop_length;
  size_t frame_count;
  size_t used_frame_count;  // the frames that start before the end of the result
  Range covered;            // the positions of the result that the frames cover; the rest is zeros
  int64_t output_length;
};

Expected<IstftPlan> PlanIstft(const Dims& shape, const Source* window, const IstftOptions& options) {
  const int32_t fft_length = options.fft_length;
  const int64_t hop_length = options.hop_length;
  TL_TRY(RequireInRange("nFft", fft_length, 1, kMaxSpectrumSize));
  TL_TRY(RequireAtLeast("hopLength", hop_length, 1));
  if (window) TL_TRY(ValidateWindow(*window, fft_length));
  const int64_t window_length = window ? window->shape()[0] : fft_length;
  TL_REQUIRE(hop_length <= window_length,
             "hopLength must be at most the window length, {}, for the windows to overlap, received {}", window_length,
             hop_length);
  if (options.length) TL_TRY(RequireAtLeast("length", *options.length, 0));
  const int rank = shape.size();
  TL_REQUIRE((rank == 3 || (rank == 4 && shape[0] == 1)) && shape[rank - 3] == fft_length / 2 + 1 && shape.back() == 2,
             "spectrum must have shape [{}, frames, 2] for nFft {}, received shape {}", fft_length / 2 + 1, fft_length,
             shape);
  const int64_t frame_count = shape[rank - 2];
  const int64_t padding = options.center ? fft_length / 2 : 0;
  const int64_t padded_length = frame_count == 0 ? padding : (frame_count - 1) * hop_length + fft_length;
  const int64_t output_length = options.length ? *options.length : std::max<int64_t>(padded_length - 2 * padding, 0);
  const Range covered{padding, std::min(padding + output_length, padded_length)};
  const int64_t used_frame_count = covered.size() == 0 ? 0 : std::min(frame_count, CeilDiv(covered.end, hop_length));
  return IstftPlan{static_cast<size_t>(hop_length), static_cast<size_t>(frame_count),
                   static_cast<size_t>(used_frame_count), covered, output_length};
}

// The overlap-added squared window, in blocks of one hop. The blocks between its two ends are equal, so only one of
// them is stored.
class WindowEnvelope {
 public:
  WindowEnvelope(const IstftPlan& plan, const float* window, size_t fft_length)
      : plan_(plan), stored_frame_count_(std::min(plan.used_frame_count, CeilDiv(fft_length, plan.hop_length) + 1)) {
    const size_t length = stored_frame_count_ * plan.hop_length + fft_length;
    values_ = AllocateZeros<float>(length + plan.hop_length + kBatchSize);
    for (size_t i = 0; i < stored_frame_count_; ++i) {
      AddWindowedFrame(window, window, fft_length, values_ + i * plan.hop_length);
    }
    const auto begin = static_cast<size_t>(plan.covered.begin);
    const auto omitted_length = static_cast<int64_t>(uint64_t{GetOmittedCount()} * plan.hop_length);
    const auto end = static_cast<size_t>(plan.covered.end - omitted_length);
    const size_t steady_end = GetOmittedCount() > 0 ? stored_frame_count_ * plan.hop_length : 0;
    is_invertible_ = AreAllAbove(values_ + begin, std::max(end, steady_end) - begin, kMinEnvelope);
    InvertInPlace(1 / static_cast<float>(fft_length), length, values_);
  }

  bool is_invertible() const { return is_invertible_; }

  // 1 / (fft_length * envelope)
  const float* GetReciprocalBlock(size_t block) const {
    if (block >= stored_frame_count_) {
      block = block < plan_.used_frame_count ? stored_frame_count_ - 1 : block - GetOmittedCount();
    }
    return values_ + block * plan_.hop_length;
  }

 private:
  size_t GetOmittedCount() const { return plan_.used_frame_count - stored_frame_count_; }

  const IstftPlan& plan_;
  size_t stored_frame_count_;
  float* values_;
  bool is_invertible_;
};

// The bins of consecutive frames, as float32.
struct SpectrumTile {
  const float* bins;
  size_t bin_stride;
};

// Unless the spectrum is zero-copy, this allocates the tile.
SpectrumTile ReadFrames(const Source& spectrum, const IstftPlan& plan, size_t bin_count, size_t first, size_t count) {
  if (spectrum.dtype() == DType::kFloat32 && spectrum.GetDirectPointer()) {
    return {static_cast<const float*>(spectrum.GetDirectPointer(2 * first)), 2 * plan.frame_count};
  }
  Region region;
  region.AddAxis(bin_count, 0, bin_count);
  region.AddAxis(2 * plan.frame_count, 2 * first, 2 * count);
  return {static_cast<const float*>(region.Read(spectrum, DType::kFloat32)), 2 * count};
}

}  // namespace

Status Istft(const Source& spectrum, const Source* window, const IstftOptions& options, TableCache cache, Sink y) {
  TL_ASSIGN_OR_RETURN(plan, PlanIstft(spectrum.shape(), window, options));
  TL_TRY(y.Open(DType::kFloat32, {plan.output_length}));
  StftTables tables(options.fft_length);
  TL_TRY(LoadTables(cache, &tables));
  const float zero = 0;
  if (plan.used_frame_count == 0) {
    y.Fill(0, y.count(), &zero);
    return {};
  }

  const RealFft& fft = tables.fft();
  const float* const weights = tables.LoadWindow(window);
  const WindowEnvelope envelope(plan, weights, fft.length());
  TL_REQUIRE(envelope.is_invertible(),
             "window must overlap enough to be non-zero at every sample of the result (the NOLA condition), received "
             "hopLength {} for nFft {} with center {}",
             options.hop_length, options.fft_length, options.center ? "true" : "false");

  const size_t hop_length = plan.hop_length;
  const size_t overlap_length = fft.length() - hop_length;
  // The sums are finished a few frames at a time, while they are in cache.
  const size_t frames_per_step = std::min(plan.used_frame_count, fft.GetMaxFrameCount());
  Complex4* const work = fft.AllocateWork(frames_per_step);
  auto* const sums = AllocateZeros<float>(frames_per_step * hop_length + fft.length() + kBatchSize);
  const auto write_sums = [&](size_t first, size_t count) {
    const bool is_last = first + count == plan.used_frame_count;
    const size_t complete_length = count * hop_length + (is_last ? overlap_length : 0);
    for (size_t offset = 0, block = first; offset < complete_length; offset += hop_length, ++block) {
      MultiplyInPlace(envelope.GetReciprocalBlock(block), hop_length, sums + offset);
    }
    const auto start = static_cast<int64_t>(uint64_t{first} * hop_length);
    const int64_t begin = std::max(start, plan.covered.begin);
    const int64_t end = std::min(start + static_cast<int64_t>(complete_length), plan.covered.end);
    if (begin < end) y.Write(begin - plan.covered.begin, end - begin, sums + (begin - start));
    if (is_last) return;
    std::memmove(sums, sums + complete_length, overlap_length * sizeof(float));
    FillElements(sums + overlap_length, complete_length, &zero, sizeof(zero));
  };
  ForEachTile(plan.used_frame_count, tables.GetFramesPerTile(), [&](size_t first, size_t count) {
    const ScratchScope scope;
    const SpectrumTile tile = ReadFrames(spectrum, plan, fft.bin_count(), first, count);
    ForEachTile(count, frames_per_step, [&](size_t offset, size_t frame_count) {
      fft.AddInverse(tile.bins + 2 * offset, tile.bin_stride, frame_count, weights, hop_length, work, sums);
      write_sums(first + offset, frame_count);
    });
  });
  y.Fill(plan.covered.size(), y.count() - plan.covered.size(), &zero);
  return {};
}

}  // namespace tensorlane::audio
