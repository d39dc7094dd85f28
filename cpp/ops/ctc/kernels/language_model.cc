#include "ops/ctc/language_model.h"

#include <bit>
#include <numbers>

#include "core/tiles.h"
#include "ops/ctc/constants.h"
#include "ops/ctc/string_table.h"
#include "simd/bitmask.h"
#include "simd/loops.h"

namespace tensorlane::ctc {
namespace {

float GetLog10Prob(const uint8_t* entry) { return LoadUnaligned<float>(entry + NgramTable::kProbOffset); }
float GetBackoff(const uint8_t* entry) { return LoadUnaligned<float>(entry + NgramTable::kBackoffOffset); }

}  // namespace

LanguageModel::LanguageModel(const Source& model)
    : data_(reinterpret_cast<const uint8_t*>(ReadAll<int32_t>(model))),
      header_(LoadUnaligned<LanguageModelHeader>(data_)),
      first_children_(reinterpret_cast<const uint32_t*>(data_ + header_.trie_offset)),
      labels_(reinterpret_cast<const uint8_t*>(first_children_ + header_.trie_node_count + 1)),
      unknown_log10_prob_(GetLog10Prob(header_.tables[0].Find(data_, header_.unknown_word))) {}

double LanguageModel::GetMaxLogProb() const { return header_.max_log10_prob * std::numbers::ln10; }

NgramContext LanguageModel::GetStartContext() const {
  NgramContext context{};
  context.hashes[0] = kSentenceStart;
  const uint8_t* entry = header_.tables[0].Find(data_, kSentenceStart);
  if (entry && header_.order > 1) context.backoffs[0] = GetBackoff(entry);
  return context;
}

uint64_t LanguageModel::ResolveWord(uint64_t word) const {
  return header_.tables[0].Find(data_, word) ? word : header_.unknown_word;
}

// Looks up every order, since a pruned model may list an n-gram without its suffix.
double LanguageModel::AppendWord(NgramContext& context, uint64_t word) const {
  const uint32_t order = header_.order;
  const uint32_t lookup_count = word != header_.unknown_word || header_.has_unknown_ngrams ? order : 1;
  uint64_t hashes[kMaxOrder] = {word};
  for (uint32_t k = 1; k < order; ++k) hashes[k] = CombineHash(context.hashes[k - 1], word);
  for (uint32_t k = 0; k < lookup_count; ++k) header_.tables[k].Prefetch(data_, hashes[k]);

  const uint8_t* entry = header_.tables[0].Find(data_, word);
  assert(entry);
  double log10_prob = GetLog10Prob(entry);
  for (uint32_t k = 1; k < order; ++k) {
    const uint8_t* longer_entry = k < lookup_count ? header_.tables[k].Find(data_, hashes[k]) : nullptr;
    log10_prob = longer_entry ? GetLog10Prob(longer_entry) : log10_prob + context.backoffs[k - 1];
    context.hashes[k - 1] = hashes[k - 1];
    context.backoffs[k - 1] = entry ? GetBackoff(entry) : 0;
    entry = longer_entry;
  }
  return log10_prob * std::numbers::ln10;
}

double LanguageModel::ScoreUnknownWord(const NgramContext& context) const {
  if (header_.has_unknown_ngrams) {
    NgramContext copy = context;
    return AppendWord(copy, header_.unknown_word);
  }
  double log10_prob = unknown_log10_prob_;
  for (uint32_t k = 0; k + 1 < header_.order; ++k) log10_prob += context.backoffs[k];
  return log10_prob * std::numbers::ln10;
}

int32_t LanguageModel::FindChild(int32_t node, uint8_t byte) const {
  const Tag<uint8_t> d;
  const uint32_t end = first_children_[node + 1];
  for (uint32_t first = first_children_[node]; first < end; first += kVectorBytes) {
    const auto is_equal = hn::VecFromMask(d, hn::Eq(hn::LoadU(d, labels_ + first), hn::Set(d, byte)));
    const uint32_t matches = GetBitmask(is_equal);
    if (matches == 0) continue;
    const uint32_t child = first + std::countr_zero(matches);
    return child < end ? static_cast<int32_t>(child) : kNone;
  }
  return kNone;
}

uint64_t LanguageModel::GetChildMask(int32_t node) const {
  uint64_t mask = 0;
  HWY_UNROLL(1)
  for (uint32_t child = first_children_[node]; child < first_children_[node + 1]; ++child) {
    mask |= GetByteBit(labels_[child]);
  }
  return mask;
}

Status ScoreWords(const Source& model, const Source& words, Sink result) {
  const LanguageModel language_model(model);
  const StringTable strings(words);
  NgramContext context = language_model.GetStartContext();
  double log_prob = 0;
  for (size_t i = 0; i <= strings.size(); ++i) {
    const uint64_t word = i < strings.size() ? HashWord(strings[i]) : kSentenceEnd;
    log_prob += language_model.AppendWord(context, language_model.ResolveWord(word));
  }
  TL_TRY(result.Open(DType::kFloat64, {}));
  result.Write(0, 1, &log_prob);
  return {};
}

}  // namespace tensorlane::ctc
