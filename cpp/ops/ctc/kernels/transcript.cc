#include "ops/ctc/transcript.h"

#include "core/tiles.h"
#include "simd/exp_log.h"

namespace tensorlane::ctc {
namespace {

constexpr size_t kHeaderLength = 3;
constexpr size_t kTokenFieldCount = 5;
constexpr size_t kHypothesisFieldCount = 4;

}  // namespace

void Transcript::CollectGarbage(std::span<int32_t> roots) {
  const size_t count = tokens_.size();
  const size_t pinned_count = pinned_count_;
  new_links_.resize(count);
  int32_t* new_links = new_links_.begin();
  Token* tokens = tokens_.begin();
  FillElements(new_links + pinned_count, count - pinned_count, &kNone, sizeof(kNone));
  for (size_t link : roots) {
    for (; link >= pinned_count && new_links[link] == kNone; link = tokens[link].previous_link) new_links[link] = 0;
  }
  // Most tokens are dead, in no predictable pattern, so a branchless pass lists the others first.
  live_links_.resize(count - pinned_count);
  int32_t* live_end = live_links_.begin();
  HWY_UNROLL(1)
  for (size_t link = pinned_count; link < count; ++link) {
    *live_end = static_cast<int32_t>(link);
    live_end += new_links[link] + 1;
  }
  const auto update_link = [&](int32_t& link) {
    if (static_cast<size_t>(link) >= pinned_count) link = new_links[link];
  };
  size_t live_count = pinned_count;
  for (const int32_t link : std::span(live_links_.begin(), live_end)) {
    Token& token = tokens[live_count] = tokens[link];
    update_link(token.previous_link);
    new_links[link] = static_cast<int32_t>(live_count++);
  }
  tokens_.resize(live_count);
  for (int32_t& link : roots) update_link(link);
}

void Transcript::AddHypothesis(size_t sequence, int32_t link, double log_prob, double score) {
  hypothesis_fields_.append() = static_cast<double>(sequence);
  hypothesis_fields_.append() = link;
  hypothesis_fields_.append() = log_prob;
  hypothesis_fields_.append() = score;
}

size_t Transcript::GetEncodedLength(size_t live_link_count) const {
  return kHeaderLength + kTokenFieldCount * (tokens_.size() - external_links_.size()) + hypothesis_fields_.size() +
         live_link_count;
}

void Transcript::Encode(const Alphabet& alphabet, std::span<const int32_t> live_links, double* output) const {
  const std::span tokens(tokens_.begin() + external_links_.size(), tokens_.end());
  const size_t hypothesis_count = hypothesis_fields_.size() / kHypothesisFieldCount;
  *output++ = static_cast<double>(tokens.size());
  *output++ = static_cast<double>(hypothesis_count);
  *output++ = static_cast<double>(live_links.size());
  const auto encode_link = [external_links = external_links_, first_new_link = first_new_link_](size_t link) {
    return link < external_links.size() ? external_links[link]
                                        : static_cast<int32_t>(first_new_link + (link - external_links.size()));
  };
  HWY_UNROLL(1)
  for (const int32_t link : live_links) *output++ = encode_link(link);
  double* probs = output + kTokenFieldCount - 1;
  for (const Token& token : tokens) {
    output[0] = encode_link(token.previous_link);
    output[1] = token.id;
    output[2] = token.start;
    output[3] = token.end;
    output[4] = token.max_score;
    output += kTokenFieldCount;
  }
  for (size_t i = 0; !alphabet.has_prob_scores() && i < tokens.size(); i += 2) {
    double& first = probs[kTokenFieldCount * i];
    double& second = probs[kTokenFieldCount * std::min(i + 1, tokens.size() - 1)];
    const auto scores = hn::Dup128VecFromValues(kF64, first, second);
    // A log-probability may exceed 0 by the input's tolerance.
    auto values = ExpOfNonPositive(hn::Neg(hn::Abs(scores)));
    const auto is_positive = hn::Gt(scores, hn::Zero(kF64));
    if (!hn::AllFalse(kF64, is_positive)) values = hn::MaskedDivOr(values, is_positive, hn::Set(kF64, 1), values);
    first = hn::GetLane(values);
    second = hn::ExtractLane(values, 1);
  }
  HWY_UNROLL(1)
  for (size_t i = 0; i < hypothesis_fields_.size(); ++i) {
    const double value = hypothesis_fields_[i];
    output[i] = i % kHypothesisFieldCount == 1 ? encode_link(static_cast<int32_t>(value)) : value;
  }
}

std::span<const double> Transcript::GetLiveLinks(const double* encoded) {
  return {encoded + kHeaderLength, static_cast<size_t>(encoded[2])};
}

Status Transcript::Write(const Alphabet& alphabet, Sink& sink) const {
  const size_t length = GetEncodedLength(0);
  TL_TRY(sink.Open(DType::kFloat64, {static_cast<int64_t>(length)}));
  Writer<double> writer(sink, length);
  Encode(alphabet, {}, writer.Begin(0));
  writer.Commit(length);
  return {};
}

}  // namespace tensorlane::ctc
