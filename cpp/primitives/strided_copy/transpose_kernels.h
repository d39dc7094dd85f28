#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::inline strided_copy {

// Strides are in bytes: between the source's rows, and between the destination's, which are the source's columns.
struct MatrixLayout {
  size_t row_count;
  size_t column_count;
  size_t source_stride;
  size_t destination_stride;
};

// Transposes in square blocks of one vector per row. With elements of 1 or 2 bytes, one dimension may be smaller than
// a block's; if that is `row_count`, each store overruns into the following destination rows.
void TransposeMatrix(uint8_t* destination, const uint8_t* source, const MatrixLayout& matrix, size_t element_bytes);

// Interleaves or deinterleaves 2 to 4 channels of any element size, with one vector per channel in each iteration.
// The vectors exchange bytes, and each is shuffled before or after that. Two or four vectors exchange halves or
// quarters. Three keep every byte in its lane, since no two elements of a channel share a lane.
struct InterleavePlan {
  static constexpr size_t kMaxChannels = 4;
  static constexpr size_t kBytes = 16;

  // Vector i is at `offsets[i] + byte_stride * (the byte offset within a channel)`.
  struct Addressing {
    size_t offsets[kMaxChannels];
    size_t byte_stride;
  };

  size_t channel_count;
  size_t channel_bytes;  // at least kBytes
  Addressing source;
  Addressing destination;
  bool shuffles_first;
  uint8_t shuffle_indices[kMaxChannels][kBytes];
  uint8_t lane_rotations[kBytes];  // for three channels: each lane's byte moves from vector i to i + rotation, modulo 3
};

void RunInterleavePlan(uint8_t* destination, const uint8_t* source, const InterleavePlan& plan);

}  // namespace tensorlane::inline strided_copy
