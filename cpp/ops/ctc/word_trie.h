#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/sink.h"

namespace tensorlane::ctc {

// Writes the trie that LanguageModelHeader describes, as uint8. Each of `word_offsets` is the offset in `bytes` of a
// NUL-terminated word; they are overwritten.
Status BuildWordTrie(const uint8_t* bytes, std::span<uint32_t> word_offsets, Sink& result);

constexpr size_t GetTrieNodeCount(size_t trie_bytes) {
  return (trie_bytes - sizeof(uint32_t)) / (sizeof(uint32_t) + 1);
}

}  // namespace tensorlane::ctc
