#pragma once

#include <cstddef>

#include "core/range.h"
#include "ops/maps/geometry.h"
#include "ops/maps/kernels/axis_taps.h"

namespace tensorlane::maps {

// Computes the taps of one axis in chunks of bounded size. T is float or double.
template <class T>
class AxisSampler {
 public:
  // A chunk has at most `max_output_count` outputs, whose taps span at most `max_input_count` inputs. The latter is at
  // least the tap count, or else the whole axis.
  AxisSampler(const AxisGeometry& geometry, size_t max_output_count, size_t max_input_count);

  size_t max_output_count() const { return max_output_count_; }
  size_t max_input_count() const { return max_input_count_; }
  const AxisTaps<T>& taps() const { return taps_; }

  // Restricts the chunks to `outputs`, by default the whole axis.
  void Restart(BasicRange<size_t> outputs);
  // Computes the next chunk. After the last one, returns false and restarts.
  bool ComputeNextChunk();
  // Rewrites the bilinear taps of the current chunk so that no weight is 0, which would turn an infinity into NaN.
  void RemoveZeroWeights();

 private:
  AxisGeometry geometry_;
  size_t max_output_count_;
  size_t max_input_count_;
  T scale_;  // PyTorch's, for an axis without a transform
  BasicRange<size_t> outputs_;
  AxisTaps<T> taps_;
};

}  // namespace tensorlane::maps
