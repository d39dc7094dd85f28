#include "ops/detections/suppressor.h"

#include <bit>
#include <cmath>
#include <span>

#include "core/zeros.h"
#include "ops/detections/kernels/box_tree.h"
#include "primitives/selection/top_k_selector.h"

namespace tensorlane::detections {
namespace {

// Moves bit i of a 32-bit value to bit 2i.
uint64_t SpreadBits(uint64_t bits) {
  bits = (bits | bits << 16) & 0x0000FFFF0000FFFF;
  bits = (bits | bits << 8) & 0x00FF00FF00FF00FF;
  bits = (bits | bits << 4) & 0x0F0F0F0F0F0F0F0F;
  bits = (bits | bits << 2) & 0x3333333333333333;
  return (bits | bits << 1) & 0x5555555555555555;
}

// One axis's bits of a Morton code: a level, then `position` in units of 16^level. The unit is the box's `size` rounded
// down to a power of 16, or as much larger as `position` needs, so that no outlier affects the other boxes' keys.
uint64_t ComputeAxisKey(double position, double size) {
  constexpr int kLevelBits = 6;
  constexpr int kCoordinateBits = 26;
  constexpr int kFractionBits = 52;
  constexpr double kMaxPosition = 0x1p1000;
  position = std::clamp(position, -kMaxPosition, kMaxPosition);
  const double min_unit = std::max(std::min(size, kMaxPosition), std::abs(position) * 0x1p-21);
  // The exponent's bias is 1023, so level 256 is a unit of 1.
  const uint64_t level = std::max<uint64_t>(((std::bit_cast<uint64_t>(min_unit) >> kFractionBits) + 1) / 4, 1);
  const auto inverse_unit = std::bit_cast<double>((2047 - 4 * level) << kFractionBits);
  const auto coordinate = static_cast<int32_t>(position * inverse_unit) + (1 << (kCoordinateBits - 1));
  return SpreadBits(level % (1 << kLevelBits) << kCoordinateBits | static_cast<uint32_t>(coordinate));
}

// Orders boxes by size class and then by position. The order affects only speed.
template <class T>
std::span<const ScoredIndex> SortSpatially(std::span<const RankedBox<T>> boxes) {
  double scales[2];
  for (size_t axis = 0; axis < 2; ++axis) {
    // The mean of the bit patterns approximates the geometric mean. It is scaled to the middle of a level, so that
    // boxes of similar sizes share one.
    uint64_t total = 0;
    for (const auto& [box, rank] : boxes) total += std::bit_cast<uint64_t>(double{box[axis + 2] - box[axis]}) >> 32;
    scales[axis] = 4 / std::max(std::bit_cast<double>(total / boxes.size() << 32), 0x1p-1000);
  }
  TopKSelector selector(boxes.size());
  for (size_t i = 0; i < boxes.size(); ++i) {
    const Box<T>& box = boxes[i].box;
    uint64_t key = 0;
    for (size_t axis = 0; axis < 2; ++axis) {
      const double size = box[axis + 2] - box[axis];
      const double center = static_cast<double>(box[axis]) - boxes[0].box[axis] + size / 2;
      key |= ComputeAxisKey(center * scales[axis], size * scales[axis]) << axis;
    }
    selector.Push(ScoredIndex{key, static_cast<int32_t>(i), false});
  }
  return selector.GetSortedEntries();
}

// Removes the boxes that overlap no other, and returns how many remain. This visits boxes in spatial order, so unlike
// the greedy pass it stays in cache however many there are.
template <class T>
size_t RemoveIsolated(std::span<KeyedBox<T>> boxes, uint32_t* sources, T iou_threshold) {
  const ScratchScope scope;
  BoxTree<T> tree(boxes);
  for (size_t i = 0; i < boxes.size(); ++i) tree.Activate(i);
  size_t count = 0;
  for (size_t i = 0; i < boxes.size(); ++i) {
    // A box may match itself. The tree has its own copy of the boxes that this loop overwrites.
    uint32_t matches[2];
    const size_t match_count = tree.FindOverlaps(i, iou_threshold, 2, matches);
    if (match_count == 0 || (match_count == 1 && matches[0] == i)) continue;
    boxes[count] = boxes[i];
    sources[count++] = sources[i];
  }
  return count;
}

}  // namespace

template <class T>
int32_t Suppressor<T>::Defer(const Box<T>& box, int32_t rank) {
  if (!HasDeferred()) {
    boxes_.resize(list_.size());
    list_.CopyTo(boxes_.begin());
  }
  boxes_.append() = {box, rank};
  return kDeferred;
}

template <class T>
void Suppressor<T>::ResolveDeferred(Choice choice, int32_t* suppressors) const {
  if (!HasDeferred()) return;
  const ScratchScope scope;
  size_t count = boxes_.size();
  auto* sorted_boxes = Allocate<KeyedBox<T>>(count);
  auto* sources = Allocate<uint32_t>(count);
  {
    const ScratchScope sort_scope;
    const auto order = SortSpatially<T>(boxes_);
    for (size_t i = 0; i < count; ++i) {
      sorted_boxes[i] = {boxes_[order[i].index].box, order[i].key};
      sources[i] = order[i].index;
    }
  }
  for (const auto& [box, rank] : boxes_) suppressors[rank] = rank;
  // If the list suppressed few boxes, most of the others are probably isolated.
  if (listed_count_ < kMaxListSize + kMaxListSize / 8) {
    count = RemoveIsolated<T>({sorted_boxes, count}, sources, iou_threshold_);
    if (count == 0) return;
  }

  // By rank: 1 + the index in `sorted_boxes`, or 0 for an isolated box.
  auto* entries = AllocateZeros<uint32_t>(boxes_.size());
  for (size_t i = 0; i < count; ++i) entries[sources[i]] = i + 1;
  BoxTree<T> tree({sorted_boxes, count});
  const size_t max_match_count = choice == Choice::kAny ? 1 : count;
  auto* matches = Allocate<uint32_t>(max_match_count);
  for (size_t i = 0; i < boxes_.size(); ++i) {
    if (entries[i] == 0) continue;
    const size_t index = entries[i] - 1;
    const size_t match_count =
        i < kMaxListSize ? 0 : tree.FindOverlaps(index, iou_threshold_, max_match_count, matches);
    if (match_count == 0) tree.Activate(index);
    int32_t& suppressor = suppressors[boxes_[i].rank];
    for (const uint32_t match : std::span(matches, match_count)) {
      suppressor = std::min(suppressor, boxes_[sources[match]].rank);
    }
  }
}

template class Suppressor<float>;
template class Suppressor<double>;

}  // namespace tensorlane::detections
