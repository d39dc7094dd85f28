#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::ctc {

// The states of a forced alignment are pairs: token j, and the blank before it. A row has the lowest cost of each,
// after some frame. The arrays have an even capacity.
struct TrellisRow {
  double* blank_costs;
  double* token_costs;
};

// Advances `count` pairs by one frame, from `row` to `next`, which may be the same. Earlier pairs count as unreachable.
// skip_costs[j] is Infinity if token j repeats token j - 1, and so cannot follow it without a blank; else 0.
// columns[j] is the index of its cost in `frame_costs`. The blank's is 0.
void AdvanceTrellis(TrellisRow row, size_t count, const double* skip_costs, const int32_t* columns,
                    const double* frame_costs, TrellisRow next);

}  // namespace tensorlane::ctc
