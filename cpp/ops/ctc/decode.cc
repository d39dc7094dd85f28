#include "ops/ctc/decode.h"

#include <cmath>

#include "core/validation.h"
#include "ops/ctc/search.h"
#include "ops/ctc/validation.h"
#include "simd/scalar_math.h"

namespace tensorlane::ctc {
namespace {

// Each sequence becomes several JavaScript objects, and engines abort when those outgrow their heap.
constexpr int64_t kMaxSequenceCount = 1 << 20;

// A larger weight would round away the log-probabilities that it is added to.
Status RequireWeight(const char* name, double value) {
  TL_REQUIRE(std::abs(value) <= 1e9, "{} must be from -1e9 to 1e9, received {}", name, value);
  return {};
}

Status ValidateOptions(const SearchOptions& options, const SearchInputs& inputs) {
  TL_TRY(RequireAtLeast("beamWidth", options.beam_width, 1));
  TL_REQUIRE(options.n_best >= 1 && options.n_best <= options.beam_width,
             "nBest must be from 1 to beamWidth, {}, received {}", options.beam_width, options.n_best);
  TL_REQUIRE(!std::isnan(options.min_token_log_prob), "minTokenLogProb must be a log-probability, received NaN");
  TL_TRY(RequireWeight("hotwordWeight", options.hotword_weight));
  TL_TRY(RequireWeight("alpha", options.alpha));
  TL_TRY(RequireWeight("beta", options.beta));
  TL_TRY(RequireWeight("unknownWordPenalty", options.unknown_word_penalty));
  TL_REQUIRE(options.beam_width > 1 || (!inputs.hotwords && !inputs.language_model),
             "beamWidth must be at least 2 with {}, received 1", inputs.hotwords ? "hotwords" : "languageModel");
  return {};
}

// Up to the default weight, a frame is confident at odds of 99 to 1. A larger weight raises the odds in proportion, on
// a logarithmic scale. A penalty applies to every frame.
double ComputeConfidentLogProb(double hotword_weight) {
  // Slightly below ln 99, so that 0.99 qualifies after rounding.
  constexpr double kLogOdds = 4.59;
  if (hotword_weight < 0) return kInfinity;
  return -Log(1 + Exp(-kLogOdds * std::max(hotword_weight / SearchOptions().hotword_weight, 1.0)));
}

// The objects of one call.
struct Decoder {
  Decoder(const char* name, const Source& x, const Alphabet& alphabet, const SearchOptions& options,
          const SearchInputs& inputs, const Transcript& initial_transcript = {})
      : frames(name, x, alphabet),
        scorer(CreateScorer(options, inputs)),
        transcript(initial_transcript),
        search(alphabet, options.beam_width, scorer, transcript) {
    if (inputs.allowed_ids) frames.RestrictClasses(*inputs.allowed_ids);
    if (options.beam_width > 1) frames.SetMinLogProb(options.min_token_log_prob);
  }

  TextScorer CreateScorer(const SearchOptions& options, const SearchInputs& inputs) {
    TextScorer result;
    result.hashes_text = options.n_best > 1;
    if (inputs.vocabulary) result.vocabulary = StringTable(*inputs.vocabulary);
    if (inputs.language_model) {
      result.fusion =
          &fusion.emplace(*inputs.language_model, options.alpha, options.beta, options.unknown_word_penalty);
    }
    if (inputs.hotwords) {
      result.hotwords = &hotwords.emplace(ReadAll<int32_t>(*inputs.hotwords), result.vocabulary);
      result.hotword_weight = options.hotword_weight;
      result.confident_log_prob = ComputeConfidentLogProb(options.hotword_weight);
    }
    assert(inputs.vocabulary || !result.uses_text());
    return result;
  }

