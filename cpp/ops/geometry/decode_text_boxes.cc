#include "ops/geometry/decode_text_boxes.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/convert.h"
#include "core/scratch_vector.h"
#include "core/tiles.h"
#include "ops/geometry/kernels/probability_map.h"
#include "ops/geometry/min_area_rectangle.h"
#include "ops/geometry/polygon_mean.h"
#include "ops/geometry/reading_order.h"
#include "ops/geometry/regions.h"

namespace tensorlane::geometry {
namespace {

constexpr int kMinShortSide = 3;

struct TextBox {
  RotatedRectangle rectangle;
  double score;
};

// Parallel arrays, in raster order of the regions' first pixels.
struct TextBoxes {
  ScratchVector<TextBox> boxes;
  ScratchVector<TextRegionShape> shapes;
};

// Reads the whole map and sets `mask`. Each tile is compared while it is still in the cache.
template <class T>
const T* ReadAndThreshold(const Source& source, T threshold, uint32_t* mask) {
  const bool is_zero_copy = source.dtype() == GetDType<T>() && source.GetDirectPointer();
  T* copy = is_zero_copy ? nullptr : Allocate<T>(source.count());
  const T* values = is_zero_copy ? static_cast<const T*>(source.GetDirectPointer()) : copy;
  constexpr size_t kTileLength = RoundUp(kTileBytes / sizeof(T), kMaskWordBits);
  auto* float16_tile = source.dtype() == DType::kFloat16 ? Allocate<uint16_t>(kTileLength) : nullptr;
  ForEachTile(source.count(), kTileLength, [&](size_t offset, size_t length) {
    if (float16_tile) {
      Convert(source.Read(offset, length, float16_tile), DType::kFloat16, copy + offset, GetDType<T>(), length);
    } else if (copy) {
      source.Copy(offset, length, copy + offset);
    }
    ThresholdToMask(values + offset, length, threshold, mask + offset / kMaskWordBits);
  });
  return values;
}

// Whether the region's bounding box allows a rectangle with a short side of kMinShortSide. Most noise fails this.
bool MayBeLargeEnough(std::span<const Run> runs, uint32_t first) {
  int32_t begin = runs[first].begin;
  int32_t end = runs[first].end;
  for (uint32_t i = runs[first].next; i != Run::kNone; i = runs[i].next) {
    begin = std::min(begin, runs[i].begin);
    end = std::max(end, runs[i].end);
    if (end - begin > kMinShortSide && runs[i].y - runs[first].y >= kMinShortSide) return true;
  }
  return false;
}

template <class T>
TextBoxes FindTextBoxes(const Source& probabilities, int32_t width, int32_t height, const TextBoxOptions& options) {
  auto* mask = Allocate<uint32_t>(CeilDiv(probabilities.count(), kMaskWordBits));
  // Like NumPy, this rounds `threshold` to T, so that a stored 0.3 does not exceed a threshold of 0.3.
  const T* values = ReadAndThreshold(probabilities, static_cast<T>(options.threshold), mask);
  const std::span<const Run> runs = LabelRegions(mask, width, height);
  RectangleFitter fitter;
  PolygonMean<T> mean(values, width, height);
  TextBoxes found;
  for (uint32_t i = 0; i < runs.size(); ++i) {
    if (runs[i].first != i || !MayBeLargeEnough(runs, i)) continue;
    const RotatedRectangle rectangle = fitter.Fit(runs, i);
    if (std::min(rectangle.width, rectangle.height) < kMinShortSide) continue;
    const double score = mean.Compute(rectangle.GetCorners(0));
    if (score < options.box_threshold) continue;
    found.boxes.append() = {rectangle, score};
    found.shapes.append() = MeasureTextRegion(runs, i, rectangle);
  }
  return found;
}

// The grown corners, clockwise. As in PaddleOCR, the first is the upper one of the two leftmost.
Quad Unclip(const RotatedRectangle& rectangle, double unclip_ratio) {
  const double perimeter = 2 * (rectangle.width + rectangle.height);
  const Quad corners = rectangle.GetCorners(rectangle.width * rectangle.height * unclip_ratio / perimeter);
  size_t first = 0;
  if (corners[1].x < corners[3].x) first = 1;
  if (corners[2].x < corners[0].x) first = 3;
  return {corners[first], corners[(first + 1) % 4], corners[(first + 2) % 4], corners[(first + 3) % 4]};
}

double MapToImage(double coordinate, int32_t map_size, const AxisTransform& axis) {
  const double mapped = axis.MapToImage(coordinate * axis.tensor_size / map_size);
  return std::min<double>(axis.image_size, std::max(0.0, mapped));
}

Status ValidateOptions(const TextBoxOptions& options) {
  TL_REQUIRE(!std::isnan(options.threshold), "threshold must not be NaN, received {}", options.threshold);
  TL_REQUIRE(!std::isnan(options.box_threshold), "boxThreshold must not be NaN, received {}", options.box_threshold);
  TL_REQUIRE(options.unclip_ratio >= 0 && std::isfinite(options.unclip_ratio),
             "unclipRatio must be finite and at least 0, received {}", options.unclip_ratio);
  return {};
}

}  // namespace

Status DecodeTextBoxes(const Source& probabilities, const TextBoxOptions& options, Sink quads, Sink scores) {
  const Dims& shape = probabilities.shape();
  TL_REQUIRE(shape.size() == 2 || (shape.size() == 4 && shape[0] == 1 && shape[1] == 1),
             "probabilities must have shape [1, 1, H, W] or [H, W], received {}", shape);
  TL_TRY(ValidateOptions(options));
  const auto width = static_cast<int32_t>(shape.back());
  const auto height = static_cast<int32_t>(width == 0 ? 0 : shape[shape.size() - 2]);
  const bool is_float64 = probabilities.dtype() == DType::kFloat64;
  const TextBoxes found =
      (is_float64 ? FindTextBoxes<double> : FindTextBoxes<float>)(probabilities, width, height, options);
  const std::span<const SortEntry> order = ComputeReadingOrder({found.shapes.begin(), found.shapes.size()});

  const auto box_count = static_cast<int64_t>(order.size());
  const DType dtype = is_float64 ? DType::kFloat64 : DType::kFloat32;
  TL_TRY(quads.Open(dtype, {box_count, 4, 2}));
  TL_TRY(scores.Open(dtype, {box_count}));
  Writer<double> quad_writer(quads, quads.count());
  Writer<double> score_writer(scores, scores.count());
  double* next_coordinate = quad_writer.Begin(0);
  double* next_score = score_writer.Begin(0);
  const Transform transform = options.transform.value_or(Transform{{1, 0, width, width}, {1, 0, height, height}});
  for (const SortEntry& entry : order) {
    const TextBox& box = found.boxes[entry.index];
    for (const Point corner : Unclip(box.rectangle, options.unclip_ratio)) {
      *next_coordinate++ = MapToImage(corner.x, width, transform.x);
      *next_coordinate++ = MapToImage(corner.y, height, transform.y);
    }
    *next_score++ = box.score;
  }
  quad_writer.Commit(quads.count());
  score_writer.Commit(scores.count());
  return {};
}

}  // namespace tensorlane::geometry
