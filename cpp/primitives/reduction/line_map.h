// The start of an op whose result has the dtype and shape of its float input, and is computed line by line.
#pragma once

#include <cassert>
#include <cstdint>

#include "core/sink.h"
#include "core/source.h"
#include "core/status.h"
#include "core/validation.h"
#include "primitives/reduction/compared_type.h"
#include "primitives/reduction/reduction_tiling.h"

namespace tensorlane::inline reduction {

// Validates `axis` and opens y. Unless x is empty, calls write(T{}, tiling), where T is the compute type.
template <class Write>
Status MapLines(const Source& x, int32_t axis, Sink& y, Write write) {
  assert(IsFloat(x.dtype()));
  TL_TRY(ResolveAxis(x.shape().size(), &axis));
  TL_TRY(y.Open(x.dtype(), x.shape()));
  if (x.count() == 0) return {};
  const ReductionTiling tiling(x.shape(), axis, GetComparisonDType(x.dtype()),
                               ReductionTiling::AccessPattern::kTwoPasses);
  tiling.dtype == DType::kFloat64 ? write(double{}, tiling) : write(float{}, tiling);
  return {};
}

}  // namespace tensorlane::inline reduction
