#pragma once

#include <cstddef>

#include "core/scratch.h"
#include "core/sink.h"
#include "core/source.h"
#include "primitives/strided_copy/strided_layout.h"

namespace tensorlane::inline strided_copy {

// A run of at least this many bytes is faster to copy from array to array than through a tile.
constexpr size_t kMinDirectRunBytes = kTileBytes / 32;

// Copies the view of x that starts at `source_offset` to the start of y, which has the same dtype. The destination
// strides of `view` are contiguous and row-major.
void CopyView(const Source& x, size_t source_offset, const StridedLayout& view, const Sink& y);

}  // namespace tensorlane::inline strided_copy
