#include "primitives/reduction/short_row_arg_max.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <utility>

#include "core/dims.h"
#include "simd/bitmask.h"
#include "simd/pointer_barrier.h"
#include "simd/reduce.h"
#include "simd/transpose.h"

namespace tensorlane::inline reduction {
namespace {

constexpr size_t kLaneCount = kLanes<float>;
constexpr size_t kMaxTransposedLength = 2 * kLaneCount;

// One row per lane, transposed in registers.
template <size_t kLength>
size_t ArgMaxTransposedRows(const float* x, size_t row_count, size_t /*length*/, int32_t* indices, float* maxima) {
  alignas(kVectorBytes) static constexpr auto kColumnIndices = [] {
    std::array<int32_t, kMaxTransposedLength * kLaneCount> lanes{};
    for (size_t i = 0; i < lanes.size(); ++i) lanes[i] = static_cast<int32_t>(i / kLaneCount);
    return lanes;
  }();
  const int32_t* column_indices = HidePointer(kColumnIndices.data());
  row_count -= row_count % kLaneCount;
  auto sum = hn::Zero(kF32);
  HWY_UNROLL(1)
  for (size_t row = 0; row < row_count; row += kLaneCount, x = HidePointer(x + kLaneCount * kLength)) {
    Vec<float> columns[kMaxTransposedLength];
    Unroll<CeilDiv(kLength, kLaneCount)>([&](size_t square) {
      Vec<float>* vectors = columns + square * kLaneCount;
      Unroll<kLaneCount>([&](size_t i) { vectors[i] = hn::LoadU(kF32, x + i * kLength + square * kLaneCount); });
      TransposeSquare<float>(vectors);
    });
    auto best = columns[0];
    auto best_indices = hn::Zero(kI32);
    Unroll<kLength - 1>([&](size_t i) {
      const auto is_greater = ConvertMaskToWords<float>(hn::Gt(columns[i + 1], best));
      const auto masked_index = hn::And(is_greater, hn::Load(kI32, column_indices + (i + 1) * kLaneCount));
      best_indices = i == 0 ? masked_index : hn::Max(best_indices, masked_index);
      best = kMaxOp(columns[i + 1], best);
    });
    sum = hn::Add(sum, ReduceTree<kLength>([&](size_t i) { return columns[i]; }, kAddOp));
    hn::StoreU(best_indices, kI32, indices + row);
    hn::StoreU(best, kF32, maxima + row);
  }
  return HasNaN(sum) ? 0 : row_count;
}

// One row at a time, which spans kVectorCount vectors. The index is the first set bit of a comparison with the maximum.
template <size_t kVectorCount>
size_t ArgMaxUnrolledRows(const float* x, size_t row_count, size_t length, int32_t* indices, float* maxima) {
  using Bitmask = std::conditional_t<kVectorCount <= 8, uint32_t, uint64_t>;
  auto sum = hn::Zero(kF32);
  HWY_UNROLL(1)
  for (size_t row = 0; row < row_count; ++row, x = HidePointer(x + length)) {
    // The reductions end with an overlapping vector. The comparison reads past the row, beyond its first match.
    const auto load = [&](size_t i) {
      return hn::LoadU(kF32, i + 1 < kVectorCount ? x + i * kLaneCount : x + length - kLaneCount);
    };
    sum = hn::Add(sum, ReduceTree<kVectorCount>(load, kAddOp));
    auto max = ReduceTree<kVectorCount>(load, kMaxOp);
    max = kMaxOp(max, hn::Shuffle1032(max));
    max = kMaxOp(max, hn::Shuffle2301(max));
    Bitmask matches = 0;
    Unroll<CeilDiv<size_t>(kVectorCount, 4)>([&](size_t block) {
      const auto get_mask = [&](size_t i) {
        return hn::Eq(hn::LoadU(kF32, x + std::min(16 * block + i, (kVectorCount - 1) * kLaneCount)), max);
      };
      matches |= Bitmask{GetBitmask(NarrowMasksToBytes<float>(get_mask))} << (16 * block);
    });
    const int index = std::countr_zero(matches);
    indices[row] = index;
    maxima[row] = x[index];
  }
  return HasNaN(sum) ? 0 : row_count;
}

template <size_t... kTransposed, size_t... kUnrolled>
constexpr auto CreateKernelTable(std::index_sequence<kTransposed...> /*lengths*/,
                                 std::index_sequence<kUnrolled...> /*vector_counts*/) {
  return std::array{&ArgMaxTransposedRows<kTransposed + 2>..., &ArgMaxUnrolledRows<kUnrolled + 3>...};
}

}  // namespace

size_t ArgMaxShortRows(const float* x, size_t row_count, size_t length, int32_t* indices, float* maxima) {
  assert(length >= 2 && length <= kMaxShortArgMaxLength);
  constexpr size_t kTransposedCount = kMaxTransposedLength - 1;
  static constexpr auto kKernels = CreateKernelTable(
      std::make_index_sequence<kTransposedCount>(), std::make_index_sequence<kMaxShortArgMaxLength / kLaneCount - 2>());
  const size_t index = length <= kMaxTransposedLength ? length - 2 : kTransposedCount + CeilDiv(length, kLaneCount) - 3;
  return kKernels[index](x, row_count, length, indices, maxima);
}

}  // namespace tensorlane::inline reduction
