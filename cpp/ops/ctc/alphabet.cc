#include "ops/ctc/alphabet.h"

#include "core/validation.h"
#include "ops/ctc/validation.h"
#include "simd/scalar_math.h"

namespace tensorlane::ctc {

double Alphabet::ConvertScoreToLogProb(double score) const { return has_prob_scores() ? Log(score) : score; }

Expected<Alphabet> ResolveAlphabet(Alphabet alphabet, const char* name, const Dims& shape, bool is_batch) {
  TL_TRY(RequireAtLeast("vocabulary.length", alphabet.class_count, 1));
  TL_ASSIGN_OR_RETURN(blank, ResolveClassIndex("blankIndex", alphabet.blank, alphabet.class_count));
  TL_ASSIGN_OR_RETURN(second_blank,
                      ResolveClassIndex("secondBlankIndex", alphabet.GetSecondBlank(), alphabet.class_count));
  if (is_batch) TL_TRY(RequireBatchShape(name, shape));
  TL_REQUIRE(is_batch || shape.size() == 2 || (shape.size() == 3 && shape[0] == 1),
             "{} must be one sequence, [T, C] or [1, T, C], received shape {}", name, shape);
  TL_REQUIRE(shape.back() == alphabet.class_count,
             "{} must have a class for each of the vocabulary's {} entries, received {} classes in shape {}; "
             "if this is the model's vocabulary, pass classCount: {} to parseVocabulary",
             name, alphabet.class_count, shape.back(), shape, shape.back());
  return Alphabet{alphabet.class_count, blank, second_blank, alphabet.input};
}

}  // namespace tensorlane::ctc
