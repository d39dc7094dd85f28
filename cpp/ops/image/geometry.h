// The size rules of imageToTensor: which part of the image is used, its resized size, and its position in the tensor.
#pragma once

#include <cstdint>
#include <optional>

#include "core/image_layout.h"
#include "core/range.h"
#include "core/status.h"

namespace tensorlane::image {

enum class Fit : int32_t { kStretch, kContain, kCover };
enum class Position : int32_t { kCenter, kStart };

struct Size {
  int32_t width;
  int32_t height;
};

struct CropBox {
  double x;
  double y;
  double width;
  double height;
};

struct GeometryOptions {
  std::optional<CropBox> crop;
  std::optional<int32_t> width;
  std::optional<int32_t> height;
  Fit fit = Fit::kStretch;
  Position position = Position::kCenter;
  std::optional<int32_t> shortest_edge;
  std::optional<int32_t> max_edge;
  std::optional<int32_t> multiple_of;
  std::optional<Size> center_crop;
  std::optional<Size> pad_to;
};

// The steps of a transformers image processor, in order. Every size is positive. Unlike `center_crop` above, a crop
// starts at floor(excess / 2), and pads an image that is smaller.
struct ProcessorGeometryOptions {
  Size resized_size;
  std::optional<Size> resize_crop_size;  // the crop that is part of ConvNeXt's resize
  std::optional<Size> crop_size;
  std::optional<Size> pad_size;
  int32_t size_divisor = 1;  // zeros on both sides make each size a multiple of it
};

// One axis of the mapping from the image to the tensor. `content` lies in `canvas`, which lies in [0, tensor_size).
struct AxisGeometry {
  int64_t crop_begin;
  int64_t cropped_size;
  int64_t resized_size;
  int64_t offset;  // of the resized image in the tensor; negative if its start is cropped
  Range content;   // the tensor indices that hold the resized image
  Range canvas;    // the tensor indices that hold the image or `padValue`; the others hold 0
  int64_t tensor_size;

  bool IsResized() const { return resized_size != cropped_size; }
};

struct Geometry {
  AxisGeometry x;
  AxisGeometry y;
};

Expected<Geometry> PlanGeometry(const ImageLayout& layout, const GeometryOptions& options);
Expected<Geometry> PlanProcessorGeometry(const ImageLayout& layout, const ProcessorGeometryOptions& options);

}  // namespace tensorlane::image
