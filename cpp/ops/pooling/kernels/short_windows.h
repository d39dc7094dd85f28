// The kernels that load every element of each window: ReductionKernels::along_slices and across_windows.
#pragma once

#include <cassert>
#include <iterator>

#include "ops/pooling/kernels/reduce_loops.h"

namespace tensorlane::pooling {

constexpr size_t kDynamicKernelSize = 0;

// Reduces over every `index_step`th kernel offset. Unless kKernelSize is dynamic, the offsets stay in registers.
template <class Op, size_t kKernelSize>
class WindowReducer {
 public:
  explicit WindowReducer(const WindowParams& params, size_t index_step = 1)
      : offsets_(params.kernel_offsets), offsets_end_(params.kernel_offsets + params.kernel_size) {
    assert(params.kernel_size > 0);
    assert(kKernelSize == kDynamicKernelSize || kKernelSize * index_step == params.kernel_size);
    for (size_t k = 0; k < std::size(cached_offsets_); ++k) cached_offsets_[k] = offsets_[k * index_step];
  }

  // Reduces kWidth vectors that are `step` bytes apart, and calls emit(i, result) for each. V8 hoists loads up to the
  // previous store and then spills, so an unrolled kernel emits each vector before it loads the next.
  template <size_t kWidth, class Emit>
  HWY_INLINE void Reduce(const uint8_t* input, size_t step, Emit emit) {
    Bytes results[kWidth];
    if constexpr (kKernelSize == kDynamicKernelSize) {
      const uint8_t* first = HidePointer(input + cached_offsets_[0]);
      Unroll<kWidth>([&](size_t i) { results[i] = loader_.Load(i % kBlockVectors, first + i * step); });
      HWY_UNROLL(1)
      for (const ptrdiff_t* offset = offsets_ + 1; offset != offsets_end_; ++offset) {
        const uint8_t* slice = HidePointer(input + *offset);
        Unroll<kWidth>([&](size_t i) {
          results[i] = ComputeNow(Op::Apply(results[i], loader_.Load(i % kBlockVectors, slice + i * step)));
        });
      }
      Unroll<kWidth>([&](size_t i) { emit(i, results[i]); });
    } else {
      const uint8_t* slices[kKernelSize];
      Unroll<kKernelSize>([&](size_t k) { slices[k] = HidePointer(input + cached_offsets_[k]); });
      Unroll<kWidth>([&](size_t i) {
        Unroll<kKernelSize>([&](size_t k) {
          const Bytes value = loader_.Load(i % kBlockVectors, slices[k] + i * step);
          results[i] = k == 0 ? value : ComputeNow(Op::Apply(results[i], value));
        });
        emit(i, results[i]);
      });
    }
  }

  HWY_INLINE bool MayHaveLoadedNan() const { return loader_.MayHaveLoadedNan(); }

