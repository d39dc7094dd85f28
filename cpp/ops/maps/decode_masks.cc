#include "ops/maps/decode_masks.h"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "core/copy.h"
#include "core/tiles.h"
#include "ops/maps/kernels/band_resizer.h"
#include "ops/maps/kernels/masks.h"

namespace tensorlane::maps {
namespace {

struct PixelBox {
  BasicRange<size_t> x;
  BasicRange<size_t> y;

  bool IsEmpty() const { return x.size() == 0 || y.size() == 0; }
};

// The integers i in [0, size) with low <= i < high.
BasicRange<size_t> FindPixelRange(double low, double high, size_t size) {
  if (!(low < high)) return {};
  const auto round_up = [&](double edge) { return static_cast<size_t>(std::clamp<double>(std::ceil(edge), 0, size)); };
  return {round_up(low), round_up(high)};
}

PixelBox FindPixelBox(const double* box, const ResizeGeometry& geometry) {
  return {FindPixelRange(box[0], box[2], geometry.x.output_size),
          FindPixelRange(box[1], box[3], geometry.y.output_size)};
}

template <class T>
class MaskDecoder {
 public:
  MaskDecoder(const Source& prototypes, const ResizeGeometry& geometry, const Sink& masks)
      : geometry_(geometry),
        masks_(masks),
        x_sampler_(geometry.x, kBandLength, kBandLength),
        sum_stride_(RoundUp(x_sampler_.max_input_count(), kSumBlockSize)),
        y_sampler_(geometry.y, kBandLength, 8 * kBandLength / sum_stride_),
        reader_(prototypes, kPlanesPerPass * kBandLength),
        sums_(Allocate<T>(y_sampler_.max_input_count() * sum_stride_)),
        resized_(Allocate<T>(kResizedLength)),
        mask_tile_(Allocate<uint8_t>(kTileBytes + 16)) {}

  // Writes the pixels of mask `index` that are inside `box`, and possibly zeros beside them.
  void DecodeMask(size_t index, std::span<const T> coefficients, const PixelBox& box) {
    x_sampler_.Restart(box.x);
    y_sampler_.Restart(box.y);
    while (x_sampler_.ComputeNextChunk()) {
      while (y_sampler_.ComputeNextChunk()) {
        WriteChunk(index, SumPrototypes(coefficients), x_sampler_.taps().output_count == box.x.size());
      }
    }
  }

 private:
  static constexpr size_t kBandLength = kTileBytes / 16;
  static constexpr size_t kResizedLength = 4 * (kBandLength + kSumBlockSize);
  static constexpr size_t kPlanesPerPass = 8;

  // The weighted sum over the inputs of the current chunks.
  MatrixView<const T> SumPrototypes(std::span<const T> coefficients) const {
    const AxisTaps<T>& x = x_sampler_.taps();
    const AxisTaps<T>& y = y_sampler_.taps();
    const size_t width = geometry_.x.input_size;
    const size_t plane_length = geometry_.y.input_size * width;
    const MatrixView<T> sums{sums_, RoundUp(x.input_count, kSumBlockSize)};
    const size_t rows_per_read = reader_.IsInPlace() ? y.input_count : (kBandLength - x.input_count) / width + 1;
    ForEachTile(coefficients.size(), kPlanesPerPass, [&](size_t plane, size_t plane_count) {
      ForEachTile(y.input_count, rows_per_read, [&](size_t row, size_t row_count) {
        // Each plane's rows are read as one run, with the gaps between them.
        const auto planes = reader_.Read({plane * plane_length + (y.input_begin + row) * width + x.input_begin,
                                          plane_count, (row_count - 1) * width + x.input_count, plane_length});
        AccumulatePrototypes<T>({planes.data, width}, planes.stride, coefficients.subspan(plane, plane_count),
                                row_count, x.input_count, plane == 0, {sums.GetRow(row), sums.stride});
      });
    });
    return {sums.data, sums.stride};
  }

