#pragma once

#include <cstdint>
#include <optional>

#include "core/dims.h"
#include "core/status.h"

namespace tensorlane::ctc {

enum class InputKind : int32_t { kLogits, kLogProbs, kProbs };

// A recognizer's classes, and the kind of value that it outputs for each.
struct Alphabet {
  int32_t class_count;
  int32_t blank;
  // Another class that counts as the blank.
  std::optional<int32_t> second_blank;
  InputKind input;

  // A class's score in a frame is its probability if that is what the input holds, else its log-probability. Scores
  // order as probabilities do, and an input value reaches the result unrounded.
  bool has_prob_scores() const { return input == InputKind::kProbs; }
  int32_t GetSecondBlank() const { return second_blank.value_or(blank); }
  bool IsBlank(int32_t id) const { return id == blank || id == GetSecondBlank(); }
  double ConvertScoreToLogProb(double score) const;
};

// Validates the blanks and the shape of the argument `name`, and makes negative blank indices positive.
Expected<Alphabet> ResolveAlphabet(Alphabet alphabet, const char* name, const Dims& shape, bool is_batch);

}  // namespace tensorlane::ctc
