#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::inline strided_copy {

// CopyRows for many short runs, and for a `source_stride` of any sign. Strides are in bytes.
void CopyRuns(uint8_t* destination, ptrdiff_t destination_stride, const uint8_t* source, ptrdiff_t source_stride,
              size_t run_bytes, size_t run_count);

// Maps 16 source bytes to 16 destination bytes, of which the first `destination_stride` are valid.
struct ShufflePlan {
  static constexpr size_t kBytes = 16;
  static constexpr uint8_t kConstantIndex = 0x80;

  uint8_t indices[kBytes] = {};    // source byte indices, or kConstantIndex
  uint8_t constants[kBytes] = {};  // the output where the index is kConstantIndex, and 0 elsewhere
  size_t destination_stride = 0;
  ptrdiff_t source_stride = 0;
};

// Repeats the shuffle while its stores fit in `capacity_bytes`, and returns the iteration count.
size_t RepeatShuffle(uint8_t* destination, size_t capacity_bytes, const uint8_t* source, const ShufflePlan& plan);

}  // namespace tensorlane::inline strided_copy
