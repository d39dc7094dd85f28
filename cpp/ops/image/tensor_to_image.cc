#include "ops/image/tensor_to_image.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <span>

#include "core/copy.h"
#include "core/tiles.h"
#include "ops/image/band.h"
#include "ops/image/kernels/look_up.h"
#include "ops/image/kernels/rgba.h"
#include "ops/image/level_reader.h"

namespace tensorlane::image {
namespace {

constexpr size_t kTilePixelCount = kTileBytes / 4;

struct Plan {
  int64_t height;
  int64_t width;
  int64_t channel_count;
};

Expected<Plan> PlanShape(const Dims& shape, TensorLayout layout) {
  const int rank = shape.size();
  if (rank == 2) return Plan{shape[0], shape[1], 1};
  const bool is_nchw = layout == TensorLayout::kNchw;
  if (rank == 3 || (rank == 4 && shape[0] == 1)) {
    const Plan plan = is_nchw ? Plan{shape[rank - 2], shape[rank - 1], shape[rank - 3]}
                              : Plan{shape[rank - 3], shape[rank - 2], shape[rank - 1]};
    if (plan.channel_count == 1 || plan.channel_count == 3) return plan;
  }
  return MakeRangeError("x must have shape [H, W] or, with layout {}, where C is 1 or 3, received {}",
                        is_nchw ? "\"NCHW\", [C, H, W] or [1, C, H, W]" : "\"NHWC\", [H, W, C] or [1, H, W, C]", shape);
}

Expected<Plan> MakePlan(const Dims& shape, bool has_palette, const TensorToImageOptions& options) {
  TL_ASSIGN_OR_RETURN(plan, PlanShape(shape, options.layout));
  if (const auto& range = options.range) {
    TL_REQUIRE(std::isfinite(range->low) && std::isfinite(range->high) && range->low != range->high,
               "range must be two different finite numbers, received [{}, {}]", range->low, range->high);
  }
  TL_REQUIRE(!has_palette || !options.alpha_of, "palette and alphaOf are mutually exclusive, received both");
  TL_REQUIRE(plan.channel_count == 1 || (!has_palette && !options.alpha_of),
             "x must have 1 channel with {}, received shape {}", has_palette ? "palette" : "alphaOf", shape);
  if (const auto& image = options.alpha_of) {
    TL_REQUIRE(image->width == plan.width && image->height == plan.height,
               "alphaOf must have the width and height of x, {} x {}, received {} x {}", plan.width, plan.height,
               image->width, image->height);
  }
  return plan;
}

// Returns the first kLevelCount colors as RGBA words.
Expected<const uint32_t*> ReadPalette(const Source& palette) {
  const Dims& shape = palette.shape();
  TL_REQUIRE(shape.size() == 2 && shape[0] > 0 && (shape[1] == 3 || shape[1] == 4),
             "palette must have shape [P, 3] or [P, 4] with P at least 1, received {}", shape);
  const size_t channel_count = shape[1];
  const size_t count = std::min(palette.count(), kLevelCount * channel_count);
  // Only a palette of nested arrays has values that may not be bytes.
  if (palette.dtype() != DType::kUint8) {
    for (const double value : std::span(Reader<double>(palette, count).Read(0, count), count)) {
      TL_REQUIRE(value >= 0 && value <= 255 && value == std::floor(value),
                 "palette must hold integers in 0 to 255, received {}", value);
    }
  }
  const uint8_t* bytes = Reader<uint8_t>(palette, count).Read(0, count);
  auto* colors = Allocate<uint32_t>(kLevelCount);
  auto* color_bytes = reinterpret_cast<uint8_t*>(colors);
  if (channel_count == 3) {
    ExpandToRgba(bytes, 3, false, nullptr, count / 3, color_bytes);
  } else {
    CopyRows(color_bytes, 0, bytes, 0, count, 1);
  }
  return colors;
}

ValueRange ResolveRange(const Source& x, bool has_palette, const TensorToImageOptions& options) {
  if (options.is_min_max) return FindValueRange(x);
  const bool is_unit_range = IsFloat(x.dtype()) || (x.dtype() == DType::kBool && !has_palette);
  return options.range.value_or(ValueRange{0, is_unit_range ? 1.0 : 255.0});
}

// Calls fill_tile(offset, count, rgba) for consecutive ranges of at most `tile_length` pixels.
template <class FillTile>
void WriteTiles(const Sink& result, size_t tile_length, FillTile fill_tile) {
  Writer<uint8_t> writer(result, 4 * tile_length);
  ForEachTile(result.count() / 4, tile_length, [&](size_t offset, size_t count) {
    fill_tile(offset, count, writer.Begin(4 * offset));
    writer.Commit(4 * count);
  });
}

// Computes every level first, so that one outside the palette is an error that leaves `result` unchanged.
Status WritePaletteColors(const LevelReader& reader, size_t tile_length, const Source& palette, const uint32_t* colors,
                          const Sink& result) {
  const size_t pixel_count = result.count() / 4;
  auto* levels = Allocate<uint8_t>(RoundUp(pixel_count, kBlockSize));
  ForEachTile(pixel_count, tile_length,
              [&](size_t offset, size_t count) { reader.Read(offset, count, levels + offset); });
  const int64_t max_level = FindMaxLevel(levels, pixel_count);
  TL_REQUIRE(max_level < palette.shape()[0], "palette must have a color for level {} of x, received shape {}",
             max_level, palette.shape());
  WriteTiles(result, tile_length,
             [&](size_t offset, size_t count, uint8_t* rgba) { LookUpColors(levels + offset, count, colors, rgba); });
  return {};
}

void WriteWithAlpha(const LevelReader& reader, size_t tile_length, const Source& image, const ImageLayout& layout,
                    const Sink& result) {
  const size_t pixel_bytes = layout.channel_count;
  const size_t stride = layout.stride_bytes;
  // Rows without padding are read as one long row.
  const size_t row_length = stride == layout.width * pixel_bytes ? result.count() / 4 : layout.width;
  const Reader<uint8_t> image_reader(image, tile_length * pixel_bytes);
  auto* levels = Allocate<uint8_t>(RoundUp(tile_length, kBlockSize));
  WriteTiles(result, tile_length, [&](size_t offset, size_t count, uint8_t* rgba) {
    reader.Read(offset, count, levels);
    for (size_t i = 0; i < count;) {
      const size_t column = (offset + i) % row_length;
      const size_t length = std::min(count - i, row_length - column);
      const uint8_t* pixels =
          image_reader.Read((offset + i) / row_length * stride + column * pixel_bytes, length * pixel_bytes);
      ExpandToRgba(pixels, pixel_bytes, layout.is_bgr, levels + i, length, rgba + 4 * i);
      i += length;
    }
  });
}

void WriteColors(const LevelReader& reader, size_t tile_length, size_t channel_count,
                 const TensorToImageOptions& options, const Sink& result) {
  const size_t plane_stride = RoundUp(tile_length, kBlockSize);
  const bool is_bgr = options.channels == ChannelOrder::kBgr;
  auto* levels = Allocate<uint8_t>(channel_count * plane_stride);
  WriteTiles(result, tile_length, [&](size_t offset, size_t count, uint8_t* rgba) {
    if (channel_count == 1) {
      reader.Read(offset, count, levels);
      InterleavePlanes(levels, 0, count, rgba);
    } else if (options.layout == TensorLayout::kNhwc) {
      reader.Read(3 * offset, 3 * count, levels);
      ExpandToRgba(levels, 3, is_bgr, nullptr, count, rgba);
    } else {
      for (size_t plane = 0; plane < 3; ++plane) {
        reader.Read(plane * (result.count() / 4) + offset, count, levels + (is_bgr ? 2 - plane : plane) * plane_stride);
      }
      InterleavePlanes(levels, plane_stride, count, rgba);
    }
  });
}

}  // namespace

Status TensorToImage(const Source& x, const std::optional<Source>& palette,
                     const std::optional<Source>& alpha_of_pixels, const TensorToImageOptions& options, Sink result) {
  assert(alpha_of_pixels.has_value() == options.alpha_of.has_value());
  TL_ASSIGN_OR_RETURN(plan, MakePlan(x.shape(), palette.has_value(), options));
  TL_ASSIGN_OR_RETURN(colors, palette ? ReadPalette(*palette) : nullptr);
  TL_TRY(result.Open(DType::kUint8, {plan.height, plan.width, 4}));
  if (result.count() == 0) return {};

  const size_t values_per_pixel = options.layout == TensorLayout::kNhwc ? plan.channel_count : 1;
  const size_t tile_length = std::min(result.count() / 4, kTilePixelCount);
  const LevelReader reader(x, ResolveRange(x, palette.has_value(), options), tile_length * values_per_pixel);
  if (palette) return WritePaletteColors(reader, tile_length, *palette, colors, result);
  if (alpha_of_pixels && options.alpha_of) {
    WriteWithAlpha(reader, tile_length, *alpha_of_pixels, *options.alpha_of, result);
  } else {
    WriteColors(reader, tile_length, plan.channel_count, options, result);
  }
  return {};
}

}  // namespace tensorlane::image
