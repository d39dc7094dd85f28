#include "ops/pooling/find_peaks.h"

#include <cmath>

#include "core/tiles.h"
#include "core/validation.h"
#include "ops/pooling/kernels/peak.h"
#include "ops/pooling/max_driver.h"
#include "primitives/selection/top_k_selector.h"

namespace tensorlane::pooling {
namespace {

Status CheckPeakOptions(const Dims& shape, const PeakOptions& options) {
  TL_REQUIRE(shape.size() == 3 || (shape.size() == 4 && shape[0] == 1),
             "heatmap must have shape [C, H, W] or [1, C, H, W], received {}", shape);
  TL_REQUIRE(options.kernel_size > 0 && options.kernel_size % 2 == 1,
             "kernelSize must be odd and positive, received {}", options.kernel_size);
  TL_REQUIRE(!std::isnan(options.threshold), "threshold must be a number other than NaN, received NaN");
  return RequireAtLeast("maxPeaks", options.max_peaks, 0);
}

Axis CreateCenteredAxis(int64_t size, int64_t kernel_size) {
  const int64_t radius = std::min(kernel_size / 2, size - 1);
  return {.input_size = size,
          .output_size = size,
          .kernel_size = 2 * radius + 1,
          .stride = 1,
          .dilation = 1,
          .origin = -radius};
}

// If few elements of a tile are above the running threshold, only their windows are checked. Otherwise the tile is
// compared with its max filter.
class PeakDriver final : public MaxDriver {
 public:
  PeakDriver(const Source& heatmap, DType dtype, const Axes& axes, const std::optional<SinglePassPool>& single_pass)
      : MaxDriver(heatmap, dtype, axes, dtype == DType::kFloat32 ? kMaxFloat32 : kMaxFloat64, single_pass,
                  {.target_bytes = kTileBytes, .has_contiguous_output = true}),
        indices_(Allocate<uint32_t>(GetMaxOutputCount() + kCandidateOverrun)),
        scores_(Allocate<double>(GetMaxOutputCount())) {}

  // Pushes the current tile's peaks in memory order.
  void PushPeaks(double threshold, TopKSelector& selector) {
    const size_t count = FindTilePeaks(std::max(threshold, selector.GetScoreThreshold()));
    for (size_t i = 0; i < count; ++i) selector.Push(scores_[i], static_cast<int32_t>(output().first() + indices_[i]));
  }

 private:
  // Fills `indices_` and `scores_`, and returns the peak count.
  size_t FindTilePeaks(double threshold) {
    const ScratchScope scope;
    const size_t count = output().count();
    const OutputBuffer buffer = {AllocateWithOverrun(count * GetElementSize(dtype())), true};
    const InputTile tile = GetInputTile();
    const void* values = nullptr;
    const void* maxima = nullptr;
    if (SplitsWindows() || !tile.region.IsContiguous()) {
      maxima = ComputeMaxima(buffer);
      values = output().Read(input(), dtype());
    } else {
      const auto* elements = static_cast<const uint8_t*>(Load(tile.region));
      const size_t offset = output().first() - tile.region.first();
      values = elements + offset * GetElementSize(dtype());
      if (threshold > -INFINITY) {
        const size_t max_count = count / GetWindowCheckCost(tile.axes);
        const size_t candidate_count =
            FindPeakCandidates(values, nullptr, dtype(), count, threshold, max_count, indices_);
        if (candidate_count <= max_count) return KeepWindowMaxima(tile.axes, elements, offset, candidate_count);
      }
      maxima = ComputeMaxima(tile, elements, buffer);
    }
    const size_t peak_count = FindPeakCandidates(values, maxima, dtype(), count, threshold, count, indices_);
    for (size_t i = 0; i < peak_count; ++i) scores_[i] = GetScore(values, indices_[i]);
    return peak_count;
  }

  // The time to check one window, as a number of max filter outputs.
  static size_t GetWindowCheckCost(const Axes& axes) {
    const int64_t vector_count = axes[1].kernel_size * CeilDiv<int64_t>(axes[2].kernel_size, 4);
    return std::min<int64_t>(20 + vector_count, INT32_MAX);
  }

