#include "primitives/reduction/column_kernels.h"

#include <algorithm>
#include <cassert>

#include "simd/pointer_barrier.h"
#include "simd/reduce.h"

namespace tensorlane::inline reduction {
namespace {

constexpr size_t kStripVectors = 4;

template <class T>
HWY_NOINLINE void FindFirstNaNs(const T* x, size_t stride, size_t row_count, size_t column_count, size_t first_row,
                                int32_t* indices, T* maxima) {
  for (size_t column = 0; column < column_count; ++column) {
    for (size_t row = 0; row < row_count && !std::isnan(maxima[column]); ++row) {
      if (!std::isnan(x[row * stride + column])) continue;
      maxima[column] = x[row * stride + column];
      indices[column] = static_cast<int32_t>(first_row + row);
    }
  }
}

}  // namespace

// Row indices only increase, so the maximum of the old index and a masked new one replaces a slower select.
template <class T>
bool ArgMaxColumns(const T* x, size_t stride, size_t row_count, size_t column_count, size_t first_row, bool initialize,
                   int32_t* indices, T* maxima) {
  const Tag<T> d;
  constexpr size_t kStrip = kStripVectors * kLanes<T>;
  assert(row_count >= 1);
  const auto one = SplatConstant<int32_t{1}>();
  const auto first_index = hn::Set(kI32, static_cast<int32_t>(first_row));
  bool may_contain_nan = false;
  for (size_t column = 0; column < column_count; column += kStrip) {
    const T* source = HidePointer(x + column);
    T* strip_maxima = HidePointer(maxima + column);
    int32_t* strip_indices = HidePointer(indices + column);
    Vec<T> best[kStripVectors];
    Vec<int32_t> best_rows[kStripVectors];
    const auto load = [&](size_t i) { return hn::LoadU(d, source + i * kLanes<T>); };
    auto sum = hn::Zero(d);
    auto row_index = first_index;
    size_t remaining = row_count;
    const auto advance_row = [&] {
      sum = hn::Add(sum, ReduceTree<kStripVectors>(load, kAddOp));
      source = HidePointer(source + stride);
      row_index = hn::Add(row_index, one);
    };
    if (initialize) {
      Unroll<kStripVectors>([&](size_t i) {
        best[i] = load(i);
        best_rows[i] = first_index;
      });
      advance_row();
      --remaining;
    } else {
      Unroll<kStripVectors>([&](size_t i) {
        best[i] = hn::LoadU(d, strip_maxima + i * kLanes<T>);
        best_rows[i] = hn::LoadU(kI32, strip_indices + i * kLanes<T>);
        if constexpr (sizeof(T) == 8) best_rows[i] = hn::InterleaveLower(kI32, best_rows[i], best_rows[i]);
      });
    }
    HWY_UNROLL(1)
    for (; remaining > 0; --remaining) {
      Unroll<kStripVectors>([&](size_t i) {
        const auto is_greater = ConvertMaskToWords<T>(hn::Gt(load(i), best[i]));
        best_rows[i] = hn::Max(best_rows[i], hn::And(is_greater, row_index));
        best[i] = kMaxOp(load(i), best[i]);
      });
      advance_row();
    }
    Unroll<kStripVectors>([&](size_t i) { hn::StoreU(best[i], d, strip_maxima + i * kLanes<T>); });
    Unroll<kStrip / 4>([&](size_t i) {
      auto index = best_rows[i];
      if constexpr (sizeof(T) == 8) index = hn::ConcatEven(kI32, best_rows[2 * i + 1], best_rows[2 * i]);
      hn::StoreU(index, kI32, strip_indices + 4 * i);
    });
    if (HWY_UNLIKELY(HasNaN(sum))) {
      may_contain_nan = true;
      FindFirstNaNs(x + column, stride, row_count, std::min(kStrip, column_count - column), first_row, indices + column,
                    maxima + column);
    }
  }
  return may_contain_nan;
}

template bool ArgMaxColumns(const float*, size_t, size_t, size_t, size_t, bool, int32_t*, float*);
template bool ArgMaxColumns(const double*, size_t, size_t, size_t, size_t, bool, int32_t*, double*);
template bool ArgMaxColumns(const int64_t*, size_t, size_t, size_t, size_t, bool, int32_t*, int64_t*);

}  // namespace tensorlane::inline reduction
