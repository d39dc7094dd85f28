#include "ops/maps/kernels/masks.h"

#include <cassert>

#include "simd/constants.h"
#include "simd/loops.h"
#include "simd/pointer_barrier.h"
#include "simd/reduce.h"

namespace tensorlane::maps {

template <class T>
void AccumulatePrototypes(MatrixView<const T> input, size_t plane_stride, std::span<const T> coefficients,
                          size_t row_count, size_t column_count, bool overwrites, MatrixView<T> sums) {
  assert(sums.stride >= RoundUp(column_count, kSumBlockSize));
  constexpr size_t kVectorCount = kSumBlockSize / kLanes<T>;
  const Tag<T> d;
  for (size_t row = 0; row < row_count; ++row) {
    for (size_t column = 0; column < column_count; column += kSumBlockSize) {
      const T* plane = input.GetRow(row) + column;
      T* destination = sums.GetRow(row) + column;
      Vec<T> totals[kVectorCount];
      Unroll<kVectorCount>(
          [&](size_t i) { totals[i] = overwrites ? hn::Zero(d) : hn::LoadU(d, destination + i * kLanes<T>); });
      HWY_UNROLL(2)
      for (const T coefficient : coefficients) {
        Unroll<kVectorCount>([&](size_t i) {
          totals[i] = hn::Add(totals[i], hn::Mul(hn::LoadU(d, plane + i * kLanes<T>), hn::Set(d, coefficient)));
        });
        plane += plane_stride;
      }
      Unroll<kVectorCount>([&](size_t i) { hn::StoreU(totals[i], d, destination + i * kLanes<T>); });
    }
  }
}

// Where two input rows have the same signs, so have all the output rows between them.
template <class T>
void BinarizeVertically(IndexedRows<const T> input, const AxisTaps<T>& taps, BasicRange<size_t> outputs, size_t length,
                        MatrixView<uint8_t> output) {
  assert(taps.tap_count == 2);
  const Tag<T> d;
  const Tag<int8_t> d8;
  const auto zero = hn::Zero(d);
  const auto ones = SplatConstant<int8_t{1}>();
  const size_t last_column = (length - 1) / kVectorBytes * kVectorBytes;
  const auto last_ones = hn::IfThenElseZero(hn::FirstN(d8, length - last_column), ones);
  for (size_t begin = outputs.begin, end = begin; begin < outputs.end; begin = end) {
    while (end < outputs.end && taps.indices[0][end] == taps.indices[0][begin]) ++end;
    const size_t row_count = end - begin;
    const T* top_weights = taps.weights[0] + begin;
    const T* bottom_weights = taps.weights[1] + begin;
    const T* top_row = input.GetRow(taps.indices[0][begin]);
    const T* bottom_row = input.GetRow(taps.indices[1][begin]);
    auto* first_row = reinterpret_cast<int8_t*>(output.GetRow(begin - outputs.begin));
    auto used_bits = last_ones;
    // Right to left, because the zeros after a row may overlap the next one.
    for (size_t next = last_column + kVectorBytes; next > 0; next -= kVectorBytes, used_bits = ones) {
      const T* top = HidePointer(top_row + next - kVectorBytes);
      const T* bottom = HidePointer(bottom_row + next - kVectorBytes);
      int8_t* destination = first_row + next - kVectorBytes;
      const auto binarize = [&](auto get_vector) __attribute__((always_inline)) {
        return hn::And(NarrowMasksToBytes<T>([&](size_t i) { return hn::Gt(get_vector(i), zero); }), used_bits);
      };
      const auto top_bits = binarize([&](size_t i) { return hn::LoadU(d, top + i); });
      if (hn::AllTrue(d8, hn::Eq(top_bits, binarize([&](size_t i) { return hn::LoadU(d, bottom + i); })))) {
        HWY_UNROLL(1)
        for (size_t row = 0; row < row_count; ++row, destination += output.stride)
          hn::StoreU(top_bits, d8, destination);
        continue;
      }
      HWY_UNROLL(1)
      for (size_t row = 0; row < row_count; ++row, destination += output.stride) {
        const auto top_weight = hn::Set(d, top_weights[row]);
        const auto bottom_weight = hn::Set(d, bottom_weights[row]);
        const auto blend = [&](size_t i) {
          return hn::Add(hn::Mul(hn::LoadU(d, top + i), top_weight), hn::Mul(hn::LoadU(d, bottom + i), bottom_weight));
        };
        hn::StoreU(binarize(blend), d8, destination);
      }
    }
  }
}

template void AccumulatePrototypes(MatrixView<const float>, size_t, std::span<const float>, size_t, size_t, bool,
                                   MatrixView<float>);
template void AccumulatePrototypes(MatrixView<const double>, size_t, std::span<const double>, size_t, size_t, bool,
                                   MatrixView<double>);
template void BinarizeVertically(IndexedRows<const float>, const AxisTaps<float>&, BasicRange<size_t>, size_t,
                                 MatrixView<uint8_t>);
template void BinarizeVertically(IndexedRows<const double>, const AxisTaps<double>&, BasicRange<size_t>, size_t,
                                 MatrixView<uint8_t>);

}  // namespace tensorlane::maps
