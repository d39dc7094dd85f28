#include "ops/geometry/warp_source.h"

#include <algorithm>

#include "core/copy.h"
#include "core/scratch.h"

namespace tensorlane::geometry {
namespace {

// The fixed costs of copying a row from a host array and of padding a row, in bytes of a contiguous copy.
constexpr int64_t kRowCopyCostBytes = 1024;
constexpr int64_t kRowPaddingCostBytes = 256;

Range ClipRange(Range range, int64_t size, WarpBorder border) {
  const int64_t min_length = border == WarpBorder::kReplicate ? 1 : 0;
  return {std::clamp<int64_t>(range.begin, 0, size - min_length), std::clamp(range.end, min_length, size)};
}

}  // namespace

WarpSource::WarpSource(const Source& pixels, const ImageLayout& layout, WarpBorder border, uint8_t pad_value)
    : pixels_(pixels), layout_(layout), border_(border), pad_pixel_{pad_value, pad_value, pad_value, pad_value} {
  if (layout.has_alpha) pad_pixel_[layout.channel_count - 1] = 255;
}

PixelBox WarpSource::ClipToImage(const PixelBox& box) const {
  return {ClipRange(box.x, layout_.width, border_), ClipRange(box.y, layout_.height, border_)};
}

bool WarpSource::ShouldCopyGaps(const PixelBox& box) const {
  return layout_.stride_bytes - box.x.size() * layout_.channel_count <= kRowCopyCostBytes;
}

WarpSource::ReadCost WarpSource::EstimateReadCost(const PixelBox& box) const {
  const PixelBox inside = ClipToImage(box);
  ReadCost cost{};
  if (!pixels_.GetDirectPointer() && inside.x.size() > 0) {
    const bool copies_gaps = ShouldCopyGaps(inside);
    cost.scratch_bytes =
        inside.y.size() * (copies_gaps ? layout_.stride_bytes : inside.x.size() * layout_.channel_count);
    cost.equivalent_bytes = cost.scratch_bytes + (copies_gaps ? 1 : inside.y.size()) * kRowCopyCostBytes;
  }
  if (inside != box) {
    const int64_t padded_bytes = box.y.size() * box.x.size() * layout_.channel_count;
    cost.scratch_bytes += padded_bytes;
    cost.equivalent_bytes += padded_bytes + box.y.size() * kRowPaddingCostBytes;
  }
  return cost;
}

PixelView WarpSource::ReadInside(const PixelBox& box) const {
  const size_t stride_bytes = layout_.stride_bytes;
  const size_t offset = box.y.begin * stride_bytes + box.x.begin * layout_.channel_count;
  if (pixels_.GetDirectPointer()) return {static_cast<const uint8_t*>(pixels_.GetDirectPointer(offset)), stride_bytes};
  const size_t row_bytes = box.x.size() * layout_.channel_count;
  const size_t row_count = box.y.size();
  if (ShouldCopyGaps(box)) {
    const size_t length = (row_count - 1) * stride_bytes + row_bytes;
    auto* copy = Allocate<uint8_t>(length);
    pixels_.Copy(offset, length, copy);
    return {copy, stride_bytes};
  }
  auto* copy = Allocate<uint8_t>(row_count * row_bytes);
  pixels_.Copy(offset, row_bytes, copy, row_count, stride_bytes);
  return {copy, row_bytes};
}

PixelView WarpSource::Read(const PixelBox& box) const {
  const PixelBox inside = ClipToImage(box);
  if (inside == box) return ReadInside(box);
  const int64_t pixel_bytes = layout_.channel_count;
  const int64_t stride_bytes = box.x.size() * pixel_bytes;
  auto* padded = Allocate<uint8_t>(box.y.size() * stride_bytes);
  const PixelView source = inside.x.size() > 0 && inside.y.size() > 0 ? ReadInside(inside) : PixelView{};
  const auto source_stride = static_cast<int64_t>(source.stride_bytes);
  // The columns of `box` that lie in the image. With a replicated border, `inside` may lie outside `box`.
  const Range columns{std::clamp<int64_t>(0, box.x.begin, box.x.end),
                      std::clamp<int64_t>(layout_.width, box.x.begin, box.x.end)};
  const bool is_constant = border_ == WarpBorder::kConstant;
  for (int64_t y = box.y.begin; y < box.y.end; ++y) {
    uint8_t* row = padded + (y - box.y.begin) * stride_bytes;
    const auto fill_columns = [&](int64_t begin, int64_t end, const uint8_t* pixel) {
      uint8_t* const row_end = row + (end - box.x.begin) * pixel_bytes;
      for (uint8_t* next = row + (begin - box.x.begin) * pixel_bytes; next < row_end;) {
        for (int channel = 0; channel < layout_.channel_count; ++channel) *next++ = pixel[channel];
      }
    };
    if (!source.pixels || (is_constant && (y < 0 || y >= layout_.height))) {
      fill_columns(box.x.begin, box.x.end, pad_pixel_);
      continue;
    }
    const int64_t source_y = std::clamp(y, inside.y.begin, inside.y.end - 1);
    const uint8_t* source_row = source.pixels + (source_y - inside.y.begin) * source_stride;
    CopyRows(row + (columns.begin - box.x.begin) * pixel_bytes, 0, source_row, 0, columns.size() * pixel_bytes, 1);
    fill_columns(box.x.begin, columns.begin, is_constant ? pad_pixel_ : source_row);
    fill_columns(columns.end, box.x.end, is_constant ? pad_pixel_ : source_row + (inside.x.size() - 1) * pixel_bytes);
  }
  return {padded, static_cast<size_t>(stride_bytes)};
}

}  // namespace tensorlane::geometry
