#include "ops/maps/kernels/interpolate.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <functional>
#include <utility>

#include "core/dims.h"
#include "ops/maps/kernels/gather.h"
#include "simd/loops.h"
#include "simd/pointer_barrier.h"
#include "simd/reduce.h"
#include "simd/transpose.h"

namespace tensorlane::maps {
namespace {

// The sum of get_sample(tap) * weights[tap], from the first tap to the last.
template <size_t kTapCount, class V, class GetSample>
HWY_INLINE V ComputeWeightedSum(const V* weights, GetSample get_sample) {
  if constexpr (kTapCount == 1) {
    return get_sample(0);
  } else {
    V sum = hn::Mul(get_sample(0), weights[0]);
    Unroll<kTapCount - 1>([&](size_t i) { sum = hn::Add(sum, hn::Mul(get_sample(i + 1), weights[i + 1])); });
    return sum;
  }
}

template <size_t kTapCount, class T>
HWY_INLINE std::array<Vec<T>, kTapCount> LoadWeights(const PackedTaps<kTapCount, T>& taps) {
  std::array<Vec<T>, kTapCount> weights;
  Unroll<kTapCount>([&](size_t tap) { weights[tap] = hn::Load(Tag<T>(), taps.weights[tap]); });
  return weights;
}

// The taps of a vector of outputs fill kTapCount vectors. Loads one of them, given that the taps of output i are
// consecutive from `indices[i]`.
template <size_t kTapCount, class T>
HWY_INLINE Vec<T> LoadConsecutiveTaps(const T* input, const int32_t* indices, size_t vector) {
  if constexpr (kTapCount == 1) {
    return GatherLanes(input, indices);
  } else if constexpr (kTapCount < kLanes<T>) {
    uint64_t high;
    hwy::CopyBytes<sizeof high>(input + indices[2 * vector + 1], &high);
    const auto low = hn::BitCast(Tag<uint64_t>(), hn::LoadU(Tag<T>(), input + indices[2 * vector]));
    return hn::BitCast(Tag<T>(), hn::InsertLane(low, 1, high));
  } else {
    return hn::LoadU(Tag<T>(), input + indices[vector % kLanes<T>] + (vector - vector % kLanes<T>));
  }
}

// The outputs of the vectors that LoadConsecutiveTaps loads, which get_vector(i) returns.
template <size_t kTapCount, class T, class GetVector>
HWY_INLINE Vec<T> SumConsecutiveTaps(const Vec<T>* weights, GetVector get_vector) {
  const Tag<T> d;
  Vec<T> vectors[kTapCount];
  Unroll<kTapCount>([&](size_t i) { vectors[i] = get_vector(i); });
  if constexpr (kTapCount == 2 && kLanes<T> == 4) {
    return ComputeWeightedSum<2>(weights, [&](size_t tap) {
      return tap == 0 ? hn::ConcatEven(d, vectors[1], vectors[0]) : hn::ConcatOdd(d, vectors[1], vectors[0]);
    });
  } else {
    if constexpr (kTapCount > 1) {
      Unroll<kTapCount / kLanes<T>>([&](size_t i) { TransposeSquare<T>(vectors + i * kLanes<T>); });
    }
    return ComputeWeightedSum<kTapCount>(weights, [&](size_t tap) { return vectors[tap]; });
  }
}

// Moves to each lane the input of that output, for a TapLayout below kConsecutive.
template <int kSteps, class V>
HWY_INLINE V ExpandInputs(V inputs) {
  constexpr int kLane1 = kSteps & 1;
  constexpr int kLane2 = kLane1 + (kSteps >> 1 & 1);
  return hn::Per4LaneBlockShuffle<kLane2 + (kSteps >> 2), kLane2, kLane1, 0>(inputs);
}

// The rows are the inner loop, so that one vector's layout is decoded once, and its weights stay in registers.
template <size_t kTapCount, class T>
void InterpolateRows(const MatrixView<const T> input, size_t row_count, const AxisTaps<T> taps,
                     const MatrixView<T> output) {
  const Tag<T> d;
  const size_t lane_count = std::min(taps.output_count, kLanes<T>);
  const auto* packed = static_cast<const PackedTaps<kTapCount, T>*>(taps.packed);
  for (const auto* packed_end = packed + CeilDiv(taps.output_count, kLanes<T>); packed != packed_end;
       packed = HidePointer(packed + 1)) {
    const size_t column = packed->column;
    const auto weight_vectors = LoadWeights(*packed);
    const Vec<T>* weights = weight_vectors.data();
    const auto for_each_row = [&](const T* source, auto store_outputs) __attribute__((always_inline)) {
      T* destination = output.data + column;
      const T* end = source + row_count * input.stride;
      HWY_UNROLL(1)
      do {
        store_outputs(HidePointer(source), destination);
        source += input.stride;
        destination += output.stride;
      } while (source != end);
    };
    const auto expand_rows = [&]<int kSteps>() __attribute__((always_inline)) {
      if constexpr (kLanes<T> == 4) {
        for_each_row(input.data + packed->first_indices[0], [&](const T* source, T* destination) {
          const auto get_sample = [&](size_t tap) { return ExpandInputs<kSteps>(hn::LoadU(d, source + tap)); };
          hn::StoreU(ComputeWeightedSum<kTapCount>(weights, get_sample), d, destination);
        });
      }
    };
    int32_t indices[kTapCount][kLanes<T>];
    const auto load_indices = [&](size_t tap) {
      Unroll<kLanes<T>>([&](size_t i) { indices[tap][i] = taps.indices[tap][column + i]; });
    };
    switch (static_cast<int>(packed->layout)) {
      case 0: expand_rows.template operator()<0>(); break;
      case 1: expand_rows.template operator()<1>(); break;
      case 2: expand_rows.template operator()<2>(); break;
      case 3: expand_rows.template operator()<3>(); break;
      case 4: expand_rows.template operator()<4>(); break;
      case 5: expand_rows.template operator()<5>(); break;
      case 6: expand_rows.template operator()<6>(); break;
      case 7: expand_rows.template operator()<7>(); break;
      case static_cast<int>(TapLayout::kConsecutive):
        load_indices(0);
        for_each_row(input.data, [&](const T* source, T* destination) {
          const auto get_vector = [&](size_t i) { return LoadConsecutiveTaps<kTapCount>(source, indices[0], i); };
          hn::StoreU(SumConsecutiveTaps<kTapCount, T>(weights, get_vector), d, destination);
        });
        break;
      default:
        Unroll<kTapCount>(load_indices);
        for_each_row(input.data, [&](const T* source, T* destination) {
          const auto get_sample = [&](size_t tap) { return GatherLanes(source, indices[tap]); };
          hn::StoreN(ComputeWeightedSum<kTapCount>(weights, get_sample), d, destination, lane_count);
        });
    }
  }
}

// Writes kRowCount output rows from `index` on, which have the same input rows.
template <size_t kRowCount, size_t kTapCount, class T>
HWY_INLINE void BlendSharedRows(const IndexedRows<const T>& input, const AxisTaps<T>& taps, size_t index, size_t length,
                                const MatrixView<T> output) {
  const Tag<T> d;
  const T* sources[kTapCount];
  T* destinations[kRowCount];
  Vec<T> weights[kRowCount][kTapCount];
  Unroll<kTapCount>([&](size_t tap) { sources[tap] = HidePointer(input.GetRow(taps.indices[tap][index])); });
  Unroll<kRowCount>([&](size_t row) {
    destinations[row] = HidePointer(output.GetRow(row));
    Unroll<kTapCount>([&](size_t tap) { weights[row][tap] = hn::Set(d, taps.weights[tap][index + row]); });
  });
  const auto blend_vector = [&](size_t offset, size_t lane_count) __attribute__((always_inline)) {
    Vec<T> samples[kTapCount];
    Unroll<kTapCount>([&](size_t tap) { samples[tap] = hn::LoadU(d, sources[tap] + offset); });
    Unroll<kRowCount>([&](size_t row) {
      const auto sum = ComputeWeightedSum<kTapCount>(weights[row], [&](size_t tap) { return samples[tap]; });
      hn::StoreN(sum, d, destinations[row] + offset, lane_count);
    });
  };
  const auto blend_vectors = [&]<size_t kCount>() __attribute__((always_inline)) {
    Unroll<kCount>([&](size_t i) { blend_vector(i * kLanes<T>, kLanes<T>); });
    Unroll<kTapCount>([&](size_t tap) { sources[tap] = HidePointer(sources[tap] + kCount * kLanes<T>); });
    Unroll<kRowCount>([&](size_t row) { destinations[row] = HidePointer(destinations[row] + kCount * kLanes<T>); });
  };
  HWY_UNROLL(1)
  for (size_t i = length / (8 * kLanes<T>); i > 0; --i) blend_vectors.template operator()<8>();
  if (length & 4 * kLanes<T>) blend_vectors.template operator()<4>();
  if (length & 2 * kLanes<T>) blend_vectors.template operator()<2>();
  if (length & kLanes<T>) blend_vectors.template operator()<1>();
  if (length % kLanes<T> != 0) blend_vector(0, length % kLanes<T>);
}

template <size_t kTapCount, class T>
void BlendRows(const IndexedRows<const T> input, const AxisTaps<T> taps, const BasicRange<size_t> outputs,
               size_t length, MatrixView<T> output) {
  for (size_t index = outputs.begin; index < outputs.end; ++index, output.data += output.stride) {
    const auto is_shared = [&](size_t tap) { return taps.indices[tap][index] == taps.indices[tap][index + 1]; };
    if (index + 1 < outputs.end && ReduceTree<kTapCount>(is_shared, std::logical_and())) {
      BlendSharedRows<2, kTapCount>(input, taps, index, length, output);
      ++index;
      output.data += output.stride;
    } else {
      BlendSharedRows<1, kTapCount>(input, taps, index, length, output);
    }
  }
}

template <size_t kXTapCount, size_t kYTapCount, class T>
void SampleRows(const IndexedRows<const T> input, const AxisTaps<T> x, const AxisTaps<T> y,
                const BasicRange<size_t> outputs, const MatrixView<T> output) {
  const Tag<T> d;
  const size_t lane_count = std::min(x.output_count, kLanes<T>);
  const size_t vector_count = CeilDiv(x.output_count, kLanes<T>);
  const auto* packed = static_cast<const PackedTaps<kXTapCount, T>*>(x.packed);
  for (size_t index = outputs.begin; index < outputs.end; ++index) {
    const T* rows[kYTapCount];
    Vec<T> row_weights[kYTapCount];
    Unroll<kYTapCount>([&](size_t tap) {
      rows[tap] = input.GetRow(y.indices[tap][index]);
      row_weights[tap] = hn::Set(d, y.weights[tap][index]);
    });
    const auto blend_rows = [&](auto load) {
      return ComputeWeightedSum<kYTapCount>(row_weights, [&](size_t tap) { return load(rows[tap]); });
    };
    // The CPU prefetches two interleaved rows poorly. Reading the next output's rows in order gives it one stream.
    const size_t next = std::min(index + 1, outputs.end - 1);
    const int32_t* last_rows = y.indices[kYTapCount - 1];
    const int32_t first_new_row = std::min(std::max(last_rows[index] + 1, y.indices[0][next] - 1), last_rows[next]);
    const volatile T* prefetched = input.GetRow(first_new_row);
    const size_t prefetch_step = (input.GetRow(last_rows[next]) + x.input_count - prefetched) / vector_count;
    T* output_row = output.GetRow(index - outputs.begin);
    for (const auto* taps = packed; taps != packed + vector_count; ++taps) {
      T* destination = output_row + taps->column;
      HWY_UNROLL(1)
      for (; !taps->ends_run; taps = HidePointer(taps + 1), destination += kLanes<T>) {
        if constexpr (kYTapCount > 1) {
          [[maybe_unused]] const T element = *std::exchange(prefetched, prefetched + prefetch_step);
        }
        const auto get_vector = [&](size_t i) {
          return blend_rows([&](const T* row) { return LoadConsecutiveTaps<kXTapCount>(row, taps->first_indices, i); });
        };
        hn::StoreU(SumConsecutiveTaps<kXTapCount, T>(LoadWeights(*taps).data(), get_vector), d, destination);
      }
      const size_t column = taps->column;
      const auto get_sample = [&](size_t tap) {
        return blend_rows([&](const T* row) { return GatherLanes(row, x.indices[tap] + column); });
      };
      hn::StoreN(ComputeWeightedSum<kXTapCount>(LoadWeights(*taps).data(), get_sample), d, output_row + column,
                 lane_count);
    }
  }
}

}  // namespace

// The kernels are called through tables. wasm-opt would inline direct calls into one function, which spills registers.
template <class T>
void InterpolateHorizontally(MatrixView<const T> input, size_t row_count, const AxisTaps<T>& taps,
                             MatrixView<T> output) {
  assert(row_count >= 1 && input.stride >= 1);
  static constexpr std::array kKernels{InterpolateRows<1, T>, InterpolateRows<2, T>, InterpolateRows<4, T>};
  kKernels[taps.tap_count / 2](input, row_count, taps, output);
}

template <class T>
void InterpolateVertically(IndexedRows<const T> input, const AxisTaps<T>& taps, BasicRange<size_t> outputs,
                           size_t length, MatrixView<T> output) {
  assert(outputs.end <= taps.output_count);
  static constexpr std::array kKernels{BlendRows<1, T>, BlendRows<2, T>, BlendRows<4, T>};
  kKernels[taps.tap_count / 2](input, taps, outputs, length, output);
}

template <class T>
void InterpolateBothAxes(IndexedRows<const T> input, const AxisTaps<T>& x, const AxisTaps<T>& y,
                         BasicRange<size_t> outputs, MatrixView<T> output) {
  assert(outputs.end <= y.output_count && (y.tap_count == 1 || (x.tap_count == 2 && y.tap_count == 2)));
  static constexpr std::array kKernels{SampleRows<1, 1, T>, SampleRows<2, 1, T>, SampleRows<4, 1, T>,
                                       SampleRows<2, 2, T>};
  kKernels[y.tap_count == 2 ? 3 : x.tap_count / 2](input, x, y, outputs, output);
}

template void InterpolateHorizontally(MatrixView<const float>, size_t, const AxisTaps<float>&, MatrixView<float>);
template void InterpolateHorizontally(MatrixView<const double>, size_t, const AxisTaps<double>&, MatrixView<double>);
template void InterpolateVertically(IndexedRows<const float>, const AxisTaps<float>&, BasicRange<size_t>, size_t,
                                    MatrixView<float>);
template void InterpolateVertically(IndexedRows<const double>, const AxisTaps<double>&, BasicRange<size_t>, size_t,
                                    MatrixView<double>);
template void InterpolateBothAxes(IndexedRows<const float>, const AxisTaps<float>&, const AxisTaps<float>&,
                                  BasicRange<size_t>, MatrixView<float>);
template void InterpolateBothAxes(IndexedRows<const double>, const AxisTaps<double>&, const AxisTaps<double>&,
                                  BasicRange<size_t>, MatrixView<double>);

}  // namespace tensorlane::maps
