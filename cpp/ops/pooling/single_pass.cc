#include "ops/pooling/single_pass.h"

#include <cassert>

#include "ops/pooling/interleaved_pool.h"
#include "ops/pooling/kernels/reduce.h"
#include "ops/pooling/kernels/scan.h"
#include "ops/pooling/planar_pool.h"

namespace tensorlane::pooling {
namespace {

// Makes each output index of the depth axis a plane.
Axes FlattenDepth(const Axes& axes) {
  Axes result;
  result.push_back(Axis::CreateIdentity(axes[0].output_size * axes[1].output_size));
  result.push_back(axes[2]);
  result.push_back(axes[3]);
  return result;
}

// If the windows tile the rows, the planes are equivalent to one taller plane, which is one run of bands.
void MergePlanes(Pool2d& pool) {
  Axis& rows = pool.rows;
  if (rows.origin != 0 || rows.kernel_size > rows.stride || rows.output_size * rows.stride != rows.input_size) return;
  rows.input_size *= static_cast<int64_t>(pool.plane_count);
  rows.output_size *= static_cast<int64_t>(pool.plane_count);
  pool.plane_count = 1;
}

// Whether `pool` reduces each plane to one element. Shorter windows share vectors in the separable kernels, and longer
// ones may not fit a tile.
bool IsGlobal(const Pool2d& pool) {
  constexpr int64_t kMinKernelSize = 9;
  const Axis& columns = pool.columns;
  return pool.rows.IsIdentity() && columns.output_size == 1 && columns.origin == 0 &&
         columns.kernel_size == columns.input_size && columns.kernel_size >= kMinKernelSize &&
         columns.kernel_size <= int64_t{kDefaultTileBytes / sizeof(float)};
}

}  // namespace

OutputBuffer StageOutput(const Region& region, const Sink& sink, DType dtype) {
  void* data = dtype == sink.dtype() ? region.GetOverrunSafePointer(sink, 0) : nullptr;
  if (!data) return {AllocateWithOverrun(region.count() * GetElementSize(dtype)), true};
  return {static_cast<uint8_t*>(data), region.GetOverrunSafePointer(sink, kOverrunBytes) != nullptr};
}

TilingOptions SinglePassPool::GetTiling(const Source& input, const Sink& output, DType dtype) const {
  const bool is_zero_copy = input.dtype() == dtype && input.GetDirectPointer() && output.GetDirectPointer();
  return {.target_bytes = is_zero_copy && !has_depth() ? kZeroCopyTileBytes : kDefaultTileBytes,
          .row_multiple = layout_.has_rows && depth_ == Depth::kNone ? kMaxBandHeight : 1};
}

SinglePassPool::Depth SinglePassPool::SelectDepth(const Axes& axes) {
  if (axes.rank != 4) return Depth::kNone;
  const Axis& depth = axes[1];
  if (axes[3].kernel_size > 2) return depth.kernel_size <= kMaxKernelDepth ? Depth::kSeparatePass : Depth::kNone;
  const bool has_pairs = depth.kernel_size == 2 && depth.stride == 2 && depth.dilation == 1 && depth.origin == 0 &&
                         depth.input_size == 2 * depth.output_size;
  return has_pairs && axes[3].kernel_size == 2 && axes[2].kernel_size == 2 ? Depth::kSlicePairs : Depth::kNone;
}

std::optional<SinglePassPool> SinglePassPool::Create(const SinglePassKernels& kernels, const Axes& axes) {
  const Depth depth = SelectDepth(axes);
  Axes flattened_axes;
  const Axes& plane_axes = depth != Depth::kNone ? flattened_axes = FlattenDepth(axes) : axes;
  const std::optional<Pool2dLayout> layout = Pool2dLayout::Match(plane_axes);
  if (!layout) return std::nullopt;
  SinglePassPool result(kernels, *layout, depth);
  const Pool2d pool = layout->Apply(plane_axes);
  if (layout->has_channels) {
    if (depth != Depth::kNone || kernels.interleaved.empty() || !CanPoolInterleaved(pool)) return std::nullopt;
  } else if (kernels.global && depth == Depth::kNone && IsGlobal(pool)) {
    result.is_global_ = true;
  } else {
    result.planar_entries_ = FindPlanarEntries(kernels.planar, pool, result.GetSliceCount());
    if (result.planar_entries_.empty()) return std::nullopt;
  }
  return result;
}

bool SinglePassPool::TryRunOneTile(const Source& x, DType dtype, const Axes& axes, const Axes& divisor_axes,
                                   const Sink& y) const {
  const ScratchScope scope;
  Region input_region;
  input_region.AddAxis(x.count(), 0, x.count());
  Region output_region;
  output_region.AddAxis(y.count(), 0, y.count());
  const OutputBuffer output = StageOutput(output_region, y, dtype);
  if (Run(axes, divisor_axes, input_region.Read(x, dtype), output)) return false;
  output_region.Write(y, output.data, dtype);
  return true;
}

bool SinglePassPool::RunGlobal(const Pool2d& pool, const void* input, OutputBuffer output) const {
  const auto kernel_size = static_cast<size_t>(pool.columns.kernel_size);
  const size_t output_bytes = pool.plane_count * sizeof(float);
  uint8_t* results = output.allows_overrun ? output.data : AllocateWithOverrun(output_bytes);
  const bool may_contain_nan =
      kernels_->global({.input = static_cast<const uint8_t*>(input),
                        .output = results,
                        .kernel_offsets = nullptr,
                        .kernel_size = kernel_size,
                        .planes = kSingleIteration,
                        .windows = {pool.plane_count, kernel_size * sizeof(float), sizeof(float)},
                        .slice_bytes = sizeof(float),
                        .divisor = static_cast<float>(kernel_size)});
  if (results != output.data) CopyRows(output.data, 0, results, 0, output_bytes, 1);
  return kernels_->is_average ? !AreAllFinite(reinterpret_cast<const float*>(results), pool.plane_count)
                              : may_contain_nan;
}

bool SinglePassPool::Run(const Axes& tile_axes, const Axes& divisor_axes, const void* input,
                         OutputBuffer output) const {
  const auto get_pool = [&](const Axes& axes) {
    return depth_ != Depth::kNone ? layout_.Apply(FlattenDepth(axes)) : layout_.Apply(axes);
  };
  SinglePassTile tile;
  tile.pool = get_pool(tile_axes);
  if (is_global_) return RunGlobal(tile.pool, input, output);
  tile.slice_count = GetSliceCount();
  tile.input = static_cast<const uint8_t*>(input);
  tile.element_size = kernels_->element_size;
  const size_t pixel_bytes = tile.pool.channel_count * tile.element_size;
  tile.input_row_bytes = static_cast<size_t>(tile.pool.columns.input_size) * pixel_bytes;
  tile.output_row_bytes = static_cast<size_t>(tile.pool.columns.output_size) * pixel_bytes;
  assert(tile.pool.columns.origin <= 0);
  Pool2d divisors;
  if (kernels_->is_average) {
    divisors = get_pool(divisor_axes);
    tile.divisors = &divisors;
    if (has_depth()) tile.depth_divisors = &divisor_axes[1];
    if (tile.pool.rows.IsPadded()) {
      uint8_t* zero_row = AllocateWithOverrun(tile.input_row_bytes);
      FillIdentity(0, zero_row, tile.input_row_bytes, 1, 0);
      tile.zero_row = zero_row;
    }
  }
  if (!tile.depth_divisors && tile.slice_count == 1) MergePlanes(tile.pool);
  return layout_.has_channels ? RunInterleavedKernels(kernels_->interleaved, tile, output.data)
                              : RunPlanarKernel(planar_entries_, tile, output);
}

}  // namespace tensorlane::pooling
