#include "ops/ctc/arpa.h"

#include <algorithm>
#include <string_view>

#include "ops/ctc/kernels/arpa_fields.h"
#include "ops/ctc/out_of_line.h"
#include "ops/ctc/word_trie.h"

namespace tensorlane::ctc {
namespace {

constexpr uint32_t kMaxNgramCount = 50'000'000;
constexpr uint64_t kUnknownWord = HashWord(std::string_view("<unk>"));
constexpr uint64_t kUpperCaseUnknownWord = HashWord(std::string_view("<UNK>"));
constexpr float kDefaultUnknownLog10Prob = -100;
// Some toolkits round a probability of 1 upwards.
constexpr float kMaxLog10Prob = 1e-3F;
constexpr const char* kNgramRule =
    "be a log10 probability, as many words as the section's order, and an optional back-off";

struct NgramCounts {
  uint32_t order = 0;
  uint32_t counts[kMaxOrder];
};

// Advances past `literal` and the spaces after it, if it is next.
[[gnu::noinline]] bool ConsumeLiteral(const uint8_t*& cursor, std::string_view literal) {
  for (size_t i = 0; i < literal.size(); ++i) {
    if (cursor[i] != literal[i]) return false;
  }
  cursor = SkipSpaces(cursor + literal.size());
  return true;
}

[[gnu::noinline]] bool ConsumeInteger(const uint8_t*& cursor, double& value) {
  if (!IsDigit(*cursor)) return false;
  for (value = 0; IsDigit(*cursor); ++cursor) value = 10 * value + (*cursor - '0');
  cursor = SkipSpaces(cursor);
  return true;
}

bool IsLine(const LineReader& reader, std::string_view literal) {
  const uint8_t* cursor = reader.line();
  return cursor && ConsumeLiteral(cursor, literal) && *cursor == '\n';
}

// Skips any comment before \data\, and stops at the first section.
[[gnu::noinline]] Expected<NgramCounts> ParseHeader(LineReader& reader, size_t text_bytes) {
  TL_TRY(reader.Start());
  while (reader.line() && !IsLine(reader, "\\data\\")) TL_TRY(reader.Advance(reader.line()));
  if (!reader.line()) return reader.MakeLineError("be \\data\\");
  TL_TRY(reader.Advance(reader.line()));

  NgramCounts result;
  double total_count = 0;
  double min_bytes = 0;
  while (result.order == 0 || (reader.line() && *reader.line() != '\\')) {
    const uint8_t* cursor = reader.line();
    double order = 0;
    double count = 0;
    if (!cursor || !ConsumeLiteral(cursor, "ngram") || !ConsumeInteger(cursor, order) || !ConsumeLiteral(cursor, "=") ||
        !ConsumeInteger(cursor, count) || *cursor != '\n' || order != result.order + 1) {
      return reader.MakeLineError("be \"ngram N=count\", with N counting up from 1");
    }
    if (result.order == kMaxOrder) return reader.MakeLineError("declare an order of at most 6");
    total_count += count;
    TL_REQUIRE(total_count <= kMaxNgramCount, "text must have at most {} n-grams, received {} as of line {}",
               kMaxNgramCount, total_count, reader.line_number());
    // A one-byte field and a separator for the probability and for each word.
    min_bytes += count * 2 * (order + 1);
    if (min_bytes > static_cast<double>(text_bytes)) {
      return reader.MakeLineError("declare no more n-grams than the text can hold (is it truncated?)");
    }
    result.counts[result.order++] = static_cast<uint32_t>(count);
    TL_TRY(reader.Advance(cursor));
  }
  return result;
}

// An empty section may be omitted.
[[gnu::noinline]] Status ParseSectionHeading(LineReader& reader, uint32_t order, uint32_t count) {
  char* rule = Allocate<char>(16);
  std::copy_n("be \\0-grams:", 13, rule);
  rule[4] = static_cast<char>('0' + order);
  if (IsLine(reader, {rule + 3, 9})) return reader.Advance(reader.line());
  return count == 0 ? Status() : reader.MakeLineError(rule);
}

bool IsInSection(const LineReader& reader) { return reader.line() && *reader.line() != '\\'; }

[[gnu::noinline]] Status ValidateSectionEnd(const LineReader& reader, uint32_t order, uint32_t count,
                                            uint32_t parsed_count) {
  if (IsInSection(reader)) return reader.MakeLineError("end the section, which has as many n-grams as declared");
  TL_REQUIRE(parsed_count == count, "text must have the {} {}-grams that it declares, received {} before {} at line {}",
             count, order, parsed_count, reader.line() ? "the section ends" : "it is truncated", reader.line_number());
  return {};
}

// Tables are at most 3/4 full. The 1-grams may gain the unknown word, and one entry always stays empty.
[[gnu::noinline]] Expected<LanguageModelHeader> ComputeLayout(const NgramCounts& ngrams, size_t trie_bytes) {
  constexpr uint64_t kMaxModelBytes = 1'800'000'000;
  LanguageModelHeader header{};
  header.order = ngrams.order;
  uint32_t offset = RoundUp<uint32_t>(sizeof(header), 64);
  for (uint32_t k = 0; k < ngrams.order; ++k) {
    const uint32_t entry_bytes = NgramTable::kBackoffOffset + (k + 1 < ngrams.order ? sizeof(float) : 0);
    header.tables[k] = {offset, entry_bytes, ngrams.counts[k] + ngrams.counts[k] / 3 + 2};
    offset = header.tables[k].GetEndOffset();
  }
  TL_REQUIRE(uint64_t{offset} + trie_bytes <= kMaxModelBytes, "text must give a model of at most {} bytes, received {}",
             kMaxModelBytes, uint64_t{offset} + trie_bytes);
  header.trie_offset = offset;
  header.trie_node_count = GetTrieNodeCount(trie_bytes);
  return header;
}

int64_t GetModelLength(const LanguageModelHeader& header, size_t trie_bytes) {
  return static_cast<int64_t>(CeilDiv(header.trie_offset + trie_bytes, sizeof(int32_t)));
}

// Fills the hash tables, one section at a time.
class TableBuilder {
 public:
  TableBuilder(LineReader& reader, LanguageModelHeader& header, uint8_t* model)
      : reader_(reader), header_(header), model_(model) {}

