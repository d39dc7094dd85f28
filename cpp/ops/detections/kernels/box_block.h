#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "ops/detections/box.h"
#include "ops/detections/kernels/compare_block.h"
#include "simd/loops.h"

namespace tensorlane::detections {

// Over a set of boxes, the first three fields are lower bounds and the others are upper bounds.
enum BoundsField : size_t { kX1, kY1, kMinArea, kX2, kY2, kMaxArea, kFieldCount };

template <class T>
using Bounds = std::array<T, kFieldCount>;

template <class T>
HWY_INLINE Bounds<T> ComputeBounds(const Box<T>& box) {
  const T area = (box[2] - box[0]) * (box[3] - box[1]);
  return {box[0], box[1], area, box[2], box[3], area};
}

// The bounds of kCompareBlockSize boxes, or of as many sets of boxes, field by field.
template <class T>
struct BoxBlock {
  alignas(kVectorBytes) T fields[kFieldCount][kCompareBlockSize];
};

// Tests one box against blocks, in torchvision's arithmetic.
template <class T>
class OverlapQuery {
 public:
  HWY_INLINE OverlapQuery(const Bounds<T>& box, T iou_threshold) : threshold_(hn::Set(Tag<T>(), iou_threshold)) {
    Unroll<kMaxArea>([&](size_t field) { fields_[field] = hn::Set(Tag<T>(), box[field]); });
  }

  // Whether the entries in a vector of the block may have a box whose IoU exceeds the threshold. Every operation is
  // monotonic, so for a set the quotient is an upper bound even after rounding; for one box it is the IoU itself.
  template <bool kHasSets>
  HWY_INLINE auto TestVector(const BoxBlock<T>& block, size_t vector) const {
    const Tag<T> d;
    const auto load_field = [&](size_t field) { return hn::Load(d, block.fields[field] + vector * kLanes<T>); };
    const auto compute_overlap = [&](size_t low, size_t high) {
      const auto length = hn::Sub(hn::Min(fields_[high], load_field(high)), hn::Max(fields_[low], load_field(low)));
      return hn::Max(length, hn::Zero(d));
    };
    auto intersection = hn::Mul(compute_overlap(kX1, kX2), compute_overlap(kY1, kY2));
    if (kHasSets) intersection = hn::Min(intersection, load_field(kMaxArea));
    const auto union_area = hn::Sub(hn::Add(fields_[kMinArea], load_field(kMinArea)), intersection);
    return hn::Gt(hn::Div(intersection, union_area), threshold_);
  }

  // One bit per entry.
  template <bool kHasSets>
  HWY_INLINE uint32_t FindMatches(const BoxBlock<T>& block) const {
    hn::Mask<Tag<T>> masks[kCompareBlockSize / kLanes<T>];
    Unroll<kCompareBlockSize / kLanes<T>>([&](size_t vector) { masks[vector] = TestVector<kHasSets>(block, vector); });
    return CompareBlock<T>([&](size_t vector) { return masks[vector]; });
  }

 private:
  Vec<T> fields_[kMaxArea];
  Vec<T> threshold_;
};

}  // namespace tensorlane::detections
