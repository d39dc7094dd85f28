#pragma once

#include <cstdint>
#include <optional>

#include "core/sink.h"
#include "core/source.h"
#include "ops/ctc/alphabet.h"

namespace tensorlane::ctc {

struct SearchOptions {
  int32_t beam_width = 1;
  int32_t n_best = 1;
  double min_token_log_prob = -10;
  double hotword_weight = 2;
  double alpha = 0.5;
  double beta = 1.5;
  double unknown_word_penalty = 23;
};

struct SearchInputs {
  // Valid class ids, as int32.
  std::optional<Source> allowed_ids{};
  // A StringTable. Required with hotwords, a language model or an `n_best` above 1.
  std::optional<Source> vocabulary{};
  // From CompileHotwords and ParseArpa.
  std::optional<Source> hotwords{};
  std::optional<Source> language_model{};
};

// Each writes a Transcript.
Status Decode(const Source& x, const Alphabet& alphabet, const SearchOptions& options, const SearchInputs& inputs,
              Sink result);
Status DecodeBatch(const Source& x, const std::optional<Source>& sequence_lengths, const Alphabet& alphabet,
                   const SearchOptions& options, const SearchInputs& inputs, Sink result);

// Continues a stream, and writes a record of doubles: the offset of a Transcript, the search's state, and that
// Transcript. A record that fits in `buffer_length` doubles is written to the start of `buffer`, which has that length,
// so that the caller can reuse one array. A longer record goes to `overflow`. `previous_record` is absent in the first
// call. `first_new_link` is as in Transcript.
Status DecodeChunk(const Source& frames, const std::optional<Source>& previous_record, int32_t first_new_link,
                   int32_t buffer_length, const Alphabet& alphabet, const SearchOptions& options,
                   const SearchInputs& inputs, Sink buffer, Sink overflow);

}  // namespace tensorlane::ctc
