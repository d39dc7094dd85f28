// Reference implementations for the fuzzer.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "ops/detections/box.h"
#include "ops/detections/nms.h"
#include "testing/reference_scores.h"

namespace tensorlane::detections {

template <class T>
T ComputeReferenceIou(const Box<T>& a, const Box<T>& b) {
  const T intersection = std::max<T>(0, std::min(a[2], b[2]) - std::max(a[0], b[0])) *
                         std::max<T>(0, std::min(a[3], b[3]) - std::max(a[1], b[1]));
  return intersection / ((a[2] - a[0]) * (a[3] - a[1]) + (b[2] - b[0]) * (b[3] - b[1]) - intersection);
}

template <class T>
std::vector<int32_t> ComputeReferenceNms(const std::vector<testing::Exact>& corners,
                                         const std::vector<testing::Exact>& scores,
                                         const std::vector<testing::Exact>& classes, const NmsParams& params) {
  const auto get_box = [&](int32_t i) {
    return Box<T>{T(corners[4 * i]), T(corners[4 * i + 1]), T(corners[4 * i + 2]), T(corners[4 * i + 3])};
  };
  std::vector<int32_t> kept;
  for (const int32_t i : testing::ComputeReferenceOrder(scores)) {
    if (std::ssize(kept) == params.max_detections) break;
    if (params.score_threshold && !(scores[i] > *params.score_threshold)) continue;
    const auto suppresses = [&, box = get_box(i)](int32_t j) {
      return classes[i] == classes[j] && ComputeReferenceIou(box, get_box(j)) > params.iou_threshold;
    };
    if (std::ranges::none_of(kept, suppresses)) kept.push_back(i);
  }
  return kept;
}

}  // namespace tensorlane::detections
