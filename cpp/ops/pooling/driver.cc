#include "ops/pooling/driver.h"

#include "ops/pooling/kernels/scan.h"
#include "ops/pooling/tile_passes.h"

namespace tensorlane::pooling {

bool Driver::Next() {
  // Before the first tile, `windows_` has rank 0.
  for (int i = windows_.rank - 1; i >= 0; first_window_[i--] = 0) {
    first_window_[i] += windows_[i].output_size;
    if (first_window_[i] < axes_[i].output_size) break;
    if (i == 0) return false;
  }
  windows_.rank = 0;
  output_ = Region();
  for (int i = 0; i < axes_.rank; ++i) {
    const int64_t end = std::min(first_window_[i] + tiling_.max_tile_extents[i].output_size, axes_[i].output_size);
    windows_.push_back(axes_[i]);
    windows_[i].SliceOutput({first_window_[i], end});
    output_.AddAxis(axes_[i].output_size, first_window_[i], windows_[i].output_size);
  }
  return true;
}

size_t Driver::GetMaxOutputCount() const {
  size_t count = 1;
  for (int i = 0; i < axes_.rank; ++i) count *= tiling_.max_tile_extents[i].output_size;
  return count;
}

bool Driver::SplitsWindows() const {
  for (int i = 0; i < axes_.rank; ++i) {
    if (tiling_.max_tile_extents[i].kernel_size < axes_[i].kernel_size) return true;
  }
  return false;
}

InputTile Driver::LocateInput(const Axes& windows) const {
  InputTile tile;
  for (int i = 0; i < windows.rank; ++i) {
    const Axis& axis = windows[i];
    const Range range = i >= tiling_.first_unsplit_axis ? Range{0, axis.input_size} : axis.GetInputRange();
    tile.region.AddAxis(axis.input_size, range.begin, range.size());
    tile.axes.push_back(axis.RestrictToInputRange(range));
  }
  return tile;
}

// For windows that are larger than a tile. Pairwise, so that the error of a long sum grows logarithmically.
const uint8_t* Driver::ReduceKernelHalves(const Axes& windows, int axis, Range kernel_range) const {
  const size_t bytes = GetOutputBytes();
  uint8_t* result = AllocateWithOverrun(bytes);
  const ScratchScope scope;
  const int64_t middle = kernel_range.begin + kernel_range.size() / 2;
  Axes half = windows;
  half[axis].SliceKernel({kernel_range.begin, middle});
  {
    const ScratchScope first_half_scope;
    CopyRows(result, 0, ReduceWindows(half, nullptr), 0, bytes, 1);
  }
  half[axis] = windows[axis];
  half[axis].SliceKernel({middle, kernel_range.end});
  const ptrdiff_t offsets[] = {0, ReduceWindows(half, nullptr) - result};
  // The last vector overlaps the previous one, so reducing in place would add some lanes twice.
  uint8_t* combined = AllocateWithOverrun(bytes);
  kernels_.along_slices({result, combined, offsets, 2, kSingleIteration, kSingleIteration, bytes});
  CopyRows(result, 0, combined, 0, bytes, 1);
  return result;
}

const uint8_t* Driver::ReduceLoadedTile(const InputTile& tile, const void* loaded, uint8_t* destination) const {
  const auto* elements = static_cast<const uint8_t*>(loaded);
  if (kernels_.nan_detecting) {
    ReductionRunner nan_detecting(*kernels_.nan_detecting);
    ReductionRunner nan_ignoring(*kernels_.nan_ignoring);
    const uint8_t* result = ReduceAllAxes(nan_detecting, nan_ignoring, tile.axes, elements, destination);
    if (!nan_detecting.may_contain_nan() || !MayContainNan(elements, kernels_.element_size, tile.region.count())) {
      return result;
    }
  }
  ReductionRunner runner(kernels_);
  return ReduceAllAxes(runner, runner, tile.axes, elements, destination);
}

const uint8_t* Driver::ReduceDepth(InputTile tile, const void* loaded) const {
  for (int i = 2; i < tile.axes.rank; ++i) tile.axes[i] = Axis::CreateIdentity(tile.axes[i].input_size);
  return ReduceLoadedTile(tile, loaded, nullptr);
}

const uint8_t* Driver::ReduceWindows(const Axes& windows, uint8_t* destination) const {
  Axes trimmed_windows;
  for (int i = 0; i < windows.rank; ++i) {
    const Range kernel_range = windows[i].GetUsedKernelRange();
    if (kernel_range.size() > tiling_.max_tile_extents[i].kernel_size) {
      return ReduceKernelHalves(windows, i, kernel_range);
    }
    if (kernel_range.size() == 0) {
      uint8_t* identities = AllocateWithOverrun(GetOutputBytes());
      FillIdentity(kernels_.identity, identities, GetOutputBytes(), 1, 0);
      return identities;
    }
    trimmed_windows.push_back(windows[i]);
    trimmed_windows[i].SliceKernel(kernel_range);
  }
  const InputTile tile = LocateInput(trimmed_windows);
  return ReduceLoadedTile(tile, Load(tile.region), destination);
}

}  // namespace tensorlane::pooling
