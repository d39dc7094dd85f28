#include "ops/ctc/hotwords.h"

#include "core/zeros.h"

namespace tensorlane::ctc {
namespace {

using Node = HotwordAutomaton::Node;

constexpr size_t kMaxHotwordBytes = size_t{1} << 23;
constexpr size_t kWordsPerNode = sizeof(Node) / sizeof(int32_t);

}  // namespace

// Inserts the hotwords in parallel, one byte per round, so that the target of every failure link already exists.
Status CompileHotwords(const Source& hotwords, Sink result) {
  const StringTable strings(hotwords);
  const size_t total_bytes = strings.total_bytes();
  TL_REQUIRE(total_bytes <= kMaxHotwordBytes, "hotwords must total at most {} bytes of UTF-8, received {}",
             kMaxHotwordBytes, total_bytes);
  const size_t bucket_count = 2 * total_bytes + 256;
  int32_t* words = AllocateZeros<int32_t>(1 + bucket_count + (total_bytes + 1) * kWordsPerNode);
  words[0] = static_cast<int32_t>(bucket_count);
  int32_t* buckets = words + 1;
  Node* nodes = reinterpret_cast<Node*>(buckets + bucket_count);
  const HotwordAutomaton automaton(words);

  struct Cursor {
    size_t string_index;
    int32_t node;
  };
  size_t cursor_count = strings.size();
  Cursor* cursors = Allocate<Cursor>(cursor_count);
  for (size_t i = 0; i < cursor_count; ++i) cursors[i] = {i, 0};

  int32_t node_count = 1;
  for (size_t depth = 0; cursor_count > 0; ++depth) {
    const int32_t first_new_node = node_count;
    for (size_t i = cursor_count; i-- > 0;) {
      const Bytes hotword = strings[cursors[i].string_index];
      if (hotword.size() == depth) {
        cursors[i] = cursors[--cursor_count];
        continue;
      }
      const int32_t parent = cursors[i].node;
      const uint8_t label = hotword[depth];
      int32_t child = automaton.FindChild(parent, label);
      if (child == 0) {
        child = node_count++;
        const int32_t failure = depth == 0 ? 0 : automaton.FindNextNode(nodes[parent].failure, label);
        int32_t& bucket = buckets[automaton.GetBucketIndex(parent, label)];
        nodes[child] = {.parent = parent,
                        .next_in_bucket = bucket,
                        .failure = failure,
                        .byte_count = nodes[parent].byte_count + 1,
                        .character_count = nodes[parent].character_count + !IsContinuationByte(label),
                        .match_bytes = nodes[failure].match_bytes,
                        .label = label,
                        .contains_match = false};
        bucket = child;
      }
      if (hotword.size() == depth + 1) nodes[child].match_bytes = nodes[child].byte_count;
      cursors[i].node = child;
    }
    for (int32_t node = first_new_node; node < node_count; ++node) {
      nodes[node].contains_match = nodes[node].match_bytes > 0 || nodes[nodes[node].parent].contains_match;
    }
  }
  TL_TRY(result.Open(DType::kInt32, {static_cast<int64_t>(1 + bucket_count + node_count * kWordsPerNode)}));
  result.Write(0, result.count(), words);
  return {};
}

}  // namespace tensorlane::ctc
