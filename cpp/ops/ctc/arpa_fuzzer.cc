#include <map>
#include <numbers>
#include <optional>
#include <sstream>

#include "ops/ctc/arpa.h"
#include "ops/ctc/decode.h"
#include "ops/ctc/fuzz_support.h"
#include "ops/ctc/language_model.h"

namespace tensorlane::testing {
namespace {

struct ReferenceModel {
  size_t order;
  // The log10 probability and back-off of each n-gram.
  std::map<Strings, std::pair<double, double>> ngrams;

  bool IsKnown(const std::string& word) const { return word != "<unk>" && ngrams.contains({word}); }

  double ScoreNgram(const Strings& ngram) const {
    if (ngrams.contains(ngram)) return ngrams.at(ngram).first;
    if (ngram.size() == 1) return -100;
    const auto context = ngrams.find({ngram.begin(), ngram.end() - 1});
    return (context == ngrams.end() ? 0 : context->second.second) + ScoreNgram({ngram.begin() + 1, ngram.end()});
  }

  double ScoreWords(Strings words) const {
    words.emplace_back("</s>");
    Strings ngram{"<s>"};
    double log10_prob = 0;
    for (const std::string& word : words) {
      ngram.push_back(IsKnown(word) ? word : "<unk>");
      if (ngram.size() > order) ngram.erase(ngram.begin());
      log10_prob += ScoreNgram(ngram);
    }
    return log10_prob * std::numbers::ln10;
  }
};

std::string ConsumeWord(FuzzInput& fuzz) {
  return fuzz.PickValue({"a", "b", "ab", "<s>", "</s>", "<unk>", "aab", "abababab", "\\a", "-1", "a\bb", "\xE7\x8C\xAB",
                         "aaaaaaaabbbbbbbba"});
}

// Fills `model`, and returns its file.
std::string ConsumeArpaFile(FuzzInput& fuzz, ReferenceModel& model) {
  const std::string newline = fuzz.PickValue({"\n", "\r\n", " \n\n"});
  const std::string separator = fuzz.PickValue({"\t", " ", " \t "});
  const auto consume_number = [&](double& value) {
    const std::string text =
        fuzz.PickValue({"-1.5", "-0.123456789012", "0", "-12.25", "-2.5e-1", "-.75", "-3.", "-1E1"});
    value = std::stod(text);
    return text;
  };
  std::string header = fuzz.PickValue({"", "\xEF\xBB\xBF", "# comment\n\n"}) + ("\\data\\" + newline);
  std::string sections;
  model.order = fuzz.ConsumeIntInRange(1, 6);
  for (size_t order = 1; order <= model.order; ++order) {
    sections += "\\" + std::to_string(order) + "-grams:" + newline;
    size_t count = 0;
    for (int64_t attempts = fuzz.ConsumeIntInRange(0, 14); attempts > 0; --attempts) {
      Strings ngram(order);
      for (std::string& word : ngram) word = ConsumeWord(fuzz);
      const auto is_unigram = [&](const std::string& word) { return model.ngrams.contains({word}); };
      if (model.ngrams.contains(ngram) || (order > 1 && !std::ranges::all_of(ngram, is_unigram))) continue;
      auto& [log10_prob, backoff] = model.ngrams[ngram];
      sections += consume_number(log10_prob);
      for (const std::string& word : ngram) sections += separator + word;
      if (fuzz.ConsumeBool()) sections += separator + consume_number(backoff);
      sections += newline;
      ++count;
    }
    header += "ngram " + std::to_string(order) + "=" + std::to_string(count) + newline;
  }
  return header + sections + "\\end\\" + (fuzz.ConsumeBool() ? newline : "");
}

std::optional<Ids> Parse(FuzzInput& fuzz, const std::string& file) {
  const std::vector<uint8_t> bytes(file.begin(), file.end());
  std::vector<uint8_t> trie;
  int32_t length = 0;
  {
    Call call(fuzz);
    if (!ctc::PlanArpa(AddVector(call, bytes), call.GetOutput(0), call.GetOutput(1)).ok()) return std::nullopt;
    trie = call.GetResultValues<uint8_t>(0);
    length = call.GetResultValues<int32_t>(1)[0];
  }
  Call call(fuzz);
  if (!ctc::ParseArpa(AddVector(call, bytes), AddVector(call, trie), call.GetOutput(0)).ok()) return std::nullopt;
  TL_CHECK(call.GetResultShape(0)[0] == length);
  return call.GetResultValues<int32_t>(0);
}

double ScoreWords(FuzzInput& fuzz, const Ids& model, const Strings& words) {
  Call call(fuzz);
  TL_CHECK(ctc::ScoreWords(AddVector(call, model), AddStringTable(call, words), call.GetOutput(0)).ok());
  return call.GetResultValues<double>(0)[0];
}

void CheckFusedScores(FuzzInput& fuzz, const Ids& model, const ReferenceModel& reference) {
  const Strings vocabulary = ConsumeStrings(fuzz, 4, 3);
  std::vector<double> logits(vocabulary.size() * fuzz.ConsumeIntInRange(0, 6));
  for (double& logit : logits) logit = static_cast<double>(fuzz.ConsumeBits() % 4096) / 1024;
  const ctc::SearchOptions options{.beam_width = 3,
                                   .n_best = 3,
                                   .alpha = fuzz.PickValue({0.5, 0.0, -1.0}),
                                   .unknown_word_penalty = fuzz.PickValue({23.0, -2.0})};
  Call call(fuzz);
  const Source x = call.AddInput({std::ssize(logits) / 4, 4}, logits);
  const ctc::SearchInputs inputs{.vocabulary = AddStringTable(call, vocabulary),
                                 .language_model = AddVector(call, model)};
  TL_CHECK(ctc::Decode(x, {4, 0, std::nullopt, ctc::InputKind::kLogits}, options, inputs, call.GetOutput(0)).ok());
  for (const auto& [spans, log_prob, score] : ReadTranscript(call)) {
    std::istringstream text(JoinTokens(spans, vocabulary));
    Strings words;
    double expected = log_prob;
    for (std::string word; text >> word; words.push_back(word)) {
      expected += options.beta - (reference.IsKnown(word) ? 0 : options.alpha * options.unknown_word_penalty);
    }
    TL_CHECK(std::abs(expected + options.alpha * reference.ScoreWords(words) - score) < 1e-4);
  }
}

void CheckValidFile(FuzzInput& fuzz) {
  ReferenceModel reference{};
  const std::optional<Ids> model = Parse(fuzz, ConsumeArpaFile(fuzz, reference));
  if (!model) Fail("a valid file parses", __FILE__, __LINE__);
  Strings words(fuzz.ConsumeIntInRange(0, 7));
  for (std::string& word : words) word = ConsumeWord(fuzz);
  TL_CHECK(std::abs(ScoreWords(fuzz, *model, words) - reference.ScoreWords(words)) < 1e-4);
  if (fuzz.ConsumeBool()) CheckFusedScores(fuzz, *model, reference);
}

// A damaged file is rejected, or gives a model with finite scores.
void CheckDamagedFile(FuzzInput& fuzz) {
  struct Edit {
    size_t offset;
    size_t erased_count;
    std::string insertion;
  };
  std::vector<Edit> edits(fuzz.ConsumeIntInRange(1, 3));
  for (auto& [offset, erased_count, insertion] : edits) {
    offset = fuzz.ConsumeIntInRange(0, 65535);
    erased_count = fuzz.PickValue({0, 1, 1, 9, 65535});
    insertion = fuzz.ConsumeBool()
                    ? std::string(fuzz.PickValue({1, 1, 1, 700}), static_cast<char>(fuzz.ConsumeIntInRange(0, 255)))
                    : fuzz.PickValue({"", "\n", "e999", "-infinity", "nan", "9999999", "\n\\end\\\n"});
  }
  ReferenceModel reference{};
  std::string file = ConsumeArpaFile(fuzz, reference);
  for (const auto& [offset, erased_count, insertion] : edits)
    file.replace(offset % (file.size() + 1), erased_count, insertion);
  const std::optional<Ids> model = Parse(fuzz, file);
  TL_CHECK(!model || std::isfinite(ScoreWords(fuzz, *model, {"a", "b", "ab", "zz"})));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  FuzzInput fuzz(data, size);
  fuzz.PickValue({CheckValidFile, CheckDamagedFile})(fuzz);
  return 0;
}

}  // namespace tensorlane::testing
