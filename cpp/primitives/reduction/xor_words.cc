#include "primitives/reduction/xor_words.h"

#include <cassert>

#include "simd/loops.h"

namespace tensorlane::inline reduction {

void XorWords(const void* source, size_t byte_count, uint64_t pattern, void* destination) {
  assert(byte_count % 4 == 0);
  const auto mask = hn::BitCast(kU32, hn::Set(Tag<uint64_t>(), pattern));
  ForEachBlock<16>(byte_count / 4, static_cast<uint32_t*>(destination), [&](size_t offset, uint32_t* block) {
    const uint32_t* words = static_cast<const uint32_t*>(source) + offset;
    Unroll<4>([&](size_t i) { hn::StoreU(hn::Xor(hn::LoadU(kU32, words + 4 * i), mask), kU32, block + 4 * i); });
  });
}

}  // namespace tensorlane::inline reduction
