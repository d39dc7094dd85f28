#include "ops/embeddings/kernels/mean_pool.h"

#include <algorithm>
#include <array>

#include "primitives/reduction/lane_conversion.h"
#include "simd/pointer_barrier.h"
#include "simd/reduce.h"

namespace tensorlane::embeddings {
namespace {

// More rows per pass would be more concurrent streams than the CPU prefetches well.
constexpr size_t kRowsPerPass = 4;

template <size_t kRowCount, class T>
void AccumulateRowGroup(const T* const* row_pointers, size_t row_step, size_t length, T* sums) {
  const Tag<T> d;
  const T* rows[kRowCount];
  Unroll<kRowCount>([&](size_t row) { rows[row] = row_pointers[row * row_step]; });
  HWY_UNROLL(1)
  for (const T* end = sums + length; sums < end; sums = HidePointer(sums + kSumBlockLength)) {
    Unroll<kSumBlockLength / kLanes<T>>([&](size_t v) {
      const size_t i = v * kLanes<T>;
      const auto sum = ReduceTree<kRowCount>([&](size_t row) { return hn::LoadU(d, rows[row] + i); }, kAddOp);
      hn::Store(hn::Add(hn::Load(d, sums + i), sum), d, sums + i);
    });
    Unroll<kRowCount>([&](size_t row) { rows[row] = HidePointer(rows[row] + kSumBlockLength); });
  }
}

}  // namespace

template <class T>
void AccumulateRows(std::span<const T* const> rows, size_t length, T* sums) {
  // A pass takes one row from each quarter, so that memory is read as four long sequential streams.
  const size_t pass_count = rows.size() / kRowsPerPass;
  for (size_t i = 0; i < pass_count; ++i) AccumulateRowGroup<kRowsPerPass>(&rows[i], pass_count, length, sums);
  static constexpr std::array kRemainderKernels{AccumulateRowGroup<1, T>, AccumulateRowGroup<2, T>,
                                                AccumulateRowGroup<3, T>};
  const auto remainder = rows.subspan(pass_count * kRowsPerPass);
  if (!remainder.empty()) kRemainderKernels[remainder.size() - 1](remainder.data(), 1, length, sums);
}

template <class T>
void FlushSums(T* sums, size_t length, double* totals) {
  const Tag<T> d;
  HWY_UNROLL(1)
  for (size_t i = 0; i < length; i += kLanes<T>) {
    AddToTotals<T>(hn::Load(d, sums + i), totals + i);
    hn::Store(hn::Zero(d), d, sums + i);
  }
}

template <class T>
void ExtractMeans(double* totals, size_t length, size_t row_count, T* means) {
  const auto divisor = hn::Set(kF64, static_cast<double>(std::max<size_t>(row_count, 1)));
  HWY_UNROLL(1)
  for (size_t i = 0; i < length; i += 2) {
    StoreFromDouble(hn::Div(hn::LoadU(kF64, totals + i), divisor), means + i);
    hn::StoreU(hn::Zero(kF64), kF64, totals + i);
  }
}

template void AccumulateRows(std::span<const float* const>, size_t, float*);
template void AccumulateRows(std::span<const double* const>, size_t, double*);
template void FlushSums(float*, size_t, double*);
template void FlushSums(double*, size_t, double*);
template void ExtractMeans(double*, size_t, size_t, float*);
template void ExtractMeans(double*, size_t, size_t, double*);

}  // namespace tensorlane::embeddings
