#include "ops/ctc/greedy.h"

#include <cmath>

#include "core/tiles.h"
#include "ops/ctc/greedy_plan.h"
#include "ops/ctc/kernels/collapse.h"
#include "ops/ctc/sequence_iterator.h"
#include "ops/ctc/validation.h"
#include "primitives/reduction/axis_maxima.h"

namespace tensorlane::ctc {
namespace {

constexpr size_t kTileLength = kTileBytes / sizeof(int32_t);

// Writes an int32 result sequentially, in few long writes.
class BufferedWriter {
 public:
  explicit BufferedWriter(const Sink& sink)
      : sink_(sink), buffer_(Allocate<int32_t>(std::min(sink.count(), 2 * kTileLength) + kOverwriteLength)) {}

  // The destination for at most kTileLength elements.
  int32_t* Begin() const { return buffer_ + buffered_count_; }

  [[gnu::always_inline]] void Commit(size_t length) {
    assert(length <= kTileLength);
    buffered_count_ += length;
    if (buffered_count_ >= kTileLength) Flush();
  }

  void Flush() {
    sink_.Write(written_count_, buffered_count_, buffer_);
    written_count_ += buffered_count_;
    buffered_count_ = 0;
  }

  [[gnu::always_inline]] void AppendPadding(size_t count) {
    ForEachTile(count, kTileLength, [&](size_t, size_t length) {
      FillPadding(Begin(), length);
      Commit(length);
    });
  }

 private:
  const Sink& sink_;
  int32_t* buffer_;
  size_t written_count_ = 0;
  size_t buffered_count_ = 0;
};

template <class T>
Status DecodeSequences(const Source& logits, SequenceIterator& sequences, int32_t blank, bool merge_repeated,
                       BufferedWriter& classes, BufferedWriter& lengths) {
  const Dims& shape = logits.shape();
  // A tiling needs at least one line.
  const ReductionTiling tiling({std::max<int64_t>(shape[0] * shape[1], 1), shape[2]}, 1, GetDType<T>(),
                               ReductionTiling::AccessPattern::kOnePass);
  AxisReader reader(logits, tiling);
  AxisMaxima<T> maxima(tiling);
  size_t block_begin = 0;
  size_t block_end = 0;
  bool may_contain_nan = false;
  for (size_t sequence = 0; sequence < static_cast<size_t>(shape[0]); ++sequence) {
    TL_ASSIGN_OR_RETURN(rows, sequences.GetNext());
    size_t token_count = 0;
    int32_t previous_id = blank;
    for (size_t row = rows.begin; row < rows.end;) {
      if (row >= block_end) {
        block_begin = row;
        block_end = std::min(row + tiling.block_outer_count, rows.read_end);
        may_contain_nan = maxima.Find(
            reader, {.outer_begin = row, .outer_count = block_end - row, .inner_begin = 0, .inner_count = 1});
      }
      const size_t length = std::min(std::min(rows.end, block_end) - row, kTileLength);
      for (size_t i = row; may_contain_nan && i < row + length; ++i) {
        TL_REQUIRE(!std::isnan(maxima.maxima()[i - block_begin]),
                   "logits must have no NaN, received one in frame {} of sequence {}", i - rows.begin, sequence);
      }
      const int32_t* path = maxima.indices() + (row - block_begin);
      const size_t count = CollapsePath(path, length, previous_id, blank, merge_repeated, classes.Begin());
      classes.Commit(count);
      token_count += count;
      previous_id = path[length - 1];
      row += length;
    }
    classes.AppendPadding(shape[1] - token_count);
    *lengths.Begin() = static_cast<int32_t>(token_count);
    lengths.Commit(1);
  }
  return {};
}

}  // namespace

Status GreedyDecode(const Source& logits, const std::optional<Source>& sequence_lengths, int32_t blank_index,
                    bool merge_repeated, Sink classes, Sink lengths) {
  const Dims& shape = logits.shape();
  TL_TRY(OpenGreedyResults(shape, sequence_lengths ? &sequence_lengths->shape() : nullptr, classes, lengths));
  TL_ASSIGN_OR_RETURN(blank, ResolveClassIndex("blankIndex", blank_index, shape[2]));
  if (logits.count() == 0 && !sequence_lengths) {
    constexpr int32_t kZero = 0;
    lengths.Fill(0, lengths.count(), &kZero);
    return {};
  }
  SequenceIterator sequences(shape[0], shape[1], shape[2], sequence_lengths);
  BufferedWriter class_writer(classes);
  BufferedWriter length_writer(lengths);
  const auto decode = logits.dtype() == DType::kFloat64 ? DecodeSequences<double> : DecodeSequences<float>;
  TL_TRY(decode(logits, sequences, blank, merge_repeated, class_writer, length_writer));
  class_writer.Flush();
  length_writer.Flush();
  return {};
}

}  // namespace tensorlane::ctc
