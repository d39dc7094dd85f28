#include "ops/scores/top_k.h"

#include "core/tiles.h"
#include "core/validation.h"
#include "ops/scores/line_selector.h"
#include "primitives/reduction/axis_tiles.h"
#include "primitives/reduction/compared_type.h"
#include "primitives/reduction/xor_words.h"

namespace tensorlane::scores {
namespace {

// The XOR pattern that reverses the order of a comparison dtype.
uint64_t GetOrderReversingBits(DType dtype) {
  if (dtype == DType::kInt64) return ~uint64_t{0};
  return dtype == DType::kFloat32 ? 0x8000000080000000 : 0x8000000000000000;
}

// The smallest elements are the largest once their order is reversed.
void WriteTopK(const Source& source, const ReductionTiling& tiling, size_t k, bool largest, const Sink& values,
               const Sink& indices) {
  const size_t element_bytes = GetElementSize(tiling.dtype);
  const LineSelector selector(tiling, k, largest ? NanRank::kHighest : NanRank::kLowest);
  AxisReader reader(source, tiling);
  AxisWriter value_writer(values, tiling, tiling.dtype, k, k);
  AxisWriter index_writer(indices, tiling, DType::kInt32, k, k);
  uint8_t* reversed =
      largest ? nullptr : Allocate<uint8_t>(tiling.max_line_count() * tiling.chunk_length * element_bytes);

  ReductionBlock block = tiling.GetFirstBlock();
  do {
    void* block_values = value_writer.Begin(block, 0, k);
    auto* block_indices = static_cast<int32_t*>(index_writer.Begin(block, 0, k));
    ForEachTile(tiling.axis_length, tiling.chunk_length, [&](size_t axis_begin, size_t length) {
      const void* x = reader.Read(block, axis_begin, length);
      if (reversed) {
        XorWords(x, block.line_count() * length * element_bytes, GetOrderReversingBits(tiling.dtype), reversed);
        x = reversed;
      }
      selector.Select(x, block.line_count(), axis_begin, length, block_values, block_indices);
    });
    if (reversed)
      XorWords(block_values, block.line_count() * k * element_bytes, GetOrderReversingBits(tiling.dtype), block_values);
    value_writer.Commit();
    index_writer.Commit();
  } while (tiling.AdvanceBlock(block));
}

}  // namespace

Status TopK(const Source& x, int32_t k, int32_t axis, bool largest, Sink values, Sink indices) {
  TL_TRY(ResolveAxis(x.shape().size(), &axis));
  Dims shape = x.shape();
  TL_REQUIRE(k >= 0 && k <= shape[axis], "k must be from 0 to {}, the size of axis {}, received {}", shape[axis], axis,
             k);
  shape[axis] = k;
  TL_TRY(values.Open(x.dtype(), shape));
  TL_TRY(indices.Open(DType::kInt32, shape));
  if (values.count() == 0) return {};

  const ReductionTiling tiling(x.shape(), axis, GetComparisonDType(x.dtype()), ReductionTiling::AccessPattern::kRows);
  WriteTopK(x, tiling, k, largest, values, indices);
  return {};
}

}  // namespace tensorlane::scores
