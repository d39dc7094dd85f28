// An axis that is padded indefinitely in both directions, with the modes of numpy.pad.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::inline padding {

// kSymmetric reflects and repeats the edge.
enum class PadMode : int32_t { kConstant, kEdge, kReflect, kWrap, kSymmetric };

// Reads the unpadded items of an axis. An item is the `item_length` elements at one index.
class ItemReader {
 public:
  // Valid until the next read.
  virtual const uint8_t* Read(uint64_t first, size_t count) const = 0;
};

struct PaddedAxis {
  // `count` consecutive positions that map to the items `first`, `first + step` and so on.
  struct IndexRun {
    int64_t first;
    int64_t step;  // 1 or -1; or 0 for a repeated edge or the constant
    int64_t count;
  };

  PadMode mode;
  int64_t size;  // at least 1, unless the mode is kConstant
  size_t item_length;
  size_t element_bytes;
  const void* constant;  // one element

  IndexRun GetRunAt(int64_t position) const;

  // Writes positions `first` to `first + count - 1` to `destination`, for `row_count` rows that are consecutive both in
  // `items` and in `destination`.
  void Copy(const ItemReader& items, int64_t first, size_t count, void* destination, size_t row_count = 1) const;

  // The same positions of one row: directly from `items` if none is padding, else copied to `tile`.
  const void* Read(const ItemReader& items, int64_t first, size_t count, void* tile) const;
};

}  // namespace tensorlane::inline padding
