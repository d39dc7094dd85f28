// Small float32 windows are searched directly. Otherwise each element's index is packed into the low bits of its key,
// so that the separable max kernels select both.
#include "ops/pooling/max_pool_indices.h"

#include <cmath>

#include "ops/pooling/driver.h"
#include "ops/pooling/kernels/arg_max.h"
#include "ops/pooling/kernels/key.h"
#include "ops/pooling/kernels/scan.h"
#include "ops/pooling/pool_2d.h"

namespace tensorlane::pooling {
namespace {

constexpr size_t kMaxDirectKernelArea = 25;

// The dtype whose indexed keys can represent every value and index of `x`.
DType GetKeyedDType(const Source& x) {
  if (GetElementSize(x.dtype()) == 8) return x.dtype();
  const bool fits_float32 = x.dtype() == DType::kFloat32 || GetElementSize(x.dtype()) < 4;
  return fits_float32 && x.count() <= kMaxFloat32IndexCount ? DType::kFloat32 : DType::kFloat64;
}

class IndexedKeyDriver final : public Driver {
 public:
  IndexedKeyDriver(const Source& x, DType dtype, const Axes& axes)
      : Driver(x, dtype, axes, dtype == DType::kFloat32 ? kNanIgnoringMaxFloat64 : kMaxInt64Pair) {}

