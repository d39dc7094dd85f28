#include "ops/scores/kernels/sigmoid.h"

#include "primitives/reduction/exp_sum.h"
#include "simd/exp_log.h"
#include "simd/pointer_barrier.h"

namespace tensorlane::scores {

template <class T>
void ApplySigmoid(const T* x, size_t count, T* y) {
  const Tag<T> d;
  const VectorSigmoid<T> sigmoid;
  using Pipeline = ExpPipeline<T, VectorSigmoid<T>>;
  Pipeline pipeline(sigmoid, [&](size_t i) { return hn::LoadU(d, x + i); });
  HWY_UNROLL(1)
  for (const T* end = y + (count - count % kLanes<T>); y != end; y += kLanes<T>, x = HidePointer(x + kLanes<T>)) {
    hn::StoreU(pipeline.terms(), d, y);
    pipeline.Advance(hn::LoadU(d, x + Pipeline::kLookahead));
  }
  hn::StoreN(pipeline.terms(), d, y, count % kLanes<T>);
}

template void ApplySigmoid(const float*, size_t, float*);
template void ApplySigmoid(const double*, size_t, double*);

}  // namespace tensorlane::scores