  Status ParseSection(uint32_t order, uint32_t count) {
    TL_TRY(ParseSectionHeading(reader_, order, count));
    uint32_t parsed_count = 0;
    max_backoff_ = 0;
    while (parsed_count < count && IsInSection(reader_)) {
      TL_TRY(CallOutOfLine([&] {
        const Status parse_status = ParseBatch(order, std::min(kBatchSize, count - parsed_count));
        return parse_status.ok() ? InsertBatch(order) : parse_status;
      }));
      parsed_count += batch_count_;
    }
    TL_TRY(ValidateSectionEnd(reader_, order, count, parsed_count));
    if (order < header_.order) header_.max_log10_prob += max_backoff_;
    return order == 1 ? ResolveUnknownWord() : Status();
  }

 private:
  static constexpr uint32_t kBatchSize = 64;

  struct Ngram {
    uint64_t hash;
    float log10_prob;
    float backoff;
    uint32_t line_number;
  };

  [[gnu::noinline]] Status ParseBatch(uint32_t order, uint32_t max_count) {
    const NgramTable unigrams = header_.tables[0];
    for (batch_count_ = 0; batch_count_ < max_count && IsInSection(reader_); ++batch_count_) {
      Ngram& ngram = batch_[batch_count_];
      const uint8_t* cursor = reader_.line();
      if (!ParseNumber(cursor, ngram.log10_prob)) return reader_.MakeLineError(kNgramRule);
      if (ngram.log10_prob > kMaxLog10Prob) return reader_.MakeLineError("start with a log10 probability of at most 0");
      uint64_t hash = 0;
      uint64_t word = 0;
      for (uint32_t k = 0; k < order; ++k) {
        if (!ParseWord(cursor, word)) return reader_.MakeLineError(kNgramRule);
        // Sorted files repeat most words from the previous line.
        if (order > 1 && word != validated_words_[k]) {
          if (!unigrams.Find(model_, word)) return reader_.MakeLineError("have only words that are among the 1-grams");
          validated_words_[k] = word;
        }
        hash = k == 0 ? word : CombineHash(hash, word);
      }
      header_.has_unknown_ngrams |= word == header_.unknown_word;
      ngram.hash = hash;
      ngram.backoff = 0;
      ngram.line_number = reader_.line_number();
      if (*cursor != '\n' && (!ParseNumber(cursor, ngram.backoff) || *cursor != '\n')) {
        return reader_.MakeLineError(kNgramRule);
      }
      TL_TRY(reader_.Advance(cursor));
    }
    return {};
  }

