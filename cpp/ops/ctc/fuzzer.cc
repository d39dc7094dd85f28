#include <algorithm>
#include <cmath>

#include "ops/ctc/align.h"
#include "ops/ctc/decode.h"
#include "ops/ctc/fuzz_support.h"
#include "ops/ctc/greedy.h"
#include "ops/ctc/hotwords.h"

namespace tensorlane::testing {
namespace {

using ctc::InputKind;

int32_t ConsumeExtremeInteger(FuzzInput& fuzz) {
  return fuzz.PickValue<int32_t>({INT32_MIN, -3, -1, 0, 1, 2, 5, INT32_MAX});
}

template <class T>
void CheckGreedy(FuzzInput& fuzz) {
  const int64_t sequence_count = fuzz.ConsumeIntInRange(0, 4);
  const int64_t frame_count = fuzz.ConsumeIntInRange(0, fuzz.ConsumeBool() ? 6 : 80);
  const int64_t class_count = fuzz.ConsumeIntInRange(1, frame_count > 6 ? 9 : 150);
  const auto x = fuzz.ConsumeValues<T>(sequence_count * frame_count * class_count, fuzz.ConsumeIntInRange(0, 7) == 0);
  const bool is_extreme = fuzz.ConsumeIntInRange(0, 7) == 0;
  const int32_t blank =
      is_extreme ? ConsumeExtremeInteger(fuzz) : fuzz.ConsumeIntInRange(-class_count, class_count - 1);
  const bool merge_repeated = fuzz.ConsumeBool();
  const bool has_lengths = fuzz.ConsumeBool();
  Ids lengths(sequence_count, frame_count);
  for (int32_t& length : lengths) {
    if (has_lengths) length = is_extreme ? ConsumeExtremeInteger(fuzz) : fuzz.ConsumeIntInRange(0, frame_count);
  }

  Call call(fuzz);
  const Source logits = call.AddInput({sequence_count, frame_count, class_count}, x);
  const auto lengths_input = has_lengths ? std::optional(AddVector(call, lengths)) : std::nullopt;
  const bool ok =
      ctc::GreedyDecode(logits, lengths_input, blank, merge_repeated, call.GetOutput(0), call.GetOutput(1)).ok();

  bool is_valid = blank >= -class_count && blank < class_count;
  Ids expected_ids;
  Ids expected_lengths;
  for (int64_t n = 0; n < sequence_count; ++n) {
    is_valid &= lengths[n] >= 0 && lengths[n] <= frame_count;
    for (int64_t t = 0, previous_id = -1; is_valid && t < lengths[n]; ++t) {
      const T* row = &x[(n * frame_count + t) * class_count];
      is_valid = std::none_of(row, row + class_count, [](T value) { return std::isnan(value); });
      const int64_t id = std::max_element(row, row + class_count) - row;
      if (id != (blank + class_count) % class_count && !(merge_repeated && id == previous_id))
        expected_ids.push_back(id);
      previous_id = id;
    }
    expected_lengths.push_back(expected_ids.size() - n * frame_count);
    expected_ids.resize((n + 1) * frame_count, -1);
  }
  TL_CHECK(ok == is_valid);
  TL_CHECK(!ok ||
           (call.GetResultValues<int32_t>(0) == expected_ids && call.GetResultValues<int32_t>(1) == expected_lengths));
}

// Frames with no ties, so that rounding cannot decide what a beam keeps.
struct RecognizerOutput {
  ctc::Alphabet alphabet;
  LogProbs frames;
  std::vector<double> values;

  RecognizerOutput(FuzzInput& fuzz, int64_t frame_count) : frames(frame_count) {
    const int32_t class_count = fuzz.ConsumeIntInRange(2, 4);
    alphabet = {class_count, static_cast<int32_t>(fuzz.ConsumeIntInRange(0, class_count - 1)), std::nullopt,
                static_cast<InputKind>(fuzz.ConsumeIntInRange(0, 2))};
    const double logit_range = fuzz.PickValue({2.0, 12.0});
    for (auto& frame : frames) {
      double log_sum = -HUGE_VAL;
      for (int32_t id = 0; id < class_count; ++id) {
        log_sum = ReferenceLogAddExp(log_sum, frame.emplace_back(fuzz.ConsumeBits() * 0x1p-64 * logit_range));
      }
      for (double& value : frame) {
        values.push_back(alphabet.input == InputKind::kLogits ? value : value - log_sum);
        if (alphabet.has_prob_scores()) values.back() = std::exp(values.back());
        value -= log_sum;
      }
    }
  }

