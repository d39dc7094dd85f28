// The result tensors that the decoders share.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/scratch.h"
#include "core/sink.h"
#include "core/status.h"
#include "core/transform.h"
#include "ops/detections/box.h"

namespace tensorlane::detections {

// The dtype of coordinates and scores that are decoded from a float input.
constexpr DType GetResultDType(DType input_dtype) {
  return input_dtype == DType::kFloat64 ? DType::kFloat64 : DType::kFloat32;
}

// Compares a score as it will be returned, in `result_dtype`.
inline bool ExceedsThreshold(double score, DType result_dtype, double threshold) {
  return (result_dtype == DType::kFloat64 ? score : static_cast<float>(score)) > threshold;
}

// Opens `sink` and writes all of it, converting `values` from `values_dtype`.
Status WriteResult(Sink sink, DType dtype, const Dims& shape, const void* values, DType values_dtype = DType::kFloat64);

struct DetectionSinks {
  Sink boxes;
  Sink scores;
  Sink classes;
  Sink indices;
};

// Collects detections in tensor coordinates, and writes them in image coordinates.
class DetectionList {
 public:
  explicit DetectionList(size_t capacity);

  void Append(const Box<double>& box, double score, int32_t class_index, int32_t index);
  // May be called once.
  Status Write(const Transform& transform, DType dtype, const DetectionSinks& sinks);

 private:
  size_t count_ = 0;
  double* corners_;
  double* scores_;
  int32_t* classes_;
  int32_t* indices_;
};

}  // namespace tensorlane::detections
