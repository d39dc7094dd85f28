#include "ops/ctc/beam.h"

namespace tensorlane::ctc {

void Beam::Start() {
  log_prob_offset_ = 0;
  hypotheses_.resize(1);
  hypotheses_[0] = {{{0, 0}, {kLogZero, kLogZero}, {0, 0}}, 0, 0, {}, kNone};
  if (!scorer_.uses_text()) return;
  texts_.resize(1);
  TextState& text = texts_[0] = {};
  if (scorer_.fusion) text.fusion = scorer_.fusion->Start();
  if (scorer_.hotwords) text.matches[kBlankEnding] = text.matches[kTokenEnding] = scorer_.hotwords->Start();
}

void Beam::ReserveFrameArrays(size_t hypothesis_count) {
  frame_array_capacity_ = std::max<size_t>(2 * hypothesis_count, 32);
  const size_t length = frame_array_capacity_ + 1;
  links_ = Allocate<FrameLinks>(length);
  indices_ = Allocate<int32_t>(length);
  merged_indices_ = Allocate<int32_t>(length);
  text_bounds_ = Allocate<TextScoreBounds>(length);
  for (double** array : {&unchanged_scores_, &source_log_probs_, &terms_[0], &terms_[1]}) {
    *array = Allocate<double>(length);
  }
}

void Beam::AppendFinalHypotheses(ScratchVector<FinalHypothesis>& output) const {
  for (size_t i = 0; i < hypotheses_.size(); ++i) {
    const Hypothesis& hypothesis = hypotheses_[i];
    const Ending ending = hypothesis.GetBestEnding();
    double score = hypothesis.log_prob();
    if (scorer_.fusion) score += scorer_.fusion->ScoreFinal(texts_[i].fusion);
    if (scorer_.hotwords) score += scorer_.hotword_weight * scorer_.hotwords->CountFinal(texts_[i].matches[ending]);
    const auto index = static_cast<uint32_t>(output.size());
    output.append() = {score,
                       hypothesis.log_prob() + log_prob_offset_,
                       scorer_.hashes_text ? texts_[i].hasher.GetHash() : 0,
                       hypothesis.links[kAnyEnding],
                       hypothesis.last_id,
                       index};
  }
}

}  // namespace tensorlane::ctc
