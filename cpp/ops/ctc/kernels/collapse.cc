#include "ops/ctc/kernels/collapse.h"

#include <array>
#include <bit>

#include "simd/bitmask.h"
#include "simd/constants.h"

namespace tensorlane::ctc {

namespace {

// For each set of lanes to drop, the byte indices that move the other lanes to the front.
constexpr auto kCompressIndices = [] {
  std::array<std::array<uint8_t, kVectorBytes>, 16> table{};
  for (size_t dropped = 0; dropped < table.size(); ++dropped) {
    for (size_t byte = 0, count = 0; byte < kVectorBytes; ++byte) {
      if ((dropped >> byte / 4 & 1) == 0) table[dropped][count++] = static_cast<uint8_t>(byte);
    }
  }
  return table;
}();

}  // namespace

size_t CollapsePath(const int32_t* path, size_t length, int32_t previous_id, int32_t blank, bool merge_repeated,
                    int32_t* output) {
  const auto blanks = hn::Set(kI32, blank);
  const auto merges = hn::Set(kI32, merge_repeated ? -1 : 0);
  auto previous_ids = hn::Set(kI32, previous_id);
  int32_t* end = output;
  const auto collapse_vector = [&](size_t i, uint32_t excluded_lanes) {
    const auto ids = hn::LoadU(kI32, path + i);
    const auto repeats = hn::VecFromMask(kI32, hn::Eq(ids, hn::CombineShiftRightBytes<12>(kI32, ids, previous_ids)));
    const auto is_dropped = hn::Or(hn::And(merges, repeats), hn::VecFromMask(kI32, hn::Eq(ids, blanks)));
    const uint32_t dropped = GetBitmask(is_dropped) | excluded_lanes;
    const auto indices = hn::LoadU(Tag<uint8_t>(), kCompressIndices[dropped].data());
    hn::StoreU(hn::TableLookupBytes(ids, hn::BitCast(kI32, indices)), kI32, end);
    end += 4 - std::popcount(dropped);
    previous_ids = ids;
  };
  size_t i = 0;
  HWY_UNROLL(1)
  for (; i + 4 <= length; i += 4) collapse_vector(i, 0);
  if (i < length) collapse_vector(i, 15U << (length - i) & 15);
  return end - output;
}

void FillPadding(int32_t* output, size_t count) {
  const auto padding = SplatConstant<int32_t{-1}>();
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; i += 4) hn::StoreU(padding, kI32, output + i);
}

}  // namespace tensorlane::ctc
