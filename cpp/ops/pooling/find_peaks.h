#pragma once

#include <cstdint>

#include "core/sink.h"
#include "core/source.h"

namespace tensorlane::pooling {

struct PeakOptions {
  int32_t kernel_size;
  double threshold;
  int32_t max_peaks;
};

Status FindPeaks(const Source& heatmap, const PeakOptions& options, Sink scores, Sink positions);

}  // namespace tensorlane::pooling