  const void* Load(const Region& region) const override {
    const auto* values = static_cast<const uint8_t*>(region.Read(input(), dtype()));
    const size_t key_size = kernels().element_size;
    auto* keys = Allocate<uint8_t>(region.count() * key_size);
    for (size_t run = 0, offset = 0; offset < region.count(); ++run, offset += region.run_length()) {
      EncodeIndexedKeys(values + offset * GetElementSize(dtype()), dtype(), region.run_length(), region.RunStart(run),
                        keys + offset * key_size);
    }
    return keys;
  }
};

bool CanSearchDirectly(const Pool2d& pool) {
  const bool has_kernel = pool.channel_count > 1 || pool.columns.stride <= int64_t{kMaxArgMaxLaneStep};
  return has_kernel && pool.rows.kernel_size * pool.columns.kernel_size <= int64_t{kMaxDirectKernelArea};
}

// Copies `input` into a buffer with -Infinity as padding, and updates `pool` to describe that buffer.
const float* MaterializePadding(const float* input, Pool2d& pool) {
  const auto [plane_count, rows, columns, channel_count] = pool;
  const size_t row_length = columns.input_size * channel_count;
  for (Axis* axis : {&pool.rows, &pool.columns}) {
    axis->input_size += axis->GetBeginPadding() + axis->GetEndPadding();
    axis->origin = 0;
  }
  const size_t padded_row_length = pool.columns.input_size * channel_count;
  const size_t padded_plane_length = pool.rows.input_size * padded_row_length;
  auto* padded = Allocate<float>(plane_count * padded_plane_length);
  const float padding = -INFINITY;
  FillElements(padded, plane_count * padded_plane_length, &padding, sizeof(float));
  float* destination = padded + rows.GetBeginPadding() * padded_row_length + columns.GetBeginPadding() * channel_count;
  for (size_t plane = 0; plane < plane_count; ++plane) {
    CopyRows(destination + plane * padded_plane_length, padded_row_length * sizeof(float),
             input + plane * rows.input_size * row_length, row_length * sizeof(float), row_length * sizeof(float),
             rows.input_size);
  }
  return padded;
}

// Searches `tile`, a part of `whole`. Returns false if a maximum is -Infinity, whose index may be padding.
bool TrySearchDirectly(const Source& x, const Pool2d& whole, const Region& region, Pool2d tile, float* values,
                       int32_t* indices) {
  const auto* input = static_cast<const float*>(region.Read(x, DType::kFloat32));
  const bool is_padded = tile.rows.IsPadded() || tile.columns.IsPadded();
  const double sum = SumElements(input, sizeof(float), region.count());

  const auto pixel_index_step = static_cast<uint32_t>(whole.channel_count);
  const auto row_index_step = static_cast<uint32_t>(whole.columns.input_size * pixel_index_step);
  const auto first_index =
      static_cast<uint32_t>(static_cast<int64_t>(region.first()) + tile.rows.origin * row_index_step +
                            tile.columns.origin * pixel_index_step);
  if (is_padded) input = MaterializePadding(input, tile);
  const size_t row_length = tile.columns.input_size * tile.channel_count;
  const auto get_displacement = [&](int64_t row, int64_t column) {
    return Displacement{static_cast<size_t>(row * row_length + column * tile.channel_count),
                        static_cast<uint32_t>(row * row_index_step + column * pixel_index_step)};
  };
  Displacement kernel[kMaxDirectKernelArea];
  size_t kernel_area = 0;
  for (int64_t row = 0; row < tile.rows.kernel_size; ++row) {
    for (int64_t column = 0; column < tile.columns.kernel_size; ++column) {
      kernel[kernel_area++] = get_displacement(row, column);
    }
  }
  const Displacement plane_step = {static_cast<size_t>(tile.rows.input_size) * row_length,
                                   static_cast<uint32_t>(whole.rows.input_size * row_index_step)};
  ArgMaxParams params = {
      .input = input,
      .values = values,
      .indices = indices,
      .first_index = first_index,
      .kernel = {kernel, kernel_area},
      .planes = {tile.plane_count, plane_step},
      .rows = {static_cast<size_t>(tile.rows.output_size), get_displacement(tile.rows.stride, 0)},
      .columns = {static_cast<size_t>(tile.columns.output_size), get_displacement(0, tile.columns.stride)},
      .lane_count = tile.channel_count,
      .lane_step = 1};
  // The lanes cover a whole row if its outputs are evenly spaced in the input.
  if (whole.channel_count == 1 || (tile.columns.stride == 1 && tile.channel_count == whole.channel_count)) {
    params.lane_count *= params.columns.count;
    params.lane_step = tile.columns.stride;
    params.columns.count = 1;
  }
  ComputeArgMax(params, std::isnan(sum));
  const size_t output_count = params.planes.count * params.rows.count * params.columns.count * params.lane_count;
  return !is_padded || sum > -INFINITY || !ContainsNegativeInfinity(values, output_count);
}

}  // namespace

Status MaxPoolWithIndices(const Source& x, const Options& options, Sink values, Sink indices) {
  Plan plan;
  TL_TRY(InitializePlan(x.shape(), options, x.dtype(), values, plan));
  TL_TRY(indices.Open(DType::kInt32, plan.output_shape));
  if (values.count() == 0) return {};
  const DType dtype = GetKeyedDType(x);
  IndexedKeyDriver driver(x, dtype, plan.axes);
  std::optional<Pool2dLayout> layout = Pool2dLayout::Match(plan.axes);
  if (layout && (dtype != DType::kFloat32 || driver.SplitsWindows() || !CanSearchDirectly(layout->Apply(plan.axes)))) {
    layout.reset();
  }
  while (driver.Next()) {
    const ScratchScope scope;
    const Region& region = driver.output();
    void* maxima = Allocate<uint8_t>((region.count() + kArgMaxOverrun) * GetElementSize(dtype));
    auto* tile_indices = Allocate<int32_t>(region.count() + kArgMaxOverrun);
    const auto try_direct_search = [&](const Pool2dLayout& matched) {
      const ScratchScope search_scope;
      const InputTile tile = driver.GetInputTile();
      return TrySearchDirectly(x, matched.Apply(plan.axes), tile.region, matched.Apply(tile.axes),
                               static_cast<float*>(maxima), tile_indices);
    };
    if (!layout || !try_direct_search(*layout)) {
      DecodeIndexedKeys(driver.ReduceTile(), dtype, region.count(), maxima, tile_indices);
    }
    if (options.storage_order == 1) ConvertToColumnMajor(x.shape(), region.count(), tile_indices);
    region.Write(values, maxima, dtype);
    region.Write(indices, tile_indices, DType::kInt32);
  }
  return {};
}

}  // namespace tensorlane::pooling
