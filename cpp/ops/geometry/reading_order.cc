#include "ops/geometry/reading_order.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/scratch.h"

namespace tensorlane::geometry {
namespace {

// The slope of a page that is rotated by 17 degrees: the supported 15, and a margin.
constexpr double kMaxSlopeCorrection = 0.3;
// The search for the page's slope tries at most this many candidates on each side of the first estimate.
constexpr int kMaxSearchStepCount = 64;
// The log-likelihood that a fully aligned region adds to a candidate slope.
constexpr double kMaxAlignmentWeight = 3;
// Regions share a line if the central parts of their heights overlap. This is that part, as a fraction.
constexpr double kCoreHeightFraction = 0.8;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

using Regions = std::span<const TextRegionShape>;

void SortByKey(std::span<SortEntry> entries) {
  std::ranges::sort(entries, [](const SortEntry& a, const SortEntry& b) {
    return a.key < b.key || (a.key == b.key && a.index < b.index);
  });
}

// Fills `entries` with get_key(region) for each region, in ascending order.
template <class GetKey>
void SortRegions(Regions regions, std::span<SortEntry> entries, GetKey get_key) {
  for (uint32_t i = 0; i < regions.size(); ++i) entries[i] = {get_key(regions[i]), i};
  SortByKey(entries);
}

// The y at which a line of `slope` through the region's centroid crosses x = 0.
double GetIntercept(const TextRegionShape& region, double slope) {
  return region.centroid.y - slope * region.centroid.x;
}

struct SlopeEstimate {
  double slope;
  double error;
};

// The median of the regions' own slopes, weighted by their precision.
SlopeEstimate EstimateSlopeFromShapes(Regions regions, std::span<SortEntry> entries) {
  SortRegions(regions, entries, [](const TextRegionShape& region) { return region.slope; });
  double total_weight = 0;
  double squared_weights = 0;
  double min_error = kInfinity;
  for (const TextRegionShape& region : regions) {
    total_weight += 1 / region.slope_error;
    squared_weights += 1 / (region.slope_error * region.slope_error);
    min_error = std::min(min_error, region.slope_error);
  }
  size_t median = 0;
  for (double weight = 0; median + 1 < entries.size(); ++median) {
    weight += 1 / regions[entries[median].index].slope_error;
    if (2 * weight >= total_weight) break;
  }
  // Regions of one page have correlated errors, so averaging reduces the error only so far.
  return {entries[median].key, std::max(1 / std::sqrt(squared_weights), min_error / 2)};
}

// On a page photographed at an angle, lines converge, so their slope is linear in their intercept. If a weighted
// regression shows that clearly, this moves the centroids and slopes of `regions` so that lines are parallel.
bool CorrectPerspective(std::span<TextRegionShape> regions, double slope) {
  constexpr double kMinInlierCount = 6;
  constexpr double kMinSignificance = 3;         // in standard errors
  constexpr double kMinResidualVariance = 0.25;  // in units of a region's `slope_error` squared
  const auto get_weight = [&](const TextRegionShape& region) {
    const bool is_inlier = std::abs(region.slope - slope) < kMaxSlopeCorrection;
    return is_inlier ? 1 / (region.slope_error * region.slope_error) : 0;
  };
  // Each sample is an intercept and a slope.
  const auto get_sample = [&](const TextRegionShape& region) {
    return Point{GetIntercept(region, slope), region.slope};
  };
  double inlier_count = 0;
  double total_weight = 0;
  Point sample_sum{};
  double x_sum = 0;
  for (const TextRegionShape& region : regions) {
    const double weight = get_weight(region);
    inlier_count += weight > 0 ? 1 : 0;
    total_weight += weight;
    sample_sum = sample_sum + get_sample(region) * weight;
    x_sum += region.centroid.x;
  }
  if (inlier_count < kMinInlierCount) return false;
  const Point mean = sample_sum * (1 / total_weight);
  const double center_x = x_sum / static_cast<double>(regions.size());
  Point squares{};
  double products = 0;
  double max_distance = 0;
  for (const TextRegionShape& region : regions) {
    const Point deviation = get_sample(region) - mean;
    squares = squares + Point{deviation.x * deviation.x, deviation.y * deviation.y} * get_weight(region);
    products += deviation.x * deviation.y * get_weight(region);
    max_distance = std::max(max_distance, std::abs(region.centroid.x - center_x));
  }
  if (squares.x == 0) return false;
  const double gradient = products / squares.x;
  const double explained = gradient * products;
  const double residual_variance = std::max(kMinResidualVariance, (squares.y - explained) / (inlier_count - 2));
  // The second test rejects a vanishing point on or near the page.
  if (explained < kMinSignificance * kMinSignificance * residual_variance || std::abs(gradient) * max_distance > 0.5) {
    return false;
  }
  for (TextRegionShape& region : regions) {
    const double distance = region.centroid.x - center_x;
    const double slope_offset = gradient * (GetIntercept(region, slope) - mean.x) / (1 + gradient * distance);
    region.centroid.y -= slope_offset * distance;
    region.slope -= slope_offset;
  }
  return true;
}

// Scores how well a slope aligns centroids, with a histogram of their intercepts: a projection profile.
class AlignmentScorer {
 public:
  // Every intercept that is scored lies in [min_intercept, max_intercept].
  AlignmentScorer(Regions regions, double bin_height, double min_intercept, double max_intercept)
      : regions_(regions),
        bins_per_pixel_(1 / bin_height),
        origin_(min_intercept - bin_height),
        bins_(Allocate<double>(CountBins(max_intercept))) {
    std::fill_n(bins_, CountBins(max_intercept), 0);
  }

