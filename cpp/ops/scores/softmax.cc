#include "ops/scores/softmax.h"

#include "core/copy.h"
#include "core/tiles.h"
#include "ops/scores/kernels/softmax.h"
#include "primitives/reduction/affine_kernels.h"
#include "primitives/reduction/axis_tiles.h"
#include "primitives/reduction/line_map.h"

namespace tensorlane::scores {
namespace {

// Three passes over each block: maxima, sums of exponentials, results. A line that is buffered whole is read once and
// keeps its exponentials; a longer one is read in each pass.
template <class T>
void WriteSoftmax(const Source& source, const ReductionTiling& tiling, bool is_log, const Sink& sink) {
  AxisReader reader(source, tiling);
  AxisWriter writer(sink, tiling, tiling.dtype, tiling.axis_length, tiling.chunk_length);
  const size_t line_capacity = RoundUp(tiling.max_line_count(), kStripColumns);
  auto* totals = Allocate<double>(line_capacity);
  T* maxima = Allocate<T>(3 * line_capacity);
  const LineAffine<T> affine{.centers = is_log ? maxima : nullptr,
                             .residuals = is_log ? maxima + line_capacity : nullptr,
                             .scales = maxima + 2 * line_capacity};

  ReductionBlock block = tiling.GetFirstBlock();
  do {
    ForEachTile(tiling.axis_length, tiling.chunk_length, [&](size_t axis_begin, size_t length) {
      UpdateLineMaxima(reader.ReadMatrix<T>(block, axis_begin, length), axis_begin == 0, maxima);
    });
    const double zero = 0;
    FillElements(totals, RoundUp(block.line_count(), kStripColumns), &zero, sizeof zero);
    for (const bool is_last_pass : {false, true}) {
      if (is_last_pass) ComputeSoftmaxAffine(totals, block.line_count(), affine.scales, affine.residuals);
      ForEachTile(tiling.axis_length, tiling.chunk_length, [&](size_t axis_begin, size_t length) {
        const LineMatrix<T> x = reader.ReadMatrix<T>(block, axis_begin, length);
        auto* y = static_cast<T*>(writer.Begin(block, axis_begin, length));
        if (!is_last_pass || (!is_log && !tiling.buffers_whole_lines())) {
          AccumulateLineExp(x, maxima, totals, y, writer.stride());
        }
        if (!is_last_pass) return;
        const LineMatrix<T> exponentials{y, x.layout, x.line_count, length, writer.stride()};
        ApplyLineAffine(is_log ? x : exponentials, affine, y, writer.stride());
        writer.Commit();
      });
    }
  } while (tiling.AdvanceBlock(block));
}

Status RunSoftmax(const Source& x, int32_t axis, bool is_log, Sink& y) {
  return MapLines(x, axis, y,
                  [&]<class T>(T, const ReductionTiling& tiling) { WriteSoftmax<T>(x, tiling, is_log, y); });
}

}  // namespace

Status Softmax(const Source& x, int32_t axis, Sink y) { return RunSoftmax(x, axis, false, y); }

Status LogSoftmax(const Source& x, int32_t axis, Sink y) { return RunSoftmax(x, axis, true, y); }

}  // namespace tensorlane::scores
