#include "ops/geometry/warp_image.h"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "core/scratch.h"
#include "core/validation.h"
#include "ops/geometry/homography.h"

namespace tensorlane::geometry {
namespace {

// The result is computed in blocks of at most this size, each of which is split into tiles.
constexpr int64_t kMaxBlockBytes = int64_t{16} * kTileBytes;
constexpr int64_t kMaxBlockWidth = kTileBytes / 16;
// The scratch for one tile's footprint.
constexpr int64_t kMaxFootprintBytes = int64_t{8} * kTileBytes;

// Costs in bytes of a contiguous copy that takes as long, as in WarpSource::ReadCost.
constexpr int64_t kTileCostBytes = 8192;
constexpr int64_t kTileRowCostBytes = 512;
// A tile whose footprint costs less than this per result pixel is dominated by sampling, and is not worth splitting.
constexpr int64_t kNegligibleCostBytesPerPixel = 8;

// The distance in pixels by which a position may move when a map is treated as affine.
constexpr double kMaxAffineError = 1.0 / (1 << kPositionFractionBits);

struct WarpPlan {
  HomographyPair maps;
  int64_t width;
  int64_t height;
};

// `size`, or by default the length of the longer of two opposite edges, rounded down.
Expected<int64_t> ResolveSize(const char* name, std::optional<int32_t> size, Point edge, Point opposite_edge) {
  if (size) return *size;
  const double length = std::floor(std::sqrt(std::max(Dot(edge, edge), Dot(opposite_edge, opposite_edge))));
  TL_REQUIRE(length <= INT32_MAX, "the {} of quad must be within the range of int32, received {}", name, length);
  return std::max<int64_t>(1, static_cast<int64_t>(length));
}

Expected<WarpPlan> PlanQuad(const Source& source, const WarpOptions& options) {
  TL_REQUIRE((source.shape() == Dims{4, 2}), "quad must have shape [4, 2], received {}", source.shape());
  TL_ASSIGN_OR_RETURN(values, ReadFiniteValues("quad", source));
  Quad quad;
  for (size_t i = 0; i < 4; ++i) quad[i] = {values[2 * i], values[2 * i + 1]};
  TL_ASSIGN_OR_RETURN(width, ResolveSize("width", options.width, quad[1] - quad[0], quad[2] - quad[3]));
  TL_ASSIGN_OR_RETURN(height, ResolveSize("height", options.height, quad[3] - quad[0], quad[2] - quad[1]));
  const auto maps = MapQuadToRectangle(quad, static_cast<double>(width), static_cast<double>(height));
  TL_REQUIRE(maps, "quad must not have three collinear corners, received [[{}, {}], [{}, {}], [{}, {}], [{}, {}]]",
             values[0], values[1], values[2], values[3], values[4], values[5], values[6], values[7]);
  return WarpPlan{*maps, width, height};
}

Expected<WarpPlan> PlanWarp(const ImageLayout& layout, const Source& mapping, const WarpOptions& options) {
  TL_TRY(RequireAtLeast("width", options.width.value_or(1), 1));
  TL_TRY(RequireAtLeast("height", options.height.value_or(1), 1));
  TL_REQUIRE(options.pad_value >= 0 && options.pad_value <= 255, "padValue must be from 0 to 255, received {}",
             options.pad_value);
  TL_REQUIRE(options.border == WarpBorder::kConstant || (layout.width > 0 && layout.height > 0),
             "image must have at least one pixel with border \"replicate\", received {} x {}", layout.width,
             layout.height);
  if (options.mapping == WarpMapping::kQuad) return PlanQuad(mapping, options);
  assert(options.width && options.height);
  TL_ASSIGN_OR_RETURN(maps, ReadMatrix(mapping));
  return WarpPlan{maps, options.width.value_or(1), options.height.value_or(1)};
}

// Selects the cheapest way to compute positions. It may replace `map` with an affine one that is as accurate, because
// the corners of a parallelogram in float32 give a map that is projective by their rounding errors.
PositionMode SelectPositionMode(Homography& map, double width, double height) {
  auto& m = map.m;
  // The kernels compute whole groups of pixels.
  const double right = width + 3;
  double max_deviation = 0;
  for (const Point corner : {Point{0, 0}, Point{right, 0}, Point{0, height}, Point{right, height}}) {
    const auto multiply_row = [&](int i) { return m[i][0] * corner.x + m[i][1] * corner.y + m[i][2]; };
    const double ratio = multiply_row(2) / m[2][2];
    const double coordinate = (std::abs(multiply_row(0)) + std::abs(multiply_row(1))) / std::abs(multiply_row(2));
    // The corners bound the other positions if the horizon is well outside the result.
    if (!(ratio > 0x1p-10 && ratio < 0x1p10 && coordinate < kMaxPositionExtent / 2.0)) return PositionMode::kClamped;
    max_deviation = std::max(max_deviation, std::abs(ratio - 1));
  }
  // Without its perspective, a position moves by its distance from the first pixel's times the deviation.
  const Point origin{m[0][2] / m[2][2], m[1][2] / m[2][2]};
  Homography affine{{{0, 0, origin.x}, {0, 0, origin.y}, {0, 0, 1}}};
  double max_distance = 0;
  for (int i = 0; i < 2; ++i) {
    for (int j = 0; j < 2; ++j) affine.m[i][j] = (m[i][j] - affine.m[i][2] * m[2][j]) / m[2][2];
    max_distance = std::max(max_distance, std::abs(affine.m[i][0]) * right + std::abs(affine.m[i][1]) * height);
  }
  if (max_distance * max_deviation > kMaxAffineError * (1 - max_deviation)) return PositionMode::kProjective;
  map = affine;
  return PositionMode::kAffine;
}

// Splits a block of the result into tiles whose footprints are small and cheap to read, and computes them.
class BlockWarper {
 public:
  // `destination` is the first pixel of `block`.
  BlockWarper(const WarpKernelParams& params, const WarpSource& source, const PixelBox& block, uint8_t* destination,
              size_t stride_bytes)
      : params_(params), source_(source), block_(block), destination_(destination), stride_bytes_(stride_bytes) {}

