#include "ops/quantization/parameters.h"

#include "core/copy.h"
#include "core/validation.h"
#include "ops/quantization/kernels/expand_runs.h"

namespace tensorlane::quantization {
namespace {

// For a shorter segment, Seek takes longer than the kernel.
constexpr size_t kMinSegmentLength = 256;
// The parameters of this many elements stay in the L1 cache.
constexpr size_t kExpandedLength = 1024;

Status CheckShape(const char* name, const Source& parameter, const Dims& expected_shape, const char* reason) {
  TL_REQUIRE(parameter.count() == 1 || parameter.shape() == expected_shape,
             "{} must have one element, or shape {} {}, received shape {}", name, expected_shape, reason,
             parameter.shape());
  return {};
}

template <class T>
const T* BroadcastScalar(const Reader<T>& reader, size_t count) {
  T* values = Allocate<T>(count);
  FillElements(values, count, reader.Read(0, 1), sizeof(T));
  return values;
}

template <class T>
const T* RepeatRow(const T* row, size_t row_length, size_t row_count, T* destination) {
  CopyRows(destination, row_length * sizeof(T), row, 0, row_length * sizeof(T), row_count);
  return destination;
}

// Returns one parameter per element of `row_count` rows.
template <class T>
const T* ExpandRuns(const T* values, const ParameterLayout& layout, size_t row_count) {
  T* expanded = Allocate<T>(row_count * layout.row_length);
  for (size_t offset = 0; offset < layout.row_length; offset += layout.run_length) {
    std::fill_n(expanded + offset, layout.run_length, *values++);
  }
  RepeatRow(expanded, layout.row_length, row_count - 1, expanded + layout.row_length);
  return expanded;
}

}  // namespace

Expected<ParameterLayout> CreateParameterLayout(const Dims& shape, const Parameters& parameters) {
  int32_t axis = parameters.axis;
  TL_TRY(ResolveAxis(shape.size(), &axis));
  const int64_t block_size = parameters.block_size;
  Dims expected_shape = {shape[axis]};
  if (block_size > 0) {
    expected_shape = shape;
    expected_shape[axis] = CeilDiv(shape[axis], block_size);
  }
  const char* reason = block_size > 0 ? "for this blockSize and axis" : "for this axis (blocks need blockSize)";
  TL_TRY(CheckShape("scale", parameters.scales, expected_shape, reason));
  TL_TRY(CheckShape("zeroPoint", parameters.zero_points, expected_shape, reason));
  if (shape.Count() == 0) return ParameterLayout{};

  const size_t axis_size = shape[axis];
  const size_t inner_size = shape.Product(axis + 1, shape.size());
  if (block_size == 0) return ParameterLayout{.row_length = axis_size * inner_size, .run_length = inner_size};
  const size_t block_length = std::min(block_size, shape[axis]);
  if (inner_size > 1) {
    return ParameterLayout{
        .row_length = inner_size, .block_stride = inner_size, .block_height = block_length, .group_height = axis_size};
  }
  if (axis_size % block_length == 0) {
    return ParameterLayout{.row_length = static_cast<size_t>(shape.Count()), .run_length = block_length};
  }
  return ParameterLayout{
      .row_length = axis_size, .run_length = block_length, .block_stride = CeilDiv(axis_size, block_length)};
}

ParameterCursor::ParameterCursor(const Parameters& parameters, const ParameterLayout& layout)
    : parameters_(parameters),
      layout_(layout),
      parameter_count_(std::max(parameters.scales.count(), parameters.zero_points.count())),
      capacity_(std::min(parameter_count_, std::max(kTileBytes / sizeof(float), kMinSegmentLength))),
      scale_reader_(parameters.scales, capacity_),
      zero_point_reader_(parameters.zero_points, capacity_) {
  if (parameters.scales.count() == 1) scales_ = BroadcastScalar(scale_reader_, capacity_);
  if (parameters.zero_points.count() == 1) zero_points_ = BroadcastScalar(zero_point_reader_, capacity_);
  LoadParameters(0);
  if (layout.block_stride == 0 && layout.row_length < kMinSegmentLength) ExpandShortRow();
  const bool has_short_blocked_rows = layout.block_height > 1 && layout.row_length < kMinSegmentLength / 4;
  if (has_short_blocked_rows || (layout_.run_length > 1 && layout_.run_length <= kMaxExpandedRunLength)) {
    expanded_scales_ = Allocate<float>(kExpandedLength + kMaxExpandedRunLength);
    expanded_zero_points_ = Allocate<int32_t>(kExpandedLength + kMaxExpandedRunLength);
  }
}

void ParameterCursor::LoadParameters(size_t first_index) {
  // Packed zero points must be read from an even index.
  loaded_begin_ = first_index - first_index % 2;
  loaded_end_ = std::min(loaded_begin_ + capacity_, parameter_count_);
  const size_t count = loaded_end_ - loaded_begin_;
  if (parameters_.scales.count() > 1) scales_ = scale_reader_.Read(loaded_begin_, count);
  if (parameters_.zero_points.count() > 1) zero_points_ = zero_point_reader_.Read(loaded_begin_, count);
}

void ParameterCursor::ExpandShortRow() {
  // A multiple of the kernels' block length, so that no segment has a partial block.
  const size_t row_count = RoundUp<size_t>(CeilDiv(kMinSegmentLength, layout_.row_length), 16);
  scales_ = ExpandRuns(scales_, layout_, row_count);
  zero_points_ = ExpandRuns(zero_points_, layout_, row_count);
  loaded_end_ = row_count * layout_.row_length;
  layout_ = {.row_length = loaded_end_};
}

size_t ParameterCursor::Seek(size_t element_index, ParameterRuns& runs) {
  const auto [row_length, run_length, block_stride, block_height, group_height] = layout_;
  const size_t row = element_index / row_length;
  const size_t column = element_index - row * row_length;
  size_t index = column / run_length;
  const size_t first_run_length = run_length - (column - index * run_length);
  if (block_stride > 0) {
    const size_t block = row / group_height * CeilDiv(group_height, block_height) + row % group_height / block_height;
    index += block * block_stride;
  }
  if (index < loaded_begin_ || index >= loaded_end_) LoadParameters(index);
  runs = {scales_ + (index - loaded_begin_), zero_points_ + (index - loaded_begin_), first_run_length, run_length};
  if (expanded_scales_ && run_length == 1 && column == 0 && index + row_length <= loaded_end_) {
    const size_t row_in_group = row % group_height;
    const size_t row_count = std::min(
        {block_height - row_in_group % block_height, group_height - row_in_group, kMinSegmentLength / row_length});
    runs.scales = RepeatRow(runs.scales, row_length, row_count, expanded_scales_);
    runs.zero_points = RepeatRow(runs.zero_points, row_length, row_count, expanded_zero_points_);
    return row_count * row_length;
  }
  const size_t count =
      std::min<uint64_t>(row_length - column, first_run_length + uint64_t{loaded_end_ - index - 1} * run_length);
  if (!expanded_scales_ || run_length == 1) return count;
  ExpandShortRuns(runs, std::min(count, kExpandedLength), expanded_scales_, expanded_zero_points_);
  runs = {expanded_scales_, expanded_zero_points_, 1, 1};
  return std::min(count, kExpandedLength);
}

}  // namespace tensorlane::quantization
