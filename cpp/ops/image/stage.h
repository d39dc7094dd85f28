#pragma once

#include <cstddef>
#include <cstdint>

#include "core/scratch.h"
#include "ops/image/band.h"

namespace tensorlane::image {

// One step of imageToTensor's pipeline, which pulls bands from the previous step. Stages cache state between reads, so
// reading the same columns from top to bottom is fastest.
class Stage {
 public:
  // Returns at most kBandHeight rows, which are valid until the next read.
  virtual Band Read(IndexRange columns, IndexRange rows) = 0;

  // The same, into a buffer of kBandHeight rows whose stride is format().GetStride(columns.size()).
  virtual void ReadInto(IndexRange columns, IndexRange rows, uint8_t* output);

  // Lets the stage return unblended RGBA, for a consumer that checks the alpha of the pixels that it uses.
  virtual void DeferBlending() {}

  // Called by that consumer when it finds a fourth byte below 255. Returns true if it must read the band again.
  virtual bool ResumeBlending() { return false; }

  PixelFormat format() const { return format_; }

 protected:
  // No read is wider than `max_width`.
  Stage(PixelFormat format, size_t max_width)
      : format_(format), buffer_(Allocate<uint8_t>(kBandHeight * format.GetStride(max_width))) {}

  // Implements Read for a stage that overrides ReadInto.
  Band ReadThroughBuffer(IndexRange columns, IndexRange rows);

  PixelFormat format_;
  uint8_t* buffer_;  // one band
};

}  // namespace tensorlane::image
