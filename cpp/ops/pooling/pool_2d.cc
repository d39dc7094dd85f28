#include "ops/pooling/pool_2d.h"

#include <cassert>

namespace tensorlane::pooling {

std::optional<Pool2dLayout> Pool2dLayout::Match(const Axes& axes) {
  assert(axes[0].IsIdentity());
  const bool has_channels = axes[axes.rank - 1].IsIdentity();
  const int pooled_count = axes.rank - 1 - has_channels;
  if (pooled_count < 1 || pooled_count > 2) return std::nullopt;
  for (int i = 1; i <= pooled_count; ++i) {
    if (axes[i].IsIdentity() || axes[i].dilation != 1) return std::nullopt;
  }
  return Pool2dLayout{.has_rows = pooled_count == 2, .has_channels = has_channels};
}

Pool2d Pool2dLayout::Apply(const Axes& axes) const {
  const int column_axis = has_rows ? 2 : 1;
  return {.plane_count = static_cast<size_t>(axes[0].output_size),
          .rows = has_rows ? axes[1] : Axis::CreateIdentity(1),
          .columns = axes[column_axis],
          .channel_count = has_channels ? static_cast<size_t>(axes[column_axis + 1].output_size) : 1};
}

}  // namespace tensorlane::pooling
