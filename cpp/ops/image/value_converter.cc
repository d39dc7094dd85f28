#include "ops/image/value_converter.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/convert.h"
#include "core/copy.h"
#include "core/tiles.h"
#include "ops/image/kernels/look_up.h"

namespace tensorlane::image {
namespace {

// For fewer values, tables cost more than they save.
constexpr size_t kMinTableValueCount = kTileBytes / 8;
// Narrow rows are converted in groups of about this many values.
constexpr size_t kMinBufferLength = kTileBytes / 16;

std::array<float, kCoefficientCount> ComputeCoefficients(const Normalization& normalization, size_t channel) {
  const double intercept = normalization.NormalizePixel(0, channel);
  const double slope = normalization.scale / normalization.std[channel];
  // Multiples of this number's last bit, up to the largest value, are exact in float32.
  const double bias = (std::abs(intercept) + std::abs(normalization.NormalizePixel(255, channel))) * 0x1p31;
  const auto get_high_part = [&](double value) { return (value + bias) - bias; };
  // The line is anchored at the pixel whose value is nearest to zero, so that an exact zero stays exact.
  const double anchor = slope == 0 ? 0 : std::nearbyint(std::clamp(-intercept / slope, 0.0, 255.0));
  const double anchor_value = normalization.NormalizePixel(anchor, channel);
  std::array<float, kCoefficientCount> coefficients;
  coefficients[kHighSlope] = static_cast<float>(get_high_part(slope));
  coefficients[kHighIntercept] = static_cast<float>(get_high_part(anchor_value) - anchor * get_high_part(slope));
  coefficients[kLowSlope] = static_cast<float>(slope - get_high_part(slope));
  coefficients[kLowIntercept] = static_cast<float>(anchor_value - get_high_part(anchor_value) -
                                                   static_cast<float>(anchor) * coefficients[kLowSlope]);
  return coefficients;
}

// Sets the entries of `params` for value `index` of each pixel, which is computed from its byte `byte_index`.
void SetChannelParams(const Normalization& normalization, size_t channel, size_t index, size_t byte_index,
                      NormalizeParams& params) {
  const auto coefficients = ComputeCoefficients(normalization, channel);
  // With a negative slope, adding the intercept turns -0 into 0.
  params.has_intercept |= normalization.mean[channel] != 0 || coefficients[kHighSlope] <= 0;
  for (size_t pixel = 0; pixel < 4; ++pixel) {
    const size_t lane = pixel * params.channel_count + index;
    params.byte_indices[lane] = pixel * params.pixel_bytes + byte_index;
    for (size_t i = 0; i < kCoefficientCount; ++i) params.coefficients[i][lane] = coefficients[i];
  }
}

bool AreEqual(const std::array<double, 3>& values) { return values[0] == values[1] && values[0] == values[2]; }

// Contiguous rows are converted as one, which saves narrow images a partial block per row.
bool AreContiguous(const uint8_t* const* rows, size_t height, size_t row_bytes) {
  for (size_t row = 1; row < height; ++row) {
    if (rows[row] != rows[row - 1] + row_bytes) return false;
  }
  return true;
}

std::optional<Quantizer> CreateQuantizer(const PixelOptions& options) {
  if (!options.quantization) return std::nullopt;
  return Quantizer(*options.quantization, RoundingMode::kHalfAwayFromZero);
}

}  // namespace

ValueConverter::ValueConverter(const PixelOptions& options, const Normalization& normalization, PixelFormat format,
                               bool is_bgr, size_t max_width, size_t value_count)
    : format_(format),
      values_per_pixel_(options.layout == TensorLayout::kNchw ? 1 : options.GetChannelCount()),
      quantizer_(CreateQuantizer(options)),
      dtype_(quantizer_ ? quantizer_->output_dtype() : options.dtype),
      pixel_bytes_(values_per_pixel_ * GetElementSize(dtype_)),
      has_equal_planes_(values_per_pixel_ < options.GetChannelCount() && format.GetChannelCount() == 1 &&
                        AreEqual(normalization.mean) && AreEqual(normalization.std)) {
  const bool reverses_channels = is_bgr != (options.channels == Channels::kBgr);
  for (size_t channel = 0; channel < options.GetChannelCount(); ++channel) {
    const size_t plane = values_per_pixel_ == 1 ? channel : 0;
    const size_t source_channel = reverses_channels ? 2 - channel : channel;
    NormalizeParams& params = params_[plane];
    params.pixel_bytes = format.pixel_bytes;
    params.channel_count = values_per_pixel_;
    if (format.plane_count > 1) source_planes_[plane] = source_channel;
    SetChannelParams(normalization, channel, channel - plane, format.pixel_bytes == 1 ? 0 : source_channel, params);
  }
  if (!quantizer_ && dtype_ != DType::kFloat16) return;
  method_ = Method::kNarrow;
  buffer_length_ = std::max(kMinBufferLength, max_width * values_per_pixel_);
  buffer_ = Allocate<float>(buffer_length_);
  if (value_count >= kMinTableValueCount && (!quantizer_ || GetElementSize(dtype_) == 1)) {
    CreateTables(normalization, options.GetChannelCount());
  }
}

void ValueConverter::CreateTables(const Normalization& normalization, size_t channel_count) {
  static constexpr auto kLevels = [] {
    std::array<uint8_t, kLevelCount> levels{};
    for (size_t i = 0; i < kLevelCount; ++i) levels[i] = i;
    return levels;
  }();
  const size_t count = channel_count * kLevelCount;
  auto* values = Allocate<float>(count);
  for (size_t channel = 0; channel < channel_count; ++channel) {
    NormalizeParams params{1, 1, false, {}, {}};
    SetChannelParams(normalization, channel, 0, 0, params);
    const uint8_t* levels = kLevels.data();
    NormalizePixels(params, &levels, 1, kLevelCount, values + channel * kLevelCount, 0);
  }
  tables_ = Allocate<uint8_t>(count * GetElementSize(dtype_));
  Narrow(values, count, tables_);
  if (!quantizer_) {
    method_ = Method::kLookUp;
  } else if (AreLevelsShifted(tables_, count)) {
    method_ = Method::kShift;
  }
}

void ValueConverter::Narrow(const float* values, size_t count, void* output) const {
  if (quantizer_) return quantizer_->Run(values, count, output);
  Convert(values, DType::kFloat32, output, DType::kFloat16, count);
}

void ValueConverter::ConvertDirectly(size_t plane, const uint8_t* const* rows, size_t height, size_t width,
                                     bool is_extraction, void* output, size_t stride) const {
  if (stride == width && AreContiguous(rows, height, width * format_.pixel_bytes)) width *= std::exchange(height, 1);
  if (is_extraction) {
    ExtractChannels(params_[plane], rows, height, width, static_cast<uint8_t*>(output), stride * values_per_pixel_);
  } else {
    NormalizePixels(params_[plane], rows, height, width, static_cast<float*>(output), stride * values_per_pixel_);
  }
}

void ValueConverter::LookUpRow(size_t plane, const uint8_t* pixels, size_t width, uint8_t* output) const {
  const auto* tables = reinterpret_cast<const uint16_t*>(tables_) + plane * kLevelCount;
  auto* halves = reinterpret_cast<uint16_t*>(output);
  if (method_ == Method::kLookUp && format_.pixel_bytes == 4 && values_per_pixel_ == 1) {
    return LookUpLevels<4>(pixels + params_[plane].byte_indices[0], width, tables, 1, halves);
  }
  const uint8_t* levels = pixels;
  if (format_.pixel_bytes > 1 || values_per_pixel_ > 1) {
    ConvertDirectly(plane, &pixels, 1, width, true, buffer_, 0);
    levels = reinterpret_cast<const uint8_t*>(buffer_);
  }
  if (method_ == Method::kShift) return OffsetLevels(levels, width * values_per_pixel_, tables_[0], output);
  LookUpLevels<1>(levels, width * values_per_pixel_, tables, values_per_pixel_, halves);
}

void ValueConverter::ConvertRows(size_t plane, const uint8_t* const* rows, size_t height, size_t width, uint8_t* output,
                                 size_t stride) const {
  Band plane_rows;
  if (source_planes_[plane] != 0) {
    const size_t offset = source_planes_[plane] * format_.GetPlaneStride(width);
    for (size_t row = 0; row < height; ++row) plane_rows[row] = rows[row] + offset;
    rows = plane_rows.data();
  }
  if (width == 0) return;
  if (method_ == Method::kDirect) {
    ConvertDirectly(plane, rows, height, width, dtype_ == DType::kUint8, output, stride);
  } else if (method_ == Method::kNarrow) {
    const size_t row_length = width * values_per_pixel_;
    ForEachTile(height, stride == width ? buffer_length_ / row_length : 1, [&](size_t row, size_t row_count) {
      ConvertDirectly(plane, rows + row, row_count, width, false, buffer_, width);
      Narrow(buffer_, row_count * row_length, output + row * stride * pixel_bytes_);
    });
  } else {
    for (size_t row = 0; row < height; ++row) LookUpRow(plane, rows[row], width, output + row * stride * pixel_bytes_);
  }
}

void ValueConverter::FillZeros(size_t width, uint8_t* output) const {
  int32_t value = 0;
  if (quantizer_) {
    buffer_[0] = 0;
    quantizer_->Run(buffer_, 1, &value);
  }
  FillElements(output, width * values_per_pixel_, &value, GetElementSize(dtype_));
}

}  // namespace tensorlane::image
