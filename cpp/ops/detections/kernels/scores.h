// T is float or double. The kernels may read past their input.
#pragma once

#include <cstddef>
#include <cstdint>

#include "primitives/matrix_tiles/matrix_tiles.h"

namespace tensorlane::detections {

// The arrays of UpdateBestClasses have a capacity that is a multiple of this.
constexpr size_t kAnchorBlockSize = 32;

// Updates each anchor's best score (or first NaN) and its class from `scores`, [class_count, anchor_count], whose first
// row is `first_class`. Scores at or below `threshold` may be skipped.
template <class T>
void UpdateBestClasses(MatrixView<const T> scores, size_t class_count, size_t anchor_count, size_t first_class,
                       T threshold, int32_t* best_classes, T* best_scores);

// Lists in order the rows of `column` whose value exceeds `threshold`, and returns their count.
template <class T>
size_t FindRowsAbove(MatrixView<const T> column, size_t row_count, T threshold, int32_t* rows);

// Lists in order a superset of the rows of `logits`, [query_count, class_count], that have no NaN and in which some
// class exceeds the last by at least `min_difference`. Returns their count.
template <class T>
size_t FindObjectQueries(const T* logits, size_t query_count, size_t class_count, T min_difference, int32_t* queries);

}  // namespace tensorlane::detections
