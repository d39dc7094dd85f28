#include "ops/pooling/average_pool.h"

#include "ops/pooling/divisors.h"
#include "ops/pooling/driver.h"
#include "ops/pooling/kernels/average.h"
#include "ops/pooling/kernels/scan.h"
#include "ops/pooling/single_pass.h"
#include "ops/pooling/wide_average.h"

namespace tensorlane::pooling {
namespace {

using enum DType;

struct SumDriver final : Driver {
  SumDriver(const Source& x, DType dtype, const Axes& axes, TilingOptions tiling_options = {})
      : Driver(x, dtype, axes, dtype == kFloat32 ? kSumFloat32 : kSumFloat64, tiling_options) {}
};

// Whether the divisors fit in float32, and no sum is long enough to accumulate a significant rounding error.
bool CanSumInFloat32(const Axes& axes) {
  constexpr int64_t kMaxSequentialAdditions = 256;
  double divisor = 1;
  for (int i = 0; i < axes.rank; ++i) {
    const bool is_pairwise = i == axes.rank - 1 && axes[i].dilation == 1 && !axes[i].IsPadded();
    if (!is_pairwise && axes[i].GetMaxValidKernelSize() > kMaxSequentialAdditions) return false;
    divisor *= static_cast<double>(axes[i].kernel_size);
  }
  return divisor <= kMaxElements;
}

// Sums in `dtype`. Returns false, with `y` incomplete, if a float32 sum of float32 values may have overflowed.
bool TryAverageSeparable(DType dtype, const Source& x, const Plan& plan, bool count_include_pad, const Sink& y) {
  const ScratchScope table_scope;
  SumDriver driver(x, dtype, plan.axes);
  DivisorTable table(dtype, driver.GetMaxOutputCount());
  const std::optional<Pool2dLayout> layout =
      dtype == kFloat32 && !driver.SplitsWindows() ? Pool2dLayout::Match(plan.axes) : std::nullopt;
  const auto write_averages = [&](const Region& region, const Axes& divisor_axes) {
    if (layout) {
      const InputTile tile = driver.GetInputTile();
      if (const Pool2d pool = layout->Apply(tile.axes); IsWideAverage(pool)) {
        return WriteWideAverages(pool, layout->Apply(divisor_axes), driver.Load(tile.region), region, y);
      }
    }
    void* averages = region.Stage(y, dtype);
    const void* divisors = table.GetDivisors(divisor_axes);
    const bool is_finite = DivideSums(driver.ReduceTile(), divisors, dtype, region.count(), averages);
    region.Write(y, averages, dtype);
    return is_finite;
  };
  while (driver.Next()) {
    const ScratchScope scope;
    const bool is_finite = write_averages(driver.output(), GetDivisorAxes(plan, driver.windows(), count_include_pad));
    if (!is_finite && dtype == kFloat32 && x.dtype() == kFloat32) return false;
  }
  return true;
}

// The same in float32, in a single pass where a kernel exists.
bool TryAverageInFloat32(const Source& x, const Plan& plan, bool count_include_pad, const Sink& y) {
  const std::optional<SinglePassPool> single_pass = SinglePassPool::Create(kSinglePassAverageFloat32, plan.axes);
  if (!single_pass) return CanSumInFloat32(plan.axes) && TryAverageSeparable(kFloat32, x, plan, count_include_pad, y);
  if (single_pass->FitsOneTile(x) &&
      single_pass->TryRunOneTile(x, kFloat32, plan.axes, GetDivisorAxes(plan, plan.axes, count_include_pad), y)) {
    return true;
  }
  SumDriver driver(x, kFloat32, plan.axes, single_pass->GetTiling(x, y, kFloat32));
  if (driver.SplitsWindows()) return false;
  while (driver.Next()) {
    const ScratchScope scope;
    const Region& region = driver.output();
    const InputTile tile = driver.GetInputTile();
    const OutputBuffer output = StageOutput(region, y, kFloat32);
    const Axes divisor_axes = GetDivisorAxes(plan, driver.windows(), count_include_pad);
    const void* planes = driver.Load(tile.region);
    if (single_pass->has_depth()) planes = driver.ReduceDepth(tile, planes);
    if (single_pass->Run(tile.axes, divisor_axes, planes, output) && x.dtype() == kFloat32 &&
        !AreAllFinite(reinterpret_cast<const float*>(output.data), region.count())) {
      return false;
    }
    region.Write(y, output.data, kFloat32);
  }
  return true;
}

}  // namespace

Status AveragePool(const Source& x, const Options& options, bool count_include_pad, Sink y) {
  Plan plan;
  TL_TRY(InitializePlan(x.shape(), options, x.dtype(), y, plan));
  if (y.count() == 0) return {};
  if (x.dtype() == kFloat64 || !TryAverageInFloat32(x, plan, count_include_pad, y)) {
    TryAverageSeparable(kFloat64, x, plan, count_include_pad, y);
  }
  return {};
}

}  // namespace tensorlane::pooling
