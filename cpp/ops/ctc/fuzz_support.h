// What the CTC fuzzers share: the JavaScript side of string tables and transcripts.
#pragma once

#include <string>
#include <vector>

#include "ops/ctc/reference.h"
#include "testing/native_host.h"

namespace tensorlane::testing {

using Strings = std::vector<std::string>;

template <class T>
Source AddVector(Call& call, const std::vector<T>& values) {
  return call.AddInput({std::ssize(values)}, values);
}

inline Source AddStringTable(Call& call, const Strings& strings) {
  Ids words(strings.size() + 1, static_cast<int32_t>(sizeof(int32_t) * (strings.size() + 1)));
  std::string bytes;
  for (size_t i = 0; i < strings.size(); ++i) {
    bytes += strings[i];
    words[i + 1] = words[0] + static_cast<int32_t>(bytes.size());
  }
  words.resize(words.size() + CeilDiv(bytes.size(), sizeof(int32_t)));
  std::ranges::copy(bytes, reinterpret_cast<char*>(words.data()) + words[0]);
  return AddVector(call, words);
}

inline Strings ConsumeStrings(FuzzInput& fuzz, int64_t count, int64_t max_length) {
  Strings strings(count);
  for (std::string& text : strings) {
    text.resize(fuzz.ConsumeIntInRange(0, max_length));
    for (char& character : text) character = fuzz.PickValue({'a', 'b', 'a', ' '});
  }
  return strings;
}

inline std::string JoinTokens(const Spans& spans, const Strings& vocabulary) {
  std::string text;
  for (const auto& [id, start, end] : spans) text += vocabulary[id];
  return text;
}

// Returns a transcript's hypotheses. `prefixes` holds the tokens of each link so far.
inline std::vector<DecodedHypothesis> ReadTranscript(const std::vector<double>& data, std::vector<Spans>& prefixes,
                                                     size_t start = 0) {
  const auto read_integer = [&](size_t offset) { return static_cast<int32_t>(data.at(offset)); };
  size_t offset = start + 3 + read_integer(start + 2);
  for (int32_t i = 0; i < read_integer(start); ++i, offset += 5) {
    Spans spans = prefixes.at(read_integer(offset));
    spans.push_back({read_integer(offset + 1), read_integer(offset + 2), read_integer(offset + 3)});
    prefixes.push_back(spans);
  }
  std::vector<DecodedHypothesis> hypotheses;
  for (int32_t i = 0; i < read_integer(start + 1); ++i, offset += 4) {
    hypotheses.push_back({prefixes.at(read_integer(offset + 1)), data[offset + 2], data[offset + 3]});
  }
  return hypotheses;
}

inline std::vector<DecodedHypothesis> ReadTranscript(const Call& call) {
  std::vector<Spans> prefixes(1);
  return ReadTranscript(call.GetResultValues<double>(0), prefixes);
}

}  // namespace tensorlane::testing
