// Two-dimensional tiles: the strided counterpart of core/tiles.h. Offsets and strides count elements, and no dtype is
// packed. A zero-copy tensor of the compute dtype is accessed in place, with its own stride.
#pragma once

#include <cstddef>

#include "core/dtype.h"
#include "core/sink.h"
#include "core/source.h"

namespace tensorlane::inline matrix_tiles {

// Copying one more run from a JavaScript-heap array costs about as much as copying this many more bytes.
constexpr size_t kRunOverheadBytes = 1024;

template <class T>
struct MatrixView {
  T* data;
  size_t stride;

  T* GetRow(size_t row) const { return data + row * stride; }
};

// `row_count` >= 1 rows of `column_count` >= 1 elements, `stride` apart, from element `offset` of a tensor.
struct MatrixTile {
  size_t offset;
  size_t row_count;
  size_t column_count;
  size_t stride;
};

class UntypedMatrixReader {
 public:
  // Converts to `dtype` as `cast` does. No tile has more than `capacity` elements.
  UntypedMatrixReader(const Source& source, DType dtype, size_t capacity);

  bool IsInPlace() const { return stored_ == nullptr; }
  // The view is valid until the next read. Short gaps between rows are copied too, if `capacity` allows.
  MatrixView<const void> Read(const MatrixTile& tile) const;

 private:
  const Source& source_;
  DType dtype_;
  size_t capacity_;
  void* converted_;
  void* stored_;
};

class UntypedMatrixWriter {
 public:
  // For an open sink. Converts from `dtype` as `cast` does. No tile has more than `capacity` elements.
  UntypedMatrixWriter(const Sink& sink, DType dtype, size_t capacity);

  // Where to store the tile's elements, and nothing else.
  MatrixView<void> Begin(const MatrixTile& tile) const;
  void Commit(const MatrixTile& tile) const;

 private:
  const Sink& sink_;
  DType dtype_;
  void* computed_;
  void* stored_;
};

template <class T>
class MatrixReader : public UntypedMatrixReader {
 public:
  MatrixReader(const Source& source, size_t capacity) : UntypedMatrixReader(source, GetDType<T>(), capacity) {}

  MatrixView<const T> Read(const MatrixTile& tile) const {
    const auto [data, stride] = UntypedMatrixReader::Read(tile);
    return {static_cast<const T*>(data), stride};
  }
};

template <class T>
class MatrixWriter : public UntypedMatrixWriter {
 public:
  MatrixWriter(const Sink& sink, size_t capacity) : UntypedMatrixWriter(sink, GetDType<T>(), capacity) {}

  MatrixView<T> Begin(const MatrixTile& tile) const {
    const auto [data, stride] = UntypedMatrixWriter::Begin(tile);
    return {static_cast<T*>(data), stride};
  }
};

}  // namespace tensorlane::inline matrix_tiles
