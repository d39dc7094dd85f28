#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/source.h"
#include "core/tiles.h"

namespace tensorlane::ctc {

using Bytes = std::span<const uint8_t>;

constexpr bool IsContinuationByte(uint8_t byte) { return (byte & 0xC0) == 0x80; }

// UTF-8 strings in an int32 tensor, as js/ops/ctc/string-table.ts packs them: the byte offset at which each string
// starts and the last one ends, then the bytes.
class StringTable {
 public:
  StringTable() = default;
  explicit StringTable(const Source& packed) : offsets_(ReadAll<int32_t>(packed)) {}

  size_t size() const { return offsets_[0] / sizeof(int32_t) - 1; }
  size_t total_bytes() const { return offsets_[size()] - offsets_[0]; }
  Bytes operator[](size_t index) const {
    const auto* bytes = reinterpret_cast<const uint8_t*>(offsets_);
    return {bytes + offsets_[index], bytes + offsets_[index + 1]};
  }

 private:
  const int32_t* offsets_ = nullptr;
};

}  // namespace tensorlane::ctc