 private:
  Loader<Op> loader_;
  const ptrdiff_t* offsets_;
  const ptrdiff_t* offsets_end_;
  ptrdiff_t cached_offsets_[std::max<size_t>(kKernelSize, 1)];
};

template <class Op, size_t kKernelSize>
HWY_NOINLINE bool ReduceAlongSlices(const WindowParams& params) {
  // Doubling the block halves the loop overhead per kernel offset, which matters for float32 global pooling.
  constexpr bool kHasDoubleBlocks =
      kKernelSize == kDynamicKernelSize && (Op::kDetectsNan || std::is_same_v<Op, Sum<float>>);
  WindowReducer<Op, kKernelSize> reducer(params);
  const Loop windows = params.windows;
  const size_t blocks_end = params.slice_bytes / kBlockBytes * kBlockBytes;
  // The tail is up to four vectors: a pair, a single one, and one that ends with the slice.
  const size_t tail_bytes = params.slice_bytes - blocks_end;
  const bool has_pair = tail_bytes > 2 * kVectorBytes;
  const bool has_single = tail_bytes > 0 && (tail_bytes - 1) / kVectorBytes % 2 == 1;
  const size_t single_offset = blocks_end + (has_pair ? 2 * kVectorBytes : 0);
  const size_t last_offset = GetLastVectorOffset(params.slice_bytes);
  RunLoop(params.planes, params.input, params.output, [&](const uint8_t* input_plane, uint8_t* output_plane) {
    RunLoop(windows, input_plane, output_plane, [&](const uint8_t* input, uint8_t* output) {
      const auto reduce = [&]<size_t kWidth>(size_t offset) TL_INLINE_LAMBDA {
        uint8_t* destination = HidePointer(output + offset);
        reducer.template Reduce<kWidth>(input + offset, kVectorBytes, [&](size_t i, Bytes result) {
          StoreBytes(result, destination + i * kVectorBytes);
        });
      };
      size_t offset = 0;
      if constexpr (kHasDoubleBlocks) {
        HWY_UNROLL(1)
        for (; offset + 2 * kBlockBytes <= blocks_end; offset += 2 * kBlockBytes) {
          reduce.template operator()<2 * kBlockVectors>(offset);
        }
      }
      HWY_UNROLL(1)
      for (; offset != blocks_end; offset += kBlockBytes) reduce.template operator()<kBlockVectors>(offset);
      if (has_pair) reduce.template operator()<2>(blocks_end);
      if (has_single) reduce.template operator()<1>(single_offset);
      if (tail_bytes > 0) reduce.template operator()<1>(last_offset);
    });
  });
  return reducer.MayHaveLoadedNan();
}

// For one-element slices at stride 2: reduces at every position, then keeps the even lanes. With kIsPaired the kernel
// offsets are adjacent pairs, and only the first of each is loaded, since the odd lanes hold the second.
template <class Op, size_t kKernelSize, bool kIsPaired = false>
HWY_NOINLINE bool ReduceAcrossStride2Windows(const WindowParams& params) {
  WindowReducer<Op, kIsPaired ? kKernelSize / 2 : kKernelSize> reducer(params, kIsPaired ? 2 : 1);
  const size_t output_bytes = params.windows.count * Op::kElementSize;
  RunLoop(params.planes, params.input, params.output, [&](const uint8_t* input, uint8_t* output) {
    const auto reduce = [&]<size_t kWidth>(size_t offset) TL_INLINE_LAMBDA {
      Bytes low = hn::Zero(kBytes);
      reducer.template Reduce<2 * kWidth>(input + 2 * offset, kVectorBytes, [&](size_t i, Bytes high) {
        if (i % 2 == 1) {
          StoreBytes(kIsPaired ? ReduceAdjacentLanes<Op>(low, high) : GetEvenLanes<Op>(low, high),
                     output + offset + i / 2 * kVectorBytes);
        }
        low = high;
      });
    };
    size_t offset = 0;
    HWY_UNROLL(1)
    for (; offset + kVectorBytes < output_bytes; offset += 2 * kVectorBytes) reduce.template operator()<2>(offset);
    if (offset < output_bytes) reduce.template operator()<1>(offset);
  });
  return reducer.MayHaveLoadedNan();
}

// The shuffle indices that concatenate slices of `slice_bytes` that are `step` bytes apart.
HWY_NOINLINE inline Bytes CreateCompactionIndices(size_t slice_bytes, size_t step) {
  uint8_t indices[kVectorBytes];
  HWY_UNROLL(1)
  for (size_t i = 0; i < kVectorBytes; ++i) indices[i] = (i / slice_bytes * step + i % slice_bytes) % kVectorBytes;
  return LoadBytes(indices);
}

// For any stride: reduces at every position, then keeps the slices at which windows start.
template <class Op>
HWY_FLATTEN bool ReduceAcrossWindows(const WindowParams& params) {
  assert(params.slice_bytes <= kVectorBytes && params.windows.output_step == params.slice_bytes);
  const Bytes indices = CreateCompactionIndices(params.slice_bytes, params.windows.input_step);
  WindowReducer<Op, kDynamicKernelSize> reducer(params);
  const size_t windows_per_vector = CountWindowsPerVector(params.slice_bytes, params.windows.input_step);
  const size_t vector_count = (params.windows.count + windows_per_vector - 1) / windows_per_vector;
  const size_t input_step = windows_per_vector * params.windows.input_step;
  const size_t output_step = windows_per_vector * params.slice_bytes;
  RunLoop(params.planes, params.input, params.output, [&](const uint8_t* input, uint8_t* output) {
    const auto reduce = [&]<size_t kWidth>(size_t iteration_count) TL_INLINE_LAMBDA {
      HWY_UNROLL(1)
      for (; iteration_count > 0; --iteration_count, input += kWidth * input_step, output += kWidth * output_step) {
        reducer.template Reduce<kWidth>(input, input_step, [&](size_t i, Bytes result) {
          StoreBytes(hn::TableLookupBytes(result, indices), output + i * output_step);
        });
      }
    };
    reduce.template operator()<kBlockVectors>(vector_count / kBlockVectors);
    reduce.template operator()<1>(vector_count % kBlockVectors);
  });
  return reducer.MayHaveLoadedNan();
}

template <class Op, size_t... kUnrolledSizes>
bool DispatchAlongSlices(const WindowParams& params) {
  ReductionKernels::Kernel kernel = ReduceAlongSlices<Op, kDynamicKernelSize>;
  ((kernel = params.kernel_size == kUnrolledSizes ? ReduceAlongSlices<Op, kUnrolledSizes> : kernel), ...);
  return kernel(params);
}

template <class Op>
bool DispatchAcrossWindows(const WindowParams& params) {
  if (params.slice_bytes == Op::kElementSize && params.windows.input_step == 2 * Op::kElementSize) {
    const auto is_pair = [&](size_t k) {
      return params.kernel_offsets[k + 1] == params.kernel_offsets[k] + ptrdiff_t{Op::kElementSize};
    };
    if (params.kernel_size == 2 && is_pair(0)) return ReduceAcrossStride2Windows<Op, 2, true>(params);
    if (params.kernel_size == 4 && is_pair(0) && is_pair(2)) return ReduceAcrossStride2Windows<Op, 4, true>(params);
    if (params.kernel_size == 3) return ReduceAcrossStride2Windows<Op, 3>(params);
    return ReduceAcrossStride2Windows<Op, kDynamicKernelSize>(params);
  }
  return ReduceAcrossWindows<Op>(params);
}

}  // namespace tensorlane::pooling
