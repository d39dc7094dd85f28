#include "ops/detections/kernels/scores.h"

#include <algorithm>
#include <bit>

#include "ops/detections/kernels/compare_block.h"
#include "primitives/reduction/column_kernels.h"
#include "simd/loops.h"
#include "simd/reduce.h"

namespace tensorlane::detections {
namespace {

// Whether any of the kAnchorBlockSize columns at `scores` has a value above `threshold`, or a NaN.
template <class T>
HWY_INLINE bool HasScoreAbove(const T* scores, size_t stride, size_t row_count, Vec<T> threshold) {
  const Tag<T> d;
  if constexpr (sizeof(T) == sizeof(uint32_t)) {
    // As unsigned integers, probabilities keep their order, and NaN and negative numbers are above them.
    auto max_bits = hn::Zero(kU32);
    const T* row = scores;
    HWY_UNROLL(1)
    for (size_t i = 0; i < row_count; ++i, row += stride) {
      const auto load_bits = [&](size_t j) { return hn::BitCast(kU32, hn::LoadU(d, row + j * kLanes<T>)); };
      max_bits = hn::Max(
          max_bits, ReduceTree<kAnchorBlockSize / kLanes<T>>(load_bits, [](auto a, auto b) { return hn::Max(a, b); }));
    }
    const auto is_probability = hn::Ge(hn::BitCast(kI32, max_bits), hn::Zero(kI32));
    const auto is_at_most = hn::Le(hn::BitCast(d, max_bits), threshold);
    if (GetMaskBytes<T>(hn::And(hn::RebindMask(d, is_probability), is_at_most)) == 0xFFFF) return false;
  }
  HWY_UNROLL(1)
  for (; row_count > 0; --row_count, scores += stride) {
    const auto is_at_most = ReduceTree<kAnchorBlockSize / kLanes<T>>(
        [&](size_t i) { return hn::Le(hn::LoadU(d, scores + i * kLanes<T>), threshold); },
        [](auto a, auto b) { return hn::And(a, b); });
    if (!hn::AllTrue(d, is_at_most)) return true;
  }
  return false;
}

}  // namespace

// Nearly all of a detector's scores are background, so only the runs of blocks that have a candidate get an argmax.
template <class T>
void UpdateBestClasses(MatrixView<const T> scores, size_t class_count, size_t anchor_count, size_t first_class,
                       T threshold, int32_t* best_classes, T* best_scores) {
  const auto thresholds = hn::Set(Tag<T>(), threshold);
  size_t run_begin = 0;
  for (size_t anchor = 0; run_begin < anchor_count; anchor += kAnchorBlockSize) {
    if (anchor < anchor_count && HasScoreAbove(scores.data + anchor, scores.stride, class_count, thresholds)) continue;
    if (anchor > run_begin) {
      ArgMaxColumns(scores.data + run_begin, scores.stride, class_count, std::min(anchor, anchor_count) - run_begin,
                    first_class, false, best_classes + run_begin, best_scores + run_begin);
    }
    run_begin = anchor + kAnchorBlockSize;
  }
}

template <class T>
size_t FindRowsAbove(MatrixView<const T> column, size_t row_count, T threshold, int32_t* rows) {
  const Tag<T> d;
  const auto thresholds = hn::Set(d, threshold);
  const size_t stride = column.stride;
  size_t count = 0;
  size_t row = 0;
  const auto scan_blocks = [&](auto load_vector) {
    HWY_UNROLL(1)
    for (; row + kCompareBlockSize <= row_count; row += kCompareBlockSize) {
      const auto compare = [&](size_t i) { return hn::Gt(load_vector(row + i * kLanes<T>), thresholds); };
      for (uint32_t bits = CompareBlock<T>(compare); bits != 0; bits &= bits - 1) {
        rows[count++] = static_cast<int32_t>(row) + std::countr_zero(bits);
      }
    }
  };
  if (stride == 1) {
    scan_blocks([&](size_t i) { return hn::LoadU(d, column.data + i); });
  } else {
    scan_blocks([&](size_t i) {
      const T* first = column.data + i * stride;
      auto values = hn::Set(d, *first);
      Unroll<kLanes<T> - 1>(
          [&](size_t lane) { values = hn::InsertLane(values, lane + 1, first[(lane + 1) * stride]); });
      return values;
    });
  }
  HWY_UNROLL(1)
  for (; row < row_count; ++row) {
    if (column.data[row * stride] > threshold) rows[count++] = static_cast<int32_t>(row);
  }
  return count;
}

template <class T>
size_t FindObjectQueries(const T* logits, size_t query_count, size_t class_count, T min_difference, int32_t* queries) {
  const Tag<T> d;
  constexpr size_t kBlockSize = 4 * kLanes<T>;
  const size_t last_class = class_count - 1;
  const auto load_maximum = [&](const T* block) {
    return ReduceTree<4>([&](size_t i) { return hn::LoadU(d, block + i * kLanes<T>); }, kMaxOp);
  };
  size_t count = 0;
  for (size_t query = 0; query < query_count; ++query, logits += class_count) {
    if (last_class >= kBlockSize) {
      auto maximum = load_maximum(logits + last_class - kBlockSize);
      HWY_UNROLL(1)
      for (size_t i = 0; i + kBlockSize < last_class; i += kBlockSize)
        maximum = hn::Max(maximum, load_maximum(logits + i));
      if (hn::AllFalse(d, hn::Ge(hn::Sub(maximum, hn::Set(d, logits[last_class])), hn::Set(d, min_difference))))
        continue;
    }
    queries[count++] = static_cast<int32_t>(query);
  }
  return count;
}

template void UpdateBestClasses(MatrixView<const float>, size_t, size_t, size_t, float, int32_t*, float*);
template void UpdateBestClasses(MatrixView<const double>, size_t, size_t, size_t, double, int32_t*, double*);
template size_t FindRowsAbove(MatrixView<const float>, size_t, float, int32_t*);
template size_t FindRowsAbove(MatrixView<const double>, size_t, double, int32_t*);
template size_t FindObjectQueries(const float*, size_t, size_t, float, int32_t*);
template size_t FindObjectQueries(const double*, size_t, size_t, double, int32_t*);

}  // namespace tensorlane::detections
