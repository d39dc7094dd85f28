#include "ops/pooling/max_pool.h"

#include "ops/pooling/kernels/key.h"
#include "ops/pooling/max_driver.h"

namespace tensorlane::pooling {
namespace {

using enum DType;

// These dtypes have no kernels of their own, and are encoded as keys of a dtype that has.
bool UsesKeys(DType dtype) {
  return dtype == kFloat16 || dtype == kInt8 || dtype == kUint16 || dtype == kUint32 || dtype == kUint64;
}

const ReductionKernels& SelectReductionKernels(DType dtype) {
  if (dtype == kFloat32) return kMaxFloat32;
  if (dtype == kFloat64) return kMaxFloat64;
  switch (GetElementSize(dtype)) {
    case 8: return kMaxInt64;
    case 4: return kMaxInt32;
    case 2: return kMaxInt16;
    default: return kMaxUint8;
  }
}

std::optional<SinglePassPool> SelectSinglePass(DType dtype, const Axes& axes) {
  if (dtype == kFloat32) return SinglePassPool::Create(kSinglePassMaxFloat32, axes);
  if (GetElementSize(dtype) > 2) return std::nullopt;
  return SinglePassPool::Create(GetElementSize(dtype) == 2 ? kSinglePassMaxInt16 : kSinglePassMaxUint8, axes);
}

class KeyEncodingDriver final : public MaxDriver {
 public:
  using MaxDriver::MaxDriver;

  const void* Load(const Region& region) const override {
    const void* values = region.Read(input(), dtype());
    if (!UsesKeys(dtype())) return values;
    void* keys = Allocate<uint8_t>(region.count() * GetElementSize(dtype()));
    EncodeKeys(values, dtype(), region.count(), keys);
    return keys;
  }
};

}  // namespace

Status MaxPool(const Source& x, const Options& options, Sink y) {
  const DType dtype = x.dtype();
  Plan plan;
  TL_TRY(InitializePlan(x.shape(), options, dtype, y, plan));
  if (y.count() == 0) return {};
  const std::optional<SinglePassPool> single_pass = SelectSinglePass(dtype, plan.axes);
  const bool is_direct = single_pass && !UsesKeys(dtype);
  if (is_direct && single_pass->FitsOneTile(x) && single_pass->TryRunOneTile(x, dtype, plan.axes, plan.axes, y))
    return {};
  const TilingOptions tiling = is_direct ? single_pass->GetTiling(x, y, dtype) : TilingOptions{};
  KeyEncodingDriver driver(x, dtype, plan.axes, SelectReductionKernels(dtype), single_pass, tiling);
  while (driver.Next()) {
    const ScratchScope scope;
    const Region& region = driver.output();
    if (UsesKeys(dtype)) {
      const void* keys = driver.ComputeMaxima({AllocateWithOverrun(region.count() * GetElementSize(dtype)), true});
      void* maxima = region.Stage(y, dtype);
      DecodeKeys(keys, dtype, region.count(), maxima);
      region.Write(y, maxima, dtype);
    } else {
      region.Write(y, driver.ComputeMaxima(StageOutput(region, y, dtype)), dtype);
    }
  }
  return {};
}

}  // namespace tensorlane::pooling
