#include "ops/embeddings/mean_pool.h"
#include "ops/embeddings/normalize.h"
#include "ops/embeddings/pack_bits.h"
#include "ops/embeddings/reference.h"
#include "ops/embeddings/search_vectors.h"
#include "testing/reference_lines.h"

namespace tensorlane::testing {
namespace {

using namespace embeddings;
using Line = std::vector<Exact>;

void CheckMeanPool(FuzzInput& fuzz) {
  const DType dtype = PickFloatDType(fuzz);
  AxisCase test_case = ConsumeAxisCase(fuzz, dtype);
  test_case.axis = 1;
  const Dims mask_shape{test_case.shape[0], test_case.shape[1]};
  std::vector<double> mask_values(mask_shape.Count());
  const bool has_mask = fuzz.ConsumeBool();
  for (double& value : mask_values) value = has_mask ? static_cast<double>(fuzz.ConsumeBits() % 3) : 1;
  const Scores mask = CreateScores(PickNumericDType(fuzz), mask_values);
  Call call(fuzz);
  const Source x = test_case.AddInput(call);
  const Source mask_source = call.AddInput(mask_shape, mask.stored, mask.dtype);
  TL_CHECK(MeanPool(x, has_mask ? std::optional(mask_source) : std::nullopt, call.GetOutput(0)).ok());

  const auto means = DecodeScores(dtype, call.GetResultValues<uint8_t>(0)).values;
  TL_CHECK(std::ssize(means) == test_case.line_count());
  for (int64_t line = 0; line < test_case.line_count(); ++line) {
    const Line tokens = test_case.GetLine(test_case.x.values, line);
    Exact sum = 0;
    int count = 0;
    for (size_t token = 0; token < tokens.size(); ++token) {
      if (mask_values[line / test_case.inner_count() * tokens.size() + token] == 0) continue;
      sum += tokens[token];
      ++count;
    }
    TL_CHECK(IsClose(means[line], sum / std::max(count, 1), GetTolerance(dtype), GetTolerance(dtype)));
  }
}

void CheckNormalize(FuzzInput& fuzz) {
  const DType dtype = PickFloatDType(fuzz);
  const AxisCase test_case = ConsumeAxisCase(fuzz, dtype);
  const auto op = [&](const Source& x, Sink y) { return Normalize(x, test_case.axis, y); };
  CheckEachLine(fuzz, test_case, op, [&](const Line& x, const Line& y) {
    const Exact divisor = std::max<Exact>(std::sqrt(ComputeReferenceDot(x, x)), 1e-12);
    for (size_t i = 0; i < x.size(); ++i) {
      TL_CHECK(IsClose(y[i], x[i] / divisor, GetUnderflowTolerance(dtype), std::max(GetTolerance(dtype), 1e-13)));
    }
  });
}

void CheckPackBits(FuzzInput& fuzz) {
  AxisCase test_case = ConsumeAxisCase(fuzz, PickNumericDType(fuzz));
  test_case.axis = -1;
  Call call(fuzz);
  TL_CHECK(PackBits(test_case.AddInput(call), call.GetOutput(0)).ok());
  const auto row_bytes = CeilDiv<int64_t>(test_case.length(), 8);
  std::vector<uint8_t> expected(test_case.line_count() * row_bytes);
  for (int64_t i = 0; i < test_case.shape.Count(); ++i) {
    const int64_t column = i % test_case.length();
    if (test_case.x.values[i] > 0) expected[i / test_case.length() * row_bytes + column / 8] |= 0x80 >> (column % 8);
  }
  TL_CHECK(call.GetResultValues<uint8_t>(0) == expected);
}

// Float values are small multiples of a power of two, so that their dot products are exact.
Scores ConsumeVectors(FuzzInput& fuzz, DType dtype, int64_t count, double scale) {
  if (!IsFloat(dtype)) return DecodeScores(dtype, fuzz.ConsumeBitPatterns<uint8_t>(count));
  std::vector<double> values(count);
  for (double& value : values) value = (static_cast<double>(fuzz.ConsumeBits() % 7) - 3) * scale;
  return CreateScores(dtype, values);
}

void CheckSearchVectors(FuzzInput& fuzz) {
  const auto metric = fuzz.PickValue({SearchMetric::kCosine, SearchMetric::kDot, SearchMetric::kHamming});
  const bool is_hamming = metric == SearchMetric::kHamming;
  const bool is_cosine = metric == SearchMetric::kCosine;
  const DType dtype = is_hamming ? DType::kUint8 : fuzz.PickValue({DType::kFloat32, DType::kFloat16, DType::kInt8});
  const int64_t dimension = fuzz.ConsumeIntInRange(0, fuzz.PickValue({3, 40, 40, 300}));
  const int64_t query_count = fuzz.ConsumeIntInRange(0, 5);
  const int64_t vector_count = fuzz.ConsumeIntInRange(0, 1000 / (dimension + 10));
  const auto k = static_cast<int32_t>(fuzz.ConsumeIntInRange(-1, fuzz.PickValue({4, 120})));
  const auto consume_scale = [&] {
    return is_cosine && dtype == DType::kFloat32 ? fuzz.PickValue({1.0, 0x1p100, 0x1p-140}) : 1;
  };
  const Scores queries = ConsumeVectors(fuzz, dtype, query_count * dimension, consume_scale());
  const Scores vectors = ConsumeVectors(fuzz, dtype, vector_count * dimension, consume_scale());
  Call call(fuzz);
  const Source query_source = call.AddInput({query_count, dimension}, queries.stored, dtype);
  const Source vector_source = call.AddInput({vector_count, dimension}, vectors.stored, dtype);
  TL_CHECK(SearchVectors(query_source, vector_source, k, metric, call.GetOutput(0), call.GetOutput(1)).ok() ==
           (k >= 0));
  if (k < 0) return;

  const int64_t result_count = std::min<int64_t>(k, vector_count);
  TL_CHECK((call.GetResultShape(0) == Dims{query_count, result_count}));
  const auto scores = call.GetResultValues<float>(0);
  const auto indices = call.GetResultValues<int32_t>(1);
  for (int64_t query = 0; query < query_count; ++query) {
    Line expected(vector_count);
    for (int64_t row = 0; row < vector_count; ++row) {
      expected[row] = ComputeReferenceScore(std::span(queries.values).subspan(query * dimension, dimension),
                                            std::span(vectors.values).subspan(row * dimension, dimension), metric);
      if (is_cosine) expected[row] = static_cast<float>(expected[row]);
    }
    const auto order = ComputeReferenceOrder(expected, !is_hamming);
    for (int64_t rank = 0; rank < result_count; ++rank) {
      TL_CHECK(indices[query * result_count + rank] == order[rank]);
      TL_CHECK(IsClose(scores[query * result_count + rank], expected[order[rank]], 0, 2e-7));
    }
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  FuzzInput fuzz(data, size);
  fuzz.PickValue({CheckMeanPool, CheckNormalize, CheckPackBits, CheckSearchVectors})(fuzz);
  return 0;
}

}  // namespace tensorlane::testing
