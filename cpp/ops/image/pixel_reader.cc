#include "ops/image/pixel_reader.h"

#include <algorithm>
#include <cassert>

#include "core/tiles.h"
#include "ops/image/kernels/color.h"

namespace tensorlane::image {
namespace {

// Copying a gap of this size from a host array costs about as much as one more call to the host.
constexpr size_t kMaxGapBytes = kTileBytes / 32;

PixelFormat GetOutputFormat(const ImageLayout& layout, const PixelOptions& options) {
  if (options.channels == Channels::kGray) return {1};
  if (layout.channel_count != 2) return {static_cast<size_t>(layout.channel_count)};
  const Color color = options.background.value_or(Color{});
  return {color.red == color.green && color.green == color.blue ? size_t{1} : size_t{4}};
}

const uint8_t* GetWholeImage(const Source& image) {
  // One copy of a small image costs less than one per band.
  if (image.count() <= kTileBytes / 2) return ReadAll<uint8_t>(image);
  return static_cast<const uint8_t*>(image.GetDirectPointer());
}

}  // namespace

PixelReader::PixelReader(const Source& image, const ImageLayout& layout, const Geometry& geometry,
                         const PixelOptions& options, size_t max_width)
    : Stage(GetOutputFormat(layout, options), max_width),
      image_(image),
      layout_(layout),
      pixels_(GetWholeImage(image)),
      crop_offset_(geometry.y.crop_begin * layout.stride_bytes + geometry.x.crop_begin * layout.channel_count),
      blends_(options.background && layout.has_alpha),
      fetched_rows_(pixels_ ? nullptr
                            : Allocate<uint8_t>(kBandHeight * (max_width * layout.channel_count + kMaxGapBytes))),
      color_row_(Allocate<uint8_t>(RoundUp(max_width, kBlockSize) * 4)) {
  if (const auto& color = options.background) {
    background_ = layout.is_bgr ? color->blue | color->green << 8 | color->red << 16
                                : color->red | color->green << 8 | color->blue << 16;
  }
}

Band PixelReader::FetchRows(IndexRange columns, std::span<const uint32_t> rows) {
  assert(rows.size() <= kBandHeight && std::ranges::is_sorted(rows));
  const size_t stride = layout_.stride_bytes;
  const size_t column_offset = crop_offset_ + columns.begin * layout_.channel_count;
  const size_t row_bytes = columns.size() * layout_.channel_count;
  Band band;
  if (pixels_) {
    for (size_t i = 0; i < rows.size(); ++i) band[i] = pixels_ + column_offset + rows[i] * stride;
    return band;
  }
  uint8_t* run = fetched_rows_;
  for (size_t i = 0; i < rows.size();) {
    // Rows with small gaps between them are copied as one run.
    const size_t first_row = rows[i];
    size_t end = i + 1;
    while (end < rows.size() && (rows[end] - rows[end - 1]) * stride <= row_bytes + kMaxGapBytes) ++end;
    const size_t run_bytes = (rows[end - 1] - first_row) * stride + row_bytes;
    image_.Copy(column_offset + first_row * stride, run_bytes, run);
    for (; i < end; ++i) band[i] = run + (rows[i] - first_row) * stride;
    run += run_bytes;
  }
  return band;
}

const uint8_t* PixelReader::ConvertRow(const uint8_t* pixels, size_t width, uint8_t* output) {
  size_t pixel_bytes = layout_.channel_count;
  uint8_t* color_output = format_.pixel_bytes == 1 ? color_row_ : output;
  if (pixel_bytes == 2) {
    ExpandGrayAlpha(pixels, width, color_output);
    pixels = color_output;
    pixel_bytes = 4;
  }
  if (blends_ && !IsOpaque(pixels, width)) {
    BlendOverColor(pixels, width, background_, color_output);
    pixels = color_output;
  }
  if (pixel_bytes == format_.pixel_bytes) return pixels;
  ConvertToGray(pixels, width, pixel_bytes, layout_.is_bgr, output);
  return output;
}

Band PixelReader::ReadRows(IndexRange columns, std::span<const uint32_t> rows) {
  Band band = FetchRows(columns, rows);
  const bool has_output_format = std::cmp_equal(layout_.channel_count, format_.pixel_bytes);
  if (has_output_format && (!blends_ || is_blending_deferred_)) return band;
  const size_t stride = format_.GetStride(columns.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    const bool is_repeated = i > 0 && rows[i] == rows[i - 1];
    band[i] = is_repeated ? band[i - 1] : ConvertRow(band[i], columns.size(), buffer_ + i * stride);
  }
  return band;
}

Band PixelReader::Read(IndexRange columns, IndexRange rows) {
  uint32_t indices[kBandHeight];
  for (size_t i = 0; i < rows.size(); ++i) indices[i] = rows.begin + i;
  return ReadRows(columns, {indices, rows.size()});
}

}  // namespace tensorlane::image
