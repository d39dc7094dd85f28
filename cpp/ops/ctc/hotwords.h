// Counts the characters of a growing text that lie in a hotword, each once, with an Aho-Corasick automaton over UTF-8.
#pragma once

#include <cstdint>

#include "core/sink.h"
#include "core/source.h"
#include "ops/ctc/constants.h"
#include "ops/ctc/hash.h"
#include "ops/ctc/memo_table.h"
#include "ops/ctc/string_table.h"

namespace tensorlane::ctc {

// The automaton's state after a text. Counts are of characters.
struct HotwordMatch {
  // The longest suffix of the text that is a prefix of a hotword.
  int32_t node = 0;
  // The suffix's leading bytes that lie in a hotword which starts before it.
  int32_t overlap_bytes = 0;
  // In complete matches: before the suffix, and in all of the text.
  int32_t committed_count = 0;
  int32_t complete_count = 0;
  // Counts all of the suffix, which keeps a partial match in the beam. A character raises it by at most 1.
  int32_t provisional_count = 0;
  // The best class of the previous frame, if that frame was confident and the alignment overrode it.
  int32_t overridden_id = kNone;
};

// Writes the int32 tensor that HotwordAutomaton reads. `hotwords` is a StringTable.
Status CompileHotwords(const Source& hotwords, Sink result);

class HotwordAutomaton {
 public:
  struct Node {
    int32_t parent;
    int32_t next_in_bucket;
    int32_t failure;  // the longest proper suffix that is a node
    int32_t byte_count;
    int32_t character_count;
    int32_t match_bytes;  // the length of the longest hotword that is a suffix
    uint8_t label;
    bool contains_match;
  };

  // `words` holds the bucket count, the buckets of the edge hash table, and the nodes.
  explicit HotwordAutomaton(const int32_t* words)
      : bucket_count_(words[0]), buckets_(words + 1), nodes_(reinterpret_cast<const Node*>(buckets_ + words[0])) {}

  HotwordMatch Append(HotwordMatch match, Bytes text) const;

  uint32_t GetBucketIndex(int32_t parent, uint8_t label) const {
    const uint32_t hash = (static_cast<uint32_t>(parent) * 0x85EBCA6BU + label) * 0x9E3779B1U;
    return uint64_t{hash} * bucket_count_ >> 32;
  }
  // Returns 0, the root, if there is no such child.
  int32_t FindChild(int32_t parent, uint8_t label) const;
  int32_t FindNextNode(int32_t node, uint8_t label) const;

 private:
  // Commits all of the suffix but its last `retained_bytes`. The caller then replaces `node`.
  HotwordMatch Commit(const HotwordMatch& match, int32_t retained_bytes) const {
    const Node& node = nodes_[match.node];
    const bool has_match = node.contains_match || match.overlap_bytes > 0;
    return has_match && retained_bytes < node.byte_count ? CommitMatches(match, retained_bytes) : match;
  }
  HotwordMatch CommitMatches(HotwordMatch match, int32_t retained_bytes) const;

  uint32_t bucket_count_;
  const int32_t* buckets_;
  const Node* nodes_;
};

// Follows alignments through the automaton, frame by frame. No match spans a confident frame that its alignment
// overrides. `confident_id` is the frame's best class if the frame is confident, else kNone.
class HotwordMatcher {
 public:
  HotwordMatcher(const int32_t* automaton, StringTable vocabulary) : automaton_(automaton), vocabulary_(vocabulary) {}

  // Both boundaries of the text count as spaces.
  HotwordMatch Start() const { return automaton_.Append({}, kSpace); }
  int32_t CountFinal(const HotwordMatch& match) const { return automaton_.Append(match, kSpace).complete_count; }

  // After a frame whose class, `id`, is a blank or a repeat.
  [[gnu::always_inline]] static HotwordMatch Continue(HotwordMatch match, int32_t id, int32_t confident_id) {
    if (confident_id != kNone && id != confident_id) return Interrupt(match, confident_id);
    match.overridden_id = kNone;
    return match;
  }

  // After a frame that starts a token of class `id`.
  [[gnu::always_inline]] HotwordMatch Extend(const HotwordMatch& match, int32_t id, int32_t confident_id) const {
    if (confident_id != kNone && id != confident_id) return Interrupt(match, confident_id);
    // Overriding a frame within a run of one class splits the run, and the second token must not profit from that.
    if (id == match.overridden_id) return Interrupt(match, kNone);
    const uint64_t key = CombineHash(static_cast<uint64_t>(match.node) << 32 | match.overlap_bytes, id);
    const HotwordMatch& step = transitions_.GetOrCompute(key, [&](HotwordMatch& value) {
      value = automaton_.Append({match.node, match.overlap_bytes}, vocabulary_[id]);
    });
    const int32_t count = match.committed_count;
    return {step.node, step.overlap_bytes, count + step.committed_count, count + step.complete_count,
            count + step.provisional_count};
  }

 private:
  static constexpr uint8_t kSpace[] = {' '};

  static HotwordMatch Interrupt(const HotwordMatch& match, int32_t overridden_id) {
    return {0, 0, match.complete_count, match.complete_count, match.complete_count, overridden_id};
  }

  HotwordAutomaton automaton_;
  StringTable vocabulary_;
  // From a state whose `committed_count` is 0.
  MemoTable<HotwordMatch, 9> transitions_;
};

}  // namespace tensorlane::ctc
