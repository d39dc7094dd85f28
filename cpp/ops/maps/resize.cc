#include "ops/maps/resize.h"

#include <algorithm>
#include <cassert>

#include "core/scratch.h"
#include "ops/maps/kernels/band_resizer.h"

namespace tensorlane::maps {
namespace {

template <class T>
void ResizePlanes(const Source& input, const ResizeGeometry& geometry, const Sink& output) {
  constexpr size_t kTileLength = kTileBytes / sizeof(T);
  // More than a tile, so that the horizontal pass gets several rows of a wide plane per call.
  constexpr size_t kBandLength = 4 * kTileLength;
  const size_t input_width = geometry.x.input_size;
  const size_t input_height = geometry.y.input_size;
  const size_t output_width = geometry.x.output_size;
  const size_t output_height = geometry.y.output_size;
  const size_t plane_count = input.count() / (input_width * input_height);

  AxisSampler<T> x_sampler(geometry.x, kTileLength / 4, kTileLength / 2);
  AxisSampler<T> y_sampler(geometry.y, kTileLength, input_height);
  const AxisTaps<T>& x = x_sampler.taps();
  const AxisTaps<T>& y = y_sampler.taps();
  const size_t max_input_rows = std::max(kMaxTapCount, kBandLength / x_sampler.max_input_count());
  const size_t max_output_rows = kBandLength / x_sampler.max_output_count();
  // Small planes share a tile, each as a single band.
  const size_t batch_size =
      std::max<size_t>(std::min(max_input_rows / input_height, max_output_rows / output_height), 1);
  const MatrixReader<T> reader(input, max_input_rows * x_sampler.max_input_count());
  const MatrixWriter<T> writer(output, kBandLength);
  const BandLimits limits{max_output_rows, max_input_rows,
                          batch_size == 1 && !reader.IsInPlace() && input_width >= kRunOverheadBytes / sizeof(T)};
  BandResizer<T> resizer(geometry, x_sampler, y_sampler, ReadsCachedMemory(reader, input));

  while (x_sampler.ComputeNextChunk()) {
    while (y_sampler.ComputeNextChunk()) {
      for (size_t plane = 0; plane < plane_count; plane += batch_size) {
        const size_t last_in_batch = std::min(batch_size, plane_count - plane) - 1;
        for (size_t row = 0; row < y.output_count;) {
          const Band band = FindBand(y, row, limits);
          const size_t input_row = plane * input_height + y.input_begin + band.inputs.begin;
          const size_t output_row = plane * output_height + y.output_begin + row;
          const auto source =
              reader.Read({input_row * input_width + x.input_begin, last_in_batch * input_height + band.inputs.size(),
                           x.input_count, input_width});
          const MatrixTile tile{output_row * output_width + x.output_begin,
                                last_in_batch * output_height + band.outputs.size(), x.output_count, output_width};
          const auto destination = writer.Begin(tile);
          if (row == 0) {
            resizer.ResizeBands(band, last_in_batch + 1, source, input_height, destination, output_height);
          } else {
            assert(last_in_batch == 0);
            resizer.ResizeBand(band, source, destination);
          }
          writer.Commit(tile);
          row = band.outputs.end;
        }
      }
    }
  }
}

}  // namespace

Status Resize(const Source& input, const ResizeParams& params, ResizeMode mode, Sink output) {
  assert(IsFloat(input.dtype()));
  Dims shape = input.shape();
  const int rank = shape.size();
  TL_REQUIRE(rank >= 2 && shape[rank - 2] > 0 && shape[rank - 1] > 0,
             "x must have shape [..., H, W] with H and W at least 1, received {}", shape);
  TL_ASSIGN_OR_RETURN(geometry, PlanResize(shape, params, mode));
  shape[rank - 2] = params.height;
  shape[rank - 1] = params.width;
  TL_TRY(output.Open(input.dtype(), shape));
  if (output.count() == 0) return {};
  if (geometry.x.IsIdentity() && geometry.y.IsIdentity()) {
    output.CopyFrom(0, input, 0, input.count());
    return {};
  }
  for (AxisGeometry* axis : {&geometry.x, &geometry.y}) {
    if (axis->IsIdentity()) axis->mode = ResizeMode::kNearest;
  }
  (input.dtype() == DType::kFloat64 ? ResizePlanes<double> : ResizePlanes<float>)(input, geometry, output);
  return {};
}

}  // namespace tensorlane::maps
