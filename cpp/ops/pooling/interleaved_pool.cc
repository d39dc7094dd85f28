#include "ops/pooling/interleaved_pool.h"

#include <cassert>
#include <utility>

#include "ops/pooling/kernels/scan.h"
#include "simd/loops.h"

namespace tensorlane::pooling {
namespace {

// The outputs of each plane that one kernel computes: a rectangle of windows that have the same columns valid.
struct Block {
  const InterleavedEntry* entry;
  std::span<const BandRun> runs;
  size_t input_offset;
  size_t output_offset;
  size_t window_count;
  size_t run_bytes;
  float column_divisor;
};

class InterleavedRunner {
 public:
  InterleavedRunner(std::span<const InterleavedEntry> entries, const SinglePassTile& tile)
      : entries_(entries), tile_(tile), pixel_bytes_(tile.pool.channel_count * sizeof(float)) {
    const Axis& columns = tile.pool.columns;
    const auto interior_end = static_cast<int>(columns.GetInteriorWindows().end);
    // Each padded window has a narrower kernel, and all the others share one.
    for (int window = 0; window < columns.output_size;) {
      const bool is_interior = ClipWindow(columns, window).size() == columns.kernel_size;
      window += AddColumns(window, is_interior ? interior_end - window : 1);
    }
  }

  bool Run(uint8_t* output) const {
    const Pool2d& pool = tile_.pool;
    InterleavedParams params;
    params.output_row_bytes = tile_.output_row_bytes;
    params.window_step = static_cast<size_t>(pool.columns.stride) * pixel_bytes_;
    params.pixel_bytes = pixel_bytes_;
    bool may_be_non_finite = false;
    for (size_t plane = 0; plane < pool.plane_count; ++plane, output += tile_.GetOutputPlaneBytes()) {
      const uint8_t* input = tile_.input + plane * tile_.GetInputPlaneBytes();
      for (const Block& block : std::span(blocks_, block_count_)) {
        const InterleavedShape shape = block.entry->shape;
        const int row_count = (shape.band_height - 1) * shape.stride + shape.kernel_height;
        params.band_step = static_cast<size_t>(shape.band_height * pool.rows.stride) * tile_.input_row_bytes;
        params.window_count = block.window_count;
        params.run_bytes = block.run_bytes;
        for (const BandRun& run : block.runs) {
          for (int row = 0; row < row_count; ++row) {
            const ptrdiff_t offset = run.input_offsets[row];
            params.input_rows[row] = (offset < 0 ? tile_.zero_row : input + offset) + block.input_offset;
          }
          params.output = output + block.output_offset + run.output_offset;
          params.band_count = run.band_count;
          for (int y = 0; tile_.divisors && y < shape.band_height; ++y) {
            params.scales[y] = 1 / (run.row_divisors[y] * block.column_divisor);
          }
          may_be_non_finite |= block.entry->kernel(params);
        }
      }
    }
    return may_be_non_finite;
  }

 private:
  // Two padded windows at each end, and the others in two parts; each in two row ranges and two channel ranges.
  static constexpr size_t kMaxBlockCount = 24;

  const InterleavedEntry& SelectEntry(int kernel_width, int height, size_t window_count, size_t run_bytes) const {
    const Pool2d& pool = tile_.pool;
    const size_t vector_count = CeilDiv(run_bytes, kVectorBytes);
    for (const InterleavedEntry* entry = entries_.data();; ++entry) {
      const InterleavedShape shape = entry->shape;
      if (shape.kernel_height != pool.rows.kernel_size || shape.kernel_width != kernel_width) continue;
      if (shape.band_height > height) continue;
      if (shape.stride > 0 && (shape.stride != pool.rows.stride || shape.stride != pool.columns.stride)) continue;
      if (shape.pixel_bytes > 0) {
        if (shape.pixel_bytes == pixel_bytes_ && window_count > shape.vector_count) return *entry;
      } else if (shape.vector_count == 1 || run_bytes >= shape.vector_count * kVectorBytes) {
        // Four vectors per iteration are faster than two, unless too many are computed twice.
        if (shape.vector_count < 4 || vector_count > 16 || (vector_count - 1) % 4 >= 2) return *entry;
      }
    }
  }

