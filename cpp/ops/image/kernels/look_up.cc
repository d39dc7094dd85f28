#include "ops/image/kernels/look_up.h"

#include <cassert>
#include <utility>

#include "ops/image/kernels/bytes.h"
#include "simd/pointer_barrier.h"

namespace tensorlane::image {

// WebAssembly has no gather, and a table of 256 entries takes 16 shuffles per vector of bytes, so the loads are scalar.
template <size_t kStep>
void LookUpLevels(const uint8_t* levels, size_t count, const uint16_t* tables, size_t table_count, uint16_t* output) {
  assert(table_count == 1 || table_count == 3);
  constexpr size_t kBlockLength = 3 * kLanes<uint16_t>;
  const size_t table_stride = table_count == 1 ? 0 : kLevelCount;
  const uint16_t* const rotation[] = {tables, tables + table_stride, tables + 2 * table_stride};
  ForEachBlock<kBlockLength>(count, output, [&](size_t, uint16_t* block) {
    levels = HidePointer(levels);
    Unroll<3>([&](size_t vector_index) {
      const size_t first = vector_index * kLanes<uint16_t>;
      const auto values = [&]<size_t... kLane>(std::index_sequence<kLane...>) {
        return hn::Dup128VecFromValues(kU16, rotation[(first + kLane) % 3][levels[(first + kLane) * kStep]]...);
      }(std::make_index_sequence<kLanes<uint16_t>>());
      hn::StoreU(values, kU16, block + first);
    });
    levels += kBlockLength * kStep;
  });
}

template void LookUpLevels<1>(const uint8_t*, size_t, const uint16_t*, size_t, uint16_t*);
template void LookUpLevels<4>(const uint8_t*, size_t, const uint16_t*, size_t, uint16_t*);

bool AreLevelsShifted(const uint8_t* tables, size_t count) {
  auto expected = hn::Add(hn::Iota(kU8, 0), hn::Set(kU8, tables[0]));
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; i += kVectorBytes) {
    if (!hn::AllTrue(kU8, hn::Eq(hn::LoadU(kU8, tables + i), expected))) return false;
    expected = hn::Add(expected, SplatConstant<uint8_t{kVectorBytes}>());
  }
  return true;
}

void OffsetLevels(const uint8_t* levels, size_t count, uint8_t offset, uint8_t* output) {
  const auto offsets = hn::Set(kU8, offset);
  ForEachBlock<2 * kVectorBytes>(count, output, [&](size_t i, uint8_t* block) {
    Unroll<2>([&](size_t j) {
      hn::StoreU(hn::Add(hn::LoadU(kU8, levels + i + j * kVectorBytes), offsets), kU8, block + j * kVectorBytes);
    });
  });
}

}  // namespace tensorlane::image
