#pragma once

#include <cstdint>

#include "ops/ctc/string_table.h"

namespace tensorlane::ctc {

// Hashes a hypothesis's `text` incrementally: the bytes decoded as UTF-8, with U+FFFD for each invalid sequence as in
// js/ops/ctc/utf8.ts, and without leading and trailing spaces.
class TextHasher {
 public:
  void Append(Bytes bytes);
  // Never 0.
  uint64_t GetHash() const;

 private:
  void AppendCharacter(uint32_t encoded);
  bool IsValidContinuation(uint8_t byte) const;

  // Both are 0 until the first character that is not a space.
  uint64_t trimmed_hash_ = 0;
  uint64_t untrimmed_hash_ = 0;
  // An incomplete sequence, first byte highest.
  uint32_t pending_bytes_ = 0;
  uint32_t missing_byte_count_ = 0;
};

}  // namespace tensorlane::ctc
