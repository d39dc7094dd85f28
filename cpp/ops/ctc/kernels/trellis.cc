#include "ops/ctc/kernels/trellis.h"

#include "ops/ctc/constants.h"
#include "simd/constants.h"

namespace tensorlane::ctc {

void AdvanceTrellis(TrellisRow row, size_t count, const double* skip_costs, const int32_t* columns,
                    const double* frame_costs, TrellisRow next) {
  const auto blank_emission = hn::Set(kF64, frame_costs[0]);
  auto previous_tokens = SplatConstant<kInfinity>();
  HWY_UNROLL(1)
  for (size_t j = 0; j < count; j += 2) {
    const auto blanks = hn::LoadU(kF64, row.blank_costs + j);
    const auto tokens = hn::LoadU(kF64, row.token_costs + j);
    const auto predecessors = hn::CombineShiftRightBytes<8>(kF64, tokens, previous_tokens);
    const auto skips = hn::Add(predecessors, hn::LoadU(kF64, skip_costs + j));
    const auto emissions = hn::Dup128VecFromValues(kF64, frame_costs[columns[j]], frame_costs[columns[j + 1]]);
    hn::StoreU(hn::Add(hn::Min(blanks, predecessors), blank_emission), kF64, next.blank_costs + j);
    hn::StoreU(hn::Add(hn::Min(hn::Min(tokens, blanks), skips), emissions), kF64, next.token_costs + j);
    previous_tokens = tokens;
  }
}

}  // namespace tensorlane::ctc
