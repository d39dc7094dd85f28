#include "ops/image/nearest_resizer.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "ops/image/kernels/sample.h"
#include "ops/image/pillow_filter.h"

namespace tensorlane::image {
namespace {

double FloorToPowerOfTwo(double value) { return std::bit_cast<double>(std::bit_cast<uint64_t>(value) >> 52 << 52); }

}  // namespace

NearestIndexer::NearestIndexer(const AxisGeometry& axis)
    : input_size_(axis.cropped_size), step_(axis.IsResized() ? ComputePillowStep(axis) : 1), position_(step_ / 2) {}

// Between two powers of two, every addition but the first adds the same rounded increment, so a run of additions is
// exactly one multiplication.
void NearestIndexer::SeekToOutput(size_t output) {
  if (output < output_) {
    output_ = 0;
    position_ = step_ / 2;
  }
  while (output_ < output) {
    const double limit = 2 * FloorToPowerOfTwo(position_);
    position_ += step_;
    ++output_;
    const double increment = (position_ + step_) - position_;
    const double skip_count =
        std::floor(std::clamp((limit - position_) / increment - 2, 0.0, static_cast<double>(output - output_)));
    position_ += skip_count * increment;
    output_ += static_cast<size_t>(skip_count);
  }
}

void NearestIndexer::ComputeIndices(size_t first_output, std::span<uint32_t> indices) {
  SeekToOutput(first_output);
  double position = position_;
  for (uint32_t& index : indices) {
    index = std::min(static_cast<int64_t>(position), input_size_ - 1);
    position += step_;
  }
  position_ = position;
  output_ += indices.size();
}

NearestResizer::NearestResizer(PixelReader& reader, const Geometry& geometry, size_t max_width)
    : Stage(geometry.x.IsResized() ? GetSampledFormat(reader.format()) : reader.format(), max_width),
      reader_(reader),
      is_width_resized_(geometry.x.IsResized()),
      column_indexer_(geometry.x),
      row_indexer_(geometry.y),
      offsets_(Allocate<uint32_t>(RoundUp(max_width, kBlockSize))) {
  if (is_width_resized_) reader.DeferBlending();
}

void NearestResizer::ComputeColumnOffsets(IndexRange columns) {
  const size_t width = columns.size();
  column_indexer_.ComputeIndices(columns.begin, {offsets_, width});
  cached_columns_ = columns;
  input_columns_ = {offsets_[0], offsets_[width - 1] + size_t{1}};
  const size_t pixel_bytes = reader_.format().pixel_bytes;
  for (size_t i = 0; i < RoundUp(width, kBlockSize); ++i) {
    offsets_[i] = i < width ? (offsets_[i] - input_columns_.begin) * pixel_bytes : 0;
  }
}

Band NearestResizer::Read(IndexRange columns, IndexRange rows) {
  uint32_t index_storage[kBandHeight];
  const std::span indices(index_storage, rows.size());
  row_indexer_.ComputeIndices(rows.begin, indices);
  if (!is_width_resized_) return reader_.ReadRows(columns, indices);

  if (columns != cached_columns_) ComputeColumnOffsets(columns);
  const size_t stride = format_.GetStride(columns.size());
  Band band;
  bool is_opaque = true;
  do {
    band = reader_.ReadRows(input_columns_, indices);
    for (size_t i = 0; i < rows.size(); ++i) {
      if (i > 0 && indices[i] == indices[i - 1]) {
        band[i] = band[i - 1];
        continue;
      }
      uint8_t* output = buffer_ + i * stride;
      is_opaque &= GatherPixels(band[i], reader_.format().pixel_bytes, offsets_, stride, output);
      band[i] = output;
    }
  } while (!is_opaque && reader_.ResumeBlending());
  return band;
}

}  // namespace tensorlane::image
