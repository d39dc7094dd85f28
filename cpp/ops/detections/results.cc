#include "ops/detections/results.h"

#include "core/convert.h"
#include "ops/detections/kernels/points.h"

namespace tensorlane::detections {

Status WriteResult(Sink sink, DType dtype, const Dims& shape, const void* values, DType values_dtype) {
  TL_TRY(sink.Open(dtype, shape));
  if (dtype != values_dtype && sink.GetDirectPointer()) {
    Convert(values, values_dtype, sink.GetDirectPointer(), dtype, sink.count());
    return {};
  }
  if (dtype != values_dtype) {
    void* converted = Allocate<uint8_t>(uint64_t{sink.count()} * GetElementSize(dtype));
    Convert(values, values_dtype, converted, dtype, sink.count());
    values = converted;
  }
  sink.Write(0, sink.count(), values);
  return {};
}

DetectionList::DetectionList(size_t capacity)
    : corners_(Allocate<double>(uint64_t{4} * capacity)),
      scores_(Allocate<double>(capacity)),
      classes_(Allocate<int32_t>(capacity)),
      indices_(Allocate<int32_t>(capacity)) {}

void DetectionList::Append(const Box<double>& box, double score, int32_t class_index, int32_t index) {
  for (size_t i = 0; i < 4; ++i) corners_[4 * count_ + i] = box[i];
  scores_[count_] = score;
  classes_[count_] = class_index;
  indices_[count_++] = index;
}

Status DetectionList::Write(const Transform& transform, DType dtype, const DetectionSinks& sinks) {
  MapPointsToImage(transform, corners_, 2 * count_, 1, corners_);
  const Dims shape{static_cast<int64_t>(count_)};
  TL_TRY(WriteResult(sinks.boxes, dtype, {shape[0], 4}, corners_));
  TL_TRY(WriteResult(sinks.scores, dtype, shape, scores_));
  TL_TRY(WriteResult(sinks.classes, DType::kInt32, shape, classes_, DType::kInt32));
  return WriteResult(sinks.indices, DType::kInt32, shape, indices_, DType::kInt32);
}

}  // namespace tensorlane::detections
