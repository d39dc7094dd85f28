// 64-bit hashes that stand in for prefixes, texts and n-grams. Two distinct values collide with probability 2^-63.
#pragma once

#include <cstdint>

namespace tensorlane::ctc {

// A bijection in which every input bit affects the high and the low half.
constexpr uint64_t MixBits(uint64_t bits) {
  bits *= 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 32) * 0xD6E8FEB86659FD93;
  return bits ^ bits >> 32;
}

// The hash of a sequence with `value` appended. Never 0.
constexpr uint64_t CombineHash(uint64_t sequence_hash, uint64_t value) {
  return MixBits(sequence_hash * 0xC2B2AE3D27D4EB4F + value + 1) | 1;
}

// Hashes a word in chunks of 8 bytes. A chunk may arrive whole or one byte at a time.
class WordHasher {
 public:
  constexpr uint32_t length() const { return length_; }

  constexpr void AppendByte(uint8_t byte) {
    state_ ^= uint64_t{byte} << (length_ % 8 * 8);
    if (++length_ % 8 == 0) state_ = MixBits(state_);
  }

  // `chunk` is little-endian, and `length()` is a multiple of 8.
  constexpr void AppendChunk(uint64_t chunk) {
    state_ = MixBits(state_ ^ chunk);
    length_ += 8;
  }

  // `last_chunk` holds at most 7 more bytes. Never 0.
  constexpr uint64_t GetHash(uint64_t last_chunk = 0) const { return MixBits(state_ ^ last_chunk) | 1; }

 private:
  uint64_t state_ = 0;
  uint32_t length_ = 0;
};

template <class Bytes>
constexpr uint64_t HashWord(const Bytes& bytes) {
  WordHasher hasher;
  for (const auto byte : bytes) hasher.AppendByte(byte);
  return hasher.GetHash();
}

}  // namespace tensorlane::ctc
