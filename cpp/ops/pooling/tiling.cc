#include "ops/pooling/tiling.h"

#include "simd/loops.h"

namespace tensorlane::pooling {
namespace {

// A tile may exceed its target to stay contiguous, or to limit its overlap with the next tile.
constexpr double kMaxContiguousTileBytes = 8.0 * kTileBytes;
constexpr double kMaxTileBytes = 24.0 * kTileBytes;
// Each contiguous run of a tile costs one call to the host.
constexpr double kPreferredRunBytes = kTileBytes / 8.0;
constexpr double kMinRunBytes = kTileBytes / 64.0;
// The step between tiles is at least this multiple of their overlap.
constexpr int64_t kMinStepPerOverlap = 3;
// Tiles that split a window must combine their results, which is negligible from this kernel size up.
constexpr int64_t kMinSplitKernelSize = 16;

// An upper bound on the size of any pass's buffer along `axis`, including padding.
int64_t GetBufferExtent(const Axis& axis, bool is_unsplit) {
  const int64_t used_span = axis.input_size + 2 * (axis.output_size - 1) * axis.stride;
  const int64_t padded_size = std::min({axis.GetSpan(), used_span, axis.GetMaxPaddedSpan()});
  return is_unsplit ? std::max(padded_size, axis.input_size) : padded_size;
}

// The size of a tile from `first_axis` inward. A double, since the product may exceed 2^64.
double GetBufferBytes(const Tiling& tiling, int first_axis, size_t element_size) {
  const Axes& extents = tiling.max_tile_extents;
  double bytes = static_cast<double>(element_size);
  for (int i = extents.rank - 1; i >= first_axis; --i) {
    bytes *= static_cast<double>(GetBufferExtent(extents[i], i >= tiling.first_unsplit_axis));
    // Materialized padding takes at least one vector.
    if (extents[i].kernel_size > 1) bytes = std::max<double>(bytes, kVectorBytes);
  }
  return bytes;
}

// Shrinks `axis` to about `target_size` input elements, or to the minimum that the overlap of its windows allows.
void ShrinkAxis(Axis& axis, int64_t target_size, int64_t multiple) {
  const int64_t extent = std::min(axis.GetWindowExtent(), axis.input_size);
  const int64_t overlap = axis.output_size > 1 ? std::max<int64_t>(extent - axis.stride, 0) : 0;
  const int64_t step = std::max(target_size - extent, kMinStepPerOverlap * overlap);
  const int64_t tile_count = CeilDiv(axis.output_size, step / axis.stride + 1);
  const int64_t output_size = CeilDiv(axis.output_size, tile_count);
  // Rounding up at most doubles the tile.
  while (multiple > output_size) multiple /= 2;
  axis.output_size = std::min(RoundUp(output_size, multiple), axis.output_size);
  if (overlap == 0 && extent > target_size) {
    axis.kernel_size = std::min(axis.kernel_size, std::max(target_size / axis.dilation, kMinSplitKernelSize));
  }
}

void HalveAxis(Axis& axis) {
  const int64_t last_offset = (axis.output_size - 1) * axis.stride;
  if (last_offset == 0 || std::min(axis.GetWindowExtent(), axis.input_size) > last_offset) {
    axis.kernel_size = CeilDiv<int64_t>(axis.kernel_size, 2);
  } else {
    axis.output_size = CeilDiv<int64_t>(axis.output_size, 2);
  }
}

// Shrinks `max_tile_extents`, outermost axis first.
void ShrinkTileToBudget(Tiling& tiling, size_t element_size, TilingOptions options) {
  const auto target_bytes = static_cast<double>(options.target_bytes);
  Axes& extents = tiling.max_tile_extents;
  int& first_unsplit_axis = tiling.first_unsplit_axis;
  const auto get_bytes = [&](int first_axis) { return GetBufferBytes(tiling, first_axis, element_size); };
  first_unsplit_axis = 0;
  double budget_bytes = target_bytes;
  while (first_unsplit_axis < extents.rank && get_bytes(0) > budget_bytes) {
    Axis& axis = extents[first_unsplit_axis++];
    const double inner_bytes = get_bytes(first_unsplit_axis);
    const double outer_count = get_bytes(0) / static_cast<double>(GetBufferExtent(axis, false)) / inner_bytes;
    ShrinkAxis(axis, static_cast<int64_t>(std::max(target_bytes / outer_count, kPreferredRunBytes) / inner_bytes),
               first_unsplit_axis == 2 ? options.row_multiple : 1);
    if (axis.GetSpan() > 1) budget_bytes = std::max(2 * target_bytes, kMaxContiguousTileBytes);
  }
  while (first_unsplit_axis == extents.rank && get_bytes(0) > kMaxTileBytes) {
    const int last_axis = extents.rank - 1;
    const int end_axis = get_bytes(last_axis) > kMinRunBytes ? extents.rank : last_axis;
    int longest_axis = 0;
    for (int i = 1; i < end_axis; ++i) {
      if (GetBufferExtent(extents[i], false) > GetBufferExtent(extents[longest_axis], false)) longest_axis = i;
    }
    HalveAxis(extents[longest_axis]);
  }
}

}  // namespace

Tiling::Tiling(const Axes& axes, size_t element_size, TilingOptions options) : max_tile_extents(axes) {
  ShrinkTileToBudget(*this, element_size, options);
  if (!options.has_contiguous_output) return;
  // The output is contiguous if no axis is split inside an axis that has several windows per tile.
  Axes narrowed_axes = axes;
  for (int outer_axis = 0; outer_axis < axes.rank; ++outer_axis) {
    narrowed_axes[outer_axis].output_size = 1;
    if (max_tile_extents[outer_axis].output_size == 1) continue;
    bool splits_inner_axis = false;
    for (int i = outer_axis + 1; i < axes.rank; ++i) {
      splits_inner_axis |= max_tile_extents[i].output_size < axes[i].output_size;
    }
    if (!splits_inner_axis) break;
    max_tile_extents = narrowed_axes;
    ShrinkTileToBudget(*this, element_size, options);
  }
}

}  // namespace tensorlane::pooling
