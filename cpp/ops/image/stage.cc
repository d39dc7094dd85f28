#include "ops/image/stage.h"

#include "core/copy.h"

namespace tensorlane::image {

void Stage::ReadInto(IndexRange columns, IndexRange rows, uint8_t* output) {
  const Band band = Read(columns, rows);
  const size_t stride = format_.GetStride(columns.size());
  for (size_t row = 0; row < rows.size(); ++row) CopyRows(output + row * stride, 0, band[row], 0, stride, 1);
}

Band Stage::ReadThroughBuffer(IndexRange columns, IndexRange rows) {
  ReadInto(columns, rows, buffer_);
  const size_t stride = format_.GetStride(columns.size());
  Band band;
  for (size_t row = 0; row < rows.size(); ++row) band[row] = buffer_ + row * stride;
  return band;
}

}  // namespace tensorlane::image
