#pragma once

#include <cstddef>
#include <cstdint>

#include "core/source.h"
#include "core/tiles.h"

namespace tensorlane::audio {

// Mono samples: `size` elements of a float tensor, from `offset`. Only a stream's buffer has other elements.
struct Signal {
  explicit Signal(const Source& samples) : Signal(samples, 0, samples.count()) {}
  Signal(const Source& samples, size_t first, size_t count) : source(samples), offset(first), size(count) {
    assert(first + count <= samples.count());
  }

  const Source& source;
  size_t offset;
  size_t size;
};

// Reads a signal as float32, with zeros before and after it.
class SampleReader {
 public:
  SampleReader(const Signal& signal, size_t capacity)
      : signal_(signal), reader_(signal.source, capacity), padded_(Allocate<float>(capacity)) {}

  // Valid until the next read. `count` is at most the capacity.
  const float* Read(int64_t first, size_t count) const;

 private:
  Signal signal_;
  Reader<float> reader_;
  float* padded_;
};

}  // namespace tensorlane::audio
