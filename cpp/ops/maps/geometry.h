#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/dims.h"
#include "core/status.h"
#include "core/transform.h"

namespace tensorlane::maps {

enum class ResizeMode : int32_t { kBilinear, kBicubic, kNearest };

// The options that resize and resizeArgMax share.
struct ResizeParams {
  std::optional<Transform> transform;
  int32_t width;
  int32_t height;
  bool align_corners;
};

struct AxisGeometry {
  size_t input_size;
  size_t output_size;
  ResizeMode mode;
  bool align_corners;
  std::optional<AxisTransform> transform;

  bool IsIdentity() const { return input_size == output_size && !transform; }
  size_t GetTapCount() const { return mode == ResizeMode::kNearest ? 1 : mode == ResizeMode::kBilinear ? 2 : 4; }
  // The distance between the input positions of consecutive outputs, ignoring `align_corners`.
  double ComputeStep() const;
};

enum class PassOrder {
  kHorizontalFirst,
  kVerticalFirst,
  kSinglePass,  // vertical first, but only at the inputs that the horizontal taps read
};

struct ResizeGeometry {
  AxisGeometry x;
  AxisGeometry y;

  // The order with the lowest estimated cost. `is_input_cached` decides only between kVerticalFirst and kSinglePass,
  // whose results have the same bits.
  PassOrder ChoosePassOrder(bool is_input_cached) const;
};

// For the last two axes of `shape`, which are not empty.
Expected<ResizeGeometry> PlanResize(const Dims& shape, const ResizeParams& params, ResizeMode mode);

}  // namespace tensorlane::maps
