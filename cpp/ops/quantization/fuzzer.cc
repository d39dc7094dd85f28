#include <bit>

#include "ops/quantization/linear.h"
#include "ops/quantization/per_tensor.h"
#include "testing/native_host.h"
#include "testing/reference_dtypes.h"

namespace tensorlane::testing {
namespace {

using namespace quantization;

using enum DType;

Exact ReferenceQuantize(float x, float scale, Exact zero_point, RoundingMode rounding_mode, DType dtype) {
  const float quotient = x / scale;
  const Exact rounded = rounding_mode == RoundingMode::kHalfToEven ? std::nearbyint(quotient) : std::round(quotient);
  const Exact sum = std::isnan(quotient) ? zero_point : static_cast<float>(rounded + zero_point);
  return std::clamp<Exact>(sum, GetQuantizedRange(dtype).min, GetQuantizedRange(dtype).max);
}

float ReferenceDequantize(Exact quantized, float scale, Exact zero_point) {
  return static_cast<float>(quantized - zero_point) * scale;
}

float ConsumeScale(FuzzInput& fuzz) {
  const int exponent = fuzz.ConsumeBits() % 8 == 0 ? 1 + fuzz.ConsumeBits() % 254 : 120 + fuzz.ConsumeBits() % 10;
  return std::bit_cast<float>(static_cast<uint32_t>(fuzz.ConsumeBits() & 0x807FFFFF) | exponent << 23);
}

// Usually far from a tie, sometimes within two ulps of one, and rarely an arbitrary bit pattern.
float ConsumeValue(FuzzInput& fuzz, float scale) {
  const uint64_t kind = fuzz.ConsumeBits() % 128;
  if (kind == 0) return std::bit_cast<float>(static_cast<uint32_t>(fuzz.ConsumeBits()));
  const auto integer = static_cast<float>(static_cast<int>(fuzz.ConsumeBits() % 600) - 300);
  if (kind > 6) return (integer + static_cast<float>(fuzz.ConsumeBits() % 1000) / 1001) * scale;
  return std::bit_cast<float>(
      static_cast<uint32_t>(std::bit_cast<uint32_t>((integer + 0.5F) * scale) + fuzz.ConsumeBits() % 5 - 2));
}

void CheckPerTensor(FuzzInput& fuzz) {
  const DType dtype = fuzz.PickValue({kUint8, kInt8, kInt16, kInt32});
  const int32_t zero_point = fuzz.ConsumeBool()
                                 ? fuzz.ConsumeIntInRange(-200, 200)
                                 : fuzz.ConsumeIntInRange(INT32_MIN, INT32_MAX) >> fuzz.ConsumeIntInRange(0, 12);
  const float scale = ConsumeScale(fuzz);
  const int64_t count = fuzz.ConsumeIntInRange(0, 300);
  std::vector<float> x(count);
  for (float& value : x) value = ConsumeValue(fuzz, scale);
  const auto q = fuzz.ConsumeBitPatterns<uint8_t>(GetByteCount(dtype, count));

  Call call(fuzz);
  TL_CHECK(Quantize(call.AddInput({count}, x), {scale, zero_point, dtype}, RoundingMode::kHalfAwayFromZero,
                    call.GetOutput(0))
               .ok());
  TL_CHECK(Dequantize(call.AddInput({count}, q, dtype), {scale, zero_point, dtype}, kFloat32, call.GetOutput(1)).ok());
  const auto quantized = call.GetResultValues<uint8_t>(0);
  const auto values = call.GetResultValues<float>(1);
  for (int64_t i = 0; i < count; ++i) {
    TL_CHECK(ValueAt(quantized, dtype, i) ==
             ReferenceQuantize(x[i], scale, zero_point, RoundingMode::kHalfAwayFromZero, dtype));
    TL_CHECK(Same(values[i], ReferenceDequantize(ValueAt(q, dtype, i), scale, zero_point)));
  }
}

void CheckLinear(FuzzInput& fuzz) {
  const DType dtype = fuzz.PickValue({kUint8, kInt8, kUint16, kInt16, kUint4, kInt4, kInt32});
  Dims shape = {fuzz.ConsumeIntInRange(0, 3), fuzz.ConsumeIntInRange(1, 4), fuzz.ConsumeIntInRange(1, 4)};
  shape[fuzz.ConsumeIntInRange(0, 2)] = fuzz.ConsumeIntInRange(0, 400);
  const int axis = fuzz.ConsumeIntInRange(0, 2);
  const auto block_size = fuzz.PickValue<int32_t>({0, 0, 1, 2, 5, 32, 300, INT32_MAX});
  Dims parameter_shape = block_size > 0 ? shape : Dims{shape[axis]};
  if (block_size > 0) parameter_shape[axis] = CeilDiv<int64_t>(shape[axis], block_size);
  const Dims scale_shape = fuzz.ConsumeIntInRange(0, 7) == 0 ? Dims{} : parameter_shape;
  const Dims zero_point_shape = fuzz.ConsumeIntInRange(0, 7) == 0 ? Dims{1} : parameter_shape;
  std::vector<float> scales(scale_shape.Count());
  for (float& scale : scales) scale = ConsumeScale(fuzz);
  const auto zero_points = fuzz.ConsumeBitPatterns<uint8_t>(GetByteCount(dtype, zero_point_shape.Count()));

  const int64_t inner_size = shape.Product(axis + 1, 3);
  const auto get_parameter_index = [&](int64_t i) {
    const int64_t axis_index = i / inner_size % shape[axis];
    return block_size > 0
               ? (i / inner_size / shape[axis] * parameter_shape[axis] + axis_index / block_size) * inner_size +
                     i % inner_size
               : axis_index;
  };
  std::vector<float> x(shape.Count());
  for (size_t i = 0; i < x.size(); ++i) x[i] = ConsumeValue(fuzz, scales[get_parameter_index(i) % scales.size()]);
  const auto q = fuzz.ConsumeBitPatterns<uint8_t>(GetByteCount(dtype, x.size()));

  Call call(fuzz);
  Parameters parameters = {call.AddInput(scale_shape, scales), call.AddInput(zero_point_shape, zero_points, dtype),
                           axis, block_size};
  TL_CHECK(DequantizeLinear(call.AddInput(shape, q, dtype), parameters, dtype, call.GetOutput(0)).ok());
  const auto values = call.GetResultValues<float>(0);
  if (dtype != kInt32) TL_CHECK(QuantizeLinear(call.AddInput(shape, x), parameters, dtype, call.GetOutput(0)).ok());
  const auto quantized = call.GetResultValues<uint8_t>(0);
  for (size_t i = 0; i < x.size(); ++i) {
    const float scale = scales[get_parameter_index(i) % scales.size()];
    const Exact zero_point = ValueAt(zero_points, dtype, get_parameter_index(i) % zero_point_shape.Count());
    TL_CHECK(Same(values[i], ReferenceDequantize(ValueAt(q, dtype, i), scale, zero_point)));
    TL_CHECK(dtype == kInt32 || ValueAt(quantized, dtype, i) ==
                                    ReferenceQuantize(x[i], scale, zero_point, RoundingMode::kHalfToEven, dtype));
  }

  // Any other axis and block_size size must fail or succeed without an out-of-bounds access.
  parameters.axis = fuzz.ConsumeIntInRange(-5, 5);
  parameters.block_size = fuzz.PickValue<int32_t>({INT32_MIN, 0, 1, 3, INT32_MAX});
  static_cast<void>(DequantizeLinear(call.AddInput(shape, q, dtype), parameters, dtype, call.GetOutput(0)));
}

void CheckDynamic(FuzzInput& fuzz) {
  const auto x = fuzz.ConsumeValues<float>(fuzz.ConsumeIntInRange(0, 300), fuzz.ConsumeIntInRange(0, 3) == 0);
  float min = 0;
  float max = 0;
  bool is_finite = true;
  for (float value : x) {
    is_finite &= std::isfinite(value);
    min = std::min(min, value);
    max = std::max(max, value);
  }
  Call call(fuzz);
  TL_CHECK(
      DynamicQuantizeLinear(call.AddInput({static_cast<int64_t>(x.size())}, x), call.GetOutput(0), call.GetOutput(1))
          .ok() == is_finite);
  if (!is_finite) return;
  const float scale = max == min ? 1 : (max - min) / 255;
  const float zero_point = std::nearbyint(-min / scale);
  TL_CHECK((call.GetResultValues<float>(1) == std::vector{scale, zero_point}));
  const auto quantized = call.GetResultValues<uint8_t>(0);
  for (size_t i = 0; i < x.size(); ++i)
    TL_CHECK(quantized[i] == ReferenceQuantize(x[i], scale, zero_point, RoundingMode::kHalfToEven, kUint8));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  FuzzInput fuzz(data, size);
  fuzz.PickValue({CheckPerTensor, CheckLinear, CheckDynamic})(fuzz);
  return 0;
}

}  // namespace tensorlane::testing