  FrameReader frames;
  std::optional<ShallowFusion> fusion;
  std::optional<HotwordMatcher> hotwords;
  TextScorer scorer;
  Transcript transcript;
  Search search;
};

Status DecodeSequences(const Source& x, size_t sequence_count, const std::optional<Source>& sequence_lengths,
                       const Alphabet& alphabet, const SearchOptions& options, const SearchInputs& inputs,
                       Sink& result) {
  TL_TRY(ValidateOptions(options, inputs));
  SequenceIterator sequences(sequence_count, x.shape()[x.shape().size() - 2], alphabet.class_count, sequence_lengths);
  Decoder decoder("x", x, alphabet, options, inputs);
  for (size_t sequence = 0; sequence < sequence_count; ++sequence) {
    TL_ASSIGN_OR_RETURN(rows, sequences.GetNext());
    decoder.search.Start();
    TL_TRY(decoder.search.Run(decoder.frames, rows, sequence));
    decoder.search.Report(sequence, options.n_best, false);
  }
  return decoder.transcript.Write(alphabet, result);
}

}  // namespace

Status Decode(const Source& x, const Alphabet& alphabet, const SearchOptions& options, const SearchInputs& inputs,
              Sink result) {
  TL_ASSIGN_OR_RETURN(resolved, ResolveAlphabet(alphabet, "x", x.shape(), false));
  return DecodeSequences(x, 1, std::nullopt, resolved, options, inputs, result);
}

Status DecodeBatch(const Source& x, const std::optional<Source>& sequence_lengths, const Alphabet& alphabet,
                   const SearchOptions& options, const SearchInputs& inputs, Sink result) {
  TL_ASSIGN_OR_RETURN(resolved, ResolveAlphabet(alphabet, "x", x.shape(), true));
  const int64_t sequence_count = x.shape()[0];
  TL_REQUIRE(sequence_count <= kMaxSequenceCount, "x must have at most {} sequences, received shape {}",
             kMaxSequenceCount, x.shape());
  if (sequence_lengths) TL_TRY(RequireLengthsShape(sequence_lengths->shape(), sequence_count));
  return DecodeSequences(x, sequence_count, sequence_lengths, resolved, options, inputs, result);
}

Status DecodeChunk(const Source& frames, const std::optional<Source>& previous_record, int32_t first_new_link,
                   int32_t buffer_length, const Alphabet& alphabet, const SearchOptions& options,
                   const SearchInputs& inputs, Sink buffer, Sink overflow) {
  TL_ASSIGN_OR_RETURN(resolved, ResolveAlphabet(alphabet, "frames", frames.shape(), false));
  TL_TRY(ValidateOptions(options, inputs));
  const double* record = previous_record ? ReadAll<double>(*previous_record) : nullptr;
  Decoder decoder("frames", frames, resolved, options, inputs,
                  record ? Transcript(Transcript::GetLiveLinks(record + static_cast<size_t>(record[0])), first_new_link)
                         : Transcript());
  Search& search = decoder.search;
  if (record) {
    search.Restore(record + 1);
  } else {
    search.Start();
  }
  const size_t frame_count = frames.count() / resolved.class_count;
  TL_REQUIRE(search.frame_count() + static_cast<int64_t>(frame_count) <= kMaxElements,
             "a stream must have at most {} frames, received {} after {}", kMaxElements, frame_count,
             search.frame_count());
  TL_TRY(search.Run(decoder.frames, {0, frame_count, frame_count}, 0));
  search.Report(0, options.n_best, true);

  const size_t transcript_offset = 1 + CeilDiv(search.PrepareSave(), sizeof(double));
  const size_t length = transcript_offset + decoder.transcript.GetEncodedLength(search.live_links().size());
  const bool fits = length <= static_cast<size_t>(buffer_length);
  Sink& sink = fits ? buffer : overflow;
  TL_TRY(sink.Open(DType::kFloat64, {fits ? buffer_length : static_cast<int64_t>(length)}));
  Writer<double> writer(sink, length);
  double* next_record = writer.Begin(0);
  next_record[0] = static_cast<double>(transcript_offset);
  search.Save(next_record + 1);
  decoder.transcript.Encode(resolved, search.live_links(), next_record + transcript_offset);
  writer.Commit(length);
  return {};
}

}  // namespace tensorlane::ctc
