#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/detections/box.h"

namespace tensorlane::detections {

// A box with a positive, finite area, and its sort key: boxes with similar keys have similar positions and sizes.
template <class T>
struct KeyedBox {
  Box<T> box;
  uint64_t key;
};

// A packed R-tree in scratch, with a fixed entry for each box. A search finds only the boxes that have been activated.
template <class T>
class BoxTree {
 public:
  // `boxes` is sorted by key, is not empty, and outlives the tree.
  explicit BoxTree(std::span<const KeyedBox<T>> boxes);

  void Activate(size_t index);
  // Lists up to `max_count` active boxes whose IoU with box `index` exceeds `iou_threshold`, and returns their count.
  size_t FindOverlaps(size_t index, T iou_threshold, size_t max_count, uint32_t* matches) const;

 private:
  struct Node;

  std::span<const KeyedBox<T>> boxes_;
  Node* nodes_;  // the leaves first, then each level above them
  size_t leaf_count_ = 0;
  size_t node_count_ = 0;
  uint32_t* box_leaves_;
};

}  // namespace tensorlane::detections
