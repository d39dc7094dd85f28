// Pillow's horizontal pass. It works on a transposed band, so that a vector holds one channel of several rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/image/band.h"
#include "ops/image/kernels/weights.h"

namespace tensorlane::image {

// The rows that a vector of 16-bit column pairs holds.
constexpr size_t kGroupHeight = 4;
constexpr size_t kGroupCount = kBandHeight / kGroupHeight;

// One channel of two adjacent columns of a group of rows, as a 16-bit dot product with a WeightPair takes them.
struct ColumnPair {
  int16_t values[2 * kGroupHeight];
};

// A transposed band is kGroupCount arrays of a ColumnPair per pair and color channel. Each is written sequentially, and
// their distance is a constant, so that one pointer addresses all. The excess puts them in different cache sets.
constexpr size_t kGroupStride = 3 * kMaxBandWidth / 2 + 64;

// Transposes `columns` of a full band, in blocks of kBlockSize columns. For 4-byte pixels, returns whether all are
// opaque, which costs less here than in a pass of its own.
bool TransposeToPairs(const Band& band, IndexRange columns, size_t pixel_bytes, ColumnPair* pairs);

struct ColumnWindow {
  const ColumnPair* first_pair;
  const WindowWeights* weights;
};

// Writes kBandHeight rounded and clamped bytes per window and channel.
void ConvolveColumns(std::span<const ColumnWindow> windows, size_t channel_count, uint8_t* output);

// Adds one chunk of a long window to `sums`, which has kBandHeight entries per channel.
void AccumulateColumns(const ColumnPair* pairs, size_t channel_count, const WindowWeights* weights, int32_t* sums);

// Transposes columns of kBandHeight bytes to contiguous rows of `plane_count` planes, to which consecutive columns go
// in rotation. `plane_bytes` is a multiple of kBlockSize.
void TransposeToRows(const uint8_t* columns, size_t plane_count, size_t plane_bytes, uint8_t* rows);

}  // namespace tensorlane::image