  double GetScore(const void* values, size_t index) const {
    return dtype() == DType::kFloat32 ? static_cast<const float*>(values)[index]
                                      : static_cast<const double*>(values)[index];
  }

  // `offset` is the index in `elements` of the tile's first output.
  size_t KeepWindowMaxima(const Axes& axes, const uint8_t* elements, size_t offset, size_t candidate_count) {
    const size_t height = axes[1].input_size;
    const size_t width = axes[2].input_size;
    const size_t row_radius = axes[1].kernel_size / 2;
    const size_t column_radius = axes[2].kernel_size / 2;
    size_t peak_count = 0;
    for (size_t i = 0; i < candidate_count; ++i) {
      const size_t index = offset + indices_[i];
      const size_t row = index / width % height;
      const size_t column = index % width;
      const size_t top = std::min(row, row_radius);
      const size_t left = std::min(column, column_radius);
      const double score = GetScore(elements, index);
      indices_[peak_count] = indices_[i];
      scores_[peak_count] = score;
      peak_count += IsWindowMaximum(elements + (index - top * width - left) * GetElementSize(dtype()), dtype(),
                                    top + std::min(height - row, row_radius + 1),
                                    left + std::min(width - column, column_radius + 1), width, score);
    }
    return peak_count;
  }

  uint32_t* indices_;
  double* scores_;
};

void PushAllPeaks(const Source& heatmap, const PeakOptions& options, TopKSelector& selector) {
  const Dims& shape = heatmap.shape();
  Axes axes;
  axes.push_back(Axis::CreateIdentity(shape[shape.size() - 3]));
  axes.push_back(CreateCenteredAxis(shape[shape.size() - 2], options.kernel_size));
  axes.push_back(CreateCenteredAxis(shape.back(), options.kernel_size));
  const DType dtype = heatmap.dtype() == DType::kFloat64 ? DType::kFloat64 : DType::kFloat32;
  const std::optional<SinglePassPool> single_pass =
      dtype == DType::kFloat32 ? SinglePassPool::Create(kSinglePassMaxFilterFloat32, axes) : std::nullopt;
  PeakDriver driver(heatmap, dtype, axes, single_pass);
  while (driver.Next()) driver.PushPeaks(options.threshold, selector);
}

void WritePeaks(std::span<const ScoredIndex> peaks, int32_t height, int32_t width, const Sink& scores,
                const Sink& positions) {
  const size_t tile_length = std::min(peaks.size(), kTileBytes / (3 * sizeof(int32_t)));
  Writer<double> score_writer(scores, tile_length);
  Writer<int32_t> position_writer(positions, 3 * tile_length);
  ForEachTile(peaks.size(), tile_length, [&](size_t offset, size_t length) {
    double* score = score_writer.Begin(offset);
    int32_t* position = position_writer.Begin(3 * offset);
    for (const ScoredIndex& peak : peaks.subspan(offset, length)) {
      const int32_t row = peak.index / width;
      *score++ = peak.score();
      *position++ = row / height;
      *position++ = row % height;
      *position++ = peak.index - row * width;
    }
    score_writer.Commit(length);
    position_writer.Commit(3 * length);
  });
}

}  // namespace

Status FindPeaks(const Source& heatmap, const PeakOptions& options, Sink scores, Sink positions) {
  const Dims& shape = heatmap.shape();
  TL_TRY(CheckPeakOptions(shape, options));
  TopKSelector selector(options.max_peaks);
  if (heatmap.count() > 0 && options.max_peaks > 0) PushAllPeaks(heatmap, options, selector);
  const std::span<const ScoredIndex> peaks = selector.GetSortedEntries();
  const auto count = static_cast<int64_t>(peaks.size());
  TL_TRY(scores.Open(heatmap.dtype(), {count}));
  TL_TRY(positions.Open(DType::kInt32, {count, 3}));
  WritePeaks(peaks, static_cast<int32_t>(shape[shape.size() - 2]), static_cast<int32_t>(shape.back()), scores,
             positions);
  return {};
}

}  // namespace tensorlane::pooling
