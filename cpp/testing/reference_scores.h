// Shared by the reference implementations of the ops that rank scores.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/convert.h"
#include "testing/fuzz_input.h"
#include "testing/reference_dtypes.h"

namespace tensorlane::testing {

// A tensor's stored bytes and their exact values.
struct Scores {
  DType dtype;
  std::vector<uint8_t> stored;
  std::vector<Exact> values;
};

inline Scores DecodeScores(DType dtype, std::vector<uint8_t> stored) {
  Scores scores{dtype, std::move(stored), {}};
  const size_t count = scores.stored.size() / GetElementSize(dtype);
  for (size_t i = 0; i < count; ++i) scores.values.push_back(ValueAt(scores.stored, dtype, i));
  return scores;
}

inline Scores CreateScores(DType dtype, std::vector<double> values) {
  const size_t count = values.size();
  std::vector<uint8_t> stored(count * GetElementSize(dtype));
  values.resize(count + 32);  // Convert may read past the end
  Convert(values.data(), DType::kFloat64, stored.data(), dtype, count);
  return DecodeScores(dtype, stored);
}

inline DType PickFloatDType(FuzzInput& fuzz) {
  return fuzz.PickValue({DType::kFloat32, DType::kFloat32, DType::kFloat64, DType::kFloat16});
}

inline DType PickNumericDType(FuzzInput& fuzz) {
  return fuzz.ConsumeBool() ? PickFloatDType(fuzz)
                            : static_cast<DType>(fuzz.ConsumeIntInRange(0, static_cast<int>(DType::kBool)));
}

inline bool RanksAbove(Exact a, Exact b) { return a > b || (std::isnan(a) && !std::isnan(b)); }

inline std::vector<int32_t> ComputeReferenceOrder(const std::vector<Exact>& scores, bool largest = true) {
  std::vector<int32_t> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int32_t a, int32_t b) {
    return largest ? RanksAbove(scores[a], scores[b]) : RanksAbove(scores[b], scores[a]);
  });
  return order;
}

}  // namespace tensorlane::testing