  // Each region adds from 0, if no other is near its intercept, to nearly 1.
  double Score(double slope) const {
    ForEachRegion(slope, [](double* bins, double fraction) {
      bins[0] += 1 - fraction;
      bins[1] += fraction;
    });
    double score = 0;
    ForEachRegion(slope, [&](const double* bins, double fraction) {
      const double neighbor_density = (1 - fraction) * (bins[0] - (1 - fraction)) + fraction * (bins[1] - fraction);
      score += neighbor_density / (1 + neighbor_density);
    });
    ForEachRegion(slope, [](double* bins, double) { bins[0] = bins[1] = 0; });
    return score;
  }

 private:
  size_t CountBins(double max_intercept) const {
    return static_cast<size_t>((max_intercept - origin_) * bins_per_pixel_) + 3;
  }

  // Calls visit(bins, fraction) with the two bins around each region's intercept, and its position between them.
  template <class Visit>
  void ForEachRegion(double slope, Visit visit) const {
    for (const TextRegionShape& region : regions_) {
      const double position = (GetIntercept(region, slope) - origin_) * bins_per_pixel_;
      visit(bins_ + static_cast<size_t>(position), position - std::floor(position));
    }
  }

  Regions regions_;
  double bins_per_pixel_;
  double origin_;
  double* bins_;
};

// Short regions give imprecise slopes, and an error of 2 degrees pairs the wrong items and prices of a receipt. So this
// searches around `estimate` for the slope that best aligns the regions, with `estimate` as a Gaussian prior.
double RefineSlope(Regions regions, SlopeEstimate estimate, double text_height) {
  const double radius = std::min(4 * estimate.error, kMaxSlopeCorrection);
  double min_x = kInfinity;
  double max_x = -kInfinity;
  double min_intercept = kInfinity;
  double max_intercept = -kInfinity;
  for (const TextRegionShape& region : regions) {
    min_x = std::min(min_x, region.centroid.x);
    max_x = std::max(max_x, region.centroid.x);
    min_intercept = std::min(min_intercept, GetIntercept(region, estimate.slope + radius));
    max_intercept = std::max(max_intercept, GetIntercept(region, estimate.slope - radius));
  }
  // One step moves the outermost regions by half a bin relative to each other.
  const double bin_height = text_height / 2;
  const auto step_count =
      static_cast<int>(std::min<double>(2 * radius * (max_x - min_x) / bin_height, kMaxSearchStepCount));
  if (step_count == 0) return estimate.slope;
  const AlignmentScorer scorer(regions, bin_height, min_intercept, max_intercept);
  // Some slope aligns any two regions, so alignment is stronger evidence among several.
  const double alignment_weight = std::min(static_cast<double>(regions.size()) / 2, kMaxAlignmentWeight);
  double best_slope = estimate.slope;
  double best_score = -kInfinity;
  for (int step = -step_count; step <= step_count; ++step) {
    const double correction = radius * step / step_count;
    const double deviation = correction / estimate.error;
    const double score = alignment_weight * scorer.Score(estimate.slope + correction) - deviation * deviation / 2;
    if (score > best_score) {
      best_score = score;
      best_slope = estimate.slope + correction;
    }
  }
  return best_slope;
}

}  // namespace

TextRegionShape MeasureTextRegion(std::span<const Run> runs, uint32_t first, const RotatedRectangle& rectangle) {
  // Moments of the pixels as unit squares, about the rectangle's center.
  double area = 0;
  Point sum{};
  Point squares{};
  double products = 0;
  for (uint32_t i = first; i != Run::kNone; i = runs[i].next) {
    const double length = runs[i].end - runs[i].begin;
    const Point center = Point{runs[i].begin + (length - 1) / 2, static_cast<double>(runs[i].y)} - rectangle.center;
    area += length;
    sum = sum + center * length;
    squares = squares + Point{center.x * center.x + length * length / 12, center.y * center.y + 1.0 / 12} * length;
    products += center.x * center.y * length;
  }
  const Point mean = sum * (1 / area);
  const Point variance = squares * (1 / area) - Point{mean.x * mean.x, mean.y * mean.y};
  const double covariance = products / area - mean.x * mean.y;

  // The sides of the rectangle that has the same moments.
  const double difference = variance.x - variance.y;
  const double eigenvalue_gap = std::sqrt(difference * difference + 4 * covariance * covariance);
  const double long_side = std::sqrt(6 * (variance.x + variance.y + eigenvalue_gap));
  const double short_side = std::sqrt(std::max(1.0, 6 * (variance.x + variance.y - eigenvalue_gap)));

  // The principal axis has subpixel precision, but is undefined for a square. The minimum-area rectangle is precise to
  // a pixel, if the region fills it.
  const double fill_ratio = std::min(1.0, area / ((rectangle.width + 1) * (rectangle.height + 1)));
  TextRegionShape shape{rectangle.center + mean, rectangle.axis.y / rectangle.axis.x,
                        1.5 / long_side + (1 - fill_ratio), difference >= 0 ? short_side : long_side};
  if (eigenvalue_gap == 0) return shape;
  const double axis_slope = 2 * covariance / (difference + std::copysign(eigenvalue_gap, difference));
  // In pixels. The last term covers the bias of detectors, which draw a short word less tilted than it is.
  const double outline_error = 0.5 + (0.05 + 0.5 * std::abs(axis_slope)) * short_side;
  if (outline_error < shape.slope_error * (long_side - short_side)) {
    shape.slope = axis_slope;
    shape.slope_error = outline_error / (long_side - short_side);
  }
  return shape;
}

std::span<const SortEntry> ComputeReadingOrder(std::span<TextRegionShape> regions) {
  const std::span entries(Allocate<SortEntry>(regions.size()), regions.size());
  if (regions.empty()) return entries;
  SortRegions(regions, entries, [](const TextRegionShape& region) { return region.height; });
  const double median_height = entries[entries.size() / 2].key;
  SlopeEstimate estimate = EstimateSlopeFromShapes(regions, entries);
  if (CorrectPerspective(regions, estimate.slope)) estimate = EstimateSlopeFromShapes(regions, entries);
  const double slope = RefineSlope(regions, estimate, median_height);

  // A line takes regions, from the top, while all their cores overlap. So a tall region cannot join two lines.
  SortRegions(regions, entries, [&](const TextRegionShape& region) {
    return GetIntercept(region, slope) - kCoreHeightFraction * region.height / 2;
  });
  for (size_t begin = 0, end = 0; begin < entries.size(); begin = end) {
    for (double bottom = kInfinity; end < entries.size() && entries[end].key < bottom; ++end) {
      const TextRegionShape& region = regions[entries[end].index];
      bottom = std::min(bottom, entries[end].key + kCoreHeightFraction * region.height);
      entries[end].key = Dot(region.centroid, {1, slope});
    }
    SortByKey(entries.subspan(begin, end - begin));
  }
  return entries;
}

}  // namespace tensorlane::geometry
