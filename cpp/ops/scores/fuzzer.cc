#include <array>
#include <cfloat>
#include <numeric>

#include "ops/scores/reference.h"
#include "ops/scores/sample_logits.h"
#include "ops/scores/sigmoid.h"
#include "ops/scores/softmax.h"
#include "ops/scores/standardize.h"
#include "ops/scores/top_k.h"
#include "primitives/reduction/arg_max.h"
#include "testing/reference_lines.h"

namespace tensorlane::testing {
namespace {

using namespace scores;
using Line = std::vector<Exact>;

// The relative error of exp(exponent).
double GetExpTolerance(DType dtype, double exponent) {
  return GetTolerance(dtype) +
         std::min(std::abs(exponent), 1e3) * (dtype == DType::kFloat64 ? DBL_EPSILON : FLT_EPSILON);
}

void CheckSoftmax(FuzzInput& fuzz) {
  const DType dtype = PickFloatDType(fuzz);
  const AxisCase test_case = ConsumeAxisCase(fuzz, dtype);
  const bool is_log = fuzz.ConsumeBool();
  const auto op = [&](const Source& x, Sink y) { return (is_log ? LogSoftmax : Softmax)(x, test_case.axis, y); };
  CheckEachLine(fuzz, test_case, op, [&](const Line& x, const Line& y) {
    const Exact max = *std::ranges::min_element(x, RanksAbove);
    Exact total = 0;
    for (const Exact value : x) total += std::exp(static_cast<double>(value - max));
    for (size_t i = 0; i < x.size(); ++i) {
      const auto shifted = static_cast<double>(x[i] - max);
      TL_CHECK(is_log ? IsClose(y[i], shifted - std::log(total), GetTolerance(dtype), GetTolerance(dtype))
                      : IsClose(y[i], std::exp(shifted) / total, GetUnderflowTolerance(dtype),
                                GetExpTolerance(dtype, shifted)));
    }
  });
}

void CheckSigmoid(FuzzInput& fuzz) {
  const DType dtype = PickFloatDType(fuzz);
  AxisCase test_case = ConsumeAxisCase(fuzz, dtype);
  test_case.axis = -1;
  const double underflow_tolerance =
      dtype == DType::kFloat32 ? FLT_MIN : std::max(DBL_MIN, GetUnderflowTolerance(dtype));
  CheckEachLine(fuzz, test_case, Sigmoid, [&](const Line& x, const Line& y) {
    for (size_t i = 0; i < x.size(); ++i) {
      const auto logit = static_cast<double>(x[i]);
      TL_CHECK(IsClose(y[i], 1 / (1 + std::exp(-logit)), underflow_tolerance, GetExpTolerance(dtype, logit)));
    }
  });
}

void CheckStandardize(FuzzInput& fuzz) {
  const DType dtype = PickFloatDType(fuzz);
  const AxisCase test_case = ConsumeAxisCase(fuzz, dtype);
  const double epsilon = fuzz.PickValue({1e-7, 0.0, 3.0});
  const bool normalizes_variance = fuzz.ConsumeBool();
  const auto op = [&](const Source& x, Sink y) {
    return Standardize(x, test_case.axis, epsilon, normalizes_variance, y);
  };
  CheckEachLine(fuzz, test_case, op, [&](const Line& x, const Line& y) {
    const Exact mean = std::accumulate(x.begin(), x.end(), Exact{0}) / x.size();
    Exact variance = 0;
    for (const Exact value : x) variance += (value - mean) * (value - mean) / x.size();
    const Exact divisor = normalizes_variance ? std::sqrt(variance + epsilon) : 1;
    const double tolerance = std::max(GetTolerance(dtype), 1e-11);
    for (size_t i = 0; i < x.size(); ++i) TL_CHECK(IsClose(y[i], (x[i] - mean) / divisor, tolerance, tolerance));
  });
}

void CheckArgMax(FuzzInput& fuzz) {
  const AxisCase test_case = ConsumeAxisCase(fuzz, PickNumericDType(fuzz));
  const bool keep_dims = fuzz.ConsumeBool();
  const bool is_valid = test_case.has_valid_axis() && (test_case.length() > 0 || test_case.line_count() == 0);
  Call call(fuzz);
  TL_CHECK(ArgMax(test_case.AddInput(call), test_case.axis, keep_dims, call.GetOutput(0)).ok() == is_valid);
  if (!is_valid) return;

  const Dims& shape = call.GetResultShape(0);
  TL_CHECK(shape.size() == (keep_dims ? 3 : 2) && shape.Count() == test_case.line_count());
  const auto indices = call.GetResultValues<int32_t>(0);
  for (int64_t line = 0; line < test_case.line_count(); ++line) {
    const Line x = test_case.GetLine(test_case.x.values, line);
    TL_CHECK(indices[line] == std::ranges::min_element(x, RanksAbove) - x.begin());
  }
}

void CheckTopK(FuzzInput& fuzz) {
  const DType dtype = PickNumericDType(fuzz);
  const AxisCase test_case = ConsumeAxisCase(fuzz, dtype);
  const bool largest = fuzz.ConsumeBool();
  int32_t k = fuzz.PickValue({INT32_MIN, -1, INT32_MAX});
  if (test_case.has_valid_axis() && fuzz.ConsumeIntInRange(0, 40) > 0) {
    const int64_t max_k = std::min(test_case.length() + 1, fuzz.PickValue<int64_t>({5, 40, 1200}));
    k = static_cast<int32_t>(fuzz.ConsumeIntInRange(0, max_k));
  }
  const bool is_valid = test_case.has_valid_axis() && k >= 0 && k <= test_case.length();
  Call call(fuzz);
  const Source input = test_case.AddInput(call);
  TL_CHECK(TopK(input, k, test_case.axis, largest, call.GetOutput(0), call.GetOutput(1)).ok() == is_valid);
  if (!is_valid) return;

  const auto values = DecodeScores(dtype, call.GetResultValues<uint8_t>(0)).values;
  const auto indices = call.GetResultValues<int32_t>(1);
  for (int64_t line = 0; line < test_case.line_count(); ++line) {
    const Line x = test_case.GetLine(test_case.x.values, line);
    const auto order = ComputeReferenceOrder(x, largest);
    for (int32_t rank = 0; rank < k; ++rank) {
      const size_t index = test_case.GetFlatIndex(line, rank, k);
      const Exact expected = x[order[rank]];
      TL_CHECK(indices.at(index) == order[rank] && IsClose(values.at(index), expected, 0, 0));
      TL_CHECK(expected != 0 || std::signbit(values[index]) == std::signbit(expected) || !IsFloat(dtype));
    }
  }
}

std::vector<int32_t> ConsumeTokenIds(FuzzInput& fuzz, int64_t vocabulary_size) {
  std::vector<int32_t> ids(fuzz.ConsumeIntInRange(0, 5));
  for (int32_t& id : ids) id = static_cast<int32_t>(fuzz.ConsumeIntInRange(0, vocabulary_size - 1));
  return ids;
}

// Whether `options` can draw `token` with that probability, allowing for rounding.
bool IsPlausibleSample(const Line& logits, const SamplingOptions& options, size_t token, double probability) {
  constexpr double kTolerance = 2e-5;
  const auto distribution = ComputeReferenceDistribution(logits, options);
  const double below = std::accumulate(distribution.data(), distribution.data() + token, 0.0);
  return IsClose(probability, distribution[token], 1e-30, kTolerance) && below <= options.random + kTolerance &&
         below + distribution[token] >= options.random - kTolerance;
}

void CheckSampleLogits(FuzzInput& fuzz) {
  const int64_t vocabulary_size = fuzz.ConsumeIntInRange(1, fuzz.PickValue({8, 400}));
  const Dims shape{1, fuzz.ConsumeIntInRange(1, 2), vocabulary_size};
  const Scores input =
      CreateScores(PickFloatDType(fuzz), fuzz.ConsumeValues<double>(shape.Count(), fuzz.ConsumeIntInRange(0, 5) == 0));
  const auto history = ConsumeTokenIds(fuzz, vocabulary_size);
  const auto suppress = ConsumeTokenIds(fuzz, vocabulary_size);
  SamplingOptions options{.temperature = fuzz.PickValue({1.0, 0.0, 0.7, 30.0, 1e-60}),
                          .top_k = fuzz.PickValue({INT32_MAX, 1, 5, 100}),
                          .top_p = fuzz.PickValue({1.0, 0.0, 0.3, 0.9}),
                          .min_p = fuzz.PickValue({0.0, 0.0, 0.05, 1.0}),
                          .repetition_penalty = fuzz.PickValue({1.0, 2.0, 0.5}),
                          .random = static_cast<double>(fuzz.ConsumeIntInRange(0, 255)) / 256};
  Line logits(input.values.end() - vocabulary_size, input.values.end());
  const Line original = logits;
  const double penalty = options.repetition_penalty;
  for (const int32_t id : history) logits[id] = original[id] > 0 ? original[id] / penalty : original[id] * penalty;
  for (const int32_t id : suppress) logits[id] = std::isnan(logits[id]) ? NAN : -INFINITY;
  const auto best = std::ranges::min_element(logits, RanksAbove);

  Call call(fuzz);
  const Source source = call.AddInput(shape, input.stored, input.dtype);
  const Source history_source = call.AddInput({std::ssize(history)}, history);
  const Source suppress_source = call.AddInput({std::ssize(suppress)}, suppress);
  const bool is_valid = *best > -INFINITY;
  TL_CHECK(SampleLogits(source, history_source, suppress_source, options, call.GetOutput(0)).ok() == is_valid);
  if (!is_valid) return;

  const auto sample = call.GetResultValues<double>(0);
  const auto token = static_cast<size_t>(sample[0]);
  TL_CHECK(token < logits.size() && sample[1] >= 0 && sample[1] <= 1);
  if (options.temperature == 0) return TL_CHECK(&logits[token] == &*best && sample[1] == 1);
  if (std::isinf(*best)) return TL_CHECK(logits[token] == *best);
  // Rounding may move the top-p boundary.
  const double top_p = options.top_p;
  TL_CHECK(std::ranges::any_of(std::array{0.0, -1e-6, 1e-6}, [&](double offset) {
    options.top_p = top_p + offset;
    return IsPlausibleSample(logits, options, token, sample[1]);
  }));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  FuzzInput fuzz(data, size);
  fuzz.PickValue({CheckSoftmax, CheckSigmoid, CheckStandardize, CheckArgMax, CheckTopK, CheckSampleLogits})(fuzz);
  return 0;
}

}  // namespace tensorlane::testing
