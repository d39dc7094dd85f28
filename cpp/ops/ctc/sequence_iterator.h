#pragma once

#include <cstddef>
#include <optional>

#include "core/source.h"
#include "core/status.h"
#include "core/tiles.h"

namespace tensorlane::ctc {

// The rows of an [N, T, C] batch that hold one sequence's frames.
struct SequenceRows {
  size_t begin;
  size_t end;
  // How far to read ahead: past `end` only if little padding follows.
  size_t read_end;
};

// Iterates over the sequences of a batch, and validates each one's length.
class SequenceIterator {
 public:
  // `lengths` has passed RequireLengthsShape. Without it, every sequence has `frame_count` frames.
  SequenceIterator(size_t sequence_count, size_t frame_count, size_t class_count, const std::optional<Source>& lengths);

  Expected<SequenceRows> GetNext();

 private:
  static constexpr size_t kTileLength = kTileBytes / sizeof(double);

  size_t sequence_count_;
  size_t frame_count_;
  bool reads_ahead_;
  std::optional<Reader<double>> length_reader_;
  const double* lengths_ = nullptr;
  size_t next_sequence_ = 0;
};

}  // namespace tensorlane::ctc
