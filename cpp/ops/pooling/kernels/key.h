// Order-preserving keys, whose integer or float maximum selects the element that max pooling must return.
// Every kernel here may read kOverreadBytes past its input, and writes exactly `count` results.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dims.h"
#include "core/dtype.h"

namespace tensorlane::pooling {

// The key of an integer has the same size and the opposite signedness. The key of a float16 is an int16, with every NaN
// greater than every number.
void EncodeKeys(const void* values, DType dtype, size_t count, void* keys);
void DecodeKeys(const void* keys, DType dtype, size_t count, void* values);

// An indexed key orders by value, with NaN greatest, and then by descending index.
// For float32 it is a positive float64, and its index is less than kMaxFloat32IndexCount.
// For float64, int64 and uint64 it is a pair of int64.
constexpr size_t kMaxFloat32IndexCount = size_t{1} << 30;
void EncodeIndexedKeys(const void* values, DType dtype, size_t count, size_t first_index, void* keys);
void DecodeIndexedKeys(const void* keys, DType dtype, size_t count, void* values, int32_t* indices);

// Converts flat indices into a tensor of `shape` so that the position within each plane is column-major.
void ConvertToColumnMajor(const Dims& shape, size_t count, int32_t* indices);

}  // namespace tensorlane::pooling
