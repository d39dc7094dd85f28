#pragma once

#include <cstddef>
#include <cstdint>

#include "ops/detections/box.h"

namespace tensorlane::detections {

template <class T>
struct RankedBox {
  Box<T> box;
  int32_t rank;
};

// Boxes in scratch, which are searched in order.
template <class T>
class BoxList {
 public:
  size_t size() const { return size_; }

  // Returns the rank of the first box whose IoU with `box` exceeds `iou_threshold` >= 0. If there is none, appends
  // `box` and returns `rank`. `box` has a positive, finite area.
  int32_t FindOrAppend(const Box<T>& box, int32_t rank, T iou_threshold);
  void CopyTo(RankedBox<T>* destination) const;

 private:
  struct Block;
  struct Group;
  struct Filter;

  void Append(const Box<T>& box, int32_t rank, T iou_threshold);
  void CreateFilter(T iou_threshold);

  Block* first_block_ = nullptr;
  Block* last_block_ = nullptr;
  // Null until the first block is full.
  Filter* filter_ = nullptr;
  size_t size_ = 0;
};

}  // namespace tensorlane::detections
