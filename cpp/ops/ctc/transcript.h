// What a decoder returns to JavaScript: tokens that link to their predecessors, and the hypotheses that end in them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/scratch_vector.h"
#include "core/sink.h"
#include "ops/ctc/alphabet.h"
#include "ops/ctc/constants.h"

namespace tensorlane::ctc {

struct Token {
  // A link is an index among the tokens of a Transcript. Link 0 is the empty text.
  int32_t previous_link = 0;
  int32_t id = kNone;
  int32_t start = 0;
  int32_t end = 0;
  double max_score = 0;
};

class Transcript {
 public:
  Transcript() : Transcript({&kEmptyTextLink, 1}, 1) {}
  // In a stream, JavaScript holds earlier tokens, and numbers them itself. `external_links` has its numbers for this
  // transcript's first links, and the other links are encoded as consecutive numbers from `first_new_link`.
  Transcript(std::span<const double> external_links, int32_t first_new_link)
      : external_links_(external_links), first_new_link_(first_new_link), pinned_count_(external_links.size()) {
    tokens_.reserve(external_links.size() + kTileBytes / 256);
    tokens_.resize(external_links.size());
  }

  size_t size() const { return tokens_.size(); }
  // `link` is not external.
  const Token& GetToken(int32_t link) const { return tokens_[link]; }

  // Returns the token's link.
  int32_t AddToken(const Token& token) {
    if (token.id == kNone) return 0;
    tokens_.append() = token;
    return static_cast<int32_t>(tokens_.size() - 1);
  }

  // Reserves capacity for `count` more tokens, and returns all tokens. EndAppend receives the new size.
  Token* BeginAppend(size_t count) {
    tokens_.resize(tokens_.size() + count);
    return tokens_.begin();
  }
  void EndAppend(size_t size) { tokens_.resize(size); }

  // Updates the last token of a path for a frame in which the path has class `id`, which is not a blank.
  void ExtendPath(Token& last_token, int32_t frame, int32_t id, double score) {
    if (id != last_token.id || frame != last_token.end) last_token = {AddToken(last_token), id, frame, frame, score};
    last_token.end = frame + 1;
    last_token.max_score = std::max(last_token.max_score, score);
  }

  // Removes the unpinned tokens that are unreachable from `roots`, and updates `roots`.
  void CollectGarbage(std::span<int32_t> roots);
  // Exempts the current tokens from later collections.
  void PinTokens() { pinned_count_ = tokens_.size(); }

  // A sequence's hypotheses are added best first.
  void AddHypothesis(size_t sequence, int32_t link, double log_prob, double score);

  // As doubles: the numbers of tokens, hypotheses and live links; `live_links`; each token's previous link, id, start,
  // end and probability; and each hypothesis's sequence, link, log-probability and score.
  size_t GetEncodedLength(size_t live_link_count) const;
  void Encode(const Alphabet& alphabet, std::span<const int32_t> live_links, double* output) const;
  static std::span<const double> GetLiveLinks(const double* encoded);
  // Encodes it as one tensor, with no live links.
  Status Write(const Alphabet& alphabet, Sink& sink) const;

 private:
  static constexpr double kEmptyTextLink = 0;

  std::span<const double> external_links_;
  int32_t first_new_link_;
  size_t pinned_count_;
  ScratchVector<Token> tokens_;
  ScratchVector<int32_t> new_links_;
  ScratchVector<int32_t> live_links_;
  ScratchVector<double> hypothesis_fields_;
};

}  // namespace tensorlane::ctc
