#include "ops/ctc/search.h"

#include <cstring>

#include "core/copy.h"
#include "ops/ctc/out_of_line.h"
#include "simd/scalar_math.h"

namespace tensorlane::ctc {

inline void Search::AdvanceBestPath(const FrameReader& frames) {
  auto& [frame, log_prob, prob_factor, last_token] = progress_;
  const int32_t id = frames.GetBestClass();
  const double score = frames.GetClassScore(id);
  if (!alphabet_.IsBlank(id)) transcript_.ExtendPath(last_token, frame, id, score);
  if (!alphabet_.has_prob_scores()) {
    log_prob += score;
    return;
  }
  constexpr double kMaxFactor = 1e200;
  const double product = prob_factor * score;
  const bool is_in_range = product > 1 / kMaxFactor && product < kMaxFactor;
  if (!is_in_range) log_prob += Log(prob_factor) + Log(score);
  prob_factor = is_in_range ? product : 1;
}

Status Search::Run(FrameReader& frames, const SequenceRows& rows, size_t sequence) {
  for (size_t row = rows.begin; row < rows.end; ++row, ++progress_.frame_count) {
    frames.Seek(row, rows.read_end);
    if (!frames.IsValidFrame()) return frames.MakeFrameError(sequence, progress_.frame_count);
    if (beam_count_ == 0) {
      AdvanceBestPath(frames);
      continue;
    }
    const FrameClasses classes = frames.FindClasses();
    for (Beam& beam : beams()) TL_TRY(CallOutOfLine([&] { return beam.Advance(classes, progress_.frame_count); }));
    // Collecting whenever the transcript has tripled keeps the cost linear.
    if (transcript_.size() > next_collection_size_) {
      links_.resize(0);
      CollectGarbage(true);
      next_collection_size_ = 3 * transcript_.size() + kTileBytes / 16;
    }
  }
  return {};
}

size_t Search::CountLinks() {
  size_t count = 1;
  for (const Beam& beam : beams()) count += std::size(Hypothesis().links) * beam.hypotheses().size();
  return count;
}

void Search::CollectGarbage(bool is_searching) {
  if (!is_searching) return transcript_.CollectGarbage(links_);
  const size_t root_count = links_.size();
  links_.resize(root_count + CountLinks());
  int32_t* root = links_.begin() + root_count;
  ForEachLink([&](int32_t link) { *root++ = link; });
  transcript_.CollectGarbage(links_);
  root = links_.begin() + root_count;
  ForEachLink([&](int32_t& link) { link = *root++; });
}

size_t Search::PrepareSave() {
  // The next call cannot read the tokens of external links, so it gets a copy of those that may still grow.
  open_tokens_.resize(0);
  ForEachOpenLink([&](int32_t link) { open_tokens_.append() = transcript_.GetToken(link); });
  links_.resize(1 + CountLinks() + open_tokens_.size());
  int32_t* links = links_.begin();
  int32_t last_index = 0;
  int32_t last_link = links[0] = 0;
  const auto export_link = [&](int32_t& link) {
    // A hypothesis's links are usually equal.
    last_index += link != last_link;
    links[last_index] = last_link = link;
    link = last_index;
  };
  ForEachLink(export_link);
  for (Token& token : open_tokens_) export_link(token.previous_link);
  links_.resize(last_index + 1);

  size_t state_bytes = open_tokens_.size() * sizeof(Token);
  TransferState([&](const void*, size_t byte_count) { state_bytes += byte_count; });
  return state_bytes;
}

void Search::Save(void* state) {
  auto* bytes = static_cast<uint8_t*>(state);
  const auto append = [&](const void* source, size_t byte_count) {
    CopyRows(bytes, 0, source, 0, byte_count, 1);
    bytes += byte_count;
  };
  TransferState(append);
  if (open_tokens_.size() > 0) append(open_tokens_.begin(), open_tokens_.size() * sizeof(Token));
}

void Search::Restore(const void* state) {
  const auto* bytes = static_cast<const uint8_t*>(state);
  TransferState([&](void* destination, size_t byte_count) {
    CopyRows(destination, 0, bytes, 0, byte_count, 1);
    bytes += byte_count;
  });
  ForEachOpenLink([&](int32_t& link) {
    Token token;
    std::memcpy(&token, bytes, sizeof(token));
    bytes += sizeof(token);
    link = transcript_.AddToken(token);
  });
}

}  // namespace tensorlane::ctc
