#include "ops/scores/kernels/top_k.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>

#include "simd/pointer_barrier.h"
#include "simd/reduce.h"
#include "simd/transpose.h"

namespace tensorlane::scores {
namespace {

// Sorts the keys of four rows, one per lane, into `lists`, of which the first `list_length` entries are kept. A key is
// an integer that is ordered as its score, except that the bits of `index_mask` hold the complement of its index.
// The entries stay in kRegisterCount >= `list_length` registers, or in memory if that is 0.
// Returns false if a row may contain NaN.
template <size_t kRegisterCount>
HWY_INLINE bool SortPackedKeys(const float* x, size_t row_count, size_t length, int32_t index_mask, size_t list_length,
                               int32_t* lists) {
  constexpr size_t kSide = kLanes<float>;
  static constexpr int32_t kLaneIndices[] = {0, 1, 2, 3};
  const auto min_key = SplatConstant<kLowest<int32_t>>();
  const auto index_bits = hn::Set(kI32, index_mask);
  auto indices = LoadConstant(kLaneIndices);
  auto sum = hn::Zero(kF32);
  const float* rows[kSide];
  Unroll<kSide>([&](size_t row) { rows[row] = x + std::min(row, row_count - 1) * length; });
  std::array<Vec<int32_t>, kRegisterCount> entries{};
  entries.fill(min_key);

  // `column_count` is kSide, except at the end of the rows.
  const auto insert_columns = [&](size_t i, size_t column_count) __attribute__((always_inline)) {
    Vec<int32_t> keys[kSide];
    Unroll<kSide>([&](size_t row) {
      // Adding zero converts -0 to +0.
      const auto scores = hn::Add(hn::LoadU(kF32, rows[row] + i), hn::Zero(kF32));
      sum = hn::Add(sum, column_count == kSide ? scores : hn::And(scores, LoadPrefixMask<float>(column_count)));
      const auto bits = hn::BitCast(kI32, scores);
      const auto magnitude_mask = hn::BitCast(kI32, hn::ShiftRight<1>(hn::BitCast(kU32, hn::ShiftRight<31>(bits))));
      keys[row] = hn::Xor(hn::Or(hn::Xor(bits, magnitude_mask), index_bits), indices);
    });
    TransposeSquare<int32_t>(keys);

    // A branch-free insertion sort: each key in turn is exchanged with every smaller entry.
    const auto exchange = [](Vec<int32_t>& entry, Vec<int32_t>& key) {
      const auto smaller = hn::Min(key, entry);
      entry = hn::Max(key, entry);
      key = smaller;
    };
    if constexpr (kRegisterCount > 0) {
      Unroll<kSide>([&](size_t column) __attribute__((always_inline)) {
        if (column < column_count) Unroll<kRegisterCount>([&](size_t rank) { exchange(entries[rank], keys[column]); });
      });
    } else {
      Unroll<kSide>([&](size_t column) { keys[column] = column < column_count ? keys[column] : min_key; });
      if (i < list_length) Unroll<kSide>([&](size_t rank) { hn::StoreU(min_key, kI32, lists + (i + rank) * kSide); });
      const int32_t* end = lists + std::min(i + kSide, list_length) * kSide;
      HWY_UNROLL(1)
      for (int32_t* entry = lists; entry != end; entry += kSide) {
        auto best = hn::LoadU(kI32, entry);
        Unroll<kSide>([&](size_t column) { exchange(best, keys[column]); });
        hn::StoreU(best, kI32, entry);
      }
    }
  };
  size_t i = 0;
  HWY_UNROLL(1)
  for (; i + kSide <= length; i += kSide, indices = hn::Add(indices, SplatConstant<int32_t{kSide}>())) {
    insert_columns(i, kSide);
  }
  if (length % kSide != 0) insert_columns(i, length % kSide);
  if constexpr (kRegisterCount > 0) {
    Unroll<kRegisterCount>([&](size_t rank) { hn::StoreU(entries[rank], kI32, lists + rank * kSide); });
  }
  return !HasNaN(sum);
}

// Whether the keys of every list differ in more than their indices, so that their order is that of the scores.
HWY_INLINE bool AreKeysDistinct(const int32_t* lists, size_t list_length, int32_t index_mask) {
  const auto index_bits = hn::Set(kI32, index_mask);
  auto previous = hn::Or(hn::LoadU(kI32, lists), index_bits);
  auto collisions = hn::MaskFalse(kI32);
  HWY_UNROLL(1)
  for (size_t rank = 1; rank < list_length; ++rank) {
    const auto current = hn::Or(hn::LoadU(kI32, lists + rank * kLanes<int32_t>), index_bits);
    collisions = hn::Or(collisions, hn::Eq(current, previous));
    previous = current;
  }
  return hn::AllFalse(kI32, collisions);
}

// Writes the k elements that one lane of `lists` names. Keys are truncated, so this corrects the order of scores that
// share a key, and returns false if that takes long or if an element outside the list belongs in it.
template <class T>
HWY_NOINLINE bool WriteCheckedSelection(const T* row, size_t length, const int32_t* list, int32_t index_mask, size_t k,
                                        T* values, int32_t* indices) {
  constexpr size_t kStride = kLanes<int32_t>;
  constexpr size_t kMaxDisplacement = 4;
  HWY_UNROLL(1)
  for (size_t rank = 0; rank < k; ++rank) {
    const int32_t index = ~list[rank * kStride] & index_mask;
    const T value = row[index];
    size_t slot = rank;
    for (; slot > 0 && HWY_UNLIKELY(values[slot - 1] < value); --slot) {
      if (rank - slot == kMaxDisplacement) return false;
      values[slot] = values[slot - 1];
      indices[slot] = indices[slot - 1];
    }
    values[slot] = value;
    indices[slot] = index;
  }
  if (k == length || (list[(k - 1) * kStride] | index_mask) != (list[k * kStride] | index_mask)) return true;
  const auto is_above = [min_value = values[k - 1]](T value) { return value > min_value; };
  return std::count_if(row, row + length, is_above) == std::count_if(values, values + k, is_above);
}

template <size_t kRegisterCount, class T>
bool SelectRowGroups(const T* x, const float* rounded, size_t row_count, size_t length, size_t k, T* values,
                     int32_t* indices) {
  constexpr size_t kGroupSize = kLanes<float>;
  const auto index_mask = static_cast<int32_t>(std::bit_ceil(length) - 1);
  // One more than k, to detect a collision at the boundary.
  const size_t list_length = std::min(k + 1, length);
  int32_t lists[(kRegisterCount > 0 ? kRegisterCount : kMaxAcrossRowLength) * kGroupSize] = {};
  bool is_complete = true;
  for (size_t group = 0; group < row_count; group += kGroupSize) {
    const size_t lane_count = std::min(kGroupSize, row_count - group);
    const bool is_sorted =
        SortPackedKeys<kRegisterCount>(rounded + group * length, lane_count, length, index_mask, list_length, lists);
    if (is_sorted && lane_count == kGroupSize && AreKeysDistinct(lists, list_length, index_mask)) {
      HWY_UNROLL(1)
      for (size_t rank = 0; rank < k; ++rank) {
        const auto selected = hn::AndNot(hn::LoadU(kI32, lists + rank * kGroupSize), hn::Set(kI32, index_mask));
        const T* row = x;
        size_t offset = rank;
        Unroll<kGroupSize>([&](size_t lane) {
          const int32_t index = hn::ExtractLane(selected, lane);
          indices[offset] = index;
          values[offset] = row[index];
          row = HidePointer(row + length);
          offset += k;
        });
      }
    } else {
      HWY_UNROLL(1)
      for (size_t lane = 0; lane < lane_count; ++lane) {
        if (!is_sorted || !WriteCheckedSelection(x + lane * length, length, lists + lane, index_mask, k,
                                                 values + lane * k, indices + lane * k)) {
          indices[lane * k] = -1;
          is_complete = false;
        }
      }
    }
    x += lane_count * length;
    values += lane_count * k;
    indices += lane_count * k;
  }
  return is_complete;
}

}  // namespace

// A score's rank is the number of scores that precede it, so no branch depends on the data.
template <class T>
bool RankSort(const T* scores, size_t count, int32_t* order) {
  assert(count <= kMaxRankSortCount);
  const Tag<T> d;
  const hn::RebindToSigned<Tag<T>> di;
  hn::TFromD<decltype(di)> ranks[kMaxRankSortCount];
  const auto to_bits = [&](auto mask) { return hn::BitCast(di, hn::VecFromMask(d, mask)); };
  for (size_t begin = 0; begin < count; begin += kLanes<T>) {
    const auto current = hn::LoadU(d, scores + begin);
    const size_t end = std::min(count, begin + kLanes<T>);
    if (HasNaN(hn::And(current, LoadPrefixMask<T>(end - begin)))) return false;
    auto rank = hn::Zero(di);
    size_t other = 0;
    HWY_UNROLL(1)
    for (; other < begin; other += kLanes<T>) {
      Unroll<kLanes<T>>(
          [&](size_t i) { rank = hn::Sub(rank, to_bits(hn::Ge(hn::Set(d, scores[other + i]), current))); });
    }
    auto is_later_lane = hn::Set(di, -1);
    HWY_UNROLL(1)
    for (; other < end; ++other) {
      is_later_lane = hn::ShiftLeftLanes<1>(di, is_later_lane);
      const auto score = hn::Set(d, scores[other]);
      const auto loses_tie = hn::And(is_later_lane, to_bits(hn::Eq(score, current)));
      rank = hn::Sub(rank, hn::Or(to_bits(hn::Gt(score, current)), loses_tie));
    }
    HWY_UNROLL(2)
    for (; other < count; ++other) rank = hn::Sub(rank, to_bits(hn::Gt(hn::Set(d, scores[other]), current)));
    hn::StoreU(rank, di, ranks + begin);
  }
  for (size_t i = 0; i < count; ++i) order[ranks[i]] = static_cast<int32_t>(i);
  return true;
}

template <class T>
void ComputeGroupMaxima(const T* x, size_t length, size_t group_count, T* maxima) {
  assert(group_count % kGroupMultiple == 0);
  const Tag<T> d;
  constexpr size_t kVectorCount = 4;
  constexpr size_t kStripLength = kVectorCount * kLanes<T>;
  for (size_t group = 0; group < group_count; group += kStripLength) {
    Vec<T> best[kVectorCount];
    Unroll<kVectorCount>([&](size_t i) { best[i] = SplatConstant<kLowest<T>>(); });
    HWY_UNROLL(1)
    for (size_t offset = group; offset + kStripLength <= length; offset += group_count) {
      const T* strip = HidePointer(x + offset);
      Unroll<kVectorCount>([&](size_t i) { best[i] = kMaxOp(hn::LoadU(d, strip + i * kLanes<T>), best[i]); });
    }
    Unroll<kVectorCount>([&](size_t i) { hn::StoreU(best[i], d, maxima + group + i * kLanes<T>); });
  }
}

template <class T>
bool SelectAcrossRows(const T* x, const float* rounded, size_t row_count, size_t length, size_t k, T* values,
                      int32_t* indices) {
  assert(k >= 1 && k <= length && length <= kMaxAcrossRowLength);
  auto* select = SelectRowGroups<0, T>;
  if constexpr (std::is_same_v<T, float>) {
    const size_t list_length = std::min(k + 1, length);
    if (list_length <= 6) select = SelectRowGroups<6, T>;
    if (list_length <= 4) select = SelectRowGroups<4, T>;
    if (list_length <= 3) select = SelectRowGroups<3, T>;
  }
  return select(x, rounded, row_count, length, k, values, indices);
}

template bool RankSort(const float*, size_t, int32_t*);
template bool RankSort(const double*, size_t, int32_t*);
template bool RankSort(const int64_t*, size_t, int32_t*);
template bool SelectAcrossRows(const float*, const float*, size_t, size_t, size_t, float*, int32_t*);
template bool SelectAcrossRows(const double*, const float*, size_t, size_t, size_t, double*, int32_t*);
template bool SelectAcrossRows(const int64_t*, const float*, size_t, size_t, size_t, int64_t*, int32_t*);
template void ComputeGroupMaxima(const float*, size_t, size_t, float*);
template void ComputeGroupMaxima(const double*, size_t, size_t, double*);
template void ComputeGroupMaxima(const int64_t*, size_t, size_t, int64_t*);

}  // namespace tensorlane::scores
