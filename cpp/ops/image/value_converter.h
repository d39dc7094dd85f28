#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/dtype.h"
#include "ops/image/band.h"
#include "ops/image/kernels/normalize.h"
#include "ops/image/pixel_options.h"

namespace tensorlane::image {

// Converts pixels to the values of the tensor.
class ValueConverter {
 public:
  // `is_bgr` is the channel order of the pixels, whose format is `format`. No row is wider than `max_width`, and
  // the tensor has `value_count` values.
  ValueConverter(const PixelOptions& options, const Normalization& normalization, PixelFormat format, bool is_bgr,
                 size_t max_width, size_t value_count);

  // The dtype of the converted values, which a TileWriter narrows without loss if it is not the tensor's.
  DType dtype() const { return dtype_; }
  // The size of one pixel's values in one plane.
  size_t pixel_bytes() const { return pixel_bytes_; }
  // Whether the tensor has several planes with the same values.
  bool has_equal_planes() const { return has_equal_planes_; }

  // Converts `width` pixels of each row for one plane. Output rows are `stride` pixels apart. The values between them
  // may be overwritten, but none after the last row.
  void ConvertRows(size_t plane, const uint8_t* const* rows, size_t height, size_t width, uint8_t* output,
                   size_t stride) const;

  // Writes the values that represent 0, for `width` pixels.
  void FillZeros(size_t width, uint8_t* output) const;

 private:
  enum class Method : uint8_t {
    kDirect,  // float32, or the pixels themselves
    kNarrow,  // float32 values in a buffer, then converted to float16 or quantized
    kLookUp,  // float16 values from a table per channel
    kShift,   // quantized bytes that are their levels plus a constant
  };

  // Converts every level of every channel, and selects a method that uses the results if one applies.
  void CreateTables(const Normalization& normalization, size_t channel_count);
  void Narrow(const float* values, size_t count, void* output) const;
  // Writes float32 values or, with `is_extraction`, the pixels themselves.
  void ConvertDirectly(size_t plane, const uint8_t* const* rows, size_t height, size_t width, bool is_extraction,
                       void* output, size_t stride) const;
  void LookUpRow(size_t plane, const uint8_t* pixels, size_t width, uint8_t* output) const;

  PixelFormat format_;
  size_t values_per_pixel_;  // in one plane
  std::optional<Quantizer> quantizer_;
  DType dtype_;
  size_t pixel_bytes_;
  bool has_equal_planes_;
  Method method_ = Method::kDirect;
  NormalizeParams params_[3];
  size_t source_planes_[3] = {};  // for planar pixels
  uint8_t* tables_ = nullptr;
  size_t buffer_length_ = 0;
  float* buffer_ = nullptr;  // holds at least a row of values or levels
};

}  // namespace tensorlane::image
