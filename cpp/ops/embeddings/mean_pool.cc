#include "ops/embeddings/mean_pool.h"

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <utility>

#include "core/region.h"
#include "core/tiles.h"
#include "core/zeros.h"
#include "ops/embeddings/kernels/mean_pool.h"

namespace tensorlane::embeddings {
namespace {

// Sums the unmasked rows of one sequence at a time.
template <class T>
class MeanAccumulator {
 public:
  explicit MeanAccumulator(size_t dimension)
      : dimension_(dimension),
        sums_(AllocateZeros<T>(RoundUp(dimension, kSumBlockLength))),
        totals_(AllocateZeros<double>(RoundUp(dimension, kSumBlockLength))) {}

  // Adds rows [begin, end) of x whose `mask` is non-zero. A null `mask` selects every row.
  void AddRows(const T* x, const uint8_t* mask, size_t begin, size_t end) {
    const T* rows[kMaxSummedRows];
    for (size_t row = begin; row < end;) {
      if (summed_count_ == kMaxSummedRows) Flush();
      size_t count = 0;
      for (; row < end && summed_count_ + count < kMaxSummedRows; ++row) {
        rows[count] = x + row * dimension_;
        count += !mask || mask[row] != 0 ? 1 : 0;
      }
      AccumulateRows<T>({rows, count}, dimension_, sums_);
      summed_count_ += count;
    }
  }

  void FinishSequence(T* means) {
    Flush();
    ExtractMeans(totals_, dimension_, row_count_, means);
    row_count_ = 0;
  }

 private:
  // This bounds the rounding error of `sums_`.
  static constexpr size_t kMaxSummedRows = 64;

  void Flush() {
    FlushSums(sums_, dimension_, totals_);
    row_count_ += std::exchange(summed_count_, 0);
  }

  size_t dimension_;
  T* sums_;
  double* totals_;
  size_t summed_count_ = 0;  // the rows in `sums_`
  size_t row_count_ = 0;     // the rows in `totals_`
};

// A tile is several whole sequences, or some tokens of one.
template <class T>
void WriteMeans(const Source& x, const std::optional<Source>& mask, const Sink& y) {
  const size_t sequence_count = x.shape()[0];
  const size_t token_count = x.shape()[1];
  const size_t dimension = x.shape()[2];
  const size_t max_tile_rows = std::max<size_t>(1, 2 * kTileBytes / sizeof(T) / dimension);
  const size_t tile_tokens = std::min(token_count, max_tile_rows);
  const size_t tile_sequences = std::clamp<size_t>(max_tile_rows / token_count, 1, sequence_count);
  const Reader<T> reader(x, tile_sequences * tile_tokens * dimension);
  std::optional<TileReader> mask_reader;
  if (mask) mask_reader.emplace(*mask, DType::kBool, tile_sequences * tile_tokens);
  MeanAccumulator<T> accumulator(dimension);
  T* means = Allocate<T>(uint64_t{tile_sequences} * dimension + 1);

  ForEachTile(sequence_count, tile_sequences, [&](size_t first_sequence, size_t sequences_in_tile) {
    ForEachTile(token_count, tile_tokens, [&](size_t first_token, size_t tokens_in_tile) {
      const size_t first_row = first_sequence * token_count + first_token;
      size_t row_count = sequences_in_tile * tokens_in_tile;
      const auto* is_selected =
          mask_reader ? static_cast<const uint8_t*>(mask_reader->Read(first_row, row_count)) : nullptr;
      // Trailing padding is not read.
      while (is_selected && row_count > 0 && is_selected[row_count - 1] == 0) --row_count;
      const T* rows = reader.Read(first_row * dimension, row_count * dimension);
      for (size_t i = 0; i < sequences_in_tile; ++i) {
        accumulator.AddRows(rows, is_selected, i * tokens_in_tile, std::min(row_count, (i + 1) * tokens_in_tile));
        if (first_token + tokens_in_tile == token_count) accumulator.FinishSequence(means + i * dimension);
      }
    });
    const ScratchScope scope;
    Region region;
    region.AddAxis(y.count(), first_sequence * dimension, sequences_in_tile * dimension);
    region.Write(y, means, GetDType<T>());
  });
}

}  // namespace

Status MeanPool(const Source& x, const std::optional<Source>& mask, Sink y) {
  assert(IsFloat(x.dtype()));
  const Dims& shape = x.shape();
  TL_REQUIRE(shape.size() == 3, "x must have shape [N, T, D], received {}", shape);
  const Dims mask_shape{shape[0], shape[1]};
  TL_REQUIRE(!mask || mask->shape() == mask_shape, "mask must have shape {}, the first two sizes of x, received {}",
             mask_shape, mask->shape());
  TL_TRY(y.Open(x.dtype(), {shape[0], shape[2]}));
  if (x.count() == 0) {
    const double zero = 0;
    y.Fill(0, y.count(), &zero);
    return {};
  }
  (x.dtype() == DType::kFloat64 ? WriteMeans<double> : WriteMeans<float>)(x, mask, y);
  return {};
}

}  // namespace tensorlane::embeddings
