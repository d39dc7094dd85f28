#include "ops/audio/sample_reader.h"

#include <algorithm>

#include "core/copy.h"

namespace tensorlane::audio {

const float* SampleReader::Read(int64_t first, size_t count) const {
  const auto size = static_cast<int64_t>(signal_.size);
  const auto begin = static_cast<size_t>(std::clamp<int64_t>(first, 0, size));
  const auto end = static_cast<size_t>(std::clamp<int64_t>(first + static_cast<int64_t>(count), 0, size));
  const float* samples = reader_.Read(signal_.offset + begin, end - begin);
  if (end - begin == count) return samples;
  const float zero = 0;
  FillElements(padded_, count, &zero, sizeof(zero));
  if (end > begin)
    CopyRows(padded_ + (static_cast<int64_t>(begin) - first), 0, samples, 0, (end - begin) * sizeof(float), 1);
  return padded_;
}

}  // namespace tensorlane::audio
