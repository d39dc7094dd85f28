// Greedy non-maximum suppression, for nms and decodeYolo. T is float or double.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "ops/detections/box.h"

namespace tensorlane::detections {

template <class T>
struct Candidate {
  Box<T> box;
  double score;
  int64_t label;  // the class; only boxes with equal labels suppress each other
  int32_t index;  // in the op's input
};

struct SuppressionOptions {
  std::optional<double> iou_threshold;  // in [0, 1]; without one, no box is suppressed
  size_t max_detections;
  bool ignores_labels;
};

// The indices in `candidates` of the boxes that are kept, by descending score. NaN ranks first, and ties are in order.
template <class T>
std::span<int32_t> SuppressOverlaps(std::span<const Candidate<T>> candidates, const SuppressionOptions& options);

}  // namespace tensorlane::detections
