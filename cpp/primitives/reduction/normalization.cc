#include "primitives/reduction/normalization.h"

#include <cassert>
#include <cmath>

#include "core/copy.h"
#include "core/tiles.h"
#include "core/zeros.h"
#include "primitives/reduction/axis_tiles.h"
#include "primitives/reduction/float_moment_kernels.h"
#include "primitives/reduction/line_map.h"
#include "primitives/reduction/moment_kernels.h"

namespace tensorlane::inline reduction {
namespace {

template <class T>
class LineNormalizer {
 public:
  using Accumulate = void (*)(const LineMatrix<T>&, const LineMoments&);

  LineNormalizer(const NormalizationParams& params, size_t max_line_count, Accumulate accumulate)
      : params_(params), accumulate_(accumulate), is_centered_(params.kind != NormalizationKind::kL2) {
    const size_t capacity = RoundUp(max_line_count, kStripColumns);
    auto* moments = AllocateZeros<double>(3 * capacity);
    moments_ = {is_centered_ ? moments : nullptr, moments + capacity, moments + 2 * capacity};
    T* affine = Allocate<T>(3 * capacity);
    affine_ = {is_centered_ ? affine : nullptr, affine + capacity, affine + 2 * capacity};
  }

  // read_chunk(axis_begin, length) returns a LineMatrix.
  //
  // Shifting by a line's first element bounds the cancellation in the variance by a factor of the line's length. That
  // is negligible for float, whose totals are double; double takes a second pass, shifted by the mean.
  template <class ReadChunk>
  const LineAffine<T>& ComputeAffine(size_t line_count, size_t axis_length, size_t chunk_length, ReadChunk read_chunk) {
    const int pass_count = is_centered_ && sizeof(T) == 8 ? 2 : 1;
    for (int pass = 0; pass < pass_count; ++pass) {
      const double zero = 0;
      if (is_centered_) FillElements(moments_.sums, line_count, &zero, sizeof zero);
      FillElements(moments_.square_sums, line_count, &zero, sizeof zero);
      ForEachTile(axis_length, chunk_length, [&](size_t axis_begin, size_t length) {
        const LineMatrix<T> x = read_chunk(axis_begin, length);
        if (is_centered_ && axis_begin == 0) {
          const size_t line_stride = pass == 0 && x.layout == VectorizationAxis::kRows ? x.length : 1;
          SetShifts(pass == 0 ? x.data : affine_.centers, line_stride, line_count);
        }
        accumulate_(x, moments_);
      });
      ComputeNormalizingAffine(moments_, line_count, axis_length, params_, affine_);
    }
    return affine_;
  }

 private:
  void SetShifts(const T* values, size_t stride, size_t line_count) {
    double* shifts = moments_.shifts;
    for (size_t line = 0; line < line_count; ++line, values += stride) {
      shifts[line] = std::abs(*values) < INFINITY ? *values : 0;
    }
  }

  const NormalizationParams& params_;
  Accumulate accumulate_;
  bool is_centered_;
  LineMoments moments_;
  LineAffine<T> affine_;
};

template <class T>
void WriteNormalized(const Source& x, const ReductionTiling& tiling, const NormalizationParams& params, const Sink& y) {
  AxisReader reader(x, tiling);
  AxisWriter writer(y, tiling, tiling.dtype, tiling.axis_length, tiling.chunk_length);
  auto* accumulate = AccumulateMoments<T>;
  if constexpr (std::is_same_v<T, float>) {
    if (params.kind != NormalizationKind::kMean) accumulate = AccumulateFloatMoments;
  }
  LineNormalizer<T> normalizer(params, tiling.max_line_count(), accumulate);
  ReductionBlock block = tiling.GetFirstBlock();
  const auto read_chunk = [&](size_t begin, size_t length) { return reader.ReadMatrix<T>(block, begin, length); };
  do {
    const auto& affine =
        normalizer.ComputeAffine(block.line_count(), tiling.axis_length, tiling.chunk_length, read_chunk);
    ForEachTile(tiling.axis_length, tiling.chunk_length, [&](size_t axis_begin, size_t length) {
      auto* destination = static_cast<T*>(writer.Begin(block, axis_begin, length));
      ApplyLineAffine(read_chunk(axis_begin, length), affine, destination, writer.stride());
      writer.Commit();
    });
  } while (tiling.AdvanceBlock(block));
}

}  // namespace

Status NormalizeAlongAxis(const Source& x, int32_t axis, const NormalizationParams& params, Sink y) {
  return MapLines(x, axis, y,
                  [&]<class T>(T, const ReductionTiling& tiling) { WriteNormalized<T>(x, tiling, params, y); });
}

template <class T>
void NormalizeLines(const LineMatrix<T>& x, const NormalizationParams& params, T* y) {
  assert(x.line_count > 0 && x.length > 0);
  const ScratchScope scope;
  // AccumulateFloatMoments would add 2 kB to modules that spend little time here.
  LineNormalizer<T> normalizer(params, x.line_count, AccumulateMoments<T>);
  const auto& affine = normalizer.ComputeAffine(x.line_count, x.length, x.length, [&](size_t, size_t) { return x; });
  ApplyLineAffine(x, affine, y, x.stride);
}

template void NormalizeLines(const LineMatrix<float>&, const NormalizationParams&, float*);
template void NormalizeLines(const LineMatrix<double>&, const NormalizationParams&, double*);

}  // namespace tensorlane::inline reduction
