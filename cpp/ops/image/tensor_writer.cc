#include "ops/image/tensor_writer.h"

#include <algorithm>
#include <cassert>

#include "core/copy.h"

namespace tensorlane::image {

TensorWriter::TensorWriter(const Geometry& geometry, const PixelOptions& options, const Normalization& normalization,
                           PixelFormat format, bool is_bgr, const Sink& sink)
    : geometry_(geometry),
      width_(geometry.x.tensor_size),
      height_(geometry.y.tensor_size),
      plane_count_(options.layout == TensorLayout::kNchw ? options.GetChannelCount() : 1),
      values_per_pixel_(options.GetChannelCount() / plane_count_),
      converter_(options, normalization, format, is_bgr, std::min(width_, kMaxBandWidth), sink.count()),
      tile_pixel_count_(
          std::min(std::max(kMaxBandWidth, kTileBytes / converter_.pixel_bytes()), plane_count_ * width_ * height_)),
      writer_(sink, converter_.dtype(), tile_pixel_count_ * values_per_pixel_) {
  assert(sink.count() > 0);
  if (tile_pixel_count_ * values_per_pixel_ == sink.count()) whole_tensor_ = static_cast<uint8_t*>(writer_.Begin(0));
  if (geometry.x.content.size() == geometry.x.tensor_size && geometry.y.content.size() == geometry.y.tensor_size)
    return;

  const size_t max_width = std::min(width_, kMaxBandWidth);
  const size_t max_row_bytes = max_width * converter_.pixel_bytes();
  const uint8_t pad_value = options.pad_value;
  pad_pixels_ = Allocate<uint8_t>(format.GetStride(max_width));
  FillElements(pad_pixels_, format.GetStride(max_width), &pad_value, 1);
  zero_row_ = Allocate<uint8_t>(max_row_bytes);
  converter_.FillZeros(max_width, zero_row_);
  for (size_t plane = 0; plane < plane_count_; ++plane) padding_rows_[plane] = Allocate<uint8_t>(max_row_bytes);
}

void TensorWriter::BeginStrip(IndexRange strip) {
  assert(strip.size() <= kMaxBandWidth);
  const size_t pixel_bytes = converter_.pixel_bytes();
  const IndexRange content = ClampRange(geometry_.x.content, strip);
  strip_ = strip;
  content_ = {content.begin - strip.begin, content.end - strip.begin};
  row_bytes_ = strip.size() * pixel_bytes;
  if (!zero_row_) return;

  const IndexRange canvas = ClampRange(geometry_.x.canvas, strip);
  for (size_t plane = 0; plane < plane_count_; ++plane) {
    CopyRows(padding_rows_[plane], 0, zero_row_, 0, row_bytes_, 1);
    converter_.ConvertRows(plane, &pad_pixels_, 1, canvas.size(),
                           padding_rows_[plane] + (canvas.begin - strip.begin) * pixel_bytes, 0);
  }
  const IndexRange canvas_rows = ClampRange(geometry_.y.canvas, {0, height_});
  IndexRange content_rows = ClampRange(geometry_.y.content, canvas_rows);
  if (content.size() == 0) content_rows.end = content_rows.begin;
  uint8_t* const zero_rows[] = {zero_row_, zero_row_, zero_row_};
  WriteRows({0, canvas_rows.begin}, nullptr, zero_rows);
  WriteRows({canvas_rows.begin, content_rows.begin}, nullptr, padding_rows_);
  WriteRows({content_rows.end, canvas_rows.end}, nullptr, padding_rows_);
  WriteRows({canvas_rows.end, height_}, nullptr, zero_rows);
}

void TensorWriter::FillTile(size_t plane, const uint8_t* const* rows, size_t height, const uint8_t* padding,
                            uint8_t* output) const {
  const size_t begin = content_.begin * converter_.pixel_bytes();
  const size_t end = content_.end * converter_.pixel_bytes();
  converter_.ConvertRows(plane, rows, height, content_.size(), output + begin, strip_.size());
  if (content_.size() == strip_.size()) return;
  CopyRows(output, row_bytes_, padding, 0, begin, height);
  CopyRows(output + end, row_bytes_, padding + end, 0, row_bytes_ - end, height);
}

void TensorWriter::WriteRows(IndexRange rows, const uint8_t* const* pixel_rows, uint8_t* const* padding_rows) {
  // Only whole rows are contiguous in the tensor.
  const size_t tile_height = strip_.size() == width_ ? tile_pixel_count_ / width_ : 1;
  // Calls fill(output) for the tile of `plane` that starts at `row`. A tile that is not written in place has the same
  // address each time, and keeps its values.
  const auto write_tile = [&](size_t plane, size_t row, size_t height, auto fill) {
    const size_t offset = (plane * height_ + rows.begin + row) * width_ + strip_.begin;
    uint8_t* output = whole_tensor_ ? whole_tensor_ + offset * converter_.pixel_bytes()
                                    : static_cast<uint8_t*>(writer_.Begin(offset * values_per_pixel_));
    fill(output);
    if (!whole_tensor_) writer_.Commit(height * strip_.size() * values_per_pixel_);
    return output;
  };
  const uint8_t* previous = nullptr;
  if (pixel_rows) {
    ForEachTile(rows.size(), tile_height, [&](size_t row, size_t height) {
      for (size_t plane = 0; plane < plane_count_; ++plane) {
        previous = write_tile(plane, row, height, [&](uint8_t* output) {
          if (plane == 0 || !converter_.has_equal_planes()) {
            FillTile(plane, pixel_rows + row, height, padding_rows[plane], output);
          } else if (output != previous) {
            CopyRows(output, 0, previous, 0, height * row_bytes_, 1);
          }
        });
      }
    });
    return;
  }
  for (size_t plane = 0; plane < plane_count_; ++plane) {
    ForEachTile(rows.size(), tile_height, [&](size_t row, size_t height) {
      previous = write_tile(plane, row, height, [&](uint8_t* output) {
        if (row == 0 || output != previous) CopyRows(output, row_bytes_, padding_rows[plane], 0, row_bytes_, height);
      });
    });
  }
}

void TensorWriter::Flush() {
  if (whole_tensor_) writer_.Commit(tile_pixel_count_ * values_per_pixel_);
}

}  // namespace tensorlane::image
