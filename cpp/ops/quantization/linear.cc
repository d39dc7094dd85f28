#include "ops/quantization/linear.h"

#include <cmath>

#include "core/tiles.h"
#include "core/validation.h"
#include "ops/quantization/kernels/dequantize.h"
#include "ops/quantization/kernels/scan.h"
#include "ops/quantization/per_tensor.h"
#include "ops/quantization/validation.h"
#include "primitives/quantize/kernels/quantize.h"

namespace tensorlane::quantization {
namespace {

// DynamicQuantizeLinear reads its input twice. Up to this size, it copies or converts it only once.
constexpr size_t kMaxBufferedInputBytes = 8 * kTileBytes;

// The layout is unused for per-tensor parameters, whose scale Quantize and Dequantize check.
Expected<ParameterLayout> CreatePlan(const Dims& shape, const Parameters& parameters, DType dtype,
                                     Direction direction) {
  TL_TRY(RequireAtLeast("blockSize", parameters.block_size, 0));
  TL_ASSIGN_OR_RETURN(layout, parameters.IsPerTensor() ? ParameterLayout{} : CreateParameterLayout(shape, parameters));
  if (!parameters.IsPerTensor()) TL_TRY(CheckScales(parameters.scales, direction));
  TL_TRY(CheckQuantizedValues("zeroPoint", parameters.zero_points, dtype));
  return layout;
}

Quantization ReadPerTensorParameters(const Parameters& parameters, DType dtype) {
  return {*ReadAll<double>(parameters.scales), *ReadAll<int32_t>(parameters.zero_points), dtype};
}

Expected<Quantization> ChooseQuantization(const Source& x) {
  float min = 0;
  float max = 0;
  const size_t tile_length = std::min(x.count(), kTileBytes / sizeof(float));
  const Reader<float> reader(x, tile_length);
  for (size_t offset = 0; offset < x.count(); offset += tile_length) {
    const size_t length = std::min(tile_length, x.count() - offset);
    const float* values = reader.Read(offset, length);
    if (ExtendRange(values, length, min, max)) continue;
    const size_t index = FindNonFinite(values, length);
    return MakeRangeError("x must be finite in float32, received {} at index {}", values[index], offset + index);
  }
  const float scale = min == max ? 1 : (max - min) / 255;
  TL_REQUIRE(std::isfinite(scale) && scale != 0,
             "the range of x must give a finite, non-zero scale in float32, received {} to {}", min, max);
  return Quantization{scale, static_cast<int32_t>(std::min(std::nearbyint(-min / scale), 255.0F)), DType::kUint8};
}

}  // namespace

Status QuantizeLinear(const Source& x, const Parameters& parameters, DType dtype, Sink y) {
  TL_ASSIGN_OR_RETURN(layout, CreatePlan(x.shape(), parameters, dtype, Direction::kQuantize));
  if (parameters.IsPerTensor()) {
    return Quantize(x, ReadPerTensorParameters(parameters, dtype), RoundingMode::kHalfToEven, y);
  }
  TL_TRY(y.Open(dtype, x.shape()));
  if (x.count() == 0) return {};

  ParameterCursor cursor(parameters, layout);
  const size_t tile_length = std::min(x.count(), kTileBytes / sizeof(float));
  const Reader<float> reader(x, tile_length);
  TileWriter writer(y, GetUnpackedDType(dtype), tile_length);
  ForEachTile(x.count(), tile_length, [&](size_t tile_offset, size_t length) {
    const float* input = reader.Read(tile_offset, length);
    auto* output = static_cast<uint8_t*>(writer.Begin(tile_offset));
    cursor.ForEachSegment(tile_offset, length, [&](size_t offset, size_t count, const ParameterRuns& runs) {
      QuantizeNarrow(input + offset, count, runs, RoundingMode::kHalfToEven, dtype,
                     output + offset * GetElementSize(dtype));
    });
    writer.Commit(length);
  });
  return {};
}

Status DequantizeLinear(const Source& q, const Parameters& parameters, DType dtype, Sink y) {
  TL_ASSIGN_OR_RETURN(layout, CreatePlan(q.shape(), parameters, dtype, Direction::kDequantize));
  const DType output_dtype = parameters.scales.dtype() == DType::kFloat16 ? DType::kFloat16 : DType::kFloat32;
  if (parameters.IsPerTensor()) return Dequantize(q, ReadPerTensorParameters(parameters, dtype), output_dtype, y);
  TL_TRY(CheckQuantizedValues("q", q, dtype));
  TL_TRY(y.Open(output_dtype, q.shape()));
  if (q.count() == 0) return {};

  ParameterCursor cursor(parameters, layout);
  const size_t tile_length = std::min(q.count(), kTileBytes / sizeof(float));
  const TileReader reader(q, GetUnpackedDType(dtype), tile_length);
  Writer<float> writer(y, tile_length);
  ForEachTile(q.count(), tile_length, [&](size_t tile_offset, size_t length) {
    const auto* input = static_cast<const uint8_t*>(reader.Read(tile_offset, length));
    float* output = writer.Begin(tile_offset);
    cursor.ForEachSegment(tile_offset, length, [&](size_t offset, size_t count, const ParameterRuns& runs) {
      DequantizeRuns(input + offset * GetElementSize(dtype), GetUnpackedDType(dtype), count, runs, output + offset);
    });
    writer.Commit(length);
  });
  return {};
}

Status DynamicQuantizeLinear(const Source& x, Sink y, Sink parameters) {
  const bool is_buffered = x.count() <= kMaxBufferedInputBytes / sizeof(float);
  const Source input = is_buffered ? Source(x.input(), DType::kFloat32, x.shape(), ReadAll<float>(x)) : x;
  TL_ASSIGN_OR_RETURN(quantization, ChooseQuantization(input));
  TL_TRY(Quantize(input, quantization, RoundingMode::kHalfToEven, y));
  const float values[] = {static_cast<float>(quantization.scale), static_cast<float>(quantization.zero_point)};
  TL_TRY(parameters.Open(DType::kFloat32, {2}));
  parameters.Write(0, 2, values);
  return {};
}

}  // namespace tensorlane::quantization
