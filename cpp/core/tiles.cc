#include "core/tiles.h"

#include <cassert>

#include "core/convert.h"

namespace tensorlane::inline core {
namespace {

void* AllocateIf(bool needed, DType dtype, size_t capacity) {
  return needed ? Allocate<uint8_t>(uint64_t{capacity} * GetElementSize(dtype)) : nullptr;
}

}  // namespace

TileReader::TileReader(const Source& source, DType dtype, size_t capacity)
    : source_(source),
      dtype_(dtype),
      stored_(AllocateIf(!source.GetDirectPointer(), source.dtype(), capacity)),
      converted_(AllocateIf(dtype != source.dtype(), dtype, capacity)) {}

const void* TileReader::Read(size_t offset, size_t length) const {
  const DType stored_dtype = source_.dtype();
  assert(!IsPacked(stored_dtype) || offset % 2 == 0);
  const void* stored =
      source_.Read(GetStoredLength(stored_dtype, offset), GetStoredLength(stored_dtype, length), stored_);
  if (!converted_) return stored;
  Convert(stored, stored_dtype, converted_, dtype_, length);
  return converted_;
}

TileWriter::TileWriter(const Sink& sink, DType dtype, size_t capacity)
    : sink_(sink),
      dtype_(dtype),
      stored_(AllocateIf(!sink.GetDirectPointer(), sink.dtype(), capacity)),
      computed_(AllocateIf(dtype != sink.dtype(), dtype, capacity)) {}

void* TileWriter::Begin(size_t offset) {
  offset_ = GetStoredLength(sink_.dtype(), offset);
  if (computed_) return computed_;
  return stored_ ? stored_ : sink_.GetDirectPointer(offset_);
}

void TileWriter::Commit(size_t length) const {
  if (computed_) Convert(computed_, dtype_, stored_ ? stored_ : sink_.GetDirectPointer(offset_), sink_.dtype(), length);
  if (stored_) sink_.Write(offset_, GetStoredLength(sink_.dtype(), length), stored_);
}

}  // namespace tensorlane::inline core
