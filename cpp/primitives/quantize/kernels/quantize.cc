#include "primitives/quantize/kernels/quantize.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "primitives/quantize/kernels/runs.h"
#include "simd/constants.h"

namespace tensorlane::inline quantize {
namespace {

// Maps NaN to 0, and a value that saturates with any zero point to one that kRoundingBias can round.
HWY_INLINE Vec<float> ClampQuotient(Vec<float> quotient) {
  const auto is_number = OptimizationBarrier(hn::VecFromMask(kF32, hn::Eq(quotient, quotient)));
  return hn::Min(hn::Max(hn::And(quotient, is_number), SplatConstant<-2.0F * kMaxNarrowZeroPoint>()),
                 SplatConstant<2.0F * kMaxNarrowZeroPoint>());
}

template <class Out>
HWY_NOINLINE void QuantizeByDivision(const float* input, size_t count, const ParameterRuns& runs,
                                     RoundingMode rounding_mode, Out* output) {
  // The last mantissa bit of a tie is 0, so setting it moves ties away from zero, and no other value across a tie.
  const auto tie_bit = hn::BitCast(kF32, hn::Set(kI32, rounding_mode == RoundingMode::kHalfAwayFromZero ? 1 : 0));
  const auto rounding_bias = SplatConstant<kRoundingBias>();
  // A sum below this bit pattern is positive and finite, so even one that is too large to round saturates correctly.
  const auto sum_limit = SplatConstant<0x7F000000U>();
  const auto round = [&](Vec<float> quotient) { return hn::Add(hn::Or(quotient, tie_bit), rounding_bias); };
  ConvertRuns<-kRoundingBiasBits>(
      input, count, runs, output, [&](const float* source, Out* destination, auto get_scales, auto get_offsets) {
        Vec<float> quotients[4];
        Vec<uint32_t> sums[4];
        Unroll<4>([&](size_t i) {
          quotients[i] = hn::Div(hn::LoadU(kF32, source + 4 * i), get_scales(i));
          sums[i] = hn::BitCast(kU32, round(quotients[i]));
        });
        const auto max_sum = hn::Max(hn::Max(sums[0], sums[1]), hn::Max(sums[2], sums[3]));
        if (HWY_UNLIKELY(!hn::AllBits0(kU32, hn::Xor(hn::Max(max_sum, sum_limit), sum_limit)))) {
          for (size_t i = 0; i < 4; ++i) sums[i] = hn::BitCast(kU32, round(ClampQuotient(quotients[i])));
        }
        StoreNarrowed(destination, [&](size_t i) { return hn::Add(hn::BitCast(kI32, sums[i]), get_offsets(i)); });
      });
}

constexpr size_t kReciprocalStep = 4 * kQuantizeBlockLength;

// Multiplies by a lower and an upper bound of the reciprocal. The quotient is strictly between the products, so if they
// round to the same integer it does too, and is not a tie. Stops before the first block in which they differ (a
// near-tie, NaN or a huge value), and returns the number of elements written.
template <class Out>
HWY_NOINLINE size_t QuantizeByReciprocal(const float* input, size_t count, float reciprocal, int32_t zero_point,
                                         Out* output) {
  // A product and the float32 quotient differ by at most four roundings of 2^-24.
  constexpr float kRelativeMargin = 0x1p-21F;
  const auto lower_bound = OptimizationBarrier(hn::Set(kF32, reciprocal * (1 - kRelativeMargin)));
  const auto upper_bound = OptimizationBarrier(hn::Set(kF32, reciprocal * (1 + kRelativeMargin)));
  const auto rounding_bias = SplatConstant<kRoundingBias>();
  const auto bias = OptimizationBarrier(hn::Set(kI32, zero_point - kRoundingBiasBits));
  size_t offset = 0;
  for (; offset + kReciprocalStep <= count; offset += kReciprocalStep) {
    const float* source = HidePointer(input + offset);
    Out* destination = HidePointer(output + offset);
    HWY_UNROLL(kReciprocalStep / kQuantizeBlockLength)
    for (size_t block = 0; block < kReciprocalStep; block += kQuantizeBlockLength) {
      Vec<float> rounded[4];
      auto differences = hn::Zero(kF32);
      Unroll<4>([&](size_t i) {
        const auto value = hn::LoadU(kF32, source + block + 4 * i);
        rounded[i] = hn::Add(hn::Mul(value, lower_bound), rounding_bias);
        differences = hn::Or(differences, hn::Sub(rounded[i], hn::Add(hn::Mul(value, upper_bound), rounding_bias)));
      });
      if (HWY_UNLIKELY(!hn::AllBits0(kI32, hn::BitCast(kI32, differences)))) return offset + block;
      StoreNarrowed(destination + block, [&](size_t i) { return hn::Add(hn::BitCast(kI32, rounded[i]), bias); });
    }
  }
  return offset;
}

// Division is the slowest step, so long runs of 8-bit values avoid it. Wider dtypes have too many near-ties.
template <class Out>
void QuantizeToBytes(const float* input, size_t count, const ParameterRuns& runs, RoundingMode rounding_mode,
                     Out* output) {
  constexpr size_t kMinRunLength = 256;
  if (runs.run_length < kMinRunLength) return QuantizeByDivision(input, count, runs, rounding_mode, output);
  for (size_t offset = 0, index = 0, end = runs.first_run_length; offset < count; ++index, end += runs.run_length) {
    end = std::min(end, count);
    const ParameterRuns run = ParameterRuns::CreateUniform(runs.scales + index, runs.zero_points + index);
    const float reciprocal = 1 / *run.scales;
    const bool has_full_precision = std::abs(reciprocal) > 0x1p-100F && std::abs(reciprocal) < 0x1p100F;
    while (offset < end) {
      const size_t multiplied_count =
          has_full_precision
              ? QuantizeByReciprocal(input + offset, end - offset, reciprocal, *run.zero_points, output + offset)
              : 0;
      offset += multiplied_count;
      // If the first blocks already had a near-tie, the following ones probably do too.
      const size_t divided_count =
          std::min(end - offset, multiplied_count > kReciprocalStep ? kReciprocalStep : 2 * kMinRunLength);
      QuantizeByDivision(input + offset, divided_count, run, rounding_mode, output + offset);
      offset += divided_count;
    }
  }
}

template <class T>
void ClampInPlace(T* values, size_t count, QuantizedRange range) {
  const Tag<T> d;
  const auto min = hn::Set(d, static_cast<T>(range.min));
  const auto max = hn::Set(d, static_cast<T>(range.max));
  ForEachBlock<4 * kLanes<T>>(count, values, [&](size_t offset, T* block) {
    const T* source = HidePointer(values + offset);
    Unroll<4>([&](size_t i) {
      hn::StoreU(hn::Clamp(hn::LoadU(d, source + i * kLanes<T>), min, max), d, block + i * kLanes<T>);
    });
  });
}

}  // namespace

void QuantizeNarrow(const float* input, size_t count, const ParameterRuns& runs, RoundingMode rounding_mode,
                    DType dtype, void* output) {
  assert(GetElementSize(dtype) <= 2 && (count == 0 || IsNarrowZeroPoint(*runs.zero_points)));
  const auto quantize_to_bytes = [&]<class Out>(Out* bytes) {
    QuantizeToBytes(input, count, runs, rounding_mode, bytes);
    if (IsPacked(dtype)) ClampInPlace(bytes, count, GetQuantizedRange(dtype));
  };
  switch (GetUnpackedDType(dtype)) {
    case DType::kInt8: return quantize_to_bytes(static_cast<int8_t*>(output));
    case DType::kUint8: return quantize_to_bytes(static_cast<uint8_t*>(output));
    case DType::kInt16: return QuantizeByDivision(input, count, runs, rounding_mode, static_cast<int16_t*>(output));
    default: return QuantizeByDivision(input, count, runs, rounding_mode, static_cast<uint16_t*>(output));
  }
}

void QuantizeWide(const float* input, size_t count, float scale, int32_t zero_point, QuantizedRange range,
                  int32_t* output) {
  const auto scales = OptimizationBarrier(hn::Set(kF32, scale));
  const auto zero_points = OptimizationBarrier(hn::Set(kI32, zero_point));
  // The largest float32 below 0.5, since adding 0.5 itself would round that value up.
  const auto almost_half = SplatConstant<0.49999997F>();
  const auto sign_bit = hn::BitCast(kF32, SplatConstant<int32_t{INT32_MIN}>());
  const auto compute_quotient = [&](size_t offset) { return hn::Div(hn::LoadU(kF32, input + offset), scales); };
  const auto add_half = [&](Vec<float> quotient) {
    return hn::Add(quotient, hn::OrAnd(almost_half, sign_bit, quotient));
  };
  if (zero_point == 0) {
    const auto tie_bit = hn::BitCast(kF32, SplatConstant<1>());
    const auto rounding_bias = SplatConstant<kRoundingBias>();
    // Below this magnitude, a quotient rounds as in QuantizeByDivision. NaN has a larger bit pattern.
    const auto magnitude_limit = SplatConstant<std::bit_cast<uint32_t>(0x1p21F)>();
    ForEachBlock<kQuantizeBlockLength>(count, output, [&](size_t offset, int32_t* block) {
      Vec<float> quotients[4];
      auto max_magnitude = magnitude_limit;
      Unroll<4>([&](size_t i) {
        quotients[i] = compute_quotient(offset + 4 * i);
        max_magnitude = hn::Max(max_magnitude, hn::BitCast(kU32, hn::AndNot(sign_bit, quotients[i])));
      });
      if (hn::AllBits0(kU32, hn::Xor(max_magnitude, magnitude_limit))) {
        return StoreNarrowed(block, [&](size_t i) {
          const auto sum = hn::Add(hn::Or(quotients[i], tie_bit), rounding_bias);
          return hn::Sub(hn::BitCast(kI32, sum), hn::BitCast(kI32, rounding_bias));
        });
      }
      // ConvertTo truncates and saturates, but its result for NaN is unspecified.
      StoreNarrowed(block, [&](size_t i) {
        return hn::ConvertTo(kI32, hn::IfThenElseZero(hn::Eq(quotients[i], quotients[i]), add_half(quotients[i])));
      });
    });
  } else {
    const hn::Half<Tag<float>> half_tag;
    const auto addend = OptimizationBarrier(hn::Set(kF64, zero_point));
    ForEachBlock<4>(count, output, [&](size_t offset, int32_t* block) {
      const auto rounded = hn::Trunc(add_half(compute_quotient(offset)));
      const auto sum = hn::Combine(kF32, hn::DemoteTo(half_tag, hn::Add(hn::PromoteUpperTo(kF64, rounded), addend)),
                                   hn::DemoteTo(half_tag, hn::Add(hn::PromoteLowerTo(kF64, rounded), addend)));
      const auto is_number = hn::RebindMask(kI32, hn::Eq(rounded, rounded));
      hn::StoreU(hn::IfThenElse(is_number, hn::ConvertTo(kI32, sum), zero_points), kI32, block);
    });
  }
  if (range.max < INT32_MAX) ClampInPlace(output, count, range);
}

}  // namespace tensorlane::inline quantize
