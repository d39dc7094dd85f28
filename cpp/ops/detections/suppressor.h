#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "core/scratch_vector.h"
#include "ops/detections/kernels/box_list.h"

namespace tensorlane::detections {

// Greedy suppression within one class. A box's suppressor is the rank of a kept box of lower rank whose IoU with it
// exceeds the threshold, or its own rank if it is kept. T is float or double.
//
// Boxes are decided at once, against a list, until a few hundred are kept. Later ones are deferred to a spatial index.
template <class T>
class Suppressor {
 public:
  static constexpr int32_t kDeferred = -1;

  // Which suppressor to report if there are several.
  enum class Choice { kAny, kLowestRank };

  explicit Suppressor(T iou_threshold) : iou_threshold_(iou_threshold) {}

  bool HasDeferred() const { return boxes_.size() > 0; }

  // Returns the box's lowest suppressor, or kDeferred. Ranks must increase from call to call.
  [[gnu::always_inline]] int32_t Add(const Box<T>& box, int32_t rank) {
    const T area = (box[2] - box[0]) * (box[3] - box[1]);
    if (!(box[2] > box[0] && area > 0 && area <= std::numeric_limits<T>::max())) return rank;
    if (list_.size() == kMaxListSize) return Defer(box, rank);
    ++listed_count_;
    return list_.FindOrAppend(box, rank, iou_threshold_);
  }

  // Sets `suppressors[rank]` for every deferred box so far. More boxes may be added afterwards.
  void ResolveDeferred(Choice choice, int32_t* suppressors) const;

 private:
  // Scanning this many boxes costs about as much per box as building and searching the index.
  static constexpr size_t kMaxListSize = std::max<size_t>(kTileBytes / 64, 18);

  int32_t Defer(const Box<T>& box, int32_t rank);

  T iou_threshold_;
  BoxList<T> list_;
  size_t listed_count_ = 0;            // the boxes that were tested against the list
  ScratchVector<RankedBox<T>> boxes_;  // the list's boxes, then the deferred ones
};

}  // namespace tensorlane::detections
