#include "ops/audio/feature_normalization.h"

#include <cassert>

#include "core/tiles.h"
#include "primitives/reduction/normalization.h"

namespace tensorlane::audio {

Status NormalizeFeatures(const Source& x, const FeatureNormalization& options, Sink y) {
  Dims shape = x.shape();
  assert(shape.size() == 1 || shape.size() == 2);
  const auto frame_count = static_cast<size_t>(shape[0]);
  shape[0] += options.pad_frame_count;
  TL_TRY(y.Open(DType::kFloat32, shape));
  if (x.count() > 0) {
    const size_t feature_count = x.count() / frame_count;
    const auto* const values = ReadAll<float>(x);
    // A copy of x in scratch is normalized in place.
    auto* normalized = static_cast<float*>(y.GetDirectPointer());
    if (!normalized)
      normalized = values == x.GetDirectPointer() ? Allocate<float>(x.count()) : const_cast<float*>(values);
    const VectorizationAxis layout = feature_count == 1 ? VectorizationAxis::kRows : VectorizationAxis::kColumns;
    NormalizeLines<float>(
        {values, layout, feature_count, frame_count, feature_count},
        {NormalizationKind::kMeanVariance, options.epsilon, options.deviation_epsilon, options.correction}, normalized);
    if (!y.GetDirectPointer()) y.Write(0, x.count(), normalized);
  }
  const auto pad_value = static_cast<float>(options.pad_value);
  y.Fill(x.count(), y.count() - x.count(), &pad_value);
  return {};
}

}  // namespace tensorlane::audio
