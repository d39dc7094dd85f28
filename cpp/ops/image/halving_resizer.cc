#include "ops/image/halving_resizer.h"

#include "core/tiles.h"
#include "ops/image/kernels/halve.h"

namespace tensorlane::image {

HalvingResizer::HalvingResizer(PixelReader& reader, size_t max_width)
    : Stage(GetSampledFormat(reader.format()), max_width), reader_(reader) {
  reader.DeferBlending();
}

void HalvingResizer::ReadInto(IndexRange columns, IndexRange rows, uint8_t* output) {
  const size_t stride = format_.GetStride(columns.size());
  ForEachTile(rows.size(), kBandHeight / 2, [&](size_t offset, size_t count) {
    const size_t first_row = 2 * (rows.begin + offset);
    bool is_opaque = true;
    do {
      const Band band = reader_.Read({2 * columns.begin, 2 * columns.end}, {first_row, first_row + 2 * count});
      for (size_t i = 0; i < count; ++i) {
        is_opaque &= AveragePixels(band[2 * i], band[2 * i + 1], reader_.format().pixel_bytes, columns.size(),
                                   output + (offset + i) * stride);
      }
    } while (!is_opaque && reader_.ResumeBlending());
  });
}

HalvingPass::HalvingPass(PixelReader& reader, size_t resized_width, size_t max_width)
    : Stage(GetSampledFormat(reader.format()), max_width), reader_(reader), resized_width_(resized_width) {
  reader.DeferBlending();
}

void HalvingPass::ReadInto(IndexRange columns, IndexRange rows, uint8_t* output) {
  Band band;
  do {
    band = reader_.Read(GetHalvingWindow(columns, resized_width_), rows);
  } while (!HalveColumns({band.data(), rows.size()}, reader_.format().pixel_bytes, columns, resized_width_, output,
                         format_.GetStride(columns.size())) &&
           reader_.ResumeBlending());
}

}  // namespace tensorlane::image
