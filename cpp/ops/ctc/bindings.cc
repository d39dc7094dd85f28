#include "ops/ctc/align.h"
#include "ops/ctc/decode.h"
#include "ops/ctc/hotwords.h"
#include "wasm/call.h"

namespace tensorlane::ctc {
namespace {

// Operand 0 holds the frames, and operand 1 a batch's lengths or a stream's previous record.
SearchInputs GetSearchInputs() {
  return {GetOptionalInput(2), GetOptionalInput(3), GetOptionalInput(4), GetOptionalInput(5)};
}

}  // namespace

EMSCRIPTEN_BINDINGS(ctc) {
  enum_<InputKind>("CtcInputKind")
      .value("logits", InputKind::kLogits)
      .value("logProbs", InputKind::kLogProbs)
      .value("probs", InputKind::kProbs);
  register_optional<int32_t>();
  value_object<Alphabet>("CtcAlphabet")
      .field("classCount", &Alphabet::class_count)
      .field("blankIndex", &Alphabet::blank)
      .field("secondBlankIndex", &Alphabet::second_blank)
      .field("input", &Alphabet::input);
  value_object<SearchOptions>("CtcSearchParameters")
      .field("beamWidth", &SearchOptions::beam_width)
      .field("nBest", &SearchOptions::n_best)
      .field("minTokenLogProb", &SearchOptions::min_token_log_prob)
      .field("hotwordWeight", &SearchOptions::hotword_weight)
      .field("alpha", &SearchOptions::alpha)
      .field("beta", &SearchOptions::beta)
      .field("unknownWordPenalty", &SearchOptions::unknown_word_penalty);

  function("ctcCompileHotwords", +[] { return FinishCall(CompileHotwords(GetInput(0), GetOutput(0))); });
  function(
      "ctcDecode(alphabet, parameters)", +[](const Alphabet& alphabet, const SearchOptions& options) {
        return FinishCall(Decode(GetInput(0), alphabet, options, GetSearchInputs(), GetOutput(0)));
      });
  function(
      "ctcDecodeBatch(alphabet, parameters)", +[](const Alphabet& alphabet, const SearchOptions& options) {
        return FinishCall(
            DecodeBatch(GetInput(0), GetOptionalInput(1), alphabet, options, GetSearchInputs(), GetOutput(0)));
      });
  function(
      "ctcDecodeChunk(alphabet, parameters, firstNewLink, bufferLength)",
      +[](const Alphabet& alphabet, const SearchOptions& options, int32_t first_new_link, int32_t buffer_length) {
        return FinishCall(DecodeChunk(GetInput(0), GetOptionalInput(1), first_new_link, buffer_length, alphabet,
                                      options, GetSearchInputs(), GetOutput(0), GetOutput(1)));
      });
  function(
      "ctcAlign(alphabet)",
      +[](const Alphabet& alphabet) { return FinishCall(Align(GetInput(0), GetInput(1), alphabet, GetOutput(0))); });
}

}  // namespace tensorlane::ctc
