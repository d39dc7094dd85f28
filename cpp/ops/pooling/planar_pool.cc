#include "ops/pooling/planar_pool.h"

#include "ops/pooling/kernels/reduce.h"
#include "ops/pooling/kernels/scan.h"

namespace tensorlane::pooling {
namespace {

// Copying an output of up to this size costs less than a second kernel call.
constexpr size_t kMaxBufferedBytes = kTileBytes / 32;

// Half a page. Scaled, like the tiles, for fuzzing.
constexpr size_t kMinLongRowBytes = std::max<size_t>(kTileBytes / 32, 4 * kVectorBytes);

// The planar kernels have a fixed cost per row. The separable ones do not, if they can concatenate short rows.
bool HasTooShortRows(const Pool2d& pool) {
  const Axis& columns = pool.columns;
  const bool is_partition = columns.kernel_size == columns.stride && !columns.IsPadded();
  return is_partition && columns.output_size < (pool.rows.IsIdentity() ? 16 : 4);
}

bool CanPoolTile(PlanarShape shape, const SinglePassTile& tile) {
  const Axis& rows = tile.pool.rows;
  const Axis& columns = tile.pool.columns;
  const size_t vector_count = CeilDiv(tile.output_row_bytes, kVectorBytes);
  if (shape.vector_count > 0 && shape.vector_count != vector_count) return false;
  if (shape.band_height > 1 && (rows.stride != shape.stride || rows.output_size < shape.band_height)) return false;
  if (IsForLongRows(shape) && tile.input_row_bytes < kMinLongRowBytes) return false;
  return !shape.is_centered ||
         (vector_count > 1 && -columns.origin == shape.kernel_width / 2 && columns.output_size == columns.input_size);
}

// Scans the input rows that no band checks.
bool MayContainUncheckedNan(PlanarShape shape, const SinglePassTile& tile) {
  const CheckedRows checked = GetCheckedRows(shape);
  if (checked.first == 0) return false;
  const Axis& rows = tile.pool.rows;
  const auto scan_rows = [&](int64_t begin, int64_t end) {
    return begin < end && MayContainNanInRuns(tile.input + begin * tile.input_row_bytes,
                                              static_cast<size_t>(end - begin) * tile.input_row_bytes,
                                              tile.pool.plane_count, tile.GetInputPlaneBytes());
  };
  const Range range = rows.GetInputRange();
  if (shape.band_height * rows.stride > checked.count) return scan_rows(range.begin, range.end);
  const int64_t checked_end = rows.GetWindowStart(rows.output_size - shape.band_height) + checked.first + checked.count;
  return scan_rows(range.begin, std::min(rows.origin + checked.first, range.end)) ||
         scan_rows(std::max(checked_end, range.begin), range.end);
}

class PlanarRunner {
 public:
  PlanarRunner(const PlanarEntry& entry, const SinglePassTile& tile)
      : entry_(entry),
        tile_(tile),
        height_(static_cast<int>(tile.pool.rows.output_size)),
        params_{
            .input = nullptr,
            .output = nullptr,
            .plane_count = 0,
            .input_plane_bytes = tile.GetInputPlaneBytes(),
            .output_plane_bytes = tile.GetOutputPlaneBytes(),
            .runs = {},
            .band_step = static_cast<size_t>(entry.shape.band_height * tile.pool.rows.stride) * tile.input_row_bytes,
            .zero_row = tile.zero_row,
            .input_width = static_cast<int>(tile.pool.columns.input_size),
            .output_width = static_cast<int>(tile.pool.columns.output_size),
            .begin_padding = static_cast<int>(tile.pool.columns.GetBeginPadding())} {
    // The prefetches stay below the end of the input, or else near address 0. A row includes its last vectors.
    const uintptr_t input_end =
        reinterpret_cast<uintptr_t>(tile.input) + tile.pool.plane_count * params_.input_plane_bytes;
    params_.prefetches = tile.input_row_bytes < kPageBytes;
    const size_t row_bytes = (params_.prefetches ? tile.input_row_bytes : 0) + kOverreadBytes;
    params_.max_prefetch_address = input_end - std::min<uintptr_t>(input_end, kMaxPrefetchedRows * row_bytes);
  }

  bool Run(OutputBuffer output) {
    const size_t plane_count = tile_.pool.plane_count;
    const size_t plane_bytes = params_.output_plane_bytes;
    if (output.allows_overrun) return RunPlanes(0, plane_count, output.data);
    // The last planes, or the last rows of one, are computed in scratch.
    const size_t total_bytes = plane_count * plane_bytes;
    const bool buffers_all = total_bytes <= kMaxBufferedBytes || tile_.depth_divisors;
    const size_t first_plane =
        buffers_all ? 0 : plane_count - std::min(plane_count, CeilDiv(kOverrunBytes, plane_bytes));
    bool may_be_non_finite = first_plane > 0 && RunPlanes(0, first_plane, output.data);
    const int band_height = entry_.shape.band_height;
    const int first_row =
        height_ - std::max(band_height, static_cast<int>(CeilDiv(kOverrunBytes, tile_.output_row_bytes)));
    const bool splits_plane = !buffers_all && plane_bytes > kMaxBufferedBytes && first_row >= band_height;
    const size_t offset = first_plane * plane_bytes + (splits_plane ? first_row * tile_.output_row_bytes : 0);
    uint8_t* buffer = AllocateWithOverrun(total_bytes - offset);
    if (splits_plane) {
      may_be_non_finite |=
          RunKernel(CreateRuns(0, first_row, 1), first_plane, 1, output.data + first_plane * plane_bytes);
      may_be_non_finite |= RunKernel(CreateRuns(first_row, height_, 1), first_plane, 1, buffer);
    } else {
      may_be_non_finite |= RunPlanes(first_plane, plane_count - first_plane, buffer);
    }
    CopyRows(output.data + offset, 0, buffer, 0, total_bytes - offset, 1);
    return may_be_non_finite;
  }

