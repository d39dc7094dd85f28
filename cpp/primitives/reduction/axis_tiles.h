// Reads and writes the blocks of a ReductionTiling in its layout and dtype. A block whose `outer_count` is above 1 is
// one chunk. Values convert as in `cast`, except that uint64 and int64 map to each other preserving order.
#pragma once

#include <cstddef>

#include "core/sink.h"
#include "core/source.h"
#include "primitives/reduction/line_matrix.h"
#include "primitives/reduction/reduction_tiling.h"

namespace tensorlane::inline reduction {

class AxisReader {
 public:
  AxisReader(const Source& source, const ReductionTiling& tiling) : source_(source), tiling_(tiling) {}

  // Elements [axis_begin, axis_begin + length) of each line, valid until the next read. The last chunk is cached.
  const void* Read(const ReductionBlock& block, size_t axis_begin, size_t length);

  template <class T>
  LineMatrix<T> ReadMatrix(const ReductionBlock& block, size_t axis_begin, size_t length) {
    const void* data = Read(block, axis_begin, length);
    return {static_cast<const T*>(data), tiling_.layout, block.line_count(), length, stride_};
  }

  // LineMatrix::stride of the last read.
  size_t stride() const { return stride_; }

 private:
  const Source& source_;
  const ReductionTiling& tiling_;
  void* tile_ = nullptr;
  const void* data_ = nullptr;
  size_t offset_ = 0;
  size_t stride_ = 0;
};

class AxisWriter {
 public:
  // For an open sink with `axis_length` elements per line, computed as `dtype` in chunks of up to `chunk_length`.
  AxisWriter(const Sink& sink, const ReductionTiling& tiling, DType dtype, size_t axis_length, size_t chunk_length);

  // The destination of a chunk, in the tiling's layout. Nothing may be written past the chunk.
  void* Begin(const ReductionBlock& block, size_t axis_begin, size_t length);
  void Commit();

  // LineMatrix::stride of the destination.
  size_t stride() const { return stride_; }

 private:
  const Sink& sink_;
  const ReductionTiling& tiling_;
  DType dtype_;
  size_t axis_length_;
  size_t capacity_;
  void* tile_ = nullptr;
  ReductionBlock block_{};
  size_t axis_begin_ = 0;
  size_t length_ = 0;
  size_t stride_ = 0;
  bool is_direct_ = false;
};

}  // namespace tensorlane::inline reduction
