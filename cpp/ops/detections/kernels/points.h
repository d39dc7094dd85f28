// Kernels over points, which are pairs of x and y in double: one vector each.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/transform.h"

namespace tensorlane::detections {

// 1 / (1 + e^-x). May work in place, and writes an even number of elements.
void ComputeSigmoids(const double* logits, size_t count, double* scores);

// Converts an anchor's `length` regressions to points: the two corners of its box, then its keypoints. T is float or
// double.
template <class T>
void DecodePoints(const T* regressions, size_t length, double anchor_x, double anchor_y, double* points);

// Adds `weight` times `points` to `sums`.
void AccumulatePoints(const double* points, size_t point_count, double weight, double* sums);

// Divides each point by `divisor`, and maps it from tensor to image coordinates. May work in place.
void MapPointsToImage(const Transform& transform, const double* points, size_t point_count, double divisor,
                      double* output);

}  // namespace tensorlane::detections
