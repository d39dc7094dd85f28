#include "ops/detections/kernels/box_list.h"

#include <algorithm>
#include <bit>
#include <cassert>

#include "core/zeros.h"
#include "ops/detections/kernels/box_block.h"
#include "simd/constants.h"

namespace tensorlane::detections {

namespace {

constexpr size_t kGroupBlockCount = 4;
constexpr size_t kGroupSize = kGroupBlockCount * kCompareBlockSize;

template <class T>
Box<T> GetBox(const BoxBlock<T>& block, size_t index) {
  return {block.fields[kX1][index], block.fields[kY1][index], block.fields[kX2][index], block.fields[kY2][index]};
}

}  // namespace

// Unused entries are zeros, which overlap nothing.
template <class T>
struct BoxList<T>::Block {
  BoxBlock<T> boxes;
  int32_t ranks[kCompareBlockSize];
  Block* next;
};

// The cores of kGroupSize boxes, coordinate by coordinate.
template <class T>
struct BoxList<T>::Group {
  alignas(kVectorBytes) int8_t cores[4][kGroupSize];
  const Block* blocks[kGroupBlockCount];
  Group* next;
};

// Rejects most pairs of boxes with 8-bit comparisons. An IoU above t needs an overlap of t / (1 + t) times the sum of
// the two widths, and likewise for the heights. So the boxes' cores must intersect, where a core is a box without that
// fraction on each side. Any monotonic rounding of the coordinates preserves that.
template <class T>
struct BoxList<T>::Filter {
  // The fraction, with a margin for rounding, and with the sign of each coordinate's displacement.
  Box<T> shrink_factors;
  // They map the first block's boxes to most of the range of int8_t.
  Box<float> centers;
  Box<float> scales;
  Group* last_group;
  Group first_group;

  // Each lane has one coordinate of the core in all four of its bytes, so that a 32-bit shuffle broadcasts it.
  HWY_INLINE Vec<int32_t> ComputeCore(const Box<T>& box) const {
    // The rounding errors of smaller boxes are not relative, because their areas may underflow.
    constexpr T kMinSize = 1e-9;
    const Tag<T> d;
    Vec<float> core;
    if constexpr (sizeof(T) == sizeof(float)) {
      const auto corners = hn::LoadU(d, box.data());
      const auto sizes = hn::Abs(hn::Sub(corners, hn::Shuffle1032(corners)));
      const auto is_large = hn::Ge(hn::Min(sizes, hn::Shuffle2301(sizes)), SplatConstant<kMinSize>());
      core = hn::Add(corners, hn::IfThenElseZero(is_large, hn::Mul(sizes, hn::LoadU(d, shrink_factors.data()))));
    } else {
      const auto low = hn::LoadU(d, box.data());
      const auto high = hn::LoadU(d, box.data() + 2);
      const auto sizes = hn::Sub(high, low);
      const auto is_large = hn::Ge(hn::Min(sizes, hn::Shuffle01(sizes)), SplatConstant<kMinSize>());
      const auto margins = hn::IfThenElseZero(is_large, hn::Mul(sizes, hn::LoadU(d, shrink_factors.data())));
      const hn::Half<Tag<float>> half;
      core = hn::Combine(kF32, hn::DemoteTo(half, hn::Sub(high, margins)), hn::DemoteTo(half, hn::Add(low, margins)));
    }
    const auto scaled = hn::Mul(hn::Sub(core, hn::LoadU(kF32, centers.data())), hn::LoadU(kF32, scales.data()));
    const auto clamped = hn::Min(hn::Max(scaled, SplatConstant<-127.0F>()), SplatConstant<126.0F>());
    alignas(kVectorBytes) static constexpr uint8_t kLowBytes[] = {0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12};
    const auto integers = hn::BitCast(kI32, hn::Add(clamped, SplatConstant<kRoundingBias>()));
    return hn::TableLookupBytes(integers, hn::BitCast(kI32, LoadConstant(kLowBytes)));
  }

  void StartGroup(Group* group) {
    // These cores intersect none.
    Unroll<4>([&](size_t i) { std::ranges::fill(group->cores[i], i < 2 ? INT8_MAX : INT8_MIN); });
    group->next = nullptr;
    last_group = group;
  }

