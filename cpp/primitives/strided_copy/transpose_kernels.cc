#include "primitives/strided_copy/transpose_kernels.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>

#include "primitives/strided_copy/transpose_blocks.h"
#include "simd/constants.h"
#include "simd/loops.h"
#include "simd/transpose.h"

namespace tensorlane::inline strided_copy {
namespace {

constexpr Tag<uint8_t> kBytes;

using Bytes = Vec<uint8_t>;

template <size_t kChannels>
HWY_INLINE void ExchangeBytes(Bytes* vectors, Bytes rotate_by_1, Bytes rotate_by_2) {
  if constexpr (kChannels == 3) {
    const Bytes inputs[] = {vectors[0], vectors[1], vectors[2]};
    // Sharing the XORs takes fewer instructions than six bit selections, each of which is three on x86.
    const Bytes differences[] = {OptimizationBarrier(inputs[0] ^ inputs[1]), OptimizationBarrier(inputs[1] ^ inputs[2]),
                                 OptimizationBarrier(inputs[2] ^ inputs[0])};
    Unroll<3>([&](size_t i) {
      vectors[i] = inputs[i] ^ (differences[(i + 2) % 3] & rotate_by_1) ^ (differences[i] & rotate_by_2);
    });
  } else {
    using Part = hwy::UnsignedFromSize<kVectorBytes / kChannels>;
    Vec<Part> block[kChannels];
    Unroll<kChannels>([&](size_t i) { block[i] = hn::BitCast(Tag<Part>(), vectors[i]); });
    TransposeSquare<Part>(block);
    Unroll<kChannels>([&](size_t i) { vectors[i] = hn::BitCast(kBytes, block[i]); });
  }
}

template <size_t kChannels, bool kShufflesFirst>
void InterleaveChannels(uint8_t* HWY_RESTRICT destination, const uint8_t* source,
                        const InterleavePlan& HWY_RESTRICT plan) {
  const auto create_mask = [&](Bytes rotation) {
    return OptimizationBarrier(hn::VecFromMask(kBytes, hn::LoadU(kBytes, plan.lane_rotations) == rotation));
  };
  const Bytes rotate_by_1 = create_mask(SplatConstant<uint8_t{1}>());
  const Bytes rotate_by_2 = create_mask(SplatConstant<uint8_t{2}>());
  const size_t last_offset = plan.channel_bytes - kVectorBytes;
  HWY_UNROLL(1)
  for (size_t next_offset = 0; next_offset < plan.channel_bytes; next_offset += kVectorBytes) {
    const size_t offset = std::min(next_offset, last_offset);
    Bytes vectors[kChannels];
    const auto shuffle = [&](size_t i) {
      vectors[i] = hn::TableLookupBytes(vectors[i], hn::LoadU(kBytes, plan.shuffle_indices[i]));
    };
    Unroll<kChannels>([&](size_t i) {
      vectors[i] = hn::LoadU(kBytes, source + plan.source.offsets[i] + offset * plan.source.byte_stride);
    });
    if constexpr (kShufflesFirst) Unroll<kChannels>(shuffle);
    ExchangeBytes<kChannels>(vectors, rotate_by_1, rotate_by_2);
    if constexpr (!kShufflesFirst) Unroll<kChannels>(shuffle);
    Unroll<kChannels>([&](size_t i) {
      hn::StoreU(vectors[i], kBytes, destination + plan.destination.offsets[i] + offset * plan.destination.byte_stride);
    });
  }
}

}  // namespace

void TransposeMatrix(uint8_t* destination, const uint8_t* source, const MatrixLayout& matrix, size_t element_bytes) {
  using enum PartialBlocks;
  static constexpr std::array kKernels{TransposeBlocks<uint8_t, kOverrun>, TransposeBlocks<uint16_t, kOverrun>,
                                       TransposeBlocks<uint32_t, kUnsupported>,
                                       TransposeBlocks<uint64_t, kUnsupported>};
  kKernels[std::countr_zero(element_bytes)](destination, source, matrix);
}

void RunInterleavePlan(uint8_t* destination, const uint8_t* source, const InterleavePlan& plan) {
  assert(plan.channel_count >= 2 && plan.channel_count <= InterleavePlan::kMaxChannels);
  assert(plan.channel_bytes >= kVectorBytes);
  static constexpr std::array kKernels{InterleaveChannels<2, false>, InterleaveChannels<2, true>,
                                       InterleaveChannels<3, false>, InterleaveChannels<3, true>,
                                       InterleaveChannels<4, false>, InterleaveChannels<4, true>};
  kKernels[2 * (plan.channel_count - 2) + plan.shuffles_first](destination, source, plan);
}

}  // namespace tensorlane::inline strided_copy
