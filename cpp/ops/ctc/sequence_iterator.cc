#include "ops/ctc/sequence_iterator.h"

namespace tensorlane::ctc {
namespace {

// A separate read costs about as much as scanning this many elements.
constexpr size_t kElementsPerRead = 512;

}  // namespace

SequenceIterator::SequenceIterator(size_t sequence_count, size_t frame_count, size_t class_count,
                                   const std::optional<Source>& lengths)
    : sequence_count_(sequence_count),
      frame_count_(frame_count),
      reads_ahead_(!lengths || frame_count * class_count <= kElementsPerRead) {
  if (lengths) length_reader_.emplace(*lengths, std::min(sequence_count, kTileLength));
}

Expected<SequenceRows> SequenceIterator::GetNext() {
  const size_t sequence = next_sequence_++;
  size_t length = frame_count_;
  if (length_reader_) {
    if (sequence % kTileLength == 0) {
      lengths_ = length_reader_->Read(sequence, std::min(sequence_count_ - sequence, kTileLength));
    }
    const double value = lengths_[sequence % kTileLength];
    TL_REQUIRE(value >= 0 && value <= frame_count_,
               "sequenceLengths[{}] must be from 0 to {}, the frame count, received {}", sequence, frame_count_, value);
    length = static_cast<size_t>(value);
  }
  const size_t begin = sequence * frame_count_;
  return SequenceRows{begin, begin + length, reads_ahead_ ? sequence_count_ * frame_count_ : begin + length};
}

}  // namespace tensorlane::ctc
