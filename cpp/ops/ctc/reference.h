// Reference implementations of prefix beam search, hotword matching and forced alignment.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace tensorlane::testing {

using Ids = std::vector<int32_t>;
// For each token: its class, start and end.
using Spans = std::vector<std::array<int32_t, 3>>;
// By frame, then class.
using LogProbs = std::vector<std::vector<double>>;

struct DecodedHypothesis {
  Spans spans;
  double log_prob;
  double score = 0;

  bool operator==(const DecodedHypothesis& other) const {
    return spans == other.spans && std::abs(log_prob - other.log_prob) < 1e-9;
  }
};

inline double ReferenceLogAddExp(double a, double b) {
  return std::min(a, b) == -HUGE_VAL ? std::max(a, b) : std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

inline Spans ComputeSpans(const Ids& path, int32_t blank) {
  Spans spans;
  for (int32_t t = 0; t < std::ssize(path); ++t) {
    if (path[t] == blank) continue;
    if (t == 0 || path[t] != path[t - 1]) spans.push_back({path[t], t, t});
    ++spans.back()[2];
  }
  return spans;
}

// The ASCII characters that lie in a hotword or, if `is_provisional`, in a suffix that is a prefix of one.
inline int CountMatchedCharacters(const std::string& text, const std::vector<std::string>& hotwords,
                                  bool is_provisional) {
  int count = 0;
  auto match_end = text.begin();
  for (auto start = text.begin(); start != text.end(); ++start) {
    for (const std::string& hotword : hotwords) {
      const auto [in_text, in_hotword] = std::mismatch(start, text.end(), hotword.begin(), hotword.end());
      if (in_hotword == hotword.end() || (is_provisional && in_text == text.end())) {
        match_end = std::max(match_end, in_text);
      }
    }
    count += start < match_end;
  }
  return count;
}

struct ReferenceSearch {
  int32_t blank;
  size_t width;
  double min_log_prob;
  Ids allowed_ids{};

  // The alignments of a prefix that end in a blank, or those that end in its last token.
  struct Alignments {
    double log_prob = -HUGE_VAL;
    double best_log_prob = -HUGE_VAL;
    Ids best_path{};
  };
  struct Prefix {
    Ids ids;
    std::array<Alignments, 2> endings;

    double GetLogProb() const { return ReferenceLogAddExp(endings[0].log_prob, endings[1].log_prob); }
  };

  std::vector<Prefix> Advance(const std::vector<Prefix>& beam, const std::vector<double>& frame) const {
    Ids class_ids = allowed_ids;
    if (std::ranges::count(class_ids, blank) == 0) class_ids.push_back(blank);
    double max_log_prob = -HUGE_VAL;
    for (const int32_t id : class_ids) max_log_prob = std::max(max_log_prob, frame[id]);
    std::map<Ids, std::array<Alignments, 2>> endings_by_ids;
    for (const int32_t id : class_ids) {
      if (frame[id] < max_log_prob && (width == 1 || frame[id] < min_log_prob)) continue;
      for (const Prefix& prefix : beam) {
        for (const Alignments& source : prefix.endings) {
          if (source.log_prob == -HUGE_VAL) continue;
          Ids ids = prefix.ids;
          if (id != blank && (source.best_path.empty() || source.best_path.back() != id)) ids.push_back(id);
          Alignments& target = endings_by_ids[ids][id != blank];
          target.log_prob = ReferenceLogAddExp(target.log_prob, source.log_prob + frame[id]);
          if (source.best_log_prob + frame[id] <= target.best_log_prob) continue;
          target = {target.log_prob, source.best_log_prob + frame[id], source.best_path};
          target.best_path.push_back(id);
        }
      }
    }
    std::vector<Prefix> next;
    next.reserve(endings_by_ids.size());
    for (auto& [ids, endings] : endings_by_ids) next.push_back({ids, std::move(endings)});
    std::ranges::sort(next, std::greater(), &Prefix::GetLogProb);
    next.resize(std::min(next.size(), width));
    return next;
  }

  std::vector<DecodedHypothesis> Run(const LogProbs& frames) const {
    std::vector<Prefix> beam{{{}, {Alignments{0, 0}, Alignments{}}}};
    for (const auto& frame : frames) beam = Advance(beam, frame);
    std::vector<DecodedHypothesis> hypotheses;
    hypotheses.reserve(beam.size());
    for (const Prefix& prefix : beam) {
      const Alignments& best = prefix.endings[prefix.endings[1].best_log_prob > prefix.endings[0].best_log_prob];
      hypotheses.push_back({ComputeSpans(best.best_path, blank), prefix.GetLogProb()});
    }
    return hypotheses;
  }
};

// Its log-probability is -Infinity if there are too few frames.
inline DecodedHypothesis ReferenceAlign(const LogProbs& frames, int32_t blank, const Ids& ids) {
  Ids states{blank};
  for (const int32_t id : ids) states.insert(states.end(), {id, blank});
  LogProbs scores(frames.size() + 1, std::vector(states.size(), -HUGE_VAL));
  scores[0][0] = 0;
  const auto find_predecessor = [&](size_t t, size_t state) {
    const size_t max_step = state >= 2 && states[state] != states[state - 2] ? 2 : std::min<size_t>(state, 1);
    return std::max_element(&scores[t][state - max_step], &scores[t][state] + 1) - scores[t].data();
  };
  for (size_t t = 0; t < frames.size(); ++t) {
    for (size_t s = 0; s < states.size(); ++s) {
      scores[t + 1][s] = scores[t][find_predecessor(t, s)] + frames[t][states[s]];
    }
  }
  size_t state = find_predecessor(frames.size(), states.size() - 1);
  const double log_prob = scores.back()[state];
  Ids path(frames.size());
  for (size_t t = frames.size(); t-- > 0; state = find_predecessor(t, state)) path[t] = states[state];
  return {ComputeSpans(path, blank), log_prob};
}

}  // namespace tensorlane::testing
