// The horizontal part of the planar kernel, which combines the lanes of consecutive vectors.
#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "ops/pooling/kernels/reduce_loops.h"
#include "ops/pooling/kernels/single_pass.h"
#include "simd/constants.h"

namespace tensorlane::pooling {

// Replaces the padding lanes of a vector with the identity, in one instruction.
template <class Op>
class PaddingMask {
 public:
  PaddingMask() = default;
  explicit PaddingMask(int valid_count)
      : mask_(ToBytes(LoadConstant(kTable.data() + kLaneCount - std::clamp(valid_count, 0, kLaneCount)))) {}

  // A float Min returns its second operand if the first is NaN.
  HWY_INLINE Bytes Apply(Bytes value) const {
    return Op::kIsSum ? hn::And(value, mask_) : ToBytes(hn::Min(FromBytes<Lane>(value), FromBytes<Lane>(mask_)));
  }

 private:
  using Lane = typename Op::Lane;
  using Bits = hwy::MakeUnsigned<Lane>;
  static constexpr int kLaneCount = kLanes<Lane>;
  // A vector of valid lanes, then one of padding lanes.
  static constexpr auto kTable = [] {
    using Limits = std::numeric_limits<Lane>;
    const auto max_value = std::bit_cast<Bits>(Limits::has_infinity ? Limits::infinity() : Limits::max());
    std::array<Bits, 2 * kLaneCount> table{};
    std::fill_n(table.begin(), kLaneCount, Op::kIsSum ? std::numeric_limits<Bits>::max() : max_value);
    std::fill_n(table.begin() + kLaneCount, kLaneCount, Op::kIsSum ? Bits{0} : static_cast<Bits>(Op::kIdentity));
    return table;
  }();

  Bytes mask_;
};

// Lane i of phases[p] becomes element i * kStride + p of the concatenated `vectors`.
template <class Op, int kStride>
HWY_INLINE void Deinterleave(const Bytes* vectors, Bytes* phases) {
  if constexpr (kStride == 1) {
    phases[0] = vectors[0];
  } else if constexpr (kStride == 2) {
    phases[0] = GetEvenLanes<Op>(vectors[0], vectors[1]);
    phases[1] = GetOddLanes<Op>(vectors[0], vectors[1]);
  } else {
    static_assert(Op::kElementSize == 4 && kStride == 3);
    const Bytes low = ShuffleWords<1, 2, 0, 1>(vectors[0], vectors[1]);
    const Bytes high = ShuffleWords<2, 3, 1, 2>(vectors[1], vectors[2]);
    phases[0] = ShuffleWords<0, 3, 0, 2>(vectors[0], high);
    phases[1] = ShuffleWords<0, 2, 1, 3>(low, high);
    phases[2] = ShuffleWords<1, 3, 0, 3>(low, vectors[2]);
  }
}

// ReduceAdjacentLanes for 32-bit lanes, whose shuffles LLVM cannot merge into slower ones.
template <class Op>
HWY_INLINE Bytes ReduceWordPairs(Bytes low, Bytes high) {
  static_assert(Op::kElementSize == 4);
  return Op::Apply(ShuffleWords<0, 2, 0, 2>(low, high), ShuffleWords<1, 3, 1, 3>(low, high));
}

// The last kCount lanes of `previous`, followed by the first lanes of `current`.
template <class Op, int kCount>
HWY_INLINE Bytes ShiftIn(Bytes previous, Bytes current) {
  if constexpr (kCount == 0) {
    return current;
  } else if constexpr (kCount * Op::kElementSize == kVectorBytes) {
    return previous;
  } else {
    return OptimizationBarrier(
        hn::CombineShiftRightBytes<kVectorBytes - kCount * Op::kElementSize>(kBytes, current, previous));
  }
}

// One output vector from the kShape.stride input vectors of `columns`. `carry` is the last phase of the previous call.
template <class Op, PlanarShape kShape>
HWY_INLINE Bytes ReduceColumns(const Bytes* columns, Bytes& carry) {
  if constexpr (kShape.stride == 4) {
    static_assert(kShape.kernel_width == 4 && kShape.carried_columns == 0);
    return ReduceWordPairs<Op>(ReduceWordPairs<Op>(columns[0], columns[1]),
                               ReduceWordPairs<Op>(columns[2], columns[3]));
  } else {
    Bytes phases[kShape.stride];
    Deinterleave<Op, kShape.stride>(columns, phases);
    const Bytes previous = std::exchange(carry, phases[kShape.stride - 1]);
    const auto get_column = [&]<int kColumn>() TL_INLINE_LAMBDA {
      constexpr int kPhase = kColumn - kShape.carried_columns;
      static_assert(kPhase < kShape.stride && (kShape.stride == 1 || kPhase >= -1));
      return ShiftIn<Op, std::max(-kPhase, 0)>(previous, phases[kPhase < 0 ? kShape.stride - 1 : kPhase]);
    };
    Bytes result = Op::Apply(get_column.template operator()<0>(), get_column.template operator()<1>());
    if constexpr (kShape.kernel_width == 5) {
      result = Op::Apply(result, Op::Apply(get_column.template operator()<2>(), get_column.template operator()<3>()));
    }
    if constexpr (kShape.kernel_width > 2) {
      result = Op::Apply(result, get_column.template operator()<kShape.kernel_width - 1>());
    }
    return result;
  }
}

// The centered windows of `current`, with operands associated as in ReduceColumns. `carry` is the previous vector, or
// for a kernel width of 5, the reduction of each of its lanes with the next.
template <class Op, int kKernelWidth>
HWY_INLINE Bytes ReduceCenteredColumns(Bytes current, Bytes next, Bytes& carry) {
  constexpr int kLaneCount = kVectorBytes / Op::kElementSize;
  constexpr int kRadius = kKernelWidth / 2;
  static_assert(kKernelWidth == 3 || kKernelWidth == 5);
  const Bytes middle = kRadius == 1 ? current : Op::Apply(current, ShiftIn<Op, kLaneCount - 1>(current, next));
  const Bytes left = ShiftIn<Op, kRadius>(std::exchange(carry, middle), middle);
  return Op::Apply(Op::Apply(left, middle), ShiftIn<Op, kLaneCount - kRadius>(current, next));
}

// The carry before the first output vector, whose last `valid_count` lanes are the first lanes of `first_vector`.
template <class Op, int kMaxValidCount>
HWY_INLINE Bytes CreateFirstCarry(Bytes first_vector, Bytes identity, int valid_count) {
  if constexpr (kMaxValidCount > 1) {
    if (valid_count < kMaxValidCount) {
      return CreateFirstCarry<Op, kMaxValidCount - 1>(first_vector, identity, valid_count);
    }
  }
  return ShiftIn<Op, kVectorBytes / Op::kElementSize - kMaxValidCount>(identity, first_vector);
}

}  // namespace tensorlane::pooling
