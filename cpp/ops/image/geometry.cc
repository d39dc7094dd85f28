#include "ops/image/geometry.h"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "core/validation.h"

namespace tensorlane::image {
namespace {

void ResizeAxis(AxisGeometry& axis, int64_t size) {
  axis.resized_size = axis.tensor_size = size;
  axis.content = axis.canvas = {0, size};
}

AxisGeometry CreateAxis(int64_t crop_begin, int64_t size) {
  return {crop_begin, size, size, 0, {0, size}, {0, size}, size};
}

// Makes [begin, begin + size) the new canvas. Any part of it outside the current one is padding.
void SetCanvas(AxisGeometry& axis, int64_t begin, int64_t size) {
  axis.offset -= begin;
  axis.content = {std::clamp<int64_t>(axis.content.begin - begin, 0, size),
                  std::clamp<int64_t>(axis.content.end - begin, 0, size)};
  axis.canvas = {0, size};
  axis.tensor_size = size;
}

int64_t DivideRoundingToEven(int64_t dividend, int64_t divisor) {
  const int64_t quotient = dividend / divisor;
  return quotient + (2 * (dividend % divisor) + quotient % 2 > divisor ? 1 : 0);
}

Status CropAxis(const char* begin_name, const char* size_name, double crop_begin, double crop_size,
                AxisGeometry& axis) {
  TL_REQUIRE(std::isfinite(crop_begin), "crop.{} must be finite, received {}", begin_name, crop_begin);
  TL_REQUIRE(std::isfinite(crop_size) && crop_size >= 0, "crop.{} must be finite and at least 0, received {}",
             size_name, crop_size);
  const auto image_size = static_cast<double>(axis.cropped_size);
  const double begin = std::floor(crop_begin + 0.5);
  const double end = std::floor(crop_begin + crop_size + 0.5);
  const double clipped_begin = std::max(begin, 0.0);
  const double clipped_size = std::min(end, image_size) - clipped_begin;
  TL_REQUIRE(clipped_size >= (begin < end ? 1 : 0),
             "crop must overlap the image, whose {} is {}, received {} {} and {} {}", size_name, image_size, begin_name,
             crop_begin, size_name, crop_size);
  axis = CreateAxis(static_cast<int64_t>(clipped_begin), static_cast<int64_t>(clipped_size));
  return {};
}

Status RequireNonEmpty(const char* name, const Geometry& geometry) {
  TL_REQUIRE(geometry.x.cropped_size > 0 && geometry.y.cropped_size > 0,
             "{} must not be empty to be resized, received {} x {} pixels", name, geometry.x.cropped_size,
             geometry.y.cropped_size);
  return {};
}

Status RequireInt32Sizes(const char* name, const Geometry& geometry) {
  TL_REQUIRE(std::max(geometry.x.resized_size, geometry.y.resized_size) <= kMaxElements,
             "{} must resize each side to at most {}, received {} x {}", name, kMaxElements, geometry.x.resized_size,
             geometry.y.resized_size);
  return {};
}

// Resizes `axis` by the factor of `reference`.
void PreserveAspectRatio(AxisGeometry& axis, const AxisGeometry& reference, bool rounds_half_up) {
  const int64_t bias = rounds_half_up ? reference.cropped_size / 2 : 0;
  ResizeAxis(axis, std::max<int64_t>(1, (axis.cropped_size * reference.resized_size + bias) / reference.cropped_size));
}

// Applies `width`, `height` and `fit`.
Status ApplyTargetSize(const GeometryOptions& options, Geometry& geometry) {
  auto& [x, y] = geometry;
  TL_TRY(RequireAtLeast("width", options.width.value_or(1), 1));
  TL_TRY(RequireAtLeast("height", options.height.value_or(1), 1));
  TL_TRY(RequireNonEmpty(options.crop ? "crop" : "image", geometry));
  if (options.width) ResizeAxis(x, *options.width);
  if (options.height) ResizeAxis(y, *options.height);
  if (!options.width) PreserveAspectRatio(x, y, true);
  if (!options.height) PreserveAspectRatio(y, x, true);
  if (options.fit == Fit::kStretch) return RequireInt32Sizes(options.width ? "width" : "height", geometry);

  const bool is_cover = options.fit == Fit::kCover;
  const bool is_width_exact = (x.tensor_size * y.cropped_size < y.tensor_size * x.cropped_size) != is_cover;
  AxisGeometry& axis = is_width_exact ? y : x;
  const int64_t target_size = axis.tensor_size;
  PreserveAspectRatio(axis, is_width_exact ? x : y, !is_cover);
  SetCanvas(axis, options.position == Position::kCenter ? (axis.resized_size - target_size) / 2 : 0, target_size);
  return RequireInt32Sizes("fit \"cover\"", geometry);
}

// Applies `shortestEdge`, `maxEdge` and `multipleOf`.
Status ApplyEdgeRules(const GeometryOptions& options, Geometry& geometry) {
  TL_REQUIRE(!options.width && !options.height,
             "shortestEdge, maxEdge and multipleOf are mutually exclusive with width and height, received {} {}",
             options.width ? "width" : "height", options.width.value_or(options.height.value_or(0)));
  TL_TRY(RequireAtLeast("shortestEdge", options.shortest_edge.value_or(1), 1));
  TL_TRY(RequireAtLeast("maxEdge", options.max_edge.value_or(1), 1));
  TL_TRY(RequireAtLeast("multipleOf", options.multiple_of.value_or(1), 1));
  TL_TRY(RequireNonEmpty(options.crop ? "crop" : "image", geometry));
  const bool is_portrait = geometry.x.cropped_size < geometry.y.cropped_size;
  AxisGeometry& short_axis = is_portrait ? geometry.x : geometry.y;
  AxisGeometry& long_axis = is_portrait ? geometry.y : geometry.x;
  if (options.shortest_edge) {
    ResizeAxis(short_axis, *options.shortest_edge);
    PreserveAspectRatio(long_axis, short_axis, false);
  }
  if (options.max_edge && long_axis.resized_size > *options.max_edge) {
    ResizeAxis(short_axis, std::max<int64_t>(1, short_axis.resized_size * *options.max_edge / long_axis.resized_size));
    ResizeAxis(long_axis, *options.max_edge);
  }
  if (options.multiple_of) {
    const int64_t multiple = *options.multiple_of;
    for (AxisGeometry* axis : {&short_axis, &long_axis}) {
      ResizeAxis(*axis, std::max<int64_t>(1, DivideRoundingToEven(axis->resized_size, multiple)) * multiple);
    }
  }
  return RequireInt32Sizes(options.shortest_edge ? "shortestEdge" : "multipleOf", geometry);
}

Status ApplyCenterCrop(Size size, Geometry& geometry) {
  auto& [x, y] = geometry;
  TL_TRY(RequireAtLeast("centerCrop.width", size.width, 1));
  TL_TRY(RequireAtLeast("centerCrop.height", size.height, 1));
  TL_REQUIRE(size.width <= x.tensor_size && size.height <= y.tensor_size,
             "centerCrop must be at most the resized image's {} x {}, received {} x {}", x.tensor_size, y.tensor_size,
             size.width, size.height);
  SetCanvas(x, DivideRoundingToEven(x.tensor_size - size.width, 2), size.width);
  SetCanvas(y, DivideRoundingToEven(y.tensor_size - size.height, 2), size.height);
  return {};
}

Status ApplyPadding(const char* name, Size size, Geometry& geometry) {
  auto& [x, y] = geometry;
  TL_REQUIRE(size.width >= x.tensor_size && size.height >= y.tensor_size,
             "{} must be at least the content's {} x {}, received {} x {}", name, x.tensor_size, y.tensor_size,
             size.width, size.height);
  x.tensor_size = size.width;
  y.tensor_size = size.height;
  return {};
}

void ApplyProcessorCrop(const std::optional<Size>& size, Geometry& geometry) {
  if (!size) return;
  assert(size->width > 0 && size->height > 0);
  // The shift rounds a negative excess down, as Python's // does.
  SetCanvas(geometry.x, (geometry.x.tensor_size - size->width) >> 1, size->width);
  SetCanvas(geometry.y, (geometry.y.tensor_size - size->height) >> 1, size->height);
}

void PadToMultiple(AxisGeometry& axis, int64_t multiple) {
  const int64_t padded_size = RoundUp(axis.tensor_size, multiple);
  const int64_t shift = (padded_size - axis.tensor_size) / 2;
  axis.offset += shift;
  axis.content = {axis.content.begin + shift, axis.content.end + shift};
  axis.canvas = {axis.canvas.begin + shift, axis.canvas.end + shift};
  axis.tensor_size = padded_size;
}

}  // namespace

Expected<Geometry> PlanGeometry(const ImageLayout& layout, const GeometryOptions& options) {
  Geometry geometry{CreateAxis(0, layout.width), CreateAxis(0, layout.height)};
  if (const auto& crop = options.crop) {
    TL_TRY(CropAxis("x", "width", crop->x, crop->width, geometry.x));
    TL_TRY(CropAxis("y", "height", crop->y, crop->height, geometry.y));
  }
  if (options.fit != Fit::kStretch && !(options.width && options.height)) {
    const char* received = options.height ? "only height" : "neither";
    return MakeRangeError("fit \"{}\" requires both width and height, received {}",
                          options.fit == Fit::kCover ? "cover" : "contain", options.width ? "only width" : received);
  }
  if (options.shortest_edge || options.max_edge || options.multiple_of) {
    TL_TRY(ApplyEdgeRules(options, geometry));
  } else if (options.width || options.height) {
    TL_TRY(ApplyTargetSize(options, geometry));
  }
  if (options.center_crop) TL_TRY(ApplyCenterCrop(*options.center_crop, geometry));
  if (options.pad_to) TL_TRY(ApplyPadding("padTo", *options.pad_to, geometry));
  return geometry;
}

Expected<Geometry> PlanProcessorGeometry(const ImageLayout& layout, const ProcessorGeometryOptions& options) {
  assert(layout.width > 0 && layout.height > 0);
  assert(options.resized_size.width > 0 && options.resized_size.height > 0 && options.size_divisor > 0);
  Geometry geometry{CreateAxis(0, layout.width), CreateAxis(0, layout.height)};
  ResizeAxis(geometry.x, options.resized_size.width);
  ResizeAxis(geometry.y, options.resized_size.height);
  ApplyProcessorCrop(options.resize_crop_size, geometry);
  ApplyProcessorCrop(options.crop_size, geometry);
  if (options.pad_size) TL_TRY(ApplyPadding("config.pad_size", *options.pad_size, geometry));
  PadToMultiple(geometry.x, options.size_divisor);
  PadToMultiple(geometry.y, options.size_divisor);
  return geometry;
}

}  // namespace tensorlane::image
