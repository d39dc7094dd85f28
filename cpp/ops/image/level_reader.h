#pragma once

#include <cstddef>
#include <cstdint>

#include "core/source.h"
#include "core/tiles.h"
#include "ops/image/kernels/levels.h"

namespace tensorlane::image {

// The minimum and maximum of the finite values of `x`, or [0, 0] if it has none.
ValueRange FindValueRange(const Source& x);

// Reads values of any numeric dtype as 8-bit levels, with the fastest kernel that is exact for the dtype and range.
class LevelReader {
 public:
  // No read is longer than `capacity`.
  LevelReader(const Source& x, ValueRange range, size_t capacity);

  // `levels` has capacity for `count` rounded up to kBlockSize.
  void Read(size_t offset, size_t count, uint8_t* levels) const;

 private:
  const Source& x_;
  ValueRange range_;
  DType tile_dtype_;
  TileReader reader_;
};

}  // namespace tensorlane::image
