// An interpolated logit is a convex combination of inputs, so a class that wins at all of them wins there too. That
// decides most outputs. For the others, the classes that are not ruled out by their bounds are interpolated
// horizontally in the two input rows. Between them each logit is linear, so a class can win only if it reaches the
// lower of the two rows' winners at a position in between. Any position is valid, and the one where those two cross
// prunes the most.
#include "ops/maps/kernels/pruned_arg_max.h"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <utility>

#include "core/dims.h"
#include "core/scratch.h"
#include "ops/maps/kernels/gather.h"
#include "primitives/reduction/column_kernels.h"
#include "simd/constants.h"
#include "simd/loops.h"
#include "simd/pointer_barrier.h"
#include "simd/reduce.h"

namespace tensorlane::maps {
namespace {

constexpr size_t kLaneCount = kLanes<float>;
// Evaluating this many classes costs less than pruning them.
constexpr size_t kMaxUnprunedClassCount = 3;
using FloatVector = Vec<float>;

}  // namespace

// One vector of output columns, and its state in the last interpolated input row.
struct PrunedArgMax::ColumnGroup {
  FloatVector weights[2];
  Vec<int32_t> shuffles[2];  // select each tap from the vector of inputs at `window`
  Vec<int32_t> winners;      // indices into `logits`; -1 where a logit may not be finite
  int32_t window;            // -1 if one vector does not contain every tap
  int32_t last_input;
  size_t column;
  const float* row;     // the input row of `winners` and `logits`, if they cover every class
  FloatVector* logits;  // one per class
};

// Output rows between the same two input rows.
struct PrunedArgMax::OutputRows {
  const float* top;
  const float* bottom;
  const int32_t* top_winners;
  const int32_t* bottom_winners;
  const float* top_weights;
  const float* bottom_weights;
  size_t count;
  size_t stride;
};

namespace {

using ColumnGroup = PrunedArgMax::ColumnGroup;
using OutputRows = PrunedArgMax::OutputRows;

// The first maximum of each lane over increasing class indices, ignoring NaN.
struct RunningArgMax {
  FloatVector maxima;
  Vec<int32_t> classes;

