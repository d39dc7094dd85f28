#include "ops/maps/resize_arg_max.h"

#include <algorithm>
#include <cassert>

#include "core/convert.h"
#include "core/tiles.h"
#include "ops/maps/kernels/band_resizer.h"
#include "ops/maps/kernels/pruned_arg_max.h"
#include "primitives/reduction/arg_max.h"
#include "primitives/reduction/column_kernels.h"

namespace tensorlane::maps {
namespace {

constexpr size_t kTileLength = kTileBytes / sizeof(float);
// Pruning costs a fixed amount per input, so it pays only with more than this many outputs per input.
constexpr double kMinPrunedAreaRatio = 2;
constexpr int64_t kMaxPrunedClassCount = std::max<int64_t>(kTileBytes / 32, 16);

// Resizes every class, one band at a time, into a running argmax.
void ComputeDenseArgMax(const Source& logits, const ResizeGeometry& geometry, size_t class_count, const Sink& sink) {
  constexpr size_t kClassesPerPass = 4;
  const size_t input_width = geometry.x.input_size;
  const size_t output_width = geometry.x.output_size;
  AxisSampler<float> x_sampler(geometry.x, kTileLength / 4, kTileLength / 2);
  AxisSampler<float> y_sampler(geometry.y, kTileLength, geometry.y.input_size);
  const AxisTaps<float>& x = x_sampler.taps();
  const AxisTaps<float>& y = y_sampler.taps();
  const size_t max_input_rows = std::max(y.tap_count, kTileLength / x_sampler.max_input_count());
  const MatrixReader<float> reader(logits, max_input_rows * x_sampler.max_input_count());
  // Taller bands read longer runs of each plane, which the CPU prefetches better.
  const bool is_input_cached = ReadsCachedMemory(reader, logits);
  const size_t band_length = is_input_cached ? kTileLength / 4 : kTileLength;
  const BandLimits limits{band_length / x_sampler.max_output_count(), is_input_cached ? max_input_rows : SIZE_MAX,
                          !reader.IsInPlace() && input_width >= kRunOverheadBytes / sizeof(float)};
  BandResizer<float> resizer(geometry, x_sampler, y_sampler, is_input_cached);
  // The padding keeps the classes in different cache sets.
  const MatrixView<float> resized{Allocate<float>(kClassesPerPass * (band_length + 16)), band_length + 16};
  auto* best_logits = Allocate<float>(band_length);
  auto* best_classes = Allocate<int32_t>(band_length);

  // Returns false only if no resized logit is NaN.
  const auto reduce_band = [&](const Band& band) {
    bool may_contain_nan = false;
    ForEachTile(class_count, kClassesPerPass, [&](size_t first_class, size_t count) {
      for (size_t i = 0; i < count; ++i) {
        const size_t input_row = (first_class + i) * geometry.y.input_size + y.input_begin + band.inputs.begin;
        resizer.ClearCache();
        resizer.ResizeBand(
            band,
            reader.Read({input_row * input_width + x.input_begin, band.inputs.size(), x.input_count, input_width}),
            {resized.GetRow(i), x.output_count});
      }
      may_contain_nan |= ArgMaxColumns(resized.data, resized.stride, count, band.outputs.size() * x.output_count,
                                       first_class, first_class == 0, best_classes, best_logits);
    });
    return may_contain_nan;
  };

  while (x_sampler.ComputeNextChunk()) {
    while (y_sampler.ComputeNextChunk()) {
      bool has_zero_weights = true;
      for (size_t row = 0; row < y.output_count;) {
        const Band band = FindBand(y, row, limits);
        // Without its zero weights, an axis is slower to interpolate, and only infinities and NaN need that.
        if (reduce_band(band) && has_zero_weights) {
          x_sampler.RemoveZeroWeights();
          y_sampler.RemoveZeroWeights();
          has_zero_weights = false;
          continue;
        }
        sink.Write((y.output_begin + row) * output_width + x.output_begin, x.output_count, best_classes,
                   band.outputs.size(), output_width);
        row = band.outputs.end;
      }
    }
  }
}

// Copies blocks of every class, even from a zero-copy tensor, whose planes would compete for the same cache sets.
void ComputePrunedArgMax(const Source& logits, const ResizeGeometry& geometry, size_t class_count, const Sink& sink) {
  // A block should fit the L2 cache, unless that leaves each class short runs.
  const size_t max_block_length = std::clamp(class_count * (kTileBytes / 128), kTileBytes, 4 * kTileBytes);
  // Consecutive blocks share a row, so each should have several.
  constexpr size_t kMinBlockHeight = 6;
  static_assert(kTileBytes >= kMaxPrunedClassCount * kMinBlockHeight * 2);
  const size_t input_width = geometry.x.input_size;
  const size_t output_width = geometry.x.output_size;
  const size_t plane_length = geometry.y.input_size * input_width;
  const size_t block_width = std::min(input_width, max_block_length / (class_count * kMinBlockHeight));
  const size_t block_height = std::min(geometry.y.input_size, max_block_length / (class_count * block_width));

  AxisSampler<float> x_sampler(geometry.x, std::min(kTileLength / 4, max_block_length / class_count), block_width);
  AxisSampler<float> y_sampler(geometry.y, max_block_length / x_sampler.max_output_count(), block_height);
  const AxisTaps<float>& x = x_sampler.taps();
  const AxisTaps<float>& y = y_sampler.taps();
  // An odd number of cache lines.
  const size_t class_stride = RoundUp<size_t>(block_height * block_width, 16) | 16;
  auto* block = Allocate<float>(class_count * class_stride);
  auto* halves = logits.dtype() == DType::kFloat16 ? Allocate<uint16_t>(class_stride) : nullptr;
  const MatrixWriter<int32_t> writer(sink, y_sampler.max_output_count() * x_sampler.max_output_count());

  while (x_sampler.ComputeNextChunk()) {
    x_sampler.RemoveZeroWeights();
    const ScratchScope scope;
    PrunedArgMax arg_max(x, class_count, class_stride);
    // Whole rows are copied if they fit, since they form one run.
    const bool has_whole_rows = block_width == input_width;
    const size_t first_column = has_whole_rows ? 0 : x.input_begin;
    const size_t row_stride = has_whole_rows ? input_width : x.input_count;
    while (y_sampler.ComputeNextChunk()) {
      for (size_t i = 0; i < class_count; ++i) {
        void* plane = block + i * class_stride;
        logits.Copy(i * plane_length + y.input_begin * input_width + first_column, row_stride, halves ? halves : plane,
                    y.input_count, input_width);
        if (halves) Convert(halves, DType::kFloat16, plane, DType::kFloat32, y.input_count * row_stride);
      }
      const MatrixTile tile{y.output_begin * output_width + x.output_begin, y.output_count, x.output_count,
                            output_width};
      arg_max.FindClasses({block + (x.input_begin - first_column), row_stride}, y, writer.Begin(tile));
      writer.Commit(tile);
    }
  }
}

}  // namespace

Status ResizeArgMax(const Source& logits, const ResizeParams& params, Sink classes) {
  assert(logits.dtype() == DType::kFloat32 || logits.dtype() == DType::kFloat16);
  const Dims& shape = logits.shape();
  const int rank = shape.size();
  TL_REQUIRE((rank == 3 || (rank == 4 && shape[0] == 1)) && logits.count() > 0,
             "logits must have shape [C, H, W] or [1, C, H, W], with no size 0, received {}", shape);
  TL_ASSIGN_OR_RETURN(geometry, PlanResize(shape, params, ResizeMode::kBilinear));
  const int64_t class_count = shape[rank - 3];
  if (geometry.x.IsIdentity() && geometry.y.IsIdentity()) {
    const Source planes(logits.input(), logits.dtype(), {class_count, params.height, params.width},
                        logits.GetDirectPointer());
    return ArgMax(planes, 0, false, classes);
  }
  TL_TRY(classes.Open(DType::kInt32, {params.height, params.width}));
  const bool prunes = geometry.x.ComputeStep() * geometry.y.ComputeStep() * kMinPrunedAreaRatio < 1 &&
                      class_count <= kMaxPrunedClassCount;
  (prunes ? ComputePrunedArgMax : ComputeDenseArgMax)(logits, geometry, class_count, classes);
  return {};
}

}  // namespace tensorlane::maps