  void Run() const { SplitAndWarp(PlanTile(block_)); }

 private:
  struct Tile {
    PixelBox box;
    Footprint footprint;
    int64_t cost_bytes;
    bool is_oversized;
  };

  Footprint ComputeFootprint(const PixelBox& box) const {
    // Covers the rounding errors of the kernel's positions.
    constexpr double kMargin = 4.0 / (1 << kPositionFractionBits);
    // Beyond these bounds, every tap with a non-zero weight is in the border.
    const Point lower_limit{-2, -2};
    const Point upper_limit{params_.layout.width + 1.0, params_.layout.height + 1.0};
    const auto& m = params_.result_to_image.m;
    Point low = upper_limit;
    Point high = lower_limit;
    int sign_sum = 0;
    for (int corner = 0; corner < 4; ++corner) {
      const auto column = static_cast<double>(corner % 2 == 0 ? box.x.begin : box.x.end - 1);
      const auto row = static_cast<double>(corner < 2 ? box.y.begin : box.y.end - 1);
      const auto multiply_row = [&](int i) { return m[i][0] * column + (m[i][1] * row + m[i][2]); };
      const double w = multiply_row(2);
      const Point position = Point{multiply_row(0), multiply_row(1)} * (1 / w);
      // As in the kernel, NaN becomes the lower limit.
      const auto clamp = [&](double margin) {
        return Point{std::min(upper_limit.x, std::max(lower_limit.x, position.x + margin)),
                     std::min(upper_limit.y, std::max(lower_limit.y, position.y + margin))};
      };
      low = {std::min(low.x, clamp(-kMargin).x), std::min(low.y, clamp(-kMargin).y)};
      high = {std::max(high.x, clamp(kMargin).x), std::max(high.y, clamp(kMargin).y)};
      sign_sum += static_cast<int>(w > 0) - static_cast<int>(w < 0);
    }
    // The corners bound the other positions unless the horizon, where w is 0, crosses the tile.
    if (std::abs(sign_sum) != 4 && box.x.size() * box.y.size() > 1) {
      low = lower_limit;
      high = upper_limit;
    }
    const int radius = params_.filter == WarpFilter::kCubic ? 2 : 1;
    const auto get_taps = [&](double min_position, double max_position) {
      return Range{static_cast<int64_t>(std::floor(min_position)) - radius + 1,
                   static_cast<int64_t>(std::floor(max_position + kMargin)) + radius + 1};
    };
    return {low, high, {get_taps(low.x, high.x), get_taps(low.y, high.y)}};
  }

  Tile PlanTile(const PixelBox& box) const {
    const Footprint footprint = ComputeFootprint(box);
    const auto read_cost = source_.EstimateReadCost(footprint.box);
    return {box, footprint, kTileCostBytes + box.y.size() * kTileRowCostBytes + read_cost.equivalent_bytes,
            read_cost.scratch_bytes > kMaxFootprintBytes ||
                std::max(footprint.box.x.size(), footprint.box.y.size()) > kMaxPositionExtent};
  }

