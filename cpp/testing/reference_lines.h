// Fuzz cases and reference implementations for the ops that work along one axis.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/dims.h"
#include "testing/native_host.h"
#include "testing/reference_scores.h"

namespace tensorlane::testing {

// A tensor of rank 3 and an axis, which may be invalid.
struct AxisCase {
  Dims shape;
  int32_t axis;
  Scores x;

  bool has_valid_axis() const { return axis >= -3 && axis < 3; }
  int resolved_axis() const { return (axis + 3) % 3; }
  int64_t length() const { return shape[resolved_axis()]; }
  int64_t inner_count() const { return shape.Product(resolved_axis() + 1, 3); }
  int64_t line_count() const { return shape.Product(0, resolved_axis()) * inner_count(); }

  // The flat index of element `index` of a line, in a tensor whose lines have `line_length` elements.
  size_t GetFlatIndex(int64_t line, int64_t index, int64_t line_length) const {
    return (line / inner_count() * line_length + index) * inner_count() + line % inner_count();
  }

  // One line of `values`, a tensor of x's shape.
  std::vector<Exact> GetLine(const std::vector<Exact>& values, int64_t line) const {
    std::vector<Exact> elements(length());
    for (int64_t i = 0; i < length(); ++i) elements[i] = values[GetFlatIndex(line, i, length())];
    return elements;
  }

  Source AddInput(Call& call) const { return call.AddInput(shape, x.stored, x.dtype); }
};

inline AxisCase ConsumeAxisCase(FuzzInput& fuzz, DType dtype) {
  Dims shape{1, 1, 1};
  int64_t max_count = fuzz.PickValue({40, 200, 200, 1200});
  for (int64_t i = 0, first_axis = fuzz.ConsumeIntInRange(0, 2); i < 3; ++i) {
    const int64_t max_size = std::min(max_count, fuzz.PickValue<int64_t>({3, 20, 80, 1200}));
    const int64_t size = fuzz.ConsumeIntInRange(0, 40) == 0 ? 0 : fuzz.ConsumeIntInRange(1, max_size);
    shape[static_cast<int>((first_axis + i) % 3)] = size;
    max_count /= std::max<int64_t>(size, 1);
  }
  const int32_t axis = fuzz.ConsumeIntInRange(0, 40) == 0 ? fuzz.PickValue({INT32_MIN, -4, 3, INT32_MAX})
                                                          : static_cast<int32_t>(fuzz.ConsumeIntInRange(-3, 2));
  if (!IsFloat(dtype) && dtype != DType::kBool && fuzz.ConsumeBool()) {
    return {shape, axis, DecodeScores(dtype, fuzz.ConsumeBitPatterns<uint8_t>(shape.Count() * GetElementSize(dtype)))};
  }
  auto values = fuzz.ConsumeValues<double>(shape.Count(), fuzz.ConsumeIntInRange(0, 3) == 0);
  if (fuzz.ConsumeIntInRange(0, 7) == 0) {
    std::ranges::replace_if(
        values, [](double value) { return value < 0; }, fuzz.PickValue<double>({-0.0, -INFINITY, NAN}));
  } else if (fuzz.ConsumeIntInRange(0, 7) == 0) {
    // Values that differ only in their low bits.
    for (double& value : values) value = 1024 + value / 512;
  }
  return {shape, axis, CreateScores(dtype, values)};
}

// The relative error allowed in a few operations of a float dtype.
inline double GetTolerance(DType dtype) {
  if (dtype == DType::kFloat16) return 1e-3;
  return dtype == DType::kFloat32 ? 3e-6 : 1e-14;
}

// About twice the smallest subnormal of a float dtype.
inline double GetUnderflowTolerance(DType dtype) {
  if (dtype == DType::kFloat16) return 6e-8;
  return dtype == DType::kFloat32 ? 3e-45 : 1e-320;
}

inline bool IsClose(Exact actual, Exact expected, Exact absolute_tolerance, Exact relative_tolerance) {
  if (!std::isfinite(expected)) return actual == expected || (std::isnan(actual) && std::isnan(expected));
  return std::abs(actual - expected) <= absolute_tolerance + relative_tolerance * std::abs(expected);
}

// Runs op(x, y), whose result has x's dtype and shape, and calls check_line(x_line, y_line) for each line.
template <class Op, class CheckLine>
void CheckEachLine(FuzzInput& fuzz, const AxisCase& test_case, Op op, CheckLine check_line) {
  Call call(fuzz);
  TL_CHECK(op(test_case.AddInput(call), call.GetOutput(0)).ok() == test_case.has_valid_axis());
  if (!test_case.has_valid_axis() || test_case.shape.Count() == 0) return;
  const auto y = DecodeScores(test_case.x.dtype, call.GetResultValues<uint8_t>(0)).values;
  for (int64_t line = 0; line < test_case.line_count(); ++line) {
    check_line(test_case.GetLine(test_case.x.values, line), test_case.GetLine(y, line));
  }
}

}  // namespace tensorlane::testing
