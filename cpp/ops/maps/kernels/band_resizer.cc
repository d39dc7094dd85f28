#include "ops/maps/kernels/band_resizer.h"

#include <algorithm>
#include <cassert>

#include "core/copy.h"
#include "core/scratch.h"

namespace tensorlane::maps {
namespace {

// The first pass's rows should stay in the L1 cache, but the horizontal pass needs several per call to be efficient.
constexpr size_t kBufferBytes = kTileBytes / 4;
constexpr size_t kMinBufferRowCount = 16;

}  // namespace

template <class T>
Band FindBand(const AxisTaps<T>& y, size_t begin, const BandLimits& limits) {
  assert(begin < y.output_count && limits.max_output_count >= 1 && limits.max_input_count >= y.tap_count);
  const int32_t* first_rows = y.indices[0];
  const int32_t* last_rows = y.indices[y.tap_count - 1];
  const size_t max_end = std::min(y.output_count, begin + limits.max_output_count);
  const auto is_within_limit = [&](int32_t last_row) {
    return static_cast<size_t>(last_row - first_rows[begin]) < limits.max_input_count;
  };
  size_t end = begin + 1;
  if (!limits.ends_at_unused_rows && is_within_limit(last_rows[max_end - 1])) end = max_end;
  for (; end < max_end && is_within_limit(last_rows[end]); ++end) {
    if (limits.ends_at_unused_rows && first_rows[end] - last_rows[end - 1] > 1) break;
  }
  return {{begin, end}, {static_cast<size_t>(first_rows[begin]), static_cast<size_t>(last_rows[end - 1]) + 1}};
}

template <class T>
BandResizer<T>::BandResizer(const ResizeGeometry& geometry, const AxisSampler<T>& x, const AxisSampler<T>& y,
                            bool is_input_cached)
    : x_(x.taps()),
      y_(y.taps()),
      order_(geometry.ChoosePassOrder(is_input_cached)),
      skips_rows_(geometry.y.ComputeStep() > static_cast<double>(y_.tap_count)) {
  const bool is_horizontal_first = order_ == PassOrder::kHorizontalFirst;
  // An odd number of cache lines, so that the rows do not compete for cache sets.
  const size_t stride = RoundUp<size_t>(is_horizontal_first ? x.max_output_count() : x.max_input_count(), 16) | 16;
  buffer_row_count_ =
      std::max(kBufferBytes / sizeof(T) / stride, kMinBufferRowCount) + (is_horizontal_first ? y_.tap_count - 1 : 0);
  buffer_ = {Allocate<T>(stride * buffer_row_count_), stride};
}

template <class T>
void BandResizer<T>::ResizeBand(const Band& band, MatrixView<const T> input, MatrixView<T> output) {
  const IndexedRows<const T> rows{input, band.inputs.begin};
  if (order_ == PassOrder::kSinglePass) return InterpolateBothAxes(rows, x_, y_, band.outputs, output);
  if (order_ == PassOrder::kVerticalFirst) return ResizeVerticalFirst(band.outputs, rows, output);
  ResizeHorizontalFirst(band.outputs, rows, output);
}

template <class T>
void BandResizer<T>::ResizeBands(const Band& band, size_t plane_count, MatrixView<const T> input, size_t input_step,
                                 MatrixView<T> output, size_t output_step) {
  // Planes that fit the buffer together share one horizontal pass.
  const bool is_dense = order_ == PassOrder::kHorizontalFirst && band.inputs.size() == input_step && !skips_rows_;
  const size_t batch_size = is_dense ? std::max<size_t>(buffer_row_count_ / input_step, 1) : 1;
  for (size_t first = 0; first < plane_count; first += batch_size) {
    const MatrixView<const T> planes{input.GetRow(first * input_step), input.stride};
    const size_t count = std::min(batch_size, plane_count - first);
    ClearCache();
    if (count == 1) {
      ResizeBand(band, planes, {output.GetRow(first * output_step), output.stride});
      continue;
    }
    InterpolateHorizontally(planes, count * input_step, x_, buffer_);
    for (size_t i = 0; i < count; ++i) {
      InterpolateVertically<T>({{buffer_.GetRow(i * input_step), buffer_.stride}, band.inputs.begin}, y_, band.outputs,
                               x_.output_count, {output.GetRow((first + i) * output_step), output.stride});
    }
  }
}

template <class T>
void BandResizer<T>::ResizeVerticalFirst(BasicRange<size_t> outputs, IndexedRows<const T> input,
                                         MatrixView<T> output) const {
  for (size_t begin = outputs.begin; begin < outputs.end; begin += buffer_row_count_) {
    const size_t count = std::min(buffer_row_count_, outputs.end - begin);
    InterpolateVertically(input, y_, {begin, begin + count}, x_.input_count, buffer_);
    InterpolateHorizontally<T>({buffer_.data, buffer_.stride}, count, x_,
                               {output.GetRow(begin - outputs.begin), output.stride});
  }
}

template <class T>
void BandResizer<T>::ResizeHorizontalFirst(BasicRange<size_t> outputs, IndexedRows<const T> input,
                                           MatrixView<T> output) {
  for (size_t begin = outputs.begin; begin < outputs.end;) {
    const Band band = FindBand(y_, begin, {outputs.end - begin, buffer_row_count_, skips_rows_});
    if (band.inputs.end > buffered_rows_.end) {
      const size_t first_new_row = std::max(band.inputs.begin, buffered_rows_.end);
      const size_t reused_count = first_new_row - band.inputs.begin;
      if (reused_count > 0 && band.inputs.begin > buffered_rows_.begin) {
        const size_t stride_bytes = buffer_.stride * sizeof(T);
        CopyRows(buffer_.data, stride_bytes, buffer_.GetRow(band.inputs.begin - buffered_rows_.begin), stride_bytes,
                 x_.output_count * sizeof(T), reused_count);
      }
      InterpolateHorizontally<T>({input.GetRow(first_new_row), input.rows.stride}, band.inputs.end - first_new_row, x_,
                                 {buffer_.GetRow(reused_count), buffer_.stride});
      buffered_rows_ = band.inputs;
    }
    InterpolateVertically<T>({{buffer_.data, buffer_.stride}, buffered_rows_.begin}, y_, band.outputs, x_.output_count,
                             {output.GetRow(begin - outputs.begin), output.stride});
    begin = band.outputs.end;
  }
}

template Band FindBand(const AxisTaps<float>&, size_t, const BandLimits&);
template Band FindBand(const AxisTaps<double>&, size_t, const BandLimits&);
template class BandResizer<float>;
template class BandResizer<double>;

}  // namespace tensorlane::maps
