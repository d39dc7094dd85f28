// A back-off n-gram model, in the int32 tensor that arpa.h writes: a header, one hash table per order, and a trie of
// the words' bytes.
#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "core/sink.h"
#include "core/source.h"
#include "ops/ctc/hash.h"

namespace tensorlane::ctc {

constexpr uint32_t kMaxOrder = 6;
constexpr uint64_t kSentenceStart = HashWord(std::string_view("<s>"));
constexpr uint64_t kSentenceEnd = HashWord(std::string_view("</s>"));

// Tensors guarantee only 4-byte alignment, and text none.
template <class T>
T LoadUnaligned(const uint8_t* source) {
  T value;
  std::memcpy(&value, source, sizeof(T));
  return value;
}

// An open-addressing table with linear probing. An entry is an n-gram's hash (0 if the entry is empty), its log10
// probability and, below the highest order, its log10 back-off weight.
struct NgramTable {
  static constexpr size_t kProbOffset = 8;
  static constexpr size_t kBackoffOffset = 12;

  uint32_t byte_offset;
  uint32_t entry_bytes;
  uint32_t capacity;

  uint32_t GetEndOffset() const { return byte_offset + capacity * entry_bytes; }
  uint32_t GetHomeOffset(uint64_t hash) const {
    return byte_offset + static_cast<uint32_t>((hash >> 32) * capacity >> 32) * entry_bytes;
  }

  // WebAssembly has no prefetch instruction, but the cache misses of independent loads overlap too.
  void Prefetch(const uint8_t* model, uint64_t hash) const {
    [[maybe_unused]] const uint8_t byte = static_cast<const volatile uint8_t*>(model)[GetHomeOffset(hash)];
  }

  // The offset in `model` of the entry with `hash`, or of the empty one where it belongs.
  uint32_t Probe(const uint8_t* model, uint64_t hash) const {
    const uint32_t end = GetEndOffset();
    for (uint32_t offset = GetHomeOffset(hash);;) {
      const auto stored = LoadUnaligned<uint64_t>(model + offset);
      if (stored == hash || stored == 0) return offset;
      offset += entry_bytes;
      if (offset == end) offset = byte_offset;
    }
  }

  const uint8_t* Find(const uint8_t* model, uint64_t hash) const {
    assert(model);
    const uint8_t* entry = model + Probe(model, hash);
    return LoadUnaligned<uint64_t>(entry) != 0 ? entry : nullptr;
  }
};

struct LanguageModelHeader {
  uint64_t unknown_word;
  // No conditional log10 probability is higher.
  double max_log10_prob;
  uint32_t order;
  // Whether an n-gram of order 2 or more ends in the unknown word.
  uint32_t has_unknown_ngrams;
  // The trie, in breadth-first order: for each node and one more, the index of its first child; then each node's byte.
  uint32_t trie_offset;
  uint32_t trie_node_count;
  NgramTable tables[kMaxOrder];
};

// Entry k describes the n-gram of the last k + 1 words.
struct NgramContext {
  uint64_t hashes[kMaxOrder - 1];
  float backoffs[kMaxOrder - 1];
};

// Words are given as their HashWord.
class LanguageModel {
 public:
  explicit LanguageModel(const Source& model);

  uint32_t order() const { return header_.order; }
  uint64_t unknown_word() const { return header_.unknown_word; }
  double GetMaxLogProb() const;
  NgramContext GetStartContext() const;

  // Returns `word` if it is a 1-gram, else the unknown word.
  uint64_t ResolveWord(uint64_t word) const;
  // The natural logarithm of a resolved word's probability. Appends the word to `context`.
  double AppendWord(NgramContext& context, uint64_t word) const;
  double ScoreUnknownWord(const NgramContext& context) const;

  // Node 0 is the empty prefix, and a complete word continues with a space. Returns kNone if no word continues with
  // `byte`.
  int32_t FindChild(int32_t node, uint8_t byte) const;
  // A Bloom filter of the bytes with which words continue: the union of their GetByteBit.
  uint64_t GetChildMask(int32_t node) const;
  static constexpr uint64_t GetByteBit(uint8_t byte) { return uint64_t{1} << (byte % 64); }

 private:
  const uint8_t* data_;
  LanguageModelHeader header_;
  const uint32_t* first_children_;
  const uint8_t* labels_;
  float unknown_log10_prob_;
};

// The natural logarithm of a sentence's probability, as a float64 scalar. `words` is a StringTable.
Status ScoreWords(const Source& model, const Source& words, Sink result);

}  // namespace tensorlane::ctc
