#include "primitives/padding/padded_axis.h"

#include <algorithm>
#include <cassert>

#include "core/copy.h"
#include "primitives/strided_copy/strided_layout.h"

namespace tensorlane::inline padding {
namespace {

constexpr int64_t kUnbounded = INT64_MAX;

int64_t GetPeriod(PadMode mode, int64_t size) {
  switch (mode) {
    case PadMode::kWrap: return size;
    case PadMode::kReflect: return std::max<int64_t>(2 * size - 2, 1);
    case PadMode::kSymmetric: return 2 * size;
    default: return kUnbounded;
  }
}

}  // namespace

PaddedAxis::IndexRun PaddedAxis::GetRunAt(int64_t position) const {
  assert(size > 0 || mode == PadMode::kConstant);
  const int64_t period = GetPeriod(mode, size);
  if (period == kUnbounded) {
    if (position < 0) return {0, 0, -position};
    if (position >= size) return {size - 1, 0, kUnbounded};
  } else {
    position = (position % period + period) % period;
    if (position >= size) return {period - position - (mode == PadMode::kSymmetric), -1, period - position};
  }
  return {position, 1, size - position};
}

void PaddedAxis::Copy(const ItemReader& items, int64_t first, size_t count, void* destination, size_t row_count) const {
  const auto item_stride = static_cast<int64_t>(item_length);
  const int64_t destination_stride = static_cast<int64_t>(count) * item_stride;
  const int64_t period = GetPeriod(mode, size);
  auto* const start = static_cast<uint8_t*>(destination);
  for (int64_t written = 0, remaining = count, length = 0; remaining > 0; written += length, remaining -= length) {
    uint8_t* output = start + written * item_stride * element_bytes;
    const uint8_t* input = start;
    int64_t source_stride = destination_stride;
    int64_t step = 1;
    size_t copied_row_count = row_count;
    // After one period, the written prefix is doubled, so that a short axis takes few iterations.
    length = std::min(remaining, written);
    if (written < period) {
      const IndexRun run = GetRunAt(first + written);
      length = std::min({remaining, run.count, period - written});
      if (run.step == 0 && mode == PadMode::kConstant) {
        FillElements(output, length * item_stride, constant, element_bytes);
        if (--copied_row_count == 0) continue;
        input = output;
        output += destination_stride * element_bytes;
        source_stride = 0;
      } else {
        step = run.step;
        const size_t reverse_offset = step < 0 ? length - 1 : 0;
        input = items.Read(run.first - reverse_offset, step == 0 ? 1 : length) +
                reverse_offset * item_length * element_bytes;
        source_stride = size * item_stride;
      }
    }
    StridedLayout layout;
    layout.AppendAxis(copied_row_count, source_stride, destination_stride);
    layout.AppendAxis(length, step * item_stride, item_stride);
    layout.AppendAxis(item_stride, 1, 1);
    CopyStrided(output, input, layout, element_bytes);
  }
}

const void* PaddedAxis::Read(const ItemReader& items, int64_t first, size_t count, void* tile) const {
  if (first >= 0 && first + static_cast<int64_t>(count) <= size) return items.Read(first, count);
  Copy(items, first, count, tile);
  return tile;
}

}  // namespace tensorlane::inline padding
