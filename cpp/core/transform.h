#pragma once

#include <cstdint>

namespace tensorlane::inline core {

// One axis of `imageToTensor`'s transform: tensor coordinate = image coordinate * scale + offset.
struct AxisTransform {
  double scale;
  double offset;
  int32_t image_size;   // before cropping
  int32_t tensor_size;  // including padding

  double MapToImage(double coordinate) const { return (coordinate - offset) / scale; }
};

// js/inputs/transform.ts has checked that the scales are positive, and every field finite.
struct Transform {
  AxisTransform x;
  AxisTransform y;
};

}  // namespace tensorlane::inline core