  Source AddFrames(Call& call, int64_t begin, int64_t end) const {
    const int64_t class_count = alphabet.class_count;
    return call.AddInput({end - begin, class_count},
                         std::vector(values.begin() + begin * class_count, values.begin() + end * class_count));
  }
};

Ids CompileHotwords(FuzzInput& fuzz, const Strings& hotwords) {
  Call call(fuzz);
  TL_CHECK(ctc::CompileHotwords(AddStringTable(call, hotwords), call.GetOutput(0)).ok());
  return call.GetResultValues<int32_t>(0);
}

void CheckHotwordAutomaton(FuzzInput& fuzz) {
  const Strings hotwords = ConsumeStrings(fuzz, fuzz.ConsumeIntInRange(0, 4), 6);
  const Ids words = CompileHotwords(fuzz, hotwords);
  const Strings vocabulary = ConsumeStrings(fuzz, 4, 3);
  Call call(fuzz);
  const ctc::HotwordMatcher matcher(words.data(), ctc::StringTable(AddStringTable(call, vocabulary)));
  ctc::HotwordMatch match = matcher.Start();
  std::string text = " ";
  for (int i = 0; i < 10; ++i) {
    const auto id = static_cast<int32_t>(fuzz.ConsumeIntInRange(0, 3));
    text += vocabulary[id];
    match = matcher.Extend(match, id, ctc::kNone);
    TL_CHECK(match.provisional_count == CountMatchedCharacters(text, hotwords, true));
    TL_CHECK(match.complete_count == CountMatchedCharacters(text, hotwords, false));
    TL_CHECK(matcher.CountFinal(match) == CountMatchedCharacters(text + " ", hotwords, false));
  }
}

// The best hypothesis of each trimmed text.
std::vector<DecodedHypothesis> RemoveDuplicateTexts(std::vector<DecodedHypothesis> hypotheses,
                                                    const Strings& vocabulary) {
  Strings texts;
  std::vector<DecodedHypothesis> distinct;
  for (DecodedHypothesis& hypothesis : hypotheses) {
    std::string text = JoinTokens(hypothesis.spans, vocabulary);
    text.erase(0, text.find_first_not_of(' ')).erase(text.find_last_not_of(' ') + 1);
    if (std::ranges::count(texts, text) == 0) distinct.push_back(std::move(hypothesis));
    texts.push_back(text);
  }
  return distinct;
}

void CheckStream(FuzzInput& fuzz) {
  const int64_t frame_count = fuzz.ConsumeIntInRange(0, 12);
  const RecognizerOutput output(fuzz, frame_count);
  const auto width = static_cast<int32_t>(fuzz.ConsumeIntInRange(1, 4));
  const ctc::SearchOptions options{width, width, fuzz.PickValue({-10.0, -2.0}), fuzz.PickValue({2.0, 9.0, -1.0})};
  ReferenceSearch reference{output.alphabet.blank, static_cast<size_t>(width), options.min_token_log_prob};
  const Strings vocabulary = ConsumeStrings(fuzz, output.alphabet.class_count, 2);
  const Strings hotwords = ConsumeStrings(fuzz, width > 1 && fuzz.ConsumeBool() ? 2 : 0, 4);
  const Ids automaton = CompileHotwords(fuzz, hotwords);
  const bool is_restricted = fuzz.ConsumeIntInRange(0, 3) == 0;
  for (int32_t id = 0; id < output.alphabet.class_count; ++id) {
    if (!is_restricted || fuzz.ConsumeBool()) reference.allowed_ids.push_back(id);
  }

  std::vector<double> record;
  std::vector<Spans> prefixes(1);
  std::vector<DecodedHypothesis> actual;
  for (int64_t begin = 0, end = 0; record.empty() || begin < frame_count; begin = end) {
    end = fuzz.ConsumeIntInRange(std::min(begin + 1, frame_count), frame_count);
    Call call(fuzz);
    const Source frames = output.AddFrames(call, begin, end);
    ctc::SearchInputs inputs{.vocabulary = AddStringTable(call, vocabulary)};
    if (is_restricted) inputs.allowed_ids = AddVector(call, reference.allowed_ids);
    if (!hotwords.empty()) inputs.hotwords = AddVector(call, automaton);
    const auto previous_record = record.empty() ? std::nullopt : std::optional(AddVector(call, record));
    const int32_t buffer_length = fuzz.PickValue({0, 4096});
    TL_CHECK(ctc::DecodeChunk(frames, previous_record, prefixes.size(), buffer_length, output.alphabet, options, inputs,
                              call.GetOutput(0), call.GetOutput(1))
                 .ok());
    record = call.GetResultValues<double>(buffer_length > 0 ? 0 : 1);
    actual = ReadTranscript(record, prefixes, static_cast<size_t>(record[0]));
  }
  const std::vector<DecodedHypothesis> unbiased = RemoveDuplicateTexts(reference.Run(output.frames), vocabulary);
  if (hotwords.empty()) return TL_CHECK(actual == unbiased);
  TL_CHECK(RemoveDuplicateTexts(actual, vocabulary) == actual);
  const std::string text = " " + JoinTokens(actual[0].spans, vocabulary) + " ";
  const bool is_matched = CountMatchedCharacters(text, hotwords, false) > 0;
  TL_CHECK(is_matched || options.hotword_weight < 0 || actual[0].log_prob > unbiased[0].log_prob - 1e-9);
}

void CheckAlign(FuzzInput& fuzz) {
  const int64_t frame_count = fuzz.ConsumeIntInRange(0, 70);
  const RecognizerOutput output(fuzz, frame_count);
  const ctc::Alphabet& alphabet = output.alphabet;
  Ids ids(fuzz.ConsumeIntInRange(0, frame_count * 3 / 4 + 1));
  for (int32_t& id : ids)
    id = (alphabet.blank + 1 + fuzz.ConsumeBits() % (alphabet.class_count - 1)) % alphabet.class_count;

  Call call(fuzz);
  const Source x = output.AddFrames(call, 0, frame_count);
  const bool ok = ctc::Align(x, AddVector(call, ids), alphabet, call.GetOutput(0)).ok();
  const DecodedHypothesis expected = ReferenceAlign(output.frames, alphabet.blank, ids);
  TL_CHECK(ok == (expected.log_prob > -HUGE_VAL));
  TL_CHECK(!ok || ReadTranscript(call) == std::vector{expected});
}

// Every call that passes validation gives a transcript with valid links.
template <class T>
void CheckExtremeValues(FuzzInput& fuzz) {
  const Dims shape{fuzz.ConsumeIntInRange(0, 2), fuzz.ConsumeIntInRange(0, 5), fuzz.ConsumeIntInRange(0, 3)};
  const T max_value = std::numeric_limits<T>::max();
  const bool has_invalid_values = fuzz.ConsumeIntInRange(0, 7) == 0;
  std::vector<T> values(shape.Count());
  for (T& value : values) {
    value = has_invalid_values ? fuzz.PickValue<T>({NAN, INFINITY, max_value, 1})
                               : fuzz.PickValue<T>({0, 0, 0.0005, -1, -max_value, -INFINITY});
  }
  const auto perturb = [&](int32_t value) {
    return fuzz.ConsumeIntInRange(0, 7) > 0 ? value : ConsumeExtremeInteger(fuzz);
  };
  const ctc::Alphabet alphabet{std::max(0, perturb(shape[2])), perturb(0), perturb(fuzz.PickValue({0, -1})),
                               static_cast<InputKind>(fuzz.ConsumeIntInRange(0, 2))};
  const ctc::SearchOptions options{perturb(fuzz.PickValue({1, 3, INT32_MAX})), perturb(1),
                                   fuzz.PickValue<double>({-HUGE_VAL, -HUGE_VAL, -1e300, -1, 1e300, NAN})};
  const Ids automaton = CompileHotwords(fuzz, {"ab"});

  Call call(fuzz);
  const Source x = call.AddInput(shape, values);
  ctc::SearchInputs inputs{.vocabulary = AddStringTable(call, {"", "a", "b"})};
  if (options.beam_width > 1 && fuzz.ConsumeBool()) inputs.hotwords = AddVector(call, automaton);
  const Status status = shape[0] == 1 && fuzz.ConsumeBool()
                            ? ctc::Align(x, AddVector(call, Ids{perturb(1), perturb(1)}), alphabet, call.GetOutput(0))
                            : ctc::DecodeBatch(x, std::nullopt, alphabet, options, inputs, call.GetOutput(0));
  if (!status.ok()) return;
  const auto hypotheses = ReadTranscript(call);
  TL_CHECK(std::ssize(hypotheses) >= shape[0]);
  for (const DecodedHypothesis& hypothesis : hypotheses) TL_CHECK(!std::isnan(hypothesis.log_prob));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  FuzzInput fuzz(data, size);
  fuzz.PickValue({CheckGreedy<float>, CheckGreedy<double>, CheckHotwordAutomaton, CheckStream, CheckStream, CheckAlign,
                  CheckExtremeValues<float>, CheckExtremeValues<double>})(fuzz);
  return 0;
}

}  // namespace tensorlane::testing
