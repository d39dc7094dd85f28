#include "ops/pooling/bands.h"

#include <cassert>

#include "core/scratch.h"

namespace tensorlane::pooling {

float GetDivisor(const Axis& axis, int window) {
  return static_cast<float>(
      static_cast<int>(ClipWindow(axis, std::clamp<int64_t>(window, 0, axis.output_size - 1)).size()));
}

std::span<BandRun> CreateBandRuns(const SinglePassTile& tile, int first_row, int end_row, int band_height) {
  const Axis& rows = tile.pool.rows;
  const auto input_height = static_cast<int>(rows.input_size);
  const auto stride = static_cast<int>(rows.stride);
  const int row_count = (band_height - 1) * stride + static_cast<int>(rows.kernel_size);
  assert(tile.slice_count * row_count <= kMaxBandInputRows && end_row - first_row >= band_height);
  // Fewer than kernel_size windows at each end are padded.
  auto* runs = Allocate<BandRun>(2 * rows.kernel_size + 2);
  size_t run_count = 0;
  for (int row = first_row; row < end_row;) {
    row = std::min(row, end_row - band_height);
    const auto start = static_cast<int>(rows.GetWindowStart(row));
    BandRun& run = runs[run_count++];
    for (int i = 0; i < row_count; ++i) {
      const int input_row = std::clamp(start + i, 0, input_height - 1);
      const bool is_zero = tile.divisors && input_row != start + i;
      run.input_offsets[i] = is_zero ? BandRun::kPaddingRow : static_cast<ptrdiff_t>(input_row * tile.input_row_bytes);
    }
    for (int i = row_count; i < tile.slice_count * row_count; ++i) {
      const ptrdiff_t offset = run.input_offsets[i - row_count];
      run.input_offsets[i] = offset < 0 ? offset : offset + static_cast<ptrdiff_t>(tile.GetInputSliceBytes());
    }
    run.output_offset = (row - first_row) * tile.output_row_bytes;
    for (int y = 0; tile.divisors && y < band_height; ++y)
      run.row_divisors[y] = GetDivisor(tile.divisors->rows, row + y);
    const int spare_row_count = input_height - row_count - start;
    const bool is_padded = start < 0 || spare_row_count < 0;
    const int band_count =
        is_padded ? 1 : std::min(end_row - row, spare_row_count / stride + band_height) / band_height;
    run.band_count = band_count;
    row += band_count * band_height;
  }
  return {runs, run_count};
}

}  // namespace tensorlane::pooling
