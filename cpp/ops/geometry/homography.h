#pragma once

#include <optional>

#include "core/source.h"
#include "core/status.h"
#include "ops/geometry/point.h"

namespace tensorlane::geometry {

// A projective map of the plane, as a row-major 3 x 3 matrix that multiplies the column (x, y, 1).
struct Homography {
  double m[3][3];

  bool IsAffine() const { return m[2][0] == 0 && m[2][1] == 0 && m[2][2] == 1; }
};

// An invertible map and its inverse. The last element of `forward` is 1.
struct HomographyPair {
  Homography forward;
  Homography inverse;
};

// Fails if any element of `source`, the operand `name`, is NaN or infinite. Returns the elements.
Expected<const double*> ReadFiniteValues(const char* name, const Source& source);

// Reads the option `matrix`, [2, 3] or [3, 3]. Fails if it is singular to within rounding.
Expected<HomographyPair> ReadMatrix(const Source& matrix);

// The map that takes the corners of `quad` to (0, 0), (width, 0), (width, height) and (0, height). Absent if three
// corners are collinear.
std::optional<HomographyPair> MapQuadToRectangle(const Quad& quad, double width, double height);

}  // namespace tensorlane::geometry
