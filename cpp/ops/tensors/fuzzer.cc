#include "core/cast.h"
#include "ops/tensors/concat.h"
#include "ops/tensors/fill.h"
#include "ops/tensors/slice.h"
#include "testing/native_host.h"
#include "testing/reference_dtypes.h"

namespace tensorlane::testing {
namespace {

using namespace tensors;

Exact ReferenceCast(Exact value, DType dtype) {
  if (dtype == DType::kBool) return value != 0;
  if (dtype == DType::kFloat64) return static_cast<double>(value);
  if (dtype == DType::kFloat32) return static_cast<float>(value);
  if (dtype == DType::kFloat16) return RoundToHalf(value);
  return std::isfinite(value) ? Wrap(std::trunc(value), dtype) : 0;
}

std::vector<uint8_t> ConsumeStoredValues(FuzzInput& fuzz, DType dtype, size_t count) {
  auto stored = fuzz.ConsumeBitPatterns<uint8_t>(GetByteCount(dtype, count));
  if (dtype == DType::kBool) {
    for (uint8_t& value : stored) value &= 1;
  } else if (dtype == DType::kFloat32 && count > 0 && fuzz.ConsumeBool()) {
    std::memcpy(stored.data(), fuzz.ConsumeValues<float>(count).data(), stored.size());
  } else if (dtype == DType::kFloat64 && count > 0 && fuzz.ConsumeBool()) {
    std::memcpy(stored.data(), fuzz.ConsumeValues<double>(count).data(), stored.size());
  }
  return stored;
}

void CheckCastOrFull(FuzzInput& fuzz) {
  const auto source_dtype = static_cast<DType>(fuzz.ConsumeIntInRange(0, static_cast<int>(DType::kUint4)));
  const auto result_dtype = static_cast<DType>(fuzz.ConsumeIntInRange(0, static_cast<int>(DType::kUint4)));
  const int64_t count = fuzz.ConsumeIntInRange(0, 600);
  const bool is_full = fuzz.ConsumeIntInRange(0, 3) == 0;
  const auto stored = ConsumeStoredValues(fuzz, source_dtype, is_full ? 1 : count);

  Call call(fuzz);
  const Source x = call.AddInput({is_full ? 1 : count}, stored, source_dtype);
  TL_CHECK((is_full ? Full({count}, x, result_dtype, call.GetOutput(0))
                    : Cast(x, result_dtype, count % 2 == 0, call.GetOutput(0)))
               .ok());

  const auto result = call.GetResultValues<uint8_t>(0);
  for (int64_t i = 0; i < count; ++i) {
    TL_CHECK(Same(ValueAt(result, result_dtype, i),
                  ReferenceCast(ValueAt(stored, source_dtype, is_full ? 0 : i), result_dtype)));
  }
  if (IsPacked(result_dtype) && count % 2 == 1) TL_CHECK(result.back() >> 4 == 0);
}

DType ConsumeDType(FuzzInput& fuzz) {
  return fuzz.PickValue({DType::kUint8, DType::kInt16, DType::kInt32, DType::kInt64});
}

// The indices that ONNX Slice selects on an axis.
std::vector<int64_t> GetSliceIndices(int64_t size, int64_t start, int64_t end, int64_t step) {
  if (start < 0) start = std::max<int64_t>(start + size, 0);
  if (end < 0) end += size;
  if (step < 0) start = std::min(start, size - 1);
  std::vector<int64_t> indices;
  for (int64_t index = start; index >= 0 && index < size && (step > 0 ? index < end : index > end); index += step) {
    indices.push_back(index);
  }
  return indices;
}

void CheckSlice(FuzzInput& fuzz) {
  Dims shape;
  SliceOptions options;
  Dims& steps = options.steps.emplace(Dims());
  std::vector<int64_t> offsets{0};
  for (int64_t rank = fuzz.ConsumeIntInRange(0, 4), max_size = 2000; rank > 0; --rank) {
    const int64_t size = fuzz.ConsumeIntInRange(0, std::min(max_size, fuzz.PickValue<int64_t>({4, 20, 300})));
    max_size /= std::max<int64_t>(size, 1);
    const auto step = fuzz.PickValue<int64_t>({1, 1, 1, -1, -1, 2, -3, 17, INT32_MAX, INT32_MIN});
    const auto consume_index = [&](bool is_low) -> int64_t {
      if (fuzz.ConsumeBool()) return fuzz.ConsumeIntInRange(0, 2 * size + 2) - size - 1;
      return is_low ? INT32_MIN : INT32_MAX;
    };
    shape.push_back(size);
    steps.push_back(step);
    options.starts.push_back(consume_index(step > 0));
    options.ends.push_back(consume_index(step < 0));
    const auto indices = GetSliceIndices(size, options.starts.back(), options.ends.back(), step);
    std::vector<int64_t> inner_offsets;
    for (const int64_t offset : offsets) {
      for (const int64_t index : indices) inner_offsets.push_back(offset * size + index);
    }
    offsets = inner_offsets;
  }
  const DType dtype = ConsumeDType(fuzz);
  const size_t element_bytes = GetElementSize(dtype);
  const auto stored = fuzz.ConsumeBitPatterns<uint8_t>(shape.Count() * element_bytes);
  std::vector<uint8_t> expected;
  for (const int64_t offset : offsets) {
    const uint8_t* element = stored.data() + offset * element_bytes;
    expected.insert(expected.end(), element, element + element_bytes);
  }
  Call call(fuzz);
  TL_CHECK(Slice(call.AddInput(shape, stored, dtype), options, call.GetOutput(0)).ok());
  TL_CHECK(call.GetResultValues<uint8_t>(0) == expected);
}

void CheckConcat(FuzzInput& fuzz) {
  static std::vector<Source> inputs;
  inputs.clear();
  const DType dtype = ConsumeDType(fuzz);
  const int64_t row_count = fuzz.ConsumeIntInRange(0, 70);
  const auto input_count = static_cast<int32_t>(fuzz.ConsumeIntInRange(1, 5));
  Call call(fuzz);
  std::vector<std::vector<uint8_t>> rows(row_count);
  for (int i = 0; i < input_count; ++i) {
    const int64_t size = fuzz.ConsumeIntInRange(0, fuzz.PickValue({3, 20}));
    const size_t row_bytes = size * GetElementSize(dtype);
    const auto stored = fuzz.ConsumeBitPatterns<uint8_t>(row_count * row_bytes);
    inputs.push_back(call.AddInput({row_count, size}, stored, dtype));
    for (int64_t row = 0; row < row_count; ++row) {
      rows[row].insert(rows[row].end(), stored.data() + row * row_bytes, stored.data() + (row + 1) * row_bytes);
    }
  }
  std::vector<uint8_t> expected;
  for (const auto& row : rows) expected.insert(expected.end(), row.begin(), row.end());
  TL_CHECK(Concat(input_count, [](int index) { return inputs[index]; }, -1, call.GetOutput(0)).ok());
  TL_CHECK(call.GetResultValues<uint8_t>(0) == expected);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  FuzzInput fuzz(data, size);
  fuzz.PickValue({CheckCastOrFull, CheckSlice, CheckConcat})(fuzz);
  return 0;
}

}  // namespace tensorlane::testing
