#include "ops/quantization/per_tensor.h"

#include "core/tiles.h"
#include "ops/quantization/kernels/dequantize.h"
#include "ops/quantization/validation.h"

namespace tensorlane::quantization {

Status Quantize(const Source& x, const Quantization& quantization, RoundingMode rounding_mode, Sink y) {
  TL_TRY(CheckScale("scale", quantization.scale));
  TL_TRY(y.Open(quantization.dtype, x.shape()));
  const Quantizer quantizer(quantization, rounding_mode);
  const size_t tile_length = std::min(x.count(), kTileBytes / sizeof(float));
  const Reader<float> reader(x, tile_length);
  TileWriter writer(y, quantizer.output_dtype(), tile_length);
  ForEachTile(x.count(), tile_length, [&](size_t offset, size_t length) {
    quantizer.Run(reader.Read(offset, length), length, writer.Begin(offset));
    writer.Commit(length);
  });
  return {};
}

Status Dequantize(const Source& q, const Quantization& quantization, DType output_dtype, Sink y) {
  TL_TRY(CheckFiniteScale("scale", quantization.scale));
  TL_TRY(CheckQuantizedValues("q", q, quantization.dtype));
  TL_TRY(y.Open(output_dtype, q.shape()));
  const auto scale = static_cast<float>(quantization.scale);
  const int32_t zero_point = quantization.zero_point;
  const ParameterRuns runs = ParameterRuns::CreateUniform(&scale, &zero_point);
  const DType input_dtype = IsNarrowZeroPoint(zero_point) ? GetUnpackedDType(quantization.dtype) : DType::kInt32;
  const size_t tile_length = std::min(q.count(), kTileBytes / sizeof(float));
  const TileReader reader(q, input_dtype, tile_length);
  Writer<float> writer(y, tile_length);
  ForEachTile(q.count(), tile_length, [&](size_t offset, size_t length) {
    const void* input = reader.Read(offset, length);
    if (input_dtype == DType::kInt32 && zero_point == 0) {
      DequantizeSymmetricInt32(static_cast<const int32_t*>(input), length, runs, writer.Begin(offset));
    } else {
      DequantizeRuns(input, input_dtype, length, runs, writer.Begin(offset));
    }
    writer.Commit(length);
  });
  return {};
}

}  // namespace tensorlane::quantization