  // Adds blocks for up to `count` windows from `window`, and returns for how many.
  int AddColumns(int window, int count) {
    const Axis& columns = tile_.pool.columns;
    const Range range = ClipWindow(columns, window);
    const auto height = static_cast<int>(tile_.pool.rows.output_size);
    for (int row = 0; row < height;) {
      assert(block_count_ + 2 <= kMaxBlockCount);
      Block& block = blocks_[block_count_++];
      block.window_count = columns.stride == 1 ? 1 : count;
      block.run_bytes = columns.stride == 1 ? count * pixel_bytes_ : pixel_bytes_;
      block.entry = &SelectEntry(static_cast<int>(range.size()), height - row, block.window_count, block.run_bytes);
      const InterleavedShape shape = block.entry->shape;
      // Such a kernel overruns into the next pixel, so another computes the last one.
      if (shape.pixel_bytes > 0) block.window_count = --count;
      // A single row is cheaper than an overlapping band.
      const int end_row =
          height - (shape.band_height > 1 && (height - row) % shape.band_height == 1 && shape.pixel_bytes == 0);
      block.runs = CreateBandRuns(tile_, row, end_row, shape.band_height);
      block.input_offset = static_cast<size_t>(range.begin) * pixel_bytes_;
      block.output_offset = row * tile_.output_row_bytes + window * pixel_bytes_;
      block.column_divisor = tile_.divisors ? GetDivisor(tile_.divisors->columns, window) : 1;
      if (shape.vector_count == 1 && block.run_bytes > kVectorBytes) {
        // The first vector of each run, then the last, which overlaps it.
        const size_t last_offset = std::exchange(block.run_bytes, kVectorBytes) - kVectorBytes;
        Block& last = blocks_[block_count_++] = block;
        last.input_offset += last_offset;
        last.output_offset += last_offset;
      }
      row = end_row;
    }
    return count;
  }

  std::span<const InterleavedEntry> entries_;
  const SinglePassTile& tile_;
  size_t pixel_bytes_;
  size_t block_count_ = 0;
  Block* blocks_ = Allocate<Block>(kMaxBlockCount);
};

// Scans the first columns, unless a padded window checks them: see InterleavedShape::stride.
bool MayContainUncheckedNan(const SinglePassTile& tile) {
  const Pool2d& pool = tile.pool;
  if (pool.columns.kernel_size != 3 || pool.columns.origin < 0 || pool.columns.stride >= 3) return false;
  const auto column_count = static_cast<size_t>(std::min(3 - pool.columns.stride, pool.columns.input_size));
  return MayContainNanInRuns(tile.input, column_count * pool.channel_count * sizeof(float),
                             pool.plane_count * static_cast<size_t>(pool.rows.input_size), tile.input_row_bytes);
}

}  // namespace

bool CanPoolInterleaved(const Pool2d& pool) {
  // Below this many outputs per row, the kernel calls cost more than a second pass. Scaled, like the tiles, for
  // fuzzing.
  constexpr uint64_t kMinRowLength = CeilDiv<uint64_t>(kTileBytes, 1024);
  return std::max(pool.rows.kernel_size, pool.columns.kernel_size) <= InterleavedEntry::kMaxKernelSize &&
         pool.columns.output_size * uint64_t{pool.channel_count} >= kMinRowLength;
}

bool RunInterleavedKernels(std::span<const InterleavedEntry> entries, const SinglePassTile& tile, uint8_t* output) {
  return InterleavedRunner(entries, tile).Run(output) || (tile.ChecksNan() && MayContainUncheckedNan(tile));
}

}  // namespace tensorlane::pooling
