#pragma once

#include <cstdint>
#include <vector>

#include "ops/audio/reference.h"
#include "ops/audio/table_cache.h"
#include "testing/native_host.h"

namespace tensorlane::audio {

inline int32_t ConsumeCount(testing::FuzzInput& fuzz, int64_t max_value) {
  return static_cast<int32_t>(fuzz.ConsumeIntInRange(1, max_value));
}

// Valid and invalid option values.
inline int32_t ConsumeAnyInteger(testing::FuzzInput& fuzz) {
  return fuzz.PickValue<int32_t>({1, 2, 7, 16, 16, 0, -1, INT32_MIN, INT32_MAX});
}

inline double ConsumeAnyNumber(testing::FuzzInput& fuzz) {
  return fuzz.PickValue<double>({0, 1, 100, 100 + 1e-13, 8000, 1e-320, 1.7e308, -1, INFINITY, NAN});
}

// Runs op(input, window, cache) twice, the second time with the tables of the first, and returns the result.
// An empty `window` is absent.
template <class Op>
reference::Samples RunWithTableCache(testing::FuzzInput& fuzz, const Dims& input_shape, const reference::Samples& x,
                                     const reference::Values& window, const Dims& result_shape, Op op) {
  reference::Samples result;
  std::vector<int32_t> tables;
  for (const bool is_cached : {false, true}) {
    testing::Call call(fuzz);
    const Source input = fuzz.ConsumeBool() ? call.AddInput(input_shape, x)
                                            : call.AddInput(input_shape, reference::Values(x.begin(), x.end()));
    const Source cached = call.AddInput({std::ssize(tables)}, tables);
    const Source weights = call.AddInput({std::ssize(window)}, window);
    TL_CHECK(op(input, window.empty() ? nullptr : &weights, TableCache{is_cached ? &cached : nullptr, Sink(1)}).ok());
    TL_CHECK(call.GetResultShape(0) == result_shape && (!is_cached || call.GetResultValues<float>(0) == result));
    result = call.GetResultValues<float>(0);
    if (!is_cached) tables = call.GetResultValues<int32_t>(1);
  }
  return result;
}

// Weights from 0.5 to 1.
inline reference::Values ConsumeWindow(testing::FuzzInput& fuzz, size_t length) {
  reference::Values window(length);
  for (double& weight : window) weight = static_cast<double>(32 + fuzz.ConsumeBits() % 33) / 64;
  return window;
}

}  // namespace tensorlane::audio
