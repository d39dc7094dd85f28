#include "ops/scores/sigmoid.h"

#include <algorithm>
#include <cassert>

#include "core/tiles.h"
#include "ops/scores/kernels/sigmoid.h"

namespace tensorlane::scores {
namespace {

template <class T>
void WriteSigmoid(const Source& x, const Sink& y) {
  const size_t tile_length = std::min(x.count(), kTileBytes / sizeof(T));
  const Reader<T> reader(x, tile_length);
  Writer<T> writer(y, tile_length);
  ForEachTile(x.count(), tile_length, [&](size_t offset, size_t length) {
    ApplySigmoid(reader.Read(offset, length), length, writer.Begin(offset));
    writer.Commit(length);
  });
}

}  // namespace

Status Sigmoid(const Source& x, Sink y) {
  assert(IsFloat(x.dtype()));
  TL_TRY(y.Open(x.dtype(), x.shape()));
  (x.dtype() == DType::kFloat64 ? WriteSigmoid<double> : WriteSigmoid<float>)(x, y);
  return {};
}

}  // namespace tensorlane::scores
