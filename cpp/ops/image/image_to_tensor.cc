#include "ops/image/image_to_tensor.h"

#include <algorithm>
#include <cassert>
#include <optional>

#include "core/tiles.h"
#include "ops/image/convolution_passes.h"
#include "ops/image/halving_resizer.h"
#include "ops/image/linear_resizer.h"
#include "ops/image/nearest_resizer.h"
#include "ops/image/pixel_reader.h"
#include "ops/image/tensor_writer.h"

namespace tensorlane::image {
namespace {

// The maximum width of a strip's content, and of the input columns that it uses. Both are at most kMaxBandWidth.
struct StripWidths {
  size_t output;
  size_t input;
};

StripWidths ComputeStripWidths(const AxisGeometry& x, Filter filter) {
  const auto input_size = static_cast<size_t>(x.cropped_size);
  const size_t content_width = std::min(static_cast<size_t>(x.content.size()), kMaxBandWidth);
  if (!x.IsResized()) return {content_width, content_width};
  if (input_size <= kMaxBandWidth) return {content_width, input_size};

  const size_t tap_count = filter <= Filter::kPillowLanczos ? PillowFilter(filter, x).max_tap_count() : 4;
  // OpenCV's positions are floats, with a relative error of 2^-24 at each end of a strip.
  const auto margin = static_cast<double>(tap_count + (input_size >> 22));
  const double step = ComputePillowStep(x);
  const auto output = std::min(
      content_width, static_cast<size_t>(std::clamp<double>((kMaxBandWidth - margin) / step, 1, kMaxBandWidth)));
  return {output, static_cast<size_t>(std::min<double>(static_cast<double>(output) * step + margin, kMaxBandWidth))};
}

// Converts tensor indices to indices of the resized image.
IndexRange MapToResized(const AxisGeometry& axis, IndexRange range) {
  const auto begin = static_cast<size_t>(static_cast<int64_t>(range.begin) - axis.offset);
  return {begin, begin + range.size()};
}

void WriteStrips(Stage& resized, const Geometry& geometry, size_t max_content_width, TensorWriter& writer) {
  const auto& [x, y] = geometry;
  const auto width = static_cast<size_t>(x.tensor_size);
  for (IndexRange strip; strip.end < width;) {
    strip = {strip.end, std::min(width, strip.end + kMaxBandWidth)};
    IndexRange content = ClampRange(x.content, strip);
    if (content.size() > max_content_width) strip.end = content.end = content.begin + max_content_width;
    writer.BeginStrip(strip);
    if (content.size() == 0) continue;
    ForEachTile(y.content.size(), kBandHeight, [&](size_t row, size_t count) {
      const size_t first_row = y.content.begin + row;
      const IndexRange rows{first_row, first_row + count};
      writer.WriteBand(rows, resized.Read(MapToResized(x, content), MapToResized(y, rows)));
    });
  }
  writer.Flush();
}

// The ratio of the input size to the output size if it is an integer and positions are exact in float, else 0.
int32_t GetIntegerRatio(const AxisGeometry& axis) {
  if (axis.cropped_size >= 1 << 22) return 0;
  const auto input_size = static_cast<int32_t>(axis.cropped_size);
  const auto output_size = static_cast<int32_t>(std::min(axis.resized_size, axis.cropped_size + 1));
  return input_size % output_size == 0 ? input_size / output_size : 0;
}

// Holds the stages between the reader and the writer.
class Resizer {
 public:
  // Constructs the stages of `options.filter`, and returns the last one.
  Stage& CreateStages(PixelReader& reader, const Geometry& geometry, const PixelOptions& options, StripWidths widths) {
    const auto& [x, y] = geometry;
    if (!(x.IsResized() || y.IsResized()) || x.content.size() == 0 || y.content.size() == 0) return reader;
    const Filter filter = options.filter;
    const bool prefers_planes = options.layout == TensorLayout::kNchw;
    const int32_t x_ratio = GetIntegerRatio(x);
    if (filter == Filter::kOpenCvLinear) {
      const int32_t y_ratio = GetIntegerRatio(y);
      if (x_ratio == 2 && y_ratio == 2) return halving_.emplace(reader, widths.output);
      // With odd ratios, every position is the center of a pixel, which the nearest filter selects too.
      if (x_ratio % 2 == 0 || y_ratio % 2 == 0) return linear_.emplace(reader, geometry, widths.output, prefers_planes);
    }
    if (filter > Filter::kPillowLanczos) return nearest_.emplace(reader, geometry, widths.output);

    // Pillow shrinks a very tall image vertically first, which changes the rounding.
    const bool is_vertical_first = y.cropped_size > 100 * x.cropped_size && y.resized_size < y.cropped_size;
    const size_t last_row = y.content.end - 1 - y.offset;
    Stage* last = &reader;
    if (is_vertical_first) last = &vertical_.emplace(*last, PillowFilter(filter, y), widths.input, last_row);
    if (x_ratio == 2 && filter == Filter::kPillowBilinear && x.resized_size >= 2 && !is_vertical_first) {
      last = &halving_pass_.emplace(reader, x.resized_size, widths.output);
    } else if (x.IsResized()) {
      last = &horizontal_.emplace(*last, PillowFilter(filter, x), widths.output, prefers_planes);
    }
    if (y.IsResized() && !vertical_) last = &vertical_.emplace(*last, PillowFilter(filter, y), widths.output, last_row);
    return *last;
  }

 private:
  std::optional<NearestResizer> nearest_;
  std::optional<HalvingResizer> halving_;
  std::optional<LinearResizer> linear_;
  std::optional<HalvingPass> halving_pass_;
  std::optional<HorizontalPass> horizontal_;
  std::optional<VerticalPass> vertical_;
};

void WriteTransform(const Geometry& geometry, const Sink& transform) {
  double values[4];
  for (size_t i = 0; i < 2; ++i) {
    const AxisGeometry& axis = i == 0 ? geometry.x : geometry.y;
    values[i] = axis.IsResized() ? static_cast<double>(axis.resized_size) / static_cast<double>(axis.cropped_size) : 1;
    values[2 + i] = static_cast<double>(axis.offset) - static_cast<double>(axis.crop_begin) * values[i];
  }
  transform.Write(0, 4, values);
}

}  // namespace

Status ImageToTensor(const Source& image, const ImageLayout& layout, const Geometry& geometry,
                     const PixelOptions& options, Sink tensor, Sink transform) {
  const auto& [x, y] = geometry;
  assert(x.crop_begin + x.cropped_size <= layout.width && y.crop_begin + y.cropped_size <= layout.height);
  TL_ASSIGN_OR_RETURN(normalization, PlanNormalization(options));
  const auto channel_count = static_cast<int64_t>(options.GetChannelCount());
  TL_TRY(tensor.Open(options.quantization ? options.quantization->dtype : options.dtype,
                     options.layout == TensorLayout::kNchw ? Dims{1, channel_count, y.tensor_size, x.tensor_size}
                                                           : Dims{1, y.tensor_size, x.tensor_size, channel_count}));
  TL_TRY(transform.Open(DType::kFloat64, {4}));
  WriteTransform(geometry, transform);
  if (tensor.count() == 0) return {};

  const StripWidths widths = ComputeStripWidths(x, options.filter);
  PixelReader reader(image, layout, geometry, options, widths.input);
  Resizer resizer;
  Stage& resized = resizer.CreateStages(reader, geometry, options, widths);
  TensorWriter writer(geometry, options, normalization, resized.format(), layout.is_bgr, tensor);
  WriteStrips(resized, geometry, widths.output, writer);
  return {};
}

}  // namespace tensorlane::image