  // Adds the box that has `list_index` in the list, and is in `block`.
  void Append(const Box<T>& box, size_t list_index, const Block* block) {
    const size_t index = list_index % kGroupSize;
    if (index == 0 && list_index > 0) StartGroup(last_group->next = Allocate<Group>(1));
    int32_t core[4];
    hn::StoreU(ComputeCore(box), kI32, core);
    Unroll<4>([&](size_t i) { last_group->cores[i][index] = static_cast<int8_t>(core[i]); });
    last_group->blocks[index / kCompareBlockSize] = block;
  }
};

template <class T>
void BoxList<T>::CreateFilter(T iou_threshold) {
  Filter& filter = *(filter_ = Allocate<Filter>(1));
  const T fraction = iou_threshold < T{0x1p-20} ? 0 : T{0.984375} * iou_threshold / (1 + iou_threshold);
  filter.shrink_factors = {fraction, fraction, -fraction, -fraction};
  for (size_t axis = 0; axis < 2; ++axis) {
    // The bounds keep the scale positive and finite.
    constexpr T kMaxCoordinate = 1e30;
    const auto& fields = first_block_->boxes.fields;
    const T low = std::clamp(std::ranges::min(fields[kX1 + axis]), -kMaxCoordinate, kMaxCoordinate);
    const T high = std::clamp(std::ranges::max(fields[kX2 + axis]), -kMaxCoordinate, kMaxCoordinate);
    filter.centers[axis] = filter.centers[axis + 2] = static_cast<float>((low + high) / 2);
    filter.scales[axis] = filter.scales[axis + 2] = static_cast<float>(200 / std::max(high - low, 1 / kMaxCoordinate));
  }
  filter.StartGroup(&filter.first_group);
  HWY_UNROLL(1)
  for (size_t i = 0; i < kCompareBlockSize; ++i) filter.Append(GetBox(first_block_->boxes, i), i, first_block_);
}

template <class T>
[[gnu::noinline]] void BoxList<T>::Append(const Box<T>& box, int32_t rank, T iou_threshold) {
  const size_t index = size_ % kCompareBlockSize;
  if (index == 0) {
    auto* block = AllocateZeros<Block>(1);
    (last_block_ ? last_block_->next : first_block_) = block;
    last_block_ = block;
  }
  const Bounds<T> bounds = ComputeBounds(box);
  for (size_t field = 0; field < kMaxArea; ++field) last_block_->boxes.fields[field][index] = bounds[field];
  last_block_->ranks[index] = rank;
  if (size_ == kCompareBlockSize) CreateFilter(iou_threshold);
  if (filter_) filter_->Append(box, size_, last_block_);
  ++size_;
}

template <class T>
int32_t BoxList<T>::FindOrAppend(const Box<T>& box, int32_t rank, T iou_threshold) {
  assert(iou_threshold >= 0);
  const OverlapQuery<T> query(ComputeBounds(box), iou_threshold);
  if (filter_) {
    const Tag<int8_t> d8;
    const auto core = filter_->ComputeCore(box);
    const auto x1 = hn::BitCast(d8, hn::Broadcast<0>(core));
    const auto y1 = hn::BitCast(d8, hn::Broadcast<1>(core));
    const auto x2 = hn::BitCast(d8, hn::Broadcast<2>(core));
    const auto y2 = hn::BitCast(d8, hn::Broadcast<3>(core));
    for (const Group* group = &filter_->first_group; group; group = group->next) {
      uint64_t disjoint = 0;
      Unroll<kGroupBlockCount>([&](size_t block) {
        const auto load_cores = [&](size_t i) { return hn::Load(d8, group->cores[i] + block * kCompareBlockSize); };
        const auto is_disjoint = hn::Or(hn::Or(hn::Gt(load_cores(0), x2), hn::Gt(load_cores(1), y2)),
                                        hn::Or(hn::Gt(x1, load_cores(2)), hn::Gt(y1, load_cores(3))));
        disjoint |= uint64_t{GetMaskBytes<int8_t>(is_disjoint)} << block * kCompareBlockSize;
      });
      for (uint64_t remaining = ~disjoint; remaining != 0;) {
        const size_t first = std::countr_zero(remaining) & ~(kLanes<T> - 1);
        const Block& block = *group->blocks[first / kCompareBlockSize];
        const size_t index = first % kCompareBlockSize;
        const auto matches = query.template TestVector<false>(block.boxes, index / kLanes<T>);
        const uint32_t bits = GetMaskBytes<T>(matches);
        if (bits != 0) return block.ranks[index + static_cast<size_t>(std::countr_zero(bits)) / sizeof(T)];
        remaining &= ~(uint64_t{(1 << kLanes<T>)-1} << first);
      }
    }
  } else if (first_block_) {
    const uint32_t matches = query.template FindMatches<false>(first_block_->boxes);
    if (matches != 0) return first_block_->ranks[std::countr_zero(matches)];
  }
  Append(box, rank, iou_threshold);
  return rank;
}

template <class T>
void BoxList<T>::CopyTo(RankedBox<T>* destination) const {
  const Block* block = first_block_;
  HWY_UNROLL(1)
  for (size_t i = 0; i < size_; ++i) {
    const size_t index = i % kCompareBlockSize;
    destination[i] = {GetBox(block->boxes, index), block->ranks[index]};
    if (index == kCompareBlockSize - 1) block = block->next;
  }
}

template class BoxList<float>;
template class BoxList<double>;

}  // namespace tensorlane::detections
