// Tiles: how a driver reads and writes ranges of a tensor in the dtype it computes in, wherever the tensor is.
// A zero-copy tensor of that dtype is used in place. Offsets and lengths count values; in a packed tensor, ranges
// start at even offsets.
#pragma once

#include <cstddef>

#include "core/dtype.h"
#include "core/scratch.h"
#include "core/sink.h"
#include "core/source.h"

namespace tensorlane::inline core {

class TileReader {
 public:
  // Converts as `cast` does. No read is longer than `capacity`.
  TileReader(const Source& source, DType dtype, size_t capacity);

  // Valid until the next read.
  const void* Read(size_t offset, size_t length) const;

 private:
  const Source& source_;
  DType dtype_;
  void* stored_;
  void* converted_;
};

class TileWriter {
 public:
  // For a sink that is open. Converts as `cast` does. No range is longer than `capacity`.
  TileWriter(const Sink& sink, DType dtype, size_t capacity);

  // The destination for the range that starts at `offset`. Nothing may be written past the range.
  void* Begin(size_t offset);
  void Commit(size_t length) const;

 private:
  const Sink& sink_;
  DType dtype_;
  void* stored_;
  void* computed_;
  size_t offset_ = 0;
};

template <class T>
class Reader : public TileReader {
 public:
  Reader(const Source& source, size_t capacity) : TileReader(source, GetDType<T>(), capacity) {}
  const T* Read(size_t offset, size_t length) const { return static_cast<const T*>(TileReader::Read(offset, length)); }
};

template <class T>
class Writer : public TileWriter {
 public:
  Writer(const Sink& sink, size_t capacity) : TileWriter(sink, GetDType<T>(), capacity) {}
  T* Begin(size_t offset) { return static_cast<T*>(TileWriter::Begin(offset)); }
};

// A whole tensor at once, for those that are small by nature: parameters, lengths, ids.
template <class T>
const T* ReadAll(const Source& source) {
  return Reader<T>(source, source.count()).Read(0, source.count());
}

// Calls visit(offset, length) for consecutive ranges of at most `tile_length` that cover `count`.
template <class Visit>
void ForEachTile(size_t count, size_t tile_length, Visit visit) {
  for (size_t offset = 0; offset < count; offset += tile_length) visit(offset, std::min(tile_length, count - offset));
}

}  // namespace tensorlane::inline core
