// A few direct conversions, and chains of them for the other pairs of dtypes.
#include "core/convert.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "simd/constants.h"
#include "simd/float16.h"
#include "simd/loops.h"
#include "simd/pointer_barrier.h"

namespace tensorlane::inline core {
namespace {

using enum DType;
using Kernel = void (*)(const void* input, void* output, size_t count);

constexpr size_t kBlock = 16;
constexpr Tag<uint8_t> kU8;
constexpr Tag<int64_t> kI64;
constexpr hn::Half<Tag<float>> kF32Pair;
constexpr hn::Half<Tag<int32_t>> kI32Pair;

// `count` is a multiple of kBlock. `output` is restricted so that the loads of constants leave the loop.
template <class In, class Out, void (*Block)(const In*, Out*)>
void ConvertBlocks(const void* input, void* HWY_RESTRICT output, size_t count) {
  HWY_UNROLL(1)
  for (size_t offset = 0; offset < count; offset += kBlock) {
    const size_t i = HideInteger(offset);
    Block(static_cast<const In*>(input) + i, static_cast<Out*>(output) + i);
  }
}

// Vector i of a block of integers, widened. Widening eight bytes as they are loaded saves a shuffle.
template <class T>
HWY_INLINE Vec<int32_t> LoadBlockVector(const T* block, size_t i) {
  if constexpr (sizeof(T) == 1) {
    const Tag<int16_t> d16;
    const auto values =
        OptimizationBarrier(hn::PromoteTo(d16, hn::LoadU(hn::Rebind<T, Tag<int16_t>>(), block + i / 2 * 8)));
    if constexpr (std::is_signed_v<T>) {
      return i % 2 == 0 ? hn::PromoteLowerTo(kI32, values) : hn::PromoteUpperTo(kI32, values);
    } else {
      const auto zero = SplatConstant<int16_t{0}>();
      return hn::BitCast(kI32,
                         i % 2 == 0 ? hn::InterleaveLower(d16, values, zero) : hn::InterleaveUpper(d16, values, zero));
    }
  } else {
    return LoadWidened(block + 4 * i);
  }
}

template <class T>
HWY_INLINE void StoreWrapped(T* output, auto get_vector) {
  const auto mask = SplatConstant<static_cast<int32_t>(hwy::LimitsMax<T>())>();
  StoreNarrowed(output, [&](size_t i) {
    if constexpr (sizeof(T) == 4)
      return get_vector(i);
    else
      return hn::And(get_vector(i), mask);
  });
}

template <class In, class Out>
HWY_INLINE void IntegerToInteger(const In* input, Out* output) {
  if constexpr (sizeof(In) == 8) {
    const auto* halves = reinterpret_cast<const int32_t*>(input);
    StoreWrapped(output, [&](size_t i) {
      return hn::ConcatEven(kI32, hn::LoadU(kI32, halves + 8 * i + 4), hn::LoadU(kI32, halves + 8 * i));
    });
  } else if constexpr (sizeof(Out) == 8) {
    Unroll<8>([&](size_t i) {
      hn::StoreU(hn::PromoteTo(Tag<Out>(), hn::LoadU(hn::Half<Tag<In>>(), input + 2 * i)), Tag<Out>(), output + 2 * i);
    });
  } else {
    StoreWrapped(output, [&](size_t i) { return LoadBlockVector(input, i); });
  }
}

template <class In>
HWY_INLINE void IntegerToFloat(const In* input, float* output) {
  Unroll<4>([&](size_t i) {
    if constexpr (std::is_same_v<In, uint32_t>) {
      hn::StoreU(hn::ConvertTo(kF32, hn::LoadU(kU32, input + 4 * i)), kF32, output + 4 * i);
    } else {
      hn::StoreU(hn::ConvertTo(kF32, LoadBlockVector(input, i)), kF32, output + 4 * i);
    }
  });
}

template <class In>
HWY_INLINE void ToDouble(const In* input, double* output) {
  Unroll<8>([&](size_t i) {
    hn::StoreU(hn::PromoteTo(kF64, hn::LoadU(hn::Half<Tag<In>>(), input + 2 * i)), kF64, output + 2 * i);
  });
}

HWY_INLINE Vec<float> LoadNarrowed(const double* input) {
  return hn::Combine(kF32, hn::DemoteTo(kF32Pair, hn::LoadU(kF64, input + 2)),
                     hn::DemoteTo(kF32Pair, hn::LoadU(kF64, input)));
}

HWY_INLINE void DoubleToFloat(const double* input, float* output) {
  Unroll<4>([&](size_t i) { hn::StoreU(LoadNarrowed(input + 4 * i), kF32, output + 4 * i); });
}

HWY_INLINE void HalfBlockToFloats(const uint16_t* input, float* output) {
  const Tag<uint16_t> d16;
  const auto zero = SplatConstant<uint16_t{0}>();
  Unroll<2>([&](size_t i) {
    const auto halves = hn::LoadU(d16, input + 8 * i);
    hn::StoreU(HalfToFloat(hn::BitCast(kU32, hn::InterleaveLower(d16, zero, halves))), kF32, output + 8 * i);
    hn::StoreU(HalfToFloat(hn::BitCast(kU32, hn::InterleaveUpper(d16, zero, halves))), kF32, output + 8 * i + 4);
  });
}

HWY_INLINE void StoreHalves(uint16_t* output, auto get_vector) {
  Unroll<2>([&](size_t i) {
    hn::StoreU(FloatsToHalves(get_vector(2 * i), get_vector(2 * i + 1)), Tag<uint16_t>(), output + 8 * i);
  });
}

HWY_INLINE void FloatBlockToHalves(const float* input, uint16_t* output) {
  StoreHalves(output, [&](size_t i) { return hn::LoadU(kF32, input + 4 * i); });
}

// Rounds to odd in float32 first, so that only the rounding to float16 takes effect.
HWY_INLINE void DoubleBlockToHalves(const double* input, uint16_t* output) {
  const auto dropped = SplatConstant<(int64_t{1} << 29) - 1>();
  double odd[kBlock];
  Unroll<8>([&](size_t i) {
    const auto bits = hn::BitCast(kI64, hn::LoadU(kF64, input + 2 * i));
    const auto sticky = hn::Add(hn::And(bits, dropped), dropped);
    hn::StoreU(hn::BitCast(kF64, hn::AndNot(dropped, hn::Or(bits, sticky))), kF64, odd + 2 * i);
  });
  StoreHalves(output, [&](size_t i) { return LoadNarrowed(odd + 4 * i); });
}

// The value truncated, modulo 2^64.
HWY_NOINLINE uint64_t WrapToInteger(double value) {
  if (std::abs(value) < 0x1p63) return static_cast<int64_t>(value);
  const auto bits = std::bit_cast<uint64_t>(value);
  const int shift = static_cast<int>((bits >> 52) & 0x7FF) - 1075;
  const uint64_t magnitude = shift < 64 ? ((bits << 12 >> 12) | (uint64_t{1} << 52)) << shift : 0;
  return value < 0 ? 0 - magnitude : magnitude;
}

template <class In>
HWY_INLINE Vec<int32_t> LoadTruncated(const In* input) {
  if constexpr (sizeof(In) == 4) {
    return hn::ConvertTo(kI32, hn::LoadU(kF32, input));
  } else {
    return hn::Combine(kI32, hn::DemoteTo(kI32Pair, hn::LoadU(kF64, input + 2)),
                       hn::DemoteTo(kI32Pair, hn::LoadU(kF64, input)));
  }
}

// Whether every value of a block has a magnitude below kLimit, which NaN has not.
template <auto kLimit, class In>
HWY_INLINE bool IsBlockWithin(const In* input) {
  const Tag<In> d;
  if constexpr (sizeof(In) == 4) {
    // Doubling the bit pattern drops the sign, and leaves an unsigned integer that is ordered as the magnitude is.
    const auto get_key = [&](size_t i) {
      const auto bits = hn::BitCast(kU32, hn::LoadU(d, input + 4 * i));
      return hn::Add(bits, bits);
    };
    const auto limit = SplatConstant<2 * std::bit_cast<uint32_t>(kLimit) - 1>();
    const auto max_key = hn::Max(hn::Max(get_key(0), get_key(1)), hn::Max(get_key(2), get_key(3)));
    return hn::AllBits0(kU32, hn::Xor(hn::Max(max_key, limit), limit));
  } else {
    const auto limit = SplatConstant<double{kLimit}>();
    const auto is_within = [&](size_t i) { return hn::Lt(hn::Abs(hn::LoadU(d, input + 2 * i)), limit); };
    auto all_within = is_within(0);
    Unroll<7>([&](size_t i) { all_within = hn::And(all_within, is_within(i + 1)); });
    return hn::AllTrue(d, all_within);
  }
}

// Vector conversions saturate instead of wrapping, so a block with a large value takes the scalar path.
template <class In, class Out>
HWY_INLINE void FloatToInteger(const In* input, Out* output) {
  constexpr bool kUsesRoundingBias = sizeof(In) == 4 && sizeof(Out) <= 2;
  const Tag<In> d;
  constexpr float kLimit = kUsesRoundingBias ? 0x1p22F : 0x1p31F;
  if (HWY_UNLIKELY(!IsBlockWithin<kLimit>(input))) {
    HWY_UNROLL(1)
    for (size_t i = 0; i < kBlock; ++i) output[i] = static_cast<Out>(WrapToInteger(input[i]));
  } else if constexpr (kUsesRoundingBias) {
    StoreWrapped(output, [&](size_t i) {
      return hn::BitCast(kI32, hn::Add(hn::Trunc(hn::LoadU(d, input + 4 * i)), SplatConstant<kRoundingBias>()));
    });
  } else if constexpr (sizeof(Out) == 8) {
    Unroll<4>([&](size_t i) {
      const auto get_vector = LoadTruncated(input + 4 * i);
      hn::StoreU(hn::PromoteLowerTo(kI64, get_vector), kI64, output + 4 * i);
      hn::StoreU(hn::PromoteUpperTo(kI64, get_vector), kI64, output + 4 * i + 2);
    });
  } else {
    StoreWrapped(output, [&](size_t i) { return LoadTruncated(input + 4 * i); });
  }
}

// WebAssembly has no vector conversion from 64-bit integers.
template <class In, class Out>
void WideIntegerToFloat(const void* input, void* output, size_t count) {
  HWY_UNROLL(4)
  for (size_t i = 0; i < count; ++i) static_cast<Out*>(output)[i] = static_cast<Out>(static_cast<const In*>(input)[i]);
}

template <class In>
HWY_INLINE void ToBool(const In* input, uint8_t* output) {
  const Tag<In> d;
  const auto non_zero = [&](size_t i) {
    return hn::BitCast(kI32, hn::VecFromMask(d, hn::Ne(hn::LoadU(d, input + i * kLanes<In>), hn::Zero(d))));
  };
  StoreNarrowed(output, [&](size_t i) {
    const auto one = SplatConstant<1>();
    if constexpr (sizeof(In) == 8)
      return hn::And(hn::ConcatEven(kI32, non_zero(2 * i + 1), non_zero(2 * i)), one);
    else
      return hn::And(OptimizationBarrier(non_zero(i)), one);
  });
}

HWY_INLINE void BytesToBool(const uint8_t* input, uint8_t* output) {
  hn::StoreU(hn::Min(hn::LoadU(kU8, input), SplatConstant<uint8_t{1}>()), kU8, output);
}

// The nibble kernels take any count. Their blocks are twice as long, to fill a vector of bytes.
template <bool kSigned>
void UnpackNibbles(const void* input, void* output, size_t count) {
  const auto sign = SplatConstant<uint8_t{8}>();
  const auto mask = SplatConstant<uint8_t{15}>();
  const auto extend_low_nibble = [&](Vec<uint8_t> bytes) {
    return kSigned ? hn::Sub(hn::Xor(hn::And(bytes, mask), sign), sign) : hn::And(bytes, mask);
  };
  ForEachBlock<2 * kBlock>(count, static_cast<uint8_t*>(output), [&](size_t i, uint8_t* block) {
    const auto pairs = hn::LoadU(kU8, static_cast<const uint8_t*>(input) + i / 2);
    const auto low = extend_low_nibble(pairs);
    const auto high = extend_low_nibble(hn::BitCast(kU8, hn::ShiftRight<4>(hn::BitCast(kU32, pairs))));
    hn::StoreU(hn::InterleaveLower(kU8, low, high), kU8, block);
    hn::StoreU(hn::InterleaveUpper(kU8, low, high), kU8, block + kBlock);
  });
}

void PackNibbles(const void* input, void* output, size_t count) {
  const Tag<int16_t> d16;
  auto* packed = static_cast<uint8_t*>(output);
  ForEachBlock<kBlock>((count + 1) / 2, packed, [&](size_t i, uint8_t* block) {
    const auto pack_pairs = [&](size_t offset) {
      const auto pairs = hn::BitCast(
          d16, hn::And(hn::LoadU(kU8, static_cast<const uint8_t*>(input) + offset), SplatConstant<uint8_t{15}>()));
      return hn::And(hn::Or(pairs, hn::ShiftRight<4>(pairs)), SplatConstant<int16_t{255}>());
    };
    hn::StoreU(hn::OrderedDemote2To(kU8, pack_pairs(2 * i), pack_pairs(2 * i + kBlock)), kU8, block);
  });
  if (count % 2 == 1) packed[count / 2] &= 15;
}

// One conversion, and the dtype that it produces.
struct Step {
  Kernel kernel;
  DType output_dtype;
  bool needs_whole_blocks = false;
};

template <class In, class Out, void (*Block)(const In*, Out*)>
constexpr Step MakeStep(DType output_dtype = GetDType<Out>()) {
  return {ConvertBlocks<In, Out, Block>, output_dtype, true};
}

template <class In, class Out>
constexpr Step MakeIntegerStep() {
  return MakeStep<In, Out, IntegerToInteger<In, Out>>();
}

template <class In>
Step FromNarrowInteger(DType output_dtype) {
  if (sizeof(In) == 1 && output_dtype == kBool) return MakeStep<uint8_t, uint8_t, BytesToBool>(kBool);
  if (sizeof(In) == 1 && IsPacked(output_dtype)) return {PackNibbles, output_dtype};
  if (output_dtype == kFloat32 || output_dtype == kFloat16) return MakeStep<In, float, IntegerToFloat<In>>();
  return MakeIntegerStep<In, int32_t>();
}

template <class In>
Step FromInteger32(DType output_dtype) {
  using Wide = hwy::MakeWide<In>;
  if (output_dtype == kBool) return MakeStep<int32_t, uint8_t, ToBool<int32_t>>(kBool);
  if (output_dtype == kFloat64) return MakeStep<In, double, ToDouble<In>>();
  // Integers that float32 would round are all Infinity in float16, so this chain rounds once.
  if (IsFloat(output_dtype)) return MakeStep<In, float, IntegerToFloat<In>>();
  if (GetElementSize(output_dtype) == 8) return MakeIntegerStep<In, Wide>();
  return GetElementSize(output_dtype) == 2 ? MakeIntegerStep<int32_t, uint16_t>() : MakeIntegerStep<int32_t, uint8_t>();
}

template <class In>
Step FromInteger64(DType output_dtype) {
  if (output_dtype == kBool) return MakeStep<int64_t, uint8_t, ToBool<int64_t>>(kBool);
  if (output_dtype == kFloat64) return {WideIntegerToFloat<In, double>, kFloat64};
  if (IsFloat(output_dtype)) return {WideIntegerToFloat<In, float>, kFloat32};
  return MakeIntegerStep<int64_t, int32_t>();
}

template <class In>
Step FromFloat(DType output_dtype) {
  if (output_dtype == kBool) return MakeStep<In, uint8_t, ToBool<In>>(kBool);
  if (GetElementSize(output_dtype) == 8) return MakeStep<In, int64_t, FloatToInteger<In, int64_t>>();
  if (GetElementSize(output_dtype) == 1) return MakeStep<In, uint8_t, FloatToInteger<In, uint8_t>>();
  if constexpr (sizeof(In) == 4) {
    if (GetElementSize(output_dtype) == 2) return MakeStep<In, uint16_t, FloatToInteger<In, uint16_t>>();
  }
  return MakeStep<In, int32_t, FloatToInteger<In, int32_t>>();
}

Step GetFirstStep(DType input_dtype, DType output_dtype) {
  switch (input_dtype) {
    case kInt4: return {UnpackNibbles<true>, kInt8};
    case kUint4: return {UnpackNibbles<false>, kUint8};
    case kInt8: return FromNarrowInteger<int8_t>(output_dtype);
    case kInt16: return FromNarrowInteger<int16_t>(output_dtype);
    case kUint16: return FromNarrowInteger<uint16_t>(output_dtype);
    case kInt32: return FromInteger32<int32_t>(output_dtype);
    case kUint32: return FromInteger32<uint32_t>(output_dtype);
    case kInt64: return FromInteger64<int64_t>(output_dtype);
    case kUint64: return FromInteger64<uint64_t>(output_dtype);
    case kFloat16: return MakeStep<uint16_t, float, HalfBlockToFloats>();
    case kFloat32:
      if (output_dtype == kFloat16) return MakeStep<float, uint16_t, FloatBlockToHalves>(kFloat16);
      return output_dtype == kFloat64 ? MakeStep<float, double, ToDouble<float>>() : FromFloat<float>(output_dtype);
    case kFloat64:
      if (output_dtype == kFloat16) return MakeStep<double, uint16_t, DoubleBlockToHalves>(kFloat16);
      return output_dtype == kFloat32 ? MakeStep<double, float, DoubleToFloat>() : FromFloat<double>(output_dtype);
    default: return FromNarrowInteger<uint8_t>(output_dtype);
  }
}

size_t GetElementBits(DType dtype) { return IsPacked(dtype) ? 4 : 8 * GetElementSize(dtype); }

// The last, partial block is converted here, so that no kernel has code for it.
void RunStep(const Step& step, const void* input, DType input_dtype, void* output, size_t count) {
  const size_t tail_length = step.needs_whole_blocks ? count % kBlock : 0;
  const size_t offset = count - tail_length;
  if (offset > 0) step.kernel(input, output, offset);
  if (tail_length == 0) return;
  alignas(kVectorBytes) uint8_t tail[kBlock * sizeof(double)];
  step.kernel(static_cast<const uint8_t*>(input) + offset * GetElementSize(input_dtype), tail, kBlock);
  const size_t element_bytes = GetElementSize(step.output_dtype);
  CopyRows(static_cast<uint8_t*>(output) + offset * element_bytes, 0, tail, 0, tail_length * element_bytes, 1);
}

bool IsBitwiseCopy(DType input_dtype, DType output_dtype) {
  return input_dtype == output_dtype || (!IsFloat(input_dtype) && !IsFloat(output_dtype) && output_dtype != kBool &&
                                         GetElementBits(input_dtype) == GetElementBits(output_dtype));
}

}  // namespace

void Convert(const void* input, DType input_dtype, void* output, DType output_dtype, size_t count) {
  assert(input_dtype != kString && output_dtype != kString);
  if (IsBitwiseCopy(input_dtype, output_dtype))
    return CopyRows(output, 0, input, 0, GetStoredLength(output_dtype, count) * GetElementSize(output_dtype), 1);
  const Step step = GetFirstStep(input_dtype, output_dtype);
  if (IsBitwiseCopy(step.output_dtype, output_dtype)) return RunStep(step, input, input_dtype, output, count);

  constexpr size_t kChunkLength = 512;
  alignas(kVectorBytes) uint8_t intermediate[kChunkLength * sizeof(int32_t) + kOverreadBytes];
  for (size_t offset = 0; offset < count; offset += kChunkLength) {
    const size_t length = std::min(kChunkLength, count - offset);
    RunStep(step, static_cast<const uint8_t*>(input) + offset / 8 * GetElementBits(input_dtype), input_dtype,
            intermediate, length);
    Convert(intermediate, step.output_dtype, static_cast<uint8_t*>(output) + offset / 8 * GetElementBits(output_dtype),
            output_dtype, length);
  }
}

}  // namespace tensorlane::inline core
