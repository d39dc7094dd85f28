#include "ops/pooling/wide_average.h"

#include "ops/pooling/axis_pass.h"
#include "ops/pooling/bands.h"
#include "ops/pooling/divisors.h"
#include "ops/pooling/kernels/scan.h"
#include "ops/pooling/kernels/wide_sum.h"

namespace tensorlane::pooling {
namespace {

// The outputs per kernel call, so that its buffers stay in the L1 cache. Scaled, like the tiles, for fuzzing.
constexpr size_t kMaxChunkLength = kTileBytes / 32;

// Sums along the rows of `tile`, with `row_step` bytes between the results and zeros in the gaps.
const uint8_t* SumRows(const Pool2d& tile, const void* input, size_t row_bytes, size_t row_step) {
  const size_t gap_bytes = row_step - row_bytes;
  const auto height = static_cast<size_t>(tile.rows.output_size);
  const size_t row_count = tile.plane_count * height;
  const size_t overrun_bytes = GetWideSumOverrun(tile.channel_count) * sizeof(float);
  auto* buffer = Allocate<uint8_t>(gap_bytes + row_count * row_step + overrun_bytes);
  const Loop planes = {tile.plane_count, static_cast<size_t>(tile.rows.input_size) * row_bytes, height * row_step};
  ReductionRunner runner(kSumFloat32);
  RunPass(runner, {tile.rows, planes, row_bytes, static_cast<const uint8_t*>(input), buffer + gap_bytes, row_step});
  FillIdentity(kSumFloat32.identity, buffer, gap_bytes, row_count + 1, row_step);
  return buffer + gap_bytes;
}

}  // namespace

bool IsWideAverage(const Pool2d& tile) {
  constexpr int64_t kMinKernelSize = 6;
  constexpr int64_t kMaxKernelSize = 128;
  constexpr size_t kMaxChannelCount = 8;
  // Shorter rows are faster concatenated. Scaled, like the tiles, for fuzzing.
  constexpr int64_t kMinWidth = 4 + kTileBytes / 512;
  const Axis& columns = tile.columns;
  return columns.stride == 1 && columns.kernel_size >= kMinKernelSize && columns.kernel_size <= kMaxKernelSize &&
         tile.channel_count <= kMaxChannelCount && std::min(columns.input_size, columns.output_size) >= kMinWidth &&
         columns.GetSpan() <= columns.GetMaxPaddedSpan();
}

bool WriteWideAverages(const Pool2d& tile, const Pool2d& divisors, const void* input, const Region& region,
                       const Sink& y) {
  const Axis& columns = tile.columns;
  const size_t channel_count = tile.channel_count;
  const size_t pixel_bytes = channel_count * sizeof(float);
  const size_t row_bytes = static_cast<size_t>(columns.input_size) * pixel_bytes;
  const auto padding = static_cast<size_t>(std::max(columns.GetBeginPadding(), columns.GetEndPadding()));
  const size_t row_step = row_bytes + RoundUp(padding * pixel_bytes, kVectorBytes);
  const uint8_t* row = SumRows(tile, input, row_bytes, row_step) - columns.GetBeginPadding() * pixel_bytes;

  const size_t overrun = GetWideSumOverrun(channel_count);
  const size_t row_length = static_cast<size_t>(columns.output_size) * channel_count;
  Axes divisor_axes;
  divisor_axes.push_back(divisors.columns);
  divisor_axes.push_back(Axis::CreateIdentity(static_cast<int64_t>(channel_count)));
  const auto* column_divisors =
      static_cast<const float*>(DivisorTable(DType::kFloat32, row_length + overrun).GetDivisors(divisor_axes));
  void* direct = y.dtype() == DType::kFloat32 ? region.GetOverrunSafePointer(y, overrun * sizeof(float)) : nullptr;
  float* averages = direct ? static_cast<float*>(direct) : Allocate<float>(region.count() + overrun);

  const auto kernel_size = static_cast<size_t>(columns.kernel_size);
  const size_t chunk_length = std::min(row_length, kMaxChunkLength);
  const size_t buffer_length = chunk_length + kernel_size * channel_count + overrun;
  WideSumParams params = {.input = nullptr,
                          .output = averages,
                          .output_length = 0,
                          .channel_count = channel_count,
                          .kernel_size = kernel_size,
                          .column_divisors = nullptr,
                          .row_divisor = 1,
                          .group_sums = Allocate<float>(buffer_length),
                          .last_group_sums = Allocate<float>(buffer_length)};
  bool may_be_non_finite = false;
  for (size_t plane = 0; plane < tile.plane_count; ++plane) {
    for (int64_t window = 0; window < tile.rows.output_size; ++window, row += row_step) {
      params.row_divisor = GetDivisor(divisors.rows, static_cast<int>(window));
      for (size_t offset = 0; offset < row_length; offset += chunk_length, params.output += params.output_length) {
        params.input = reinterpret_cast<const float*>(row) + offset;
        params.output_length = std::min(chunk_length, row_length - offset);
        params.column_divisors = column_divisors + offset;
        may_be_non_finite |= AverageWideWindows(params);
      }
    }
  }
  const bool is_finite = !may_be_non_finite || AreAllFinite(averages, region.count());
  region.Write(y, averages, DType::kFloat32);
  return is_finite;
}

}  // namespace tensorlane::pooling