  [[gnu::noinline]] Status InsertBatch(uint32_t order) {
    const NgramTable table = header_.tables[order - 1];
    const std::span batch(batch_, batch_count_);
    for (const Ngram& ngram : batch) table.Prefetch(model_, ngram.hash);
    for (const Ngram& ngram : batch) {
      uint8_t* entry = model_ + table.Probe(model_, ngram.hash);
      if (LoadUnaligned<uint64_t>(entry) != 0) {
        // A widely copied script for adding </s> to KenLM's output does not check whether it is there already.
        if (ngram.hash == kSentenceEnd) continue;
        return MakeRangeError("line {} of text must have a new {}-gram, received a duplicate", ngram.line_number,
                              order);
      }
      std::memcpy(entry, &ngram, NgramTable::kBackoffOffset);
      if (order < header_.order) std::memcpy(entry + NgramTable::kBackoffOffset, &ngram.backoff, sizeof(float));
      max_backoff_ = ngram.backoff > max_backoff_ ? ngram.backoff : max_backoff_;
    }
    return {};
  }

  Status ResolveUnknownWord() {
    for (const uint64_t word : {kUnknownWord, kUpperCaseUnknownWord}) {
      header_.unknown_word = word;
      if (header_.tables[0].Find(model_, word)) return {};
    }
    header_.unknown_word = kUnknownWord;
    batch_[0] = {kUnknownWord, kDefaultUnknownLog10Prob, 0, 0};
    batch_count_ = 1;
    return InsertBatch(1);
  }

  LineReader& reader_;
  LanguageModelHeader& header_;
  uint8_t* model_;
  uint64_t validated_words_[kMaxOrder] = {};
  float max_backoff_ = 0;
  Ngram batch_[kBatchSize];
  uint32_t batch_count_ = 0;
};

}  // namespace

Status PlanArpa(const Source& text, Sink trie, Sink sizes) {
  LineReader reader(text);
  TL_ASSIGN_OR_RETURN(ngrams, ParseHeader(reader, text.count()));
  const uint32_t count = ngrams.counts[0];
  TL_TRY(ParseSectionHeading(reader, 1, count));
  ScratchVector<uint8_t> bytes;
  uint32_t* word_offsets = Allocate<uint32_t>(count);
  uint32_t word_count = 0;
  uint32_t parsed_count = 0;
  for (; parsed_count < count && IsInSection(reader); ++parsed_count) {
    const uint8_t* word = reader.line();
    float log10_prob = 0;
    if (!ParseNumber(word, log10_prob)) return reader.MakeLineError(kNgramRule);
    const uint8_t* end = FindWordEnd(word);
    if (!std::ranges::equal(std::span(word, end), std::string_view("<unk>"))) {
      word_offsets[word_count++] = bytes.size();
      for (; word < end; ++word) bytes.append() = *word;
      bytes.append() = 0;
    }
    TL_TRY(reader.Advance(end));
  }
  TL_TRY(ValidateSectionEnd(reader, 1, count, parsed_count));

  TL_TRY(BuildWordTrie(bytes.begin(), {word_offsets, word_count}, trie));
  TL_ASSIGN_OR_RETURN(header, ComputeLayout(ngrams, trie.count()));
  const auto model_length = static_cast<int32_t>(GetModelLength(header, trie.count()));
  TL_TRY(sizes.Open(DType::kInt32, {1 + ngrams.order}));
  sizes.Write(0, 1, &model_length);
  sizes.Write(1, ngrams.order, ngrams.counts);
  return {};
}

Status ParseArpa(const Source& text, const Source& trie, Sink model) {
  LineReader reader(text);
  TL_ASSIGN_OR_RETURN(ngrams, ParseHeader(reader, text.count()));
  TL_ASSIGN_OR_RETURN(header, ComputeLayout(ngrams, trie.count()));
  TL_TRY(model.Open(DType::kInt32, {GetModelLength(header, trie.count())}));
  void* direct_pointer = model.GetDirectPointer();
  auto* data = static_cast<uint8_t*>(direct_pointer ? direct_pointer : Allocate<int32_t>(model.count()));
  constexpr int32_t kZero = 0;
  FillElements(data, model.count(), &kZero, sizeof(kZero));
  trie.Copy(0, trie.count(), data + header.trie_offset);

  header.max_log10_prob = kMaxLog10Prob;
  TableBuilder builder(reader, header, data);
  for (uint32_t k = 0; k < ngrams.order; ++k) TL_TRY(builder.ParseSection(k + 1, ngrams.counts[k]));
  if (!IsLine(reader, "\\end\\")) return reader.MakeLineError("be \\end\\");
  std::memcpy(data, &header, sizeof(header));
  if (!direct_pointer) model.Write(0, model.count(), data);
  return {};
}

}  // namespace tensorlane::ctc