  HWY_INLINE void Update(FloatVector logits, Vec<int32_t> class_index) {
    // Class indices only increase, so a maximum selects the new one.
    classes = hn::Max(classes, hn::And(ConvertMaskToWords<float>(hn::Gt(logits, maxima)), class_index));
    maxima = hn::Max(logits, maxima);
  }
};

HWY_INLINE FloatVector Blend(FloatVector first, FloatVector second, const FloatVector* weights) {
  return hn::Add(hn::Mul(first, weights[0]), hn::Mul(second, weights[1]));
}

// Writes the logits of `classes`, where load_taps(plane, tap) loads their samples. Returns ColumnGroup::winners.
template <class LoadTaps>
HWY_INLINE Vec<int32_t> InterpolateClasses(const float* row, size_t class_stride, std::span<const int32_t> classes,
                                           const ColumnGroup& group, LoadTaps load_taps, FloatVector* logits) {
  const size_t class_count = classes.size();
  const FloatVector weights[] = {group.weights[0], group.weights[1]};
  const auto interpolate = [&](int32_t class_index) {
    const float* plane = row + class_index * class_stride;
    return Blend(load_taps(plane, 0), load_taps(plane, 1), weights);
  };
  const auto one = SplatConstant<int32_t{1}>();
  auto sum = *logits = interpolate(classes[0]);
  auto list_index = hn::Zero(kI32);
  RunningArgMax best{sum, list_index};
  HWY_UNROLL(1)
  for (const int32_t class_index : classes.subspan(1)) {
    const auto values = *++logits = interpolate(class_index);
    list_index = hn::Add(list_index, one);
    best.Update(values, list_index);
    sum = hn::Add(sum, values);
  }
  // Only pruning makes a logit of -Infinity safe.
  const auto difference = hn::Sub(sum, class_count <= kMaxUnprunedClassCount ? sum : best.maxima);
  return hn::Or(best.classes, ConvertMaskToWords<float>(hn::IsNaN(difference)));
}

HWY_INLINE Vec<int32_t> SelectLanes(Vec<int32_t> lanes, Vec<int32_t> shuffle) {
  return hn::TableLookupBytes(lanes, shuffle);
}

// Evaluates every listed class with NaN above every number, and ignores an infinity or NaN whose weight is 0.
HWY_NOINLINE void WriteNonFiniteRows(const FloatVector* top, const FloatVector* bottom,
                                     std::span<const int32_t> listed_classes, const OutputRows rows, size_t lane_count,
                                     int32_t* destination) {
  for (size_t row = 0; row < rows.count; ++row, destination += rows.stride) {
    const FloatVector weights[] = {hn::Set(kF32, rows.top_weights[row]), hn::Set(kF32, rows.bottom_weights[row])};
    const auto has_top = hn::Ne(weights[0], hn::Zero(kF32));
    const auto has_bottom = hn::Ne(weights[1], hn::Zero(kF32));
    auto maxima = SplatConstant<kLowest<float>>();
    auto classes = hn::Zero(kI32);
    HWY_UNROLL(1)
    for (size_t i = 0; i < listed_classes.size(); ++i) {
      const auto logits =
          Blend(hn::IfThenElseZero(has_top, top[i]), hn::IfThenElseZero(has_bottom, bottom[i]), weights);
      const auto is_better = hn::AndNot(hn::Le(logits, maxima), hn::Eq(maxima, maxima));
      classes = hn::IfThenElse(hn::RebindMask(kI32, is_better), hn::Set(kI32, listed_classes[i]), classes);
      maxima = hn::IfThenElse(is_better, logits, maxima);
    }
    hn::StoreN(classes, kI32, destination, lane_count);
  }
}

template <class T>
HWY_INLINE Vec<T> GatherByOffsets(const T* values, Vec<int32_t> offsets) {
  int32_t indices[kLaneCount];
  Unroll<kLaneCount>([&](size_t i) { indices[i] = hn::ExtractLane(offsets, i); });
  return GatherLanes(values, indices);
}

// The logit of one class per lane.
HWY_INLINE FloatVector GatherLogits(const FloatVector* logits, Vec<int32_t> classes) {
  static constexpr int32_t kLaneIndices[] = {0, 1, 2, 3};
  return GatherByOffsets(reinterpret_cast<const float*>(logits),
                         hn::Add(hn::ShiftLeft<2>(classes), LoadConstant(kLaneIndices)));
}

// Lists the classes that may win in any lane, and returns the end of the list, or null if a winner's logit is infinite.
HWY_INLINE int32_t* FindCandidates(const FloatVector* top, const FloatVector* bottom, Vec<int32_t> top_winners,
                                   Vec<int32_t> bottom_winners, size_t class_count, int32_t* end) {
  const FloatVector first[] = {GatherLogits(top, top_winners), GatherLogits(bottom, top_winners)};
  const FloatVector second[] = {GatherLogits(top, bottom_winners), GatherLogits(bottom, bottom_winners)};
  const auto top_margin = hn::Sub(first[0], second[0]);
  const auto crossing = hn::Div(top_margin, hn::Add(top_margin, hn::Sub(second[1], first[1])));
  // The clamp also replaces NaN, and keeps both weights positive.
  const auto position = hn::Min(hn::Max(crossing, SplatConstant<0.0625F>()), SplatConstant<0.9375F>());
  const FloatVector weights[] = {hn::Sub(SplatConstant<1.0F>(), position), position};
  const auto threshold = hn::Min(Blend(first[0], first[1], weights), Blend(second[0], second[1], weights));
  if (HWY_UNLIKELY(HasNaN(hn::Sub(threshold, threshold)))) return nullptr;

  const auto append_candidates = [&]<size_t kCount>(size_t first_class) __attribute__((always_inline)) {
    const FloatVector* tops = HidePointer(top + first_class);
    const FloatVector* bottoms = HidePointer(bottom + first_class);
    FloatVector logits[kCount];
    Unroll<kCount>([&](size_t i) { logits[i] = Blend(tops[i], bottoms[i], weights); });
    Unroll<kCount>([&](size_t i) {
      *end = static_cast<int32_t>(first_class + i);
      end += hn::AllFalse(kF32, hn::Ge(logits[i], threshold)) ? 0 : 1;
    });
  };
  size_t i = 0;
  HWY_UNROLL(1)
  for (; i + 4 <= class_count; i += 4) append_candidates.operator()<4>(i);
  HWY_UNROLL(1)
  for (; i < class_count; ++i) append_candidates.operator()<1>(i);
  return end;
}

// Lists the classes that may win between the kLaneCount inputs from `window` on, and returns their count. In a cell,
// between four adjacent inputs, a class cannot win if its maximum corner is below the minimum corner of another.
size_t FindWindowClasses(const OutputRows rows, int32_t window, size_t class_stride, size_t class_count,
                         int32_t* classes) {
  const float* top = rows.top + window;
  const float* bottom = rows.bottom + window;
  auto cell_bounds = SplatConstant<kLowest<float>>();
  for (const int32_t* winners : {rows.top_winners + window, rows.bottom_winners + window}) {
    for (const int32_t winner : std::span(winners, kLaneCount)) {
      if (winner < 0) return class_count;
      const size_t offset = winner * class_stride;
      const auto minima = hn::Min(hn::LoadU(kF32, top + offset), hn::LoadU(kF32, bottom + offset));
      cell_bounds = hn::Max(cell_bounds, hn::Min(minima, hn::Per4LaneBlockShuffle<3, 3, 2, 1>(minima)));
    }
  }
  // Each input is a corner of up to two of the three cells.
  const auto bounds =
      hn::Min(hn::Per4LaneBlockShuffle<2, 1, 0, 0>(cell_bounds), hn::Per4LaneBlockShuffle<2, 2, 1, 0>(cell_bounds));
  int32_t* end = classes;
  HWY_UNROLL(1)
  for (size_t i = 0; i < class_count; ++i, top += class_stride, bottom += class_stride) {
    *end = static_cast<int32_t>(i);
    end += hn::AllFalse(kF32, hn::Ge(hn::Max(hn::LoadU(kF32, top), hn::LoadU(kF32, bottom)), bounds)) ? 0 : 1;
  }
  return end - classes;
}

// Writes a vector of columns. `candidates` are indices into `top`, `bottom` and `classes`.
HWY_INLINE void WriteBestCandidates(const FloatVector* top, const FloatVector* bottom, const int32_t* classes,
                                    const int32_t* candidates, const int32_t* end, const OutputRows rows,
                                    size_t lane_count, int32_t* destination) {
  const auto lowest = SplatConstant<kLowest<float>>();
  // Two rows at a time. An odd last row is computed twice.
  const size_t last_row = rows.count - 1;
  for (size_t first_row = 0; first_row <= last_row; first_row += 2) {
    const size_t row_indices[] = {first_row, std::min(first_row + 1, last_row)};
    FloatVector weights[2][2];
    RunningArgMax best[2];
    Unroll<2>([&](size_t i) {
      weights[i][0] = hn::Set(kF32, rows.top_weights[row_indices[i]]);
      weights[i][1] = hn::Set(kF32, rows.bottom_weights[row_indices[i]]);
      best[i] = {lowest, hn::Zero(kI32)};
    });
    HWY_UNROLL(1)
    for (const int32_t* candidate = candidates; candidate != end; ++candidate) {
      const auto class_index = hn::Set(kI32, classes[*candidate]);
      Unroll<2>([&](size_t i) { best[i].Update(Blend(top[*candidate], bottom[*candidate], weights[i]), class_index); });
    }
    Unroll<2>(
        [&](size_t i) { hn::StoreN(best[i].classes, kI32, destination + row_indices[i] * rows.stride, lane_count); });
  }
}

}  // namespace

PrunedArgMax::PrunedArgMax(const AxisTaps<float>& x, size_t class_count, size_t class_stride)
    : x_(x),
      class_count_(class_count),
      class_stride_(class_stride),
      group_count_(CeilDiv(x.output_count, kLaneCount)),
      groups_(Allocate<ColumnGroup>(group_count_ + 1)),
      all_classes_(Allocate<int32_t>(class_count)),
      candidates_(Allocate<int32_t>(class_count + 1)),
      window_classes_(Allocate<int32_t>(class_count + 1)),
      input_winners_(Allocate<int32_t>(class_stride + kStripColumns)),
      input_maxima_(Allocate<float>(class_stride + kStripColumns)) {
  assert(x.tap_count == 2 && class_count >= 1);
  std::iota(all_classes_, all_classes_ + class_count, 0);
  auto* logits = Allocate<FloatVector>((group_count_ + 1) * class_count);
  for (size_t i = 0; i <= group_count_; ++i) groups_[i].logits = logits + i * class_count;
  for (size_t i = 0; i < group_count_; ++i) {
    ColumnGroup& group = groups_[i];
    const size_t column = i * kLaneCount;
    const auto window = hn::MinOfLanes(kI32, hn::LoadU(kI32, x.indices[0] + column));
    group.window = hn::GetLane(window);
    group.column = column;
    group.last_input = hn::ReduceMax(kI32, hn::LoadU(kI32, x.indices[1] + column));
    Unroll<2>([&](size_t tap) {
      const auto lanes = hn::Sub(hn::LoadU(kI32, x.indices[tap] + column), window);
      if (!hn::AllTrue(kI32, hn::Lt(lanes, hn::Set(kI32, kLaneCount)))) group.window = -1;
      group.weights[tap] = hn::LoadU(kF32, x.weights[tap] + column);
      group.shuffles[tap] =
          hn::Add(hn::Mul(lanes, SplatConstant<int32_t{0x04040404}>()), SplatConstant<int32_t{0x03020100}>());
    });
  }
}

// The classes that may win in `group`. Groups are visited left to right, and share a window while it has their taps.
HWY_INLINE PrunedArgMax::ClassList PrunedArgMax::SelectClasses(const OutputRows& rows, const ColumnGroup& group) {
  constexpr size_t kMinClassCount = 8;
  constexpr size_t kSkippedWindowCount = 7;
  const ClassList all_classes(all_classes_, class_count_);
  if (class_count_ < kMinClassCount || group.window < 0 || x_.input_count < kLaneCount) return all_classes;
  if (group.last_input >= window_end_) {
    const int32_t window = std::min(group.window, static_cast<int32_t>(x_.input_count - kLaneCount));
    window_end_ = window + static_cast<int32_t>(kLaneCount);
    if (skipped_window_count_ > 0) {
      --skipped_window_count_;
    } else {
      window_class_count_ = FindWindowClasses(rows, window, class_stride_, class_count_, window_classes_);
      if (window_class_count_ > class_count_ / 4 * 3) skipped_window_count_ = kSkippedWindowCount;
    }
  }
  // A long list is slower than all classes, whose top row is already interpolated.
  return window_class_count_ > class_count_ / 2 ? all_classes : ClassList(window_classes_, window_class_count_);
}

// Replaces the group's logits and winners. The previous logits become the spare array.
HWY_INLINE void PrunedArgMax::InterpolateGroup(const float* row, ClassList classes, ColumnGroup& group) const {
  std::swap(group.logits, groups_[group_count_].logits);
  group.row = classes.size() == class_count_ ? row : nullptr;
  if (HWY_LIKELY(group.window >= 0)) {
    const Vec<int32_t> shuffles[] = {group.shuffles[0], group.shuffles[1]};
    const auto load_taps = [&](const float* source, size_t tap) {
      return hn::BitCast(kF32, SelectLanes(hn::BitCast(kI32, hn::LoadU(kF32, source)), shuffles[tap]));
    };
    group.winners = InterpolateClasses(row + group.window, class_stride_, classes, group, load_taps, group.logits);
  } else {
    const auto load_taps = [&](const float* source, size_t tap) {
      return GatherLanes(source, x_.indices[tap] + group.column);
    };
    group.winners = InterpolateClasses(row, class_stride_, classes, group, load_taps, group.logits);
  }
}

void PrunedArgMax::WriteUndecidedGroup(const OutputRows& rows, ColumnGroup& group, int32_t* destination) {
  const ClassList classes = SelectClasses(rows, group);
  if (group.row != rows.top || classes.size() != class_count_) InterpolateGroup(rows.top, classes, group);
  const auto top_winners = group.winners;
  const FloatVector* top = group.logits;
  InterpolateGroup(rows.bottom, classes, group);
  const FloatVector* bottom = group.logits;
  const size_t lane_count = x_.output_count - group.column;
  destination += group.column;

  const int32_t* candidates = all_classes_;
  const int32_t* end = nullptr;
  if (hn::AllFalse(kI32, hn::IsNegative(hn::Or(top_winners, group.winners)))) {
    if (classes.size() <= kMaxUnprunedClassCount) {
      end = candidates + classes.size();
    } else if (hn::AllTrue(kI32, hn::Eq(top_winners, group.winners))) {
      const auto winners = GatherByOffsets(classes.data(), top_winners);
      for (size_t i = 0; i < rows.count; ++i) hn::StoreN(winners, kI32, destination + i * rows.stride, lane_count);
      return;
    } else {
      candidates = candidates_;
      end = FindCandidates(top, bottom, top_winners, group.winners, classes.size(), candidates_);
    }
  }
  if (HWY_UNLIKELY(!end)) return WriteNonFiniteRows(top, bottom, classes, rows, lane_count, destination);
  WriteBestCandidates(top, bottom, classes.data(), candidates, end, rows, lane_count, destination);
}

void PrunedArgMax::FindClasses(MatrixView<const float> logits, const AxisTaps<float>& y, MatrixView<int32_t> classes) {
  assert(y.tap_count == 2);
  const size_t input_count = (y.input_count - 1) * logits.stride + x_.input_count;
  ArgMaxColumns(logits.data, class_stride_, class_count_, input_count, 0, true, input_winners_, input_maxima_);
  const auto infinity = SplatConstant<-kLowest<float>>();
  for (size_t i = 0; i < input_count; i += kLaneCount) {
    const auto is_unknown = ConvertMaskToWords<float>(hn::Not(hn::Lt(hn::LoadU(kF32, input_maxima_ + i), infinity)));
    hn::StoreU(hn::Or(hn::LoadU(kI32, input_winners_ + i), is_unknown), kI32, input_winners_ + i);
  }
  ColumnGroup* const groups_end = groups_ + group_count_;
  const ColumnGroup* const whole_groups_end = groups_ + x_.output_count / kLaneCount;
  for (ColumnGroup* group = groups_; group != groups_end; ++group) group->row = nullptr;

  for (size_t begin = 0, end = 0; begin < y.output_count; begin = end) {
    while (end < y.output_count && y.indices[0][end] == y.indices[0][begin]) ++end;
    const size_t top = y.indices[0][begin] * logits.stride;
    const size_t bottom = y.indices[1][begin] * logits.stride;
    const int32_t* top_winners = input_winners_ + top;
    const int32_t* bottom_winners = input_winners_ + bottom;
    const OutputRows rows{logits.data + top,    logits.data + bottom, top_winners, bottom_winners,
                          y.weights[0] + begin, y.weights[1] + begin, end - begin, classes.stride};
    window_end_ = 0;
    int32_t* destination = classes.GetRow(begin);
    for (ColumnGroup* group = groups_; group != groups_end; ++group) {
      HWY_UNROLL(1)
      for (; group != whole_groups_end && group->window >= 0; ++group) {
        const auto upper = hn::LoadU(kI32, top_winners + group->window);
        const auto lower = hn::LoadU(kI32, bottom_winners + group->window);
        // The class plus 1 where both rows agree, and otherwise 0.
        const auto is_equal = hn::VecFromMask(kI32, hn::Eq(upper, lower));
        const auto common = hn::And(hn::Sub(upper, is_equal), is_equal);
        const auto left = SelectLanes(common, group->shuffles[0]);
        const auto is_same = hn::VecFromMask(kI32, hn::Eq(left, SelectLanes(common, group->shuffles[1])));
        if (!hn::AllFalse(kI32, hn::Eq(hn::And(left, is_same), hn::Zero(kI32)))) break;
        int32_t* output = destination + group->column;
        size_t remaining = end - begin;
        HWY_UNROLL(1)
        do {
          hn::StoreU(hn::Add(left, is_same), kI32, output);
          output += classes.stride;
        } while (--remaining > 0);
      }
      if (group == groups_end) break;
      WriteUndecidedGroup(rows, *group, destination);
    }
  }
}

}  // namespace tensorlane::maps
