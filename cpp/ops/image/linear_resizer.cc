#include "ops/image/linear_resizer.h"

#include <algorithm>
#include <cassert>

#include "ops/image/kernels/linear_taps.h"
#include "ops/image/kernels/rgba.h"
#include "ops/image/kernels/sample.h"

namespace tensorlane::image {
namespace {

// OpenCV's two divisions, on which the last bit of a pixel depends.
double ComputeStep(const AxisGeometry& axis) {
  return 1 / (static_cast<double>(axis.resized_size) / static_cast<double>(axis.cropped_size));
}

PixelFormat GetResizedFormat(PixelFormat format, const AxisGeometry& x, bool is_planar) {
  if (!x.IsResized()) return format;
  return is_planar ? PixelFormat{1, format.GetChannelCount()} : GetSampledFormat(format);
}

}  // namespace

LinearResizer::LinearResizer(PixelReader& reader, const Geometry& geometry, size_t max_width, bool prefers_planes)
    : Stage(GetResizedFormat(reader.format(), geometry.x, prefers_planes), max_width),
      reader_(reader),
      geometry_(geometry),
      cached_format_(GetResizedFormat(reader.format(), geometry.x, true)),
      row_step_(ComputeStep(geometry.y)),
      offsets_(Allocate<uint32_t>(RoundUp(max_width, kBlockSize))),
      weights_(Allocate<WeightPair>(RoundUp(max_width, kBlockSize))),
      shuffles_(Allocate<uint32_t>(RoundUp(max_width, kBlockSize))),
      planar_row_(Allocate<uint8_t>(cached_format_.GetStride(max_width))),
      row_cache_{Allocate<int16_t>(cached_format_.GetStride(max_width)),
                 Allocate<int16_t>(cached_format_.GetStride(max_width))} {
  if (geometry.x.IsResized()) reader.DeferBlending();
}

void LinearResizer::PlanColumns(IndexRange columns) {
  cached_columns_ = input_columns_ = columns;
  cached_rows_ = {kNoRow, kNoRow};
  if (!geometry_.x.IsResized()) return;

  const size_t pixel_bytes = reader_.format().pixel_bytes;
  input_columns_ = ComputeColumnTaps(columns, ComputeStep(geometry_.x), static_cast<int32_t>(geometry_.x.cropped_size),
                                     pixel_bytes, offsets_, weights_);
  has_shuffles_ = pixel_bytes == 1 && CreateTapShuffles(offsets_, RoundUp(columns.size(), kBlockSize), shuffles_);
}

bool LinearResizer::ResizeRow(const uint8_t* pixels, size_t plane_stride, int16_t* output) const {
  if (cached_format_.plane_count == 3) {
    return InterpolateColorColumns(pixels, reader_.format().pixel_bytes, offsets_, weights_, plane_stride, output);
  }
  if (geometry_.x.IsResized()) {
    InterpolateGrayColumns(pixels, offsets_, has_shuffles_ ? shuffles_ : nullptr, weights_, plane_stride, output);
  } else {
    WidenRow(pixels, plane_stride, output);
  }
  return true;
}

void LinearResizer::ReadInto(IndexRange columns, IndexRange rows, uint8_t* output) {
  static_assert(kBandHeight % kBlockSize == 0);
  const size_t height = rows.size();
  assert(height <= kBandHeight);
  if (columns != cached_columns_) PlanColumns(columns);
  int32_t upper_rows[kBandHeight];
  WeightPair row_weights[kBandHeight];
  ComputeRowTaps(rows, row_step_, upper_rows, row_weights);

  // Lists the input rows that will miss the cache, in order, so that they can be read a band at a time.
  const auto last_row = static_cast<int32_t>(geometry_.y.cropped_size - 1);
  uint32_t tap_rows[kBandHeight][2];
  uint32_t missing_rows[2 * kBandHeight];
  size_t missing_count = 0;
  std::array<uint32_t, 2> future_rows = cached_rows_;
  for (size_t i = 0; i < height; ++i) {
    const int32_t upper_row = std::min(upper_rows[i], last_row);
    tap_rows[i][0] = std::max(upper_row, 0);
    // A second row of weight 0 is not read.
    tap_rows[i][1] = row_weights[i].second == 0 ? tap_rows[i][0] : std::min(upper_row + 1, last_row);
    for (const uint32_t row : tap_rows[i]) {
      if (future_rows[row % 2] != row) missing_rows[missing_count++] = future_rows[row % 2] = row;
    }
  }

  const size_t plane_stride = cached_format_.GetPlaneStride(columns.size());
  const bool interleaves = format_.plane_count != cached_format_.plane_count;
  const size_t stride = format_.GetStride(columns.size());
  Band band;
  size_t cursor = 0;
  for (size_t i = 0; i < height; ++i) {
    for (const uint32_t row : tap_rows[i]) {
      if (cached_rows_[row % 2] == row) continue;
      cached_rows_[row % 2] = row;
      const size_t band_index = cursor % kBandHeight;
      const size_t band_begin = cursor++ - band_index;
      const std::span band_rows(missing_rows + band_begin, std::min(kBandHeight, missing_count - band_begin));
      if (band_index == 0) band = reader_.ReadRows(input_columns_, band_rows);
      while (!ResizeRow(band[band_index], plane_stride, row_cache_[row % 2]) && reader_.ResumeBlending()) {
        band = reader_.ReadRows(input_columns_, band_rows);
      }
    }
    InterpolateRows(row_cache_[tap_rows[i][0] % 2], row_cache_[tap_rows[i][1] % 2], row_weights[i],
                    cached_format_.plane_count * plane_stride, interleaves ? planar_row_ : output + i * stride);
    if (interleaves) InterleavePlanes(planar_row_, plane_stride, columns.size(), output + i * stride);
  }
}

}  // namespace tensorlane::image
