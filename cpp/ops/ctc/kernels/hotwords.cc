#include "ops/ctc/hotwords.h"

#include <algorithm>

namespace tensorlane::ctc {

int32_t HotwordAutomaton::FindChild(int32_t parent, uint8_t label) const {
  int32_t node = buckets_[GetBucketIndex(parent, label)];
  while (node != 0 && (nodes_[node].parent != parent || nodes_[node].label != label))
    node = nodes_[node].next_in_bucket;
  return node;
}

int32_t HotwordAutomaton::FindNextNode(int32_t node, uint8_t label) const {
  for (;; node = nodes_[node].failure) {
    const int32_t child = FindChild(node, label);
    if (child != 0 || node == 0) return child;
  }
}

[[gnu::noinline]] HotwordMatch HotwordAutomaton::CommitMatches(HotwordMatch match, int32_t retained_bytes) const {
  const int32_t byte_count = nodes_[match.node].byte_count;
  const int32_t committed_bytes = byte_count - retained_bytes;
  int32_t overlap_end = match.overlap_bytes;
  // The earliest start of the hotwords that end at `end` or later.
  int32_t min_start = byte_count;
  for (int32_t node = match.node, end = byte_count; end > 0; node = nodes_[node].parent, --end) {
    const int32_t start = end - nodes_[node].match_bytes;
    min_start = std::min(min_start, start);
    if (end <= committed_bytes) {
      const bool is_matched = min_start < end || end <= match.overlap_bytes;
      match.committed_count += is_matched && !IsContinuationByte(nodes_[node].label);
    } else if (start < committed_bytes) {
      overlap_end = std::max(overlap_end, end);
    }
  }
  match.overlap_bytes = std::max(overlap_end - committed_bytes, 0);
  return match;
}

HotwordMatch HotwordAutomaton::Append(HotwordMatch match, Bytes text) const {
  for (const uint8_t byte : text) {
    const int32_t node = FindNextNode(match.node, byte);
    match = Commit(match, std::max(nodes_[node].byte_count - 1, 0));
    match.node = node;
  }
  match.complete_count = Commit(match, 0).committed_count;
  match.provisional_count = match.committed_count + nodes_[match.node].character_count;
  return match;
}

}  // namespace tensorlane::ctc
