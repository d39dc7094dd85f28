#include "ops/ctc/text_hasher.h"

#include "ops/ctc/hash.h"

namespace tensorlane::ctc {
namespace {

constexpr uint32_t kReplacementCharacter = 0xEFBFBD;

}  // namespace

void TextHasher::AppendCharacter(uint32_t encoded) {
  if (encoded == ' ' && trimmed_hash_ == 0) return;
  untrimmed_hash_ = CombineHash(untrimmed_hash_, encoded);
  if (encoded != ' ') trimmed_hash_ = untrimmed_hash_;
}

// The second byte's range excludes overlong forms, surrogates and code points above U+10FFFF.
bool TextHasher::IsValidContinuation(uint8_t byte) const {
  const uint8_t min_byte = pending_bytes_ == 0xE0 ? 0xA0 : pending_bytes_ == 0xF0 ? 0x90 : 0x80;
  const uint8_t max_byte = pending_bytes_ == 0xED ? 0x9F : pending_bytes_ == 0xF4 ? 0x8F : 0xBF;
  return byte >= min_byte && byte <= max_byte;
}

void TextHasher::Append(Bytes bytes) {
  for (const uint8_t byte : bytes) {
    if (missing_byte_count_ > 0) {
      if (IsValidContinuation(byte)) {
        pending_bytes_ = pending_bytes_ << 8 | byte;
        if (--missing_byte_count_ == 0) AppendCharacter(pending_bytes_);
        continue;
      }
      missing_byte_count_ = 0;
      AppendCharacter(kReplacementCharacter);
    }
    if (byte < 0xC2 || byte > 0xF4) {
      AppendCharacter(byte < 0x80 ? byte : kReplacementCharacter);
    } else {
      pending_bytes_ = byte;
      missing_byte_count_ = 1 + (byte >= 0xE0) + (byte >= 0xF0);
    }
  }
}

uint64_t TextHasher::GetHash() const {
  return missing_byte_count_ > 0 ? CombineHash(untrimmed_hash_, kReplacementCharacter) : trimmed_hash_ | 1;
}

}  // namespace tensorlane::ctc
