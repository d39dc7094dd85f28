// T is float or double. Both kernels may read past their input.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/range.h"
#include "ops/maps/kernels/interpolate.h"
#include "primitives/matrix_tiles/matrix_tiles.h"

namespace tensorlane::maps {

// The rows of AccumulatePrototypes's `sums` are padded to a multiple of this.
constexpr size_t kSumBlockSize = 16;

// Adds to `sums` the same rectangle of one prototype per coefficient, weighted by it. The first prototype is `input`,
// and the others follow at `plane_stride`. With `overwrites`, `sums` starts from 0.
template <class T>
void AccumulatePrototypes(MatrixView<const T> input, size_t plane_stride, std::span<const T> coefficients,
                          size_t row_count, size_t column_count, bool overwrites, MatrixView<T> sums);

// Writes 1 where InterpolateVertically with two taps gives a value above 0, and 0 elsewhere. Each row of `output` is
// followed by up to 15 more zeros.
template <class T>
void BinarizeVertically(IndexedRows<const T> input, const AxisTaps<T>& taps, BasicRange<size_t> outputs, size_t length,
                        MatrixView<uint8_t> output);

}  // namespace tensorlane::maps
