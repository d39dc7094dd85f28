#include "ops/geometry/homography.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "core/tiles.h"

namespace tensorlane::geometry {
namespace {

// A sum of products counts as zero below this fraction of the sum of their magnitudes.
constexpr double kCancellationLimit = 8 * DBL_EPSILON;

// Absent if an element of the quotient is not finite.
std::optional<Homography> Divide(Homography map, double divisor) {
  for (auto& row : map.m) {
    for (double& element : row) {
      element = element / divisor + 0.0;  // the addition turns -0 into 0
      if (!std::isfinite(element)) return std::nullopt;
    }
  }
  return map;
}

// The same map with a last element of 1. Where that element is 0, because the origin maps to infinity, it is first
// perturbed by less than the rounding error of the last row.
std::optional<Homography> Normalize(Homography map) {
  double* last_row = map.m[2];
  if (last_row[2] == 0) last_row[2] = DBL_EPSILON * (std::abs(last_row[0]) + std::abs(last_row[1]));
  return Divide(map, last_row[2]);
}

std::optional<Homography> Invert(const Homography& map) {
  Homography adjugate{};
  double determinant = 0;
  double magnitude = 0;
  for (int row = 0; row < 3; ++row) {
    const double* upper = map.m[(row + 1) % 3];
    const double* lower = map.m[(row + 2) % 3];
    for (int column = 0; column < 3; ++column) {
      const double positive = upper[(column + 1) % 3] * lower[(column + 2) % 3];
      const double negative = upper[(column + 2) % 3] * lower[(column + 1) % 3];
      adjugate.m[column][row] = positive - negative;
      if (row != 2) continue;
      determinant += map.m[row][column] * (positive - negative);
      magnitude += std::abs(map.m[row][column]) * (std::abs(positive) + std::abs(negative));
    }
  }
  if (!(std::abs(determinant) > kCancellationLimit * magnitude)) return std::nullopt;
  return Divide(adjugate, determinant);
}

bool AreCollinear(Point a, Point b, Point c) {
  const Point first = b - a;
  const Point second = c - a;
  const double magnitude = std::abs(first.x * second.y) + std::abs(first.y * second.x);
  return !(std::abs(Cross(first, second)) > kCancellationLimit * magnitude);
}

}  // namespace

Expected<const double*> ReadFiniteValues(const char* name, const Source& source) {
  const auto* values = ReadAll<double>(source);
  for (size_t i = 0; i < source.count(); ++i) {
    TL_REQUIRE(std::isfinite(values[i]), "{} must be finite, received {} at index {}", name, values[i], i);
  }
  return values;
}

Expected<HomographyPair> ReadMatrix(const Source& matrix) {
  const Dims& shape = matrix.shape();
  TL_REQUIRE(shape.size() == 2 && (shape[0] == 2 || shape[0] == 3) && shape[1] == 3,
             "matrix must have shape [2, 3] or [3, 3], received {}", shape);
  TL_ASSIGN_OR_RETURN(values, ReadFiniteValues("matrix", matrix));
  Homography map{{{}, {}, {0, 0, 1}}};
  for (size_t i = 0; i < matrix.count(); ++i) map.m[i / 3][i % 3] = values[i];
  const auto forward = Normalize(map);
  const auto inverse = forward ? Invert(map) : std::nullopt;
  TL_REQUIRE(forward && inverse, "matrix must be invertible, received a singular one whose first row is [{}, {}, {}]",
             values[0], values[1], values[2]);
  return HomographyPair{*forward, *inverse};
}

std::optional<HomographyPair> MapQuadToRectangle(const Quad& quad, double width, double height) {
  for (size_t i = 0; i < 4; ++i) {
    if (AreCollinear(quad[i], quad[(i + 1) % 4], quad[(i + 3) % 4])) return std::nullopt;
  }
  // Heckbert's closed form for the unit square. `skew` is zero for a parallelogram, whose map is affine.
  const Point skew = (quad[0] - quad[1]) - (quad[3] - quad[2]);
  const Point right_edge = quad[1] - quad[2];
  const Point bottom_edge = quad[3] - quad[2];
  const double g = Cross(skew, bottom_edge) / Cross(right_edge, bottom_edge);
  const double h = Cross(right_edge, skew) / Cross(right_edge, bottom_edge);
  const Point x_axis = quad[1] - quad[0] + quad[1] * g;
  const Point y_axis = quad[3] - quad[0] + quad[3] * h;
  const Homography inverse{{{x_axis.x / width, y_axis.x / height, quad[0].x},
                            {x_axis.y / width, y_axis.y / height, quad[0].y},
                            {g / width, h / height, 1}}};
  const auto forward = Invert(inverse).and_then(Normalize);
  if (!forward) return std::nullopt;
  return HomographyPair{*forward, inverse};
}

}  // namespace tensorlane::geometry
