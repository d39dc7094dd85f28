// The kernels for large kernel sizes: ReductionKernels::along_kernel and van_herk.
#pragma once

#include <cassert>

#include "ops/pooling/kernels/reduce_loops.h"
#include "simd/constants.h"

namespace tensorlane::pooling {

// No accumulator adds more vectors than this sequentially, which bounds the rounding error of a long sum.
constexpr size_t kMaxSequentialVectors = 64;

// Reduces `vector_count` contiguous vectors to one, pairwise.
template <class Op>
HWY_NOINLINE Bytes ReduceVectors(Loader<Op>& caller_loader, const uint8_t* input, size_t vector_count) {
  if (vector_count > kBlockVectors * kMaxSequentialVectors) {
    const size_t half_count = vector_count / (2 * kBlockVectors) * kBlockVectors;
    const Bytes low = ReduceVectors(caller_loader, input, half_count);
    return Op::Apply(low, ReduceVectors(caller_loader, input + half_count * kVectorBytes, vector_count - half_count));
  }
  // A local copy stays in registers.
  Loader<Op> loader = caller_loader;
  Bytes results[kBlockVectors];
  Unroll<kBlockVectors>([&](size_t i) { results[i] = BroadcastPattern(Op::kIdentity); });
  const auto reduce = [&]<size_t kWidth>() TL_INLINE_LAMBDA {
    HWY_UNROLL(1)
    for (; vector_count >= kWidth; vector_count -= kWidth, input = HidePointer(input + kWidth * kVectorBytes)) {
      Unroll<kWidth>([&](size_t i) {
        Bytes& result = results[i % kBlockVectors];
        result = ComputeNow(Op::Apply(result, loader.Load(i % kBlockVectors, input + i * kVectorBytes)));
      });
    }
  };
  reduce.template operator()<2 * kBlockVectors>();
  reduce.template operator()<1>();
  caller_loader = loader;
  return Op::Apply(Op::Apply(results[0], results[1]), Op::Apply(results[2], results[3]));
}

// Reduces the lanes of each vector, and stores the results contiguously. Lanes of up to 32 bits pass through `finish`.
template <class Op, class Finish>
HWY_INLINE void StoreLaneReductions(const Bytes (&vectors)[kBlockVectors], uint8_t* output, Finish finish) {
  const Bytes low = ReduceAdjacentLanes<Op>(vectors[0], vectors[1]);
  const Bytes high = ReduceAdjacentLanes<Op>(vectors[2], vectors[3]);
  if constexpr (Op::kElementSize == 8) {
    StoreBytes(low, output);
    StoreBytes(high, output + kVectorBytes);
  } else {
    Bytes result = ReduceAdjacentLanes<Op>(low, high);
    for (size_t size = Op::kElementSize; size < 4; size *= 2) result = ReduceAdjacentLanes<Op>(result, result);
    StoreBytes(finish(result), output);
  }
}

template <class Op>
bool ReduceAlongKernel(const WindowParams& params) {
  assert(params.slice_bytes == Op::kElementSize);
  const Loop windows = params.windows;
  const size_t window_bytes = params.kernel_size * Op::kElementSize;
  // All vectors of a window but the last, which is masked.
  const size_t full_vector_count = (window_bytes - 1) / kVectorBytes;
  const size_t last_offset = full_vector_count * kVectorBytes;
  const Bytes last_mask = hn::VecFromMask(kBytes, hn::FirstN(kBytes, window_bytes - last_offset));
  const Bytes last_padding = OptimizationBarrier(hn::AndNot(last_mask, BroadcastPattern(Op::kIdentity)));
  // Short windows are reduced a block at a time, and share the shuffles of the lane reduction.
  const bool is_short = full_vector_count <= kMaxSequentialVectors;
  const size_t block_count = is_short ? windows.count / kBlockVectors : 0;
  const Loop blocks = {block_count, kBlockVectors * windows.input_step, kBlockVectors * Op::kElementSize};
  const Loop remainder = {windows.count - block_count * kBlockVectors, windows.input_step, Op::kElementSize};
  Loader<Op> block_loader;
  Loader<Op> remainder_loader;
  const auto load_last_vector = [&](size_t accumulator, const uint8_t* window) {
    return hn::OrAnd(last_padding, last_mask, block_loader.Load(accumulator, window + last_offset));
  };
  const size_t blocks_end = last_offset / kBlockBytes * kBlockBytes;
  const auto reduce_blocks = [&](Bytes result, const uint8_t* window) TL_INLINE_LAMBDA {
    HWY_UNROLL(1)
    for (const uint8_t* end = window + blocks_end; window != end; window = HidePointer(window + kBlockBytes)) {
      Bytes values[kBlockVectors];
      Unroll<kBlockVectors>([&](size_t i) { values[i] = block_loader.Load(i, window + i * kVectorBytes); });
      result =
          ComputeNow(Op::Apply(result, Op::Apply(Op::Apply(values[0], values[1]), Op::Apply(values[2], values[3]))));
    }
    return result;
  };
  const auto finish = [divisor = hn::Set(kF32, params.divisor)](Bytes result) {
    return std::is_same_v<Op, Sum<float>> ? ToBytes(hn::Div(FromBytes<float>(result), divisor)) : result;
  };
  RunLoop(params.planes, params.input, params.output, [&](const uint8_t* input_plane, uint8_t* output_plane) {
    RunLoop(blocks, input_plane, output_plane, [&](const uint8_t* input, uint8_t* output) {
      Bytes results[kBlockVectors];
      const auto get_window = [&](size_t i) { return input + i * windows.input_step; };
      Unroll<kBlockVectors>([&](size_t i) { results[i] = load_last_vector(i, get_window(i)); });
      if (blocks_end > 0) {
        Unroll<kBlockVectors>([&](size_t i) { results[i] = reduce_blocks(results[i], get_window(i)); });
      }
      const auto reduce_tail = [&]<size_t kWidth>(size_t offset) TL_INLINE_LAMBDA {
        Unroll<kBlockVectors>([&](size_t i) {
          const uint8_t* tail = HidePointer(get_window(i) + offset);
          Unroll<kWidth>([&](size_t k) {
            results[i] = ComputeNow(Op::Apply(results[i], block_loader.Load(i, tail + k * kVectorBytes)));
          });
        });
      };
      if ((full_vector_count & 2) != 0) reduce_tail.template operator()<2>(blocks_end);
      if ((full_vector_count & 1) != 0) reduce_tail.template operator()<1>(last_offset - kVectorBytes);
      StoreLaneReductions<Op>(results, output, finish);
    });
    RunLoop(remainder, input_plane + block_count * blocks.input_step, output_plane + block_count * blocks.output_step,
            [&](const uint8_t* input, uint8_t* output) {
              Bytes result = load_last_vector(0, input);
              if (!is_short) result = Op::Apply(result, ReduceVectors(remainder_loader, input, full_vector_count));
              // The same order as in a block, so that equal windows have equal sums.
              if (is_short) result = reduce_blocks(result, input);
              HWY_UNROLL(1)
              for (size_t offset = blocks_end; is_short && offset < last_offset; offset += kVectorBytes) {
                result = Op::Apply(result, block_loader.Load(0, input + offset));
              }
              for (size_t lane_count = kVectorBytes / Op::kElementSize; lane_count > 1; lane_count /= 2) {
                result = ReduceAdjacentLanes<Op>(result, result);
              }
              StoreBytes(finish(result), output);
            });
  });
  return block_loader.MayHaveLoadedNan() || remainder_loader.MayHaveLoadedNan();
}

// Reduces kVectorCount vectors of each slice, at `block_offset`. A pivot splits each window into a suffix reduction,
// read from `suffixes`, and a running prefix reduction. Nothing is subtracted, so a sum depends only on its own window.
// If kIsClamped, vectors that would end past the slice overlap the previous ones.
template <class Op, size_t kVectorCount, bool kIsClamped>
static HWY_NOINLINE void ReduceBlockWithVanHerk(const VanHerkParams& params, const uint8_t* input, uint8_t* output,
                                                size_t block_offset, uint8_t* suffixes) {
  constexpr size_t kSuffixBytes = kVectorCount * kVectorBytes;
  const size_t max_offset = GetLastVectorOffset(params.slice_bytes);
  size_t offsets[kVectorCount];
  Unroll<kVectorCount>([&](size_t i) {
    offsets[i] = kIsClamped ? std::min(block_offset + i * kVectorBytes, max_offset) : i * kVectorBytes;
  });
  if constexpr (!kIsClamped) {
    input += block_offset;
    output += block_offset;
  }
  const Loop slices = params.slices;
  const int64_t input_size = params.input_size;
  const int64_t stride = params.stride;
  const int64_t kernel_size = params.kernel_size;
  const Bytes identity = ToBytes(SplatConstant<Op::kIdentity>());
  Bytes results[kVectorCount];
  const auto clear_results = [&] TL_INLINE_LAMBDA { Unroll<kVectorCount>([&](size_t i) { results[i] = identity; }); };
  const auto add_slice = [&](size_t index) TL_INLINE_LAMBDA {
    const uint8_t* slice = HidePointer(input + index * slices.input_step);
    Unroll<kVectorCount>(
        [&](size_t i) { results[i] = ComputeNow(Op::Apply(results[i], LoadBytes(slice + offsets[i]))); });
  };
  clear_results();
  size_t pivot = 0;
  size_t prefix_end = 0;
  int64_t start = params.origin;
  HWY_UNROLL(1)
  for (size_t remaining = slices.count; remaining > 0; --remaining, start += stride, output += slices.output_step) {
    const size_t begin = std::clamp<int64_t>(start, 0, input_size);
    const size_t end = std::clamp<int64_t>(start + kernel_size, 0, input_size);
    if (begin >= pivot) {
      pivot = prefix_end = end;
      clear_results();
      HWY_UNROLL(1)
      for (size_t length = 0;; add_slice(pivot - ++length)) {
        uint8_t* suffix = HidePointer(suffixes + length * kSuffixBytes);
        Unroll<kVectorCount>([&](size_t i) { StoreBytes(results[i], suffix + i * kVectorBytes); });
        if (length == end - begin) break;
      }
      clear_results();
    }
    HWY_UNROLL(1)
    for (; prefix_end < end; ++prefix_end) add_slice(prefix_end);
    const uint8_t* suffix = suffixes + (pivot - begin) * kSuffixBytes;
    const auto store_window = [&] TL_INLINE_LAMBDA {
      suffix = HidePointer(suffix);
      output = HidePointer(output);
      Unroll<kVectorCount>([&](size_t i) {
        StoreBytes(Op::Apply(results[i], LoadBytes(suffix + i * kVectorBytes)), output + offsets[i]);
      });
    };
    store_window();
    if constexpr (!kIsClamped) {
      // At stride 1, each unpadded window before the next pivot adds one slice.
      if (stride != 1 || start < 0 || begin + 1 >= pivot) continue;
      const size_t count = std::min({remaining - 1, pivot - begin - 1, static_cast<size_t>(input_size) - end});
      HWY_UNROLL(1)
      for (const size_t last_end = prefix_end + count; prefix_end != last_end; ++prefix_end) {
        add_slice(prefix_end);
        suffix -= kSuffixBytes;
        output += slices.output_step;
        store_window();
      }
      remaining -= count;
      start += static_cast<int64_t>(count);
    }
  }
}

template <class Op>
void ReduceWithVanHerk(const VanHerkParams& params) {
  // Twice the block, with constant offsets, halves the instructions per vector. Only float32 justifies the code size.
  constexpr bool kHasDoubleBlocks = std::is_same_v<Op, Sum<float>> || std::is_same_v<Op, Max<float>>;
  const ScratchScope scope;
  const size_t max_block_bytes =
      kHasDoubleBlocks && params.slice_bytes >= 2 * kBlockBytes ? 2 * kBlockBytes : kBlockBytes;
  auto* suffixes = Allocate<uint8_t>((std::min(params.kernel_size, params.input_size) + 1) * max_block_bytes);
  RunLoop(params.planes, params.input, params.output, [&](const uint8_t* input, uint8_t* output) {
    for (size_t offset = 0, block_bytes = 0; offset < params.slice_bytes; offset += block_bytes) {
      auto* kernel = ReduceBlockWithVanHerk<Op, kBlockVectors, true>;
      block_bytes = kBlockBytes;
      if constexpr (kHasDoubleBlocks) {
        if (offset + 2 * kBlockBytes <= params.slice_bytes) {
          kernel = ReduceBlockWithVanHerk<Op, 2 * kBlockVectors, false>;
          block_bytes = 2 * kBlockBytes;
        }
      }
      kernel(params, input, output, offset, suffixes);
    }
  });
}

}  // namespace tensorlane::pooling