  struct Split {
    Tile halves[2];
    int64_t cost_bytes = INT64_MAX;
  };

  // Replaces `best` if halving `box` along `axis` is cheaper.
  void ConsiderSplit(const PixelBox& box, Range PixelBox::* axis, Split& best) const {
    if ((box.*axis).size() < 2) return;
    PixelBox first = box;
    PixelBox second = box;
    (first.*axis).end = (second.*axis).begin = (box.*axis).begin + (box.*axis).size() / 2;
    Split split{{PlanTile(first), PlanTile(second)}};
    split.cost_bytes = split.halves[0].cost_bytes + split.halves[1].cost_bytes;
    if (split.cost_bytes < best.cost_bytes) best = split;
  }

  // NOLINTNEXTLINE(misc-no-recursion): each level halves a block, so the depth is at most 22.
  void SplitAndWarp(const Tile& tile) const {
    const PixelBox& box = tile.box;
    const int64_t pixel_count = box.x.size() * box.y.size();
    const bool is_costly = tile.cost_bytes > 4 * kTileCostBytes + pixel_count * kNegligibleCostBytesPerPixel;
    if (pixel_count > 1 && (tile.is_oversized || is_costly)) {
      Split best{};
      ConsiderSplit(box, &PixelBox::y, best);
      ConsiderSplit(box, &PixelBox::x, best);
      if (tile.is_oversized || best.cost_bytes < tile.cost_bytes) {
        for (const Tile& half : best.halves) SplitAndWarp(half);
        return;
      }
    }
    const ScratchScope scope;
    uint8_t* first_pixel = destination_ + (box.y.begin - block_.y.begin) * stride_bytes_ +
                           (box.x.begin - block_.x.begin) * params_.layout.channel_count;
    const uint8_t* block_end =
        destination_ + (block_.y.size() - 1) * stride_bytes_ + block_.x.size() * params_.layout.channel_count;
    WarpTile(params_, box, tile.footprint, source_.Read(tile.footprint.box), first_pixel, stride_bytes_, block_end);
  }

  const WarpKernelParams& params_;
  const WarpSource& source_;
  PixelBox block_;
  uint8_t* destination_;
  size_t stride_bytes_;
};

}  // namespace

Status WarpImage(const Source& pixels, const ImageLayout& layout, const Source& mapping, const WarpOptions& options,
                 Sink result, Sink result_matrix) {
  TL_ASSIGN_OR_RETURN(plan, PlanWarp(layout, mapping, options));
  const int64_t pixel_bytes = layout.channel_count;
  TL_TRY(result.Open(DType::kUint8, {plan.height, plan.width, pixel_bytes}));
  TL_TRY(result_matrix.Open(DType::kFloat64, {3, 3}));
  result_matrix.Write(0, 9, plan.maps.forward.m);

  Homography map = plan.maps.inverse;
  const PositionMode mode = SelectPositionMode(map, static_cast<double>(plan.width), static_cast<double>(plan.height));
  const WarpKernelParams params{map, mode, layout, options.filter};
  const WarpSource source(pixels, layout, options.border, options.pad_value);
  const int64_t block_width = std::min(plan.width, kMaxBlockWidth);
  const int64_t block_height = std::min(plan.height, kMaxBlockBytes / (block_width * pixel_bytes));
  const size_t stride_bytes = plan.width * pixel_bytes;
  auto* buffer = result.GetDirectPointer() ? nullptr : Allocate<uint8_t>(block_height * block_width * pixel_bytes);
  for (int64_t y = 0; y < plan.height; y += block_height) {
    for (int64_t x = 0; x < plan.width; x += block_width) {
      const PixelBox block{{x, std::min(x + block_width, plan.width)}, {y, std::min(y + block_height, plan.height)}};
      const size_t offset = y * stride_bytes + x * pixel_bytes;
      const size_t row_bytes = block.x.size() * pixel_bytes;
      auto* destination = buffer ? buffer : static_cast<uint8_t*>(result.GetDirectPointer(offset));
      BlockWarper(params, source, block, destination, buffer ? row_bytes : stride_bytes).Run();
      if (buffer) result.Write(offset, row_bytes, buffer, block.y.size(), stride_bytes);
    }
  }
  return {};
}

}  // namespace tensorlane::geometry
