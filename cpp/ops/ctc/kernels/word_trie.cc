#include "ops/ctc/word_trie.h"

#include <utility>

#include "core/range.h"
#include "core/scratch_vector.h"

namespace tensorlane::ctc {
namespace {

constexpr size_t kMaxInsertionSortCount = 24;

// Sorts `offsets` by the byte at each. `buffer` has the same capacity.
void SortByByte(const uint8_t* bytes, std::span<uint32_t> offsets, uint32_t* buffer) {
  if (offsets.size() <= kMaxInsertionSortCount) {
    for (size_t i = 1; i < offsets.size(); ++i) {
      const uint32_t offset = offsets[i];
      size_t j = i;
      for (; j > 0 && bytes[offsets[j - 1]] > bytes[offset]; --j) offsets[j] = offsets[j - 1];
      offsets[j] = offset;
    }
    return;
  }
  uint32_t starts[256] = {};
  for (const uint32_t offset : offsets) ++starts[bytes[offset]];
  uint32_t total = 0;
  for (uint32_t& start : starts) total += std::exchange(start, total);
  for (const uint32_t offset : offsets) buffer[starts[bytes[offset]]++] = offset;
  CopyRows(offsets.data(), 0, buffer, 0, offsets.size_bytes(), 1);
}

}  // namespace

// A breadth-first radix sort: a node is the range of words that have its prefix, and their offsets point past it.
Status BuildWordTrie(const uint8_t* bytes, std::span<uint32_t> word_offsets, Sink& result) {
  const auto word_count = static_cast<uint32_t>(word_offsets.size());
  uint32_t* buffer = Allocate<uint32_t>(word_count);
  auto* level = Allocate<BasicRange<uint32_t>>(word_count + 1);
  auto* next_level = Allocate<BasicRange<uint32_t>>(word_count + 1);
  ScratchVector<uint32_t> first_children;
  ScratchVector<uint8_t> labels;
  labels.append() = 0;
  level[0] = {0, word_count};
  for (size_t node_count = 1; node_count > 0; std::swap(level, next_level)) {
    size_t child_count = 0;
    for (const auto [begin, end] : std::span(level, node_count)) {
      first_children.append() = labels.size();
      if (end - begin > 1) SortByByte(bytes, word_offsets.subspan(begin, end - begin), buffer);
      for (uint32_t i = begin; i < end;) {
        const uint32_t first = i;
        const uint8_t label = bytes[word_offsets[i]];
        for (; i < end && bytes[word_offsets[i]] == label; ++i) ++word_offsets[i];
        labels.append() = label == 0 ? ' ' : label;
        next_level[child_count++] = {label == 0 ? i : first, i};
      }
    }
    node_count = child_count;
  }
  first_children.append() = labels.size();
  const size_t index_bytes = first_children.size() * sizeof(uint32_t);
  TL_TRY(result.Open(DType::kUint8, {static_cast<int64_t>(index_bytes) + static_cast<int64_t>(labels.size())}));
  result.Write(0, index_bytes, first_children.begin());
  result.Write(index_bytes, labels.size(), labels.begin());
  return {};
}

}  // namespace tensorlane::ctc
