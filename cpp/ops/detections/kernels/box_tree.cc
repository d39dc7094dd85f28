#include "ops/detections/kernels/box_tree.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <limits>

#include "core/scratch.h"
#include "ops/detections/kernels/box_block.h"

namespace tensorlane::detections {
namespace {

constexpr size_t kMaxFanout = kCompareBlockSize;
// For every node but the last of its level.
constexpr size_t kMinFanout = 6;
constexpr size_t kMaxDepth = 13;

}  // namespace

template <class T>
struct BoxTree<T>::Node {
  BoxBlock<T> children;
  uint64_t first_key;
  uint32_t first_child;  // a box in a leaf, else a node
  uint32_t parent;
};

template <class T>
BoxTree<T>::BoxTree(std::span<const KeyedBox<T>> boxes)
    : boxes_(boxes),
      nodes_(Allocate<Node>(boxes.size() / (kMinFanout - 1) + kMaxDepth)),
      box_leaves_(Allocate<uint32_t>(boxes.size())) {
  assert(!boxes.empty());
  for (size_t begin = 0, end = boxes.size(); leaf_count_ == 0 || end - begin > 1; end = node_count_) {
    const bool is_leaf_level = leaf_count_ == 0;
    const auto get_key = [&](size_t child) { return is_leaf_level ? boxes[child].key : nodes_[child].first_key; };
    while (begin < end) {
      // Ending a node at the most significant change of key follows a quadtree boundary, so that nodes rarely overlap.
      size_t node_end = end;
      uint64_t max_change = 0;
      HWY_UNROLL(1)
      for (size_t i = begin + kMinFanout; end - begin > kMaxFanout && i <= begin + kMaxFanout; ++i) {
        const uint64_t change = std::bit_width(get_key(i - 1) ^ get_key(i));
        node_end = change >= max_change ? i : node_end;
        max_change = std::max(max_change, change);
      }
      Node& node = nodes_[node_count_];
      HWY_UNROLL(1)
      for (size_t field = 0; field < kFieldCount; ++field) {
        std::ranges::fill(node.children.fields[field], (field < kX2 ? 1 : -1) * std::numeric_limits<T>::infinity());
      }
      node.first_key = get_key(begin);
      node.first_child = begin;
      HWY_UNROLL(1)
      for (; begin < node_end; ++begin) (is_leaf_level ? box_leaves_[begin] : nodes_[begin].parent) = node_count_;
      ++node_count_;
    }
    if (is_leaf_level) {
      leaf_count_ = node_count_;
      begin = 0;
    }
  }
}

template <class T>
void BoxTree<T>::Activate(size_t index) {
  // One-lane vectors, whose minima and maxima have no branches.
  const hn::CappedTag<T, 1> d;
  const Bounds<T> bounds = ComputeBounds(boxes_[index].box);
  for (size_t child = index, parent = box_leaves_[index];; child = parent, parent = nodes_[parent].parent) {
    Node& node = nodes_[parent];
    Unroll<kFieldCount>([&](size_t field) {
      T* bound = node.children.fields[field] + (child - node.first_child);
      const auto value = hn::Set(d, bounds[field]);
      hn::StoreU(field < kX2 ? hn::Min(hn::LoadU(d, bound), value) : hn::Max(hn::LoadU(d, bound), value), d, bound);
    });
    if (parent == node_count_ - 1) return;
  }
}

template <class T>
size_t BoxTree<T>::FindOverlaps(size_t index, T iou_threshold, size_t max_count, uint32_t* matches) const {
  assert(iou_threshold >= 0 && max_count >= 1);
  const OverlapQuery<T> query(ComputeBounds(boxes_[index].box), iou_threshold);
  size_t count = 0;
  uint32_t stack[kMaxDepth * kMaxFanout];
  stack[0] = node_count_ - 1;
  for (size_t stack_size = 1; stack_size > 0;) {
    const uint32_t node_index = stack[--stack_size];
    const Node& node = nodes_[node_index];
    for (uint32_t bits = query.template FindMatches<true>(node.children); bits != 0; bits &= bits - 1) {
      const uint32_t child = node.first_child + std::countr_zero(bits);
      if (node_index >= leaf_count_) {
        stack[stack_size++] = child;
        continue;
      }
      matches[count++] = child;
      if (count == max_count) return count;
    }
  }
  return count;
}

template class BoxTree<float>;
template class BoxTree<double>;

}  // namespace tensorlane::detections
