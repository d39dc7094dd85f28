#include "core/region.h"

#include <cassert>

#include "core/convert.h"
#include "core/scratch.h"

namespace tensorlane::inline core {
namespace {

const void* ConvertIfNeeded(const void* values, DType input_dtype, DType output_dtype, size_t count) {
  if (input_dtype == output_dtype) return values;
  void* converted = Allocate<uint8_t>(count * GetElementSize(output_dtype));
  Convert(values, input_dtype, converted, output_dtype, count);
  return converted;
}

}  // namespace

void Region::AddAxis(size_t size, size_t begin, size_t count) {
  assert(begin + count <= size);
  if (count < size && run_length_ > 1) {
    levels_[level_count_++] = {run_length_, 1};
    run_length_ = 1;
  }
  for (int level = 0; level < level_count_; ++level) levels_[level].stride *= size;
  offset_ = offset_ * size + begin;
  count_ *= count;
  run_length_ *= count;
}

size_t Region::RunStart(size_t run) const {
  size_t start = offset_;
  for (int level = level_count_ - 1; level >= 0; run /= levels_[level--].count) {
    start += run % levels_[level].count * levels_[level].stride;
  }
  return start;
}

const void* Region::Read(const Source& source, DType dtype) const {
  const void* stored = IsContiguous() ? source.GetDirectPointer(offset_) : nullptr;
  if (!stored) {
    const size_t size = GetElementSize(source.dtype());
    auto* tile = Allocate<uint8_t>(count_ * size);
    const Level rows = GetInnermostLevel();
    for (size_t run = 0; run * run_length_ < count_; run += rows.count) {
      source.Copy(RunStart(run), run_length_, tile + run * run_length_ * size, rows.count, rows.stride);
    }
    stored = tile;
  }
  return ConvertIfNeeded(stored, source.dtype(), dtype, count_);
}

void Region::Write(const Sink& sink, const void* values, DType dtype) const {
  if (void* destination = GetDirectPointerIn(sink)) {
    if (values != destination) Convert(values, dtype, destination, sink.dtype(), count_);
    return;
  }
  const auto* stored = static_cast<const uint8_t*>(ConvertIfNeeded(values, dtype, sink.dtype(), count_));
  const Level rows = GetInnermostLevel();
  for (size_t run = 0; run * run_length_ < count_; run += rows.count) {
    sink.Write(RunStart(run), run_length_, stored + run * run_length_ * GetElementSize(sink.dtype()), rows.count,
               rows.stride);
  }
}

void* Region::Stage(const Sink& sink, DType dtype) const {
  void* destination = dtype == sink.dtype() ? GetDirectPointerIn(sink) : nullptr;
  return destination ? destination : Allocate<uint8_t>(count_ * GetElementSize(dtype));
}

void* Region::GetOverrunSafePointer(const Sink& sink, size_t overrun_bytes) const {
  return offset_ + count_ + overrun_bytes / GetElementSize(sink.dtype()) <= sink.count() ? GetDirectPointerIn(sink)
                                                                                         : nullptr;
}

}  // namespace tensorlane::inline core
