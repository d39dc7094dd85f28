#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::ctc {

// These kernels may write this many elements past their last.
constexpr size_t kOverwriteLength = 4;

// Copies the classes of `path` that are not `blank` and, with `merge_repeated`, differ from their predecessor.
// `previous_id` precedes the first. Returns their count.
size_t CollapsePath(const int32_t* path, size_t length, int32_t previous_id, int32_t blank, bool merge_repeated,
                    int32_t* output);

// Writes -1.
void FillPadding(int32_t* output, size_t count);

}  // namespace tensorlane::ctc