 private:
  std::span<const BandRun> CreateRuns(int first_row, int end_row, float depth_divisor) const {
    const std::span<BandRun> runs = CreateBandRuns(tile_, first_row, end_row, entry_.shape.band_height);
    if (tile_.divisors) SetScales(runs, depth_divisor * static_cast<float>(tile_.slice_count));
    return runs;
  }

  void SetScales(std::span<BandRun> runs, float depth_divisor) const {
    constexpr int kLaneCount = kLanes<float>;
    const int last_window = RoundUp(params_.output_width, kLaneCount) - kLaneCount;
    const int first_windows[BandRun::kPositionCount] = {0, 0, last_window - kLaneCount, last_window};
    for (int position = 0; position < BandRun::kPositionCount; ++position) {
      float column_divisors[kLaneCount];
      for (int i = 0; i < kLaneCount; ++i) {
        column_divisors[i] = position == BandRun::kInterior
                                 ? static_cast<float>(entry_.shape.kernel_width)
                                 : GetDivisor(tile_.divisors->columns, first_windows[position] + i);
      }
      for (BandRun& run : runs) {
        for (int y = 0; y < entry_.shape.band_height; ++y) {
          auto scales = hn::Mul(hn::LoadU(kF32, column_divisors), hn::Set(kF32, depth_divisor * run.row_divisors[y]));
          if (UsesReciprocals(entry_.shape.kernel_width)) scales = hn::Div(hn::Set(kF32, 1), scales);
          hn::StoreU(scales, kF32, run.scales[y][position]);
        }
      }
    }
  }

  bool RunKernel(std::span<const BandRun> runs, size_t first_plane, size_t plane_count, uint8_t* output) {
    params_.input = tile_.input + first_plane * params_.input_plane_bytes;
    params_.output = output;
    params_.plane_count = plane_count;
    params_.runs = runs;
    return entry_.kernel(params_);
  }

  bool RunPlanes(size_t first_plane, size_t plane_count, uint8_t* output) {
    if (tile_.depth_divisors) return RunByDepth(*tile_.depth_divisors, output);
    return RunKernel(CreateRuns(0, height_, 1), first_plane, plane_count, output);
  }

  // A whole 3-D average: one call per sequence of planes whose windows have the same depth, a factor of their divisors.
  bool RunByDepth(const Axis& depth, uint8_t* output) {
    const auto window_count = static_cast<size_t>(depth.output_size);
    auto* depths = Allocate<int>(window_count);
    std::span<const BandRun> runs_by_depth[kMaxKernelDepth + 1];
    for (size_t i = 0; i < window_count; ++i) {
      depths[i] = static_cast<int>(depth.GetValidKernelRange(static_cast<int64_t>(i)).size());
      std::span<const BandRun>& runs = runs_by_depth[depths[i]];
      if (runs.empty()) runs = CreateRuns(0, height_, static_cast<float>(depths[i]));
    }
    const size_t plane_count = tile_.pool.plane_count;
    bool may_be_non_finite = false;
    for (size_t begin = 0, end = 0; begin < plane_count; begin = end) {
      const int window_depth = depths[end++ % window_count];
      while (end < plane_count && depths[end % window_count] == window_depth) ++end;
      may_be_non_finite |=
          RunKernel(runs_by_depth[window_depth], begin, end - begin, output + begin * params_.output_plane_bytes);
    }
    return may_be_non_finite;
  }

  const PlanarEntry& entry_;
  const SinglePassTile& tile_;
  int height_;
  PlanarParams params_;
};

}  // namespace

std::span<const PlanarEntry> FindPlanarEntries(std::span<const PlanarEntry> entries, const Pool2d& pool,
                                               int slice_count) {
  const Axis& columns = pool.columns;
  if (columns.GetEndPadding() > (columns.kernel_size == 5 ? 2 : columns.stride) || HasTooShortRows(pool)) return {};
  const int64_t carried_columns = std::max(columns.kernel_size - columns.stride, columns.GetBeginPadding());
  const auto has_window = [&](const PlanarEntry& entry) {
    return entry.shape.kernel_height == slice_count * pool.rows.kernel_size &&
           entry.shape.kernel_width == columns.kernel_size && entry.shape.stride == columns.stride &&
           entry.shape.carried_columns == carried_columns;
  };
  const auto begin = std::find_if(entries.begin(), entries.end(), has_window);
  return {begin, std::find_if_not(begin, entries.end(), has_window)};
}

bool RunPlanarKernel(std::span<const PlanarEntry> entries, const SinglePassTile& tile, OutputBuffer output) {
  const PlanarEntry* entry = entries.data();
  while (!CanPoolTile(entry->shape, tile)) ++entry;
  return PlanarRunner(*entry, tile).Run(output) || (tile.ChecksNan() && MayContainUncheckedNan(entry->shape, tile));
}

}  // namespace tensorlane::pooling
