#include "core/copy.h"

#include <bit>
#include <cassert>
#include <cstdint>
#include <cstring>

#include "simd/loops.h"
#include "simd/pointer_barrier.h"

namespace tensorlane::inline core {
namespace {

constexpr Tag<uint8_t> kBytes;

// From this size, the engine's memmove, which has wider registers, outweighs the call out of WebAssembly.
constexpr size_t kMemcpyBytes = 256;

// Two overlapping moves cover any row of kSize to 2 * kSize bytes.
template <size_t kSize>
void CopyEnds(uint8_t* destination, const uint8_t* source, size_t bytes) {
  hwy::CopyBytes<kSize>(source, destination);
  hwy::CopyBytes<kSize>(source + bytes - kSize, destination + bytes - kSize);
}

HWY_INLINE void CopyRow(uint8_t* destination, const uint8_t* source, size_t bytes) {
  if (bytes >= kMemcpyBytes) {
    std::memcpy(destination, source, bytes);
  } else if (bytes >= kVectorBytes) {
    const size_t last_offset = bytes - kVectorBytes;
    HWY_UNROLL(1)
    for (size_t i = 0; i < last_offset; i += kVectorBytes)
      hn::StoreU(hn::LoadU(kBytes, source + i), kBytes, destination + i);
    hn::StoreU(hn::LoadU(kBytes, source + last_offset), kBytes, destination + last_offset);
  } else if (bytes >= 8) {
    CopyEnds<8>(destination, source, bytes);
  } else if (bytes >= 4) {
    CopyEnds<4>(destination, source, bytes);
  } else if (bytes >= 2) {
    CopyEnds<2>(destination, source, bytes);
  } else if (bytes == 1) {
    *destination = *source;
  }
}

template <class T>
uint64_t RepeatValue(const void* element) {
  T value = 0;
  hwy::CopyBytes<sizeof(T)>(element, &value);
  return value * (UINT64_MAX / hwy::LimitsMax<T>());
}

uint64_t RepeatElement(const void* element, size_t element_bytes) {
  if (element_bytes == 4) return RepeatValue<uint32_t>(element);
  if (element_bytes == 1) return RepeatValue<uint8_t>(element);
  return element_bytes == 2 ? RepeatValue<uint16_t>(element) : RepeatValue<uint64_t>(element);
}

}  // namespace

void CopyRows(void* destination, size_t destination_stride, const void* source, size_t source_stride, size_t row_bytes,
              size_t row_count) {
  for (size_t row = 0; row < row_count; ++row) {
    CopyRow(static_cast<uint8_t*>(destination) + row * destination_stride,
            static_cast<const uint8_t*>(source) + row * source_stride, row_bytes);
  }
}

void FillElements(void* destination, size_t count, const void* element, size_t element_bytes) {
  assert(std::has_single_bit(element_bytes) && element_bytes <= 8);
  auto* output = static_cast<uint8_t*>(destination);
  const size_t bytes = count * element_bytes;
  const uint64_t pattern = RepeatElement(element, element_bytes);
  if (bytes >= 4 * kMemcpyBytes && pattern == std::rotl(pattern, 8)) {
    std::memset(output, static_cast<uint8_t>(pattern), bytes);
    return;
  }
  const auto repeated = hn::BitCast(kBytes, hn::Set(Tag<uint64_t>(), pattern));
  if (bytes < kVectorBytes) {
    uint8_t buffer[kVectorBytes];
    hn::StoreU(repeated, kBytes, buffer);
    return CopyRow(output, buffer, bytes);
  }
  constexpr size_t kBlockVectors = 8;
  size_t offset = 0;
  HWY_UNROLL(1)
  for (; offset + kBlockVectors * kVectorBytes <= bytes; offset += kBlockVectors * kVectorBytes) {
    uint8_t* block = HidePointer(output + offset);
    Unroll<kBlockVectors>([&](size_t i) { hn::StoreU(repeated, kBytes, block + i * kVectorBytes); });
  }
  HWY_UNROLL(1)
  for (; offset + kVectorBytes < bytes; offset += kVectorBytes) hn::StoreU(repeated, kBytes, output + offset);
  hn::StoreU(repeated, kBytes, output + bytes - kVectorBytes);
}

}  // namespace tensorlane::inline core
