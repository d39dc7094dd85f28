#pragma once

#include <cstddef>

#include "core/dims.h"
#include "core/sink.h"
#include "core/source.h"

namespace tensorlane::inline core {

// A rectangular region of a tensor. In a tile, its elements are contiguous.
class Region {
 public:
  // Adds an axis inside the others: `count` of its `size` positions, from `begin`.
  void AddAxis(size_t size, size_t begin, size_t count);

  size_t count() const { return count_; }
  size_t first() const { return offset_; }
  bool IsContiguous() const { return level_count_ == 0; }

  // The region as equal runs that are contiguous in the tensor, in order.
  size_t run_length() const { return run_length_; }
  size_t RunStart(size_t run) const;

  // The elements as `dtype`, in place if they can be, else in scratch.
  const void* Read(const Source& source, DType dtype) const;
  // Converts from `dtype`. The values may already be in the sink.
  void Write(const Sink& sink, const void* values, DType dtype) const;
  // The buffer in which to compute values of `dtype` for Write: the sink itself if possible, else scratch.
  void* Stage(const Sink& sink, DType dtype) const;
  // The region's address, if the sink is zero-copy and has `overrun_bytes` more after it; else null. Regions must be
  // written in order, so that a later one overwrites the overrun.
  void* GetOverrunSafePointer(const Sink& sink, size_t overrun_bytes) const;

 private:
  struct Level {
    size_t count;
    size_t stride;
  };

  void* GetDirectPointerIn(const Sink& sink) const { return IsContiguous() ? sink.GetDirectPointer(offset_) : nullptr; }
  // The innermost level is left to the copy itself.
  Level GetInnermostLevel() const { return level_count_ > 0 ? levels_[level_count_ - 1] : Level{1, 0}; }

  size_t offset_ = 0;
  size_t count_ = 1;
  size_t run_length_ = 1;
  int level_count_ = 0;
  Level levels_[kMaxRank];
};

}  // namespace tensorlane::inline core
