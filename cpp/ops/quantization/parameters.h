// Maps each element of a tensor to its per-axis or blocked scale and zero point.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "core/source.h"
#include "core/status.h"
#include "core/tiles.h"
#include "primitives/quantize/types.h"

namespace tensorlane::quantization {

// A tensor with one element is broadcast.
struct Parameters {
  Source scales;
  Source zero_points;
  int32_t axis;
  // As in ONNX, 0 means per-axis quantization.
  int32_t block_size;

  bool IsPerTensor() const { return scales.count() == 1 && zero_points.count() == 1; }
};

// The tensor as rows of `row_length` elements. Along a row, the parameter index increases by 1 every `run_length`
// elements. It increases by `block_stride` every `block_height` rows, and after every `group_height` rows.
struct ParameterLayout {
  size_t row_length = 1;
  size_t run_length = 1;
  size_t block_stride = 0;
  size_t block_height = 1;
  size_t group_height = 1;
};

// Validates the parameters' shapes against `shape`.
Expected<ParameterLayout> CreateParameterLayout(const Dims& shape, const Parameters& parameters);

// Reads the parameters of a non-empty tensor, one tile at a time.
class ParameterCursor {
 public:
  ParameterCursor(const Parameters& parameters, const ParameterLayout& layout);

  // Covers `length` elements from `start` with calls of visit(offset from start, count, runs).
  template <class Visit>
  void ForEachSegment(size_t start, size_t length, Visit visit) {
    for (size_t offset = 0; offset < length;) {
      ParameterRuns runs;
      const size_t count = std::min(length - offset, Seek(start + offset, runs));
      visit(offset, count, runs);
      offset += count;
    }
  }

 private:
  // Sets `runs` for the elements from `element_index`, and returns how many it is valid for.
  size_t Seek(size_t element_index, ParameterRuns& runs);
  void LoadParameters(size_t first_index);
  void ExpandShortRow();

  const Parameters& parameters_;
  ParameterLayout layout_;
  size_t parameter_count_;
  size_t capacity_;
  Reader<float> scale_reader_;
  Reader<int32_t> zero_point_reader_;
  // The parameters in [loaded_begin_, loaded_end_).
  const float* scales_ = nullptr;
  const int32_t* zero_points_ = nullptr;
  size_t loaded_begin_ = 0;
  size_t loaded_end_ = 0;
  // One pair per element: of several short rows of a block, or of many short runs.
  float* expanded_scales_ = nullptr;
  int32_t* expanded_zero_points_ = nullptr;
};

}  // namespace tensorlane::quantization
