#include "ops/image/weight_cache.h"

#include <cassert>
#include <cmath>

#include "core/scratch.h"

namespace tensorlane::image {

WeightCache::WeightCache(const PillowFilter& filter, size_t max_tap_count, size_t period)
    : filter_(filter),
      max_tap_count_(max_tap_count),
      period_(period),
      entries_(Allocate<Entry>(period)),
      coefficients_(Allocate<double>(max_tap_count + 2)) {
  Clear();
}

const WindowWeights* WeightCache::GetWeights(size_t output, IndexRange window, bool has_leading_zero,
                                             WindowWeights* storage) {
  assert(window.size() > 0 && window.size() <= max_tap_count_);
  const FilterKernel kernel = filter_.GetKernel(output);
  const double center_offset = kernel.center - static_cast<int32_t>(window.begin);
  Entry& entry = entries_[output % period_];
  if (entry.tap_count == window.size() && entry.has_leading_zero == has_leading_zero &&
      std::abs(entry.center_offset - center_offset) <= (entry.is_stable ? kStableCenterShift : 0)) {
    return entry.weights;
  }
  const double sum = EvaluateKernel(kernel, window, has_leading_zero, 0, coefficients_);
  const bool is_stable = QuantizeWeights(coefficients_, window.size() + (has_leading_zero ? 1 : 0), sum, storage);
  entry = {center_offset, window.size(), storage, has_leading_zero, is_stable};
  return storage;
}

void WeightCache::Clear() {
  for (size_t i = 0; i < period_; ++i) entries_[i].tap_count = 0;
}

}  // namespace tensorlane::image
