#include "ops/quantization/kernels/dequantize.h"

#include "primitives/quantize/kernels/runs.h"
#include "simd/constants.h"

namespace tensorlane::quantization {
namespace {

// Interleaving an unsigned 16-bit value with the high half of kRoundingBias gives the float kRoundingBias + value, so
// one shuffle both widens and converts. Signed values are first made unsigned by flipping their sign bit.
template <class In>
HWY_NOINLINE void DequantizeNarrow(const In* input, size_t count, const ParameterRuns& runs, float* output) {
  using Unsigned = std::make_unsigned_t<In>;
  constexpr Unsigned kSignBit = std::is_signed_v<In> ? Unsigned{1} << (8 * sizeof(In) - 1) : 0;
  const Tag<Unsigned> d;
  const Tag<uint16_t> d16;
  const auto sign_bit = SplatConstant<kSignBit>();
  const auto zero = SplatConstant<Unsigned{0}>();
  const auto bias_high_half = SplatConstant<uint16_t{kRoundingBiasBits >> 16}>();
  ConvertRuns<kRoundingBiasBits + kSignBit>(
      reinterpret_cast<const Unsigned*>(input), count, runs, output,
      [&](const Unsigned* source, float* destination, auto get_scales, auto get_offsets) {
        const auto load = [&](size_t offset) {
          return kSignBit == 0 ? hn::LoadU(d, source + offset) : hn::Xor(hn::LoadU(d, source + offset), sign_bit);
        };
        const auto first = load(0);
        Unroll<2>([&](size_t half) {
          Vec<uint16_t> values;
          if constexpr (sizeof(In) == 2) {
            values = half == 0 ? first : load(8);
          } else {
            values = OptimizationBarrier(hn::BitCast(
                d16, half == 0 ? hn::InterleaveLower(d, first, zero) : hn::InterleaveUpper(d, first, zero)));
          }
          Unroll<2>([&](size_t quarter) {
            const size_t i = 2 * half + quarter;
            const auto biased = quarter == 0 ? hn::InterleaveLower(d16, values, bias_high_half)
                                             : hn::InterleaveUpper(d16, values, bias_high_half);
            const auto difference = hn::Sub(hn::BitCast(kF32, biased), hn::BitCast(kF32, get_offsets(i)));
            hn::StoreU(hn::Mul(difference, get_scales(i)), kF32, destination + 4 * i);
          });
        });
      });
}

// The absolute difference of two int32 always fits in uint32.
HWY_INLINE Vec<float> SubtractWithoutOverflow(Vec<int32_t> a, Vec<int32_t> b, Vec<float> sign_bit) {
  const auto magnitude = hn::ConvertTo(kF32, hn::BitCast(kU32, hn::Sub(hn::Max(a, b), hn::Min(a, b))));
  return hn::Xor(magnitude, hn::IfThenElseZero(hn::RebindMask(kF32, hn::Lt(a, b)), sign_bit));
}

template <bool kIsSymmetric>
HWY_NOINLINE void DequantizeInt32(const int32_t* input, size_t count, const ParameterRuns& runs, float* output) {
  const auto sign_bit = hn::BitCast(kF32, SplatConstant<int32_t{INT32_MIN}>());
  ConvertRuns<0>(input, count, runs, output,
                 [&](const int32_t* source, float* destination, auto get_scales, auto get_zero_points) {
                   Unroll<4>([&](size_t i) {
                     const auto value = hn::LoadU(kI32, source + 4 * i);
                     const auto difference = kIsSymmetric
                                                 ? hn::ConvertTo(kF32, value)
                                                 : SubtractWithoutOverflow(value, get_zero_points(i), sign_bit);
                     hn::StoreU(hn::Mul(difference, get_scales(i)), kF32, destination + 4 * i);
                   });
                 });
}

}  // namespace

void DequantizeRuns(const void* input, DType dtype, size_t count, const ParameterRuns& runs, float* output) {
  assert(!IsPacked(dtype) && (dtype == DType::kInt32 || IsNarrowZeroPoint(*runs.zero_points)));
  switch (dtype) {
    case DType::kInt8: return DequantizeNarrow(static_cast<const int8_t*>(input), count, runs, output);
    case DType::kUint8: return DequantizeNarrow(static_cast<const uint8_t*>(input), count, runs, output);
    case DType::kInt16: return DequantizeNarrow(static_cast<const int16_t*>(input), count, runs, output);
    case DType::kUint16: return DequantizeNarrow(static_cast<const uint16_t*>(input), count, runs, output);
    default: return DequantizeInt32<false>(static_cast<const int32_t*>(input), count, runs, output);
  }
}

void DequantizeSymmetricInt32(const int32_t* input, size_t count, const ParameterRuns& runs, float* output) {
  DequantizeInt32<true>(input, count, runs, output);
}

}  // namespace tensorlane::quantization