  void WriteChunk(size_t index, MatrixView<const T> sums, bool spans_box) {
    const AxisTaps<T>& x = x_sampler_.taps();
    const AxisTaps<T>& y = y_sampler_.taps();
    const size_t width = geometry_.x.output_size;
    // Whole rows form one run, which is cheaper to copy to a JavaScript-heap array than a run per row.
    const bool writes_whole_rows = spans_box && !masks_.GetDirectPointer() && width <= kTileBytes &&
                                   width - x.output_count <= 2 * kRunOverheadBytes;
    const size_t tile_width = writes_whole_rows ? width : x.output_count;
    const size_t margin = writes_whole_rows ? x.output_begin : 0;
    const size_t max_row_count = std::min(kTileBytes / tile_width, y.output_count);
    const size_t stride = RoundUp(x.output_count, kSumBlockSize) | kSumBlockSize;
    const uint8_t zero = 0;
    if (writes_whole_rows) FillElements(mask_tile_, max_row_count * width, &zero, 1);
    for (size_t row = 0; row < y.output_count;) {
      const Band band = FindBand(y, row, {max_row_count, kResizedLength / stride, false});
      InterpolateHorizontally<T>({sums.GetRow(band.inputs.begin), sums.stride}, band.inputs.size(), x,
                                 {resized_, stride});
      BinarizeVertically<T>({{resized_, stride}, band.inputs.begin}, y, band.outputs, x.output_count,
                            {mask_tile_ + margin, tile_width});
      masks_.Write((index * geometry_.y.output_size + y.output_begin + row) * width + x.output_begin - margin,
                   tile_width, mask_tile_, band.outputs.size(), width);
      row = band.outputs.end;
    }
  }

  const ResizeGeometry& geometry_;
  const Sink& masks_;
  AxisSampler<T> x_sampler_;
  size_t sum_stride_;
  AxisSampler<T> y_sampler_;
  MatrixReader<T> reader_;
  T* sums_;
  T* resized_;
  uint8_t* mask_tile_;
};

template <class T>
void WriteMasks(const Source& prototypes, const Source& coefficients, const Source& boxes,
                const ResizeGeometry& geometry, const Sink& masks) {
  const size_t mask_count = boxes.shape()[0];
  const size_t prototype_count = prototypes.shape()[1];
  const double* corners = ReadAll<double>(boxes);
  const T* weights = ReadAll<T>(coefficients);

  // If the boxes would together read more rows than the prototypes have, those are copied once instead.
  double input_row_count = 0;
  for (size_t i = 0; i < mask_count; ++i) {
    input_row_count += FindPixelBox(corners + 4 * i, geometry).y.size() * geometry.y.ComputeStep() + 2;
  }
  const Source source = input_row_count > geometry.y.input_size
                            ? Source(prototypes.input(), GetDType<T>(), prototypes.shape(), ReadAll<T>(prototypes))
                            : prototypes;
  MaskDecoder<T> decoder(source, geometry, masks);
  const uint8_t zero = 0;
  masks.Fill(0, masks.count(), &zero);
  for (size_t i = 0; i < mask_count; ++i) {
    const PixelBox box = FindPixelBox(corners + 4 * i, geometry);
    if (!box.IsEmpty()) decoder.DecodeMask(i, {weights + i * prototype_count, prototype_count}, box);
  }
}

}  // namespace

Status DecodeMasks(const Source& prototypes, const Source& coefficients, const Source& boxes,
                   const Transform& transform, Sink masks) {
  assert(IsFloat(prototypes.dtype()) && IsFloat(coefficients.dtype()));
  const Dims& shape = prototypes.shape();
  TL_REQUIRE(shape.size() == 4 && shape[0] == 1 && prototypes.count() > 0,
             "prototypes must have shape [1, M, h, w], with no size 0, received {}", shape);
  const Dims empty_shape{0};
  TL_REQUIRE((boxes.shape().size() == 2 && boxes.shape()[1] == 4) || boxes.shape() == empty_shape,
             "boxes must have shape [K, 4], received {}", boxes.shape());
  const Dims coefficient_shape{boxes.shape()[0], shape[1]};
  TL_REQUIRE(coefficients.shape() == coefficient_shape || (boxes.count() == 0 && coefficients.shape() == empty_shape),
             "coefficients must have shape {}, one per box and prototype, received {}. They are the extras of "
             "decodeYolo with classCount",
             coefficient_shape, coefficients.shape());
  TL_ASSIGN_OR_RETURN(geometry, PlanResize(shape, {transform, transform.x.image_size, transform.y.image_size, false},
                                           ResizeMode::kBilinear));
  TL_TRY(masks.Open(DType::kUint8, {coefficient_shape[0], transform.y.image_size, transform.x.image_size}));
  if (masks.count() == 0) return {};
  const auto write_masks = prototypes.dtype() == DType::kFloat64 ? WriteMasks<double> : WriteMasks<float>;
  write_masks(prototypes, coefficients, boxes, geometry, masks);
  return {};
}

}  // namespace tensorlane::maps
