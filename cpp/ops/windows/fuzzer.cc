#include <algorithm>

#include "ops/windows/pad.h"
#include "ops/windows/pad_batch.h"
#include "ops/windows/plans.h"
#include "ops/windows/transpose.h"
#include "ops/windows/windows.h"
#include "testing/native_host.h"

namespace tensorlane::testing {
namespace {

using namespace windows;

using Bytes = std::vector<uint8_t>;

constexpr int64_t kConstant = -1;
constexpr int64_t kMaxTestElements = 3000;

DType ConsumeDType(FuzzInput& fuzz) {
  return fuzz.PickValue({DType::kUint8, DType::kInt16, DType::kInt32, DType::kInt64});
}

Dims ConsumeShape(FuzzInput& fuzz, int rank, int64_t max_count = kMaxTestElements) {
  Dims shape;
  for (int axis = 0; axis < rank; ++axis) {
    const int64_t max_size = std::min(max_count, fuzz.PickValue<int64_t>({4, 9, 40, 300}));
    shape.push_back(fuzz.ConsumeIntInRange(0, 63) == 63 ? 0 : fuzz.ConsumeIntInRange(1, max_size));
    max_count /= std::max<int64_t>(shape.back(), 1);
  }
  return shape;
}

int64_t GetFlatIndex(const Dims& shape, const Dims& index) {
  int64_t flat = 0;
  for (int axis = 0; axis < shape.size(); ++axis) flat = flat * shape[axis] + index[axis];
  return flat;
}

// A call on random elements, with a random constant.
struct TestCase {
  TestCase(FuzzInput& fuzz, const Dims& shape)
      : dtype(ConsumeDType(fuzz)),
        elements(fuzz.ConsumeBitPatterns<uint8_t>(shape.Count() * GetElementSize(dtype))),
        constant(fuzz.ConsumeBitPatterns<uint8_t>(GetElementSize(dtype))),
        call(fuzz),
        x(call.AddInput(shape, elements, dtype)),
        value(call.AddInput({}, constant, dtype)) {}

  // get_source_index(index) is the position in x of the result's element, or kConstant.
  template <class GetSourceIndex>
  void ExpectResult(const Dims& shape, GetSourceIndex get_source_index) const {
    TL_CHECK(call.GetResultShape(0) == shape);
    const Bytes result = call.GetResultValues<uint8_t>(0);
    const size_t size = GetElementSize(dtype);
    Dims index = shape;
    for (int axis = 0; axis < shape.size(); ++axis) index[axis] = 0;
    for (size_t offset = 0; offset < result.size(); offset += size) {
      const int64_t source_index = get_source_index(index);
      TL_CHECK(std::equal(&result[offset], &result[offset] + size,
                          source_index == kConstant ? constant.data() : &elements[source_index * size]));
      for (int axis = shape.size() - 1; axis >= 0 && ++index[axis] == shape[axis]; --axis) index[axis] = 0;
    }
  }

  DType dtype;
  Bytes elements;
  Bytes constant;
  Call call;
  Source x;
  Source value;
};

int32_t ConsumeWindowSize(FuzzInput& fuzz) {
  return static_cast<int32_t>(fuzz.ConsumeIntInRange(1, fuzz.PickValue({4, 20, 90})));
}

void CheckSlidingWindow(FuzzInput& fuzz) {
  const int64_t size = fuzz.ConsumeIntInRange(0, 200);
  const Windows windows{ConsumeWindowSize(fuzz), ConsumeWindowSize(fuzz)};
  const bool pads_end = fuzz.ConsumeBool();
  TestCase test(fuzz, {size});
  TL_CHECK(SlidingWindow(test.x, windows, 0, pads_end ? std::optional(test.value) : std::nullopt, Sink(0)).ok());
  int64_t count = 0;
  while (count * windows.step + (pads_end ? 1 : windows.width) <= size) ++count;
  test.ExpectResult(count > 0 ? Dims{count, windows.width} : Dims{0}, [&](const Dims& index) {
    const int64_t source_index = index[0] * windows.step + index[1];
    return source_index < size ? source_index : kConstant;
  });
}

void CheckUnfold(FuzzInput& fuzz) {
  const Dims shape = ConsumeShape(fuzz, static_cast<int>(fuzz.ConsumeIntInRange(1, 4)), 600);
  const auto axis = static_cast<int32_t>(fuzz.ConsumeIntInRange(0, shape.size() - 1));
  const Windows windows{static_cast<int32_t>(fuzz.ConsumeIntInRange(1, std::min<int64_t>(shape[axis] + 1, 20))),
                        ConsumeWindowSize(fuzz)};
  TestCase test(fuzz, shape);
  const bool is_valid = windows.width <= shape[axis];
  TL_CHECK(Unfold(test.x, windows, axis, Sink(0)).ok() == is_valid);
  if (!is_valid) return;
  Dims expected = shape;
  expected[axis] = (shape[axis] - windows.width) / windows.step + 1;
  expected.push_back(windows.width);
  test.ExpectResult(expected, [&](Dims index) {
    index[axis] = index[axis] * windows.step + index.back();
    return GetFlatIndex(shape, index);
  });
}

void CheckTranspose(FuzzInput& fuzz) {
  const int rank = fuzz.PickValue({0, 2, 2, 2, 3, 3, 4, 5, kMaxRank});
  const Dims shape = ConsumeShape(fuzz, rank);
  Dims perm;
  for (int axis = 0; axis < rank; ++axis) {
    perm.push_back(axis);
    std::swap(perm[axis], perm[static_cast<int>(fuzz.ConsumeIntInRange(0, axis))]);
  }
  TestCase test(fuzz, shape);
  TL_CHECK(Transpose(test.x, perm, Sink(0)).ok());
  Dims expected;
  for (const int64_t axis : perm) expected.push_back(shape[static_cast<int>(axis)]);
  test.ExpectResult(expected, [&](const Dims& index) {
    Dims source_index = index;
    for (int axis = 0; axis < rank; ++axis) source_index[static_cast<int>(perm[axis])] = index[axis];
    return GetFlatIndex(shape, source_index);
  });
}

int64_t GetPaddedIndex(PadMode mode, int64_t size, int64_t position) {
  while (position < 0 || position >= size) {
    if (mode == PadMode::kConstant) return kConstant;
    if (mode == PadMode::kEdge || size == 1) return std::clamp<int64_t>(position, 0, size - 1);
    if (mode == PadMode::kWrap) position += position < 0 ? size : -size;
    if (mode == PadMode::kReflect) position = position < 0 ? -position : 2 * (size - 1) - position;
  }
  return position;
}

void CheckPad(FuzzInput& fuzz) {
  const auto rank = static_cast<int>(fuzz.ConsumeIntInRange(0, 4));
  const Dims shape = ConsumeShape(fuzz, rank, 400);
  const auto mode = static_cast<PadMode>(fuzz.ConsumeIntInRange(0, 3));
  Dims pads;
  for (int i = 0; i < 2 * rank; ++i)
    pads.push_back(fuzz.ConsumeIntInRange(0, fuzz.PickValue({0, 1, 3, rank < 3 ? 40 : 0})));
  Dims expected;
  bool is_valid = true;
  for (int axis = 0; axis < rank; ++axis) {
    expected.push_back(pads[axis] + shape[axis] + pads[rank + axis]);
    is_valid &= mode == PadMode::kConstant || shape[axis] > 0 || expected[axis] == 0;
  }
  TestCase test(fuzz, shape);
  TL_CHECK(Pad(test.x, pads, mode, test.value, Sink(0)).ok() == is_valid);
  if (!is_valid) return;
  test.ExpectResult(expected, [&](Dims index) {
    for (int axis = 0; axis < rank; ++axis) {
      index[axis] = GetPaddedIndex(mode, shape[axis], index[axis] - pads[axis]);
      if (index[axis] == kConstant) return kConstant;
    }
    return GetFlatIndex(shape, index);
  });
}

void CheckPadBatch(FuzzInput& fuzz) {
  const int64_t count = fuzz.ConsumeIntInRange(0, 30);
  const int64_t item_length = fuzz.ConsumeIntInRange(0, 3);
  const auto width = static_cast<int32_t>(fuzz.ConsumeIntInRange(0, fuzz.PickValue({9, 200})));
  const PadSide side = fuzz.PickValue({PadSide::kRight, PadSide::kLeft});
  std::vector<int32_t> lengths;
  std::vector<int16_t> mask;
  for (int64_t i = 0; i < count; ++i) {
    const int64_t length = fuzz.ConsumeIntInRange(0, width);
    lengths.push_back(static_cast<int32_t>(length));
    mask.insert(mask.end(), length, 1);
    mask.insert(mask.end() - (side == PadSide::kLeft ? length : 0), width - length, 0);
  }
  Call call(fuzz);
  const Source lengths_input = call.AddInput({count}, lengths);
  const Source value = call.AddInput({}, std::vector<double>{-7});
  const PadBatchOptions options{width, side, DType::kInt32, DType::kInt16};
  TL_CHECK(CreatePaddedBatch(lengths_input, {item_length}, value, options, Sink(0), Sink(1)).ok());
  TL_CHECK(call.GetResultValues<int32_t>(0) == std::vector<int32_t>(count * width * item_length, -7));
  TL_CHECK(call.GetResultValues<int16_t>(1) == mask);
}

// For any values, a plan fails or returns non-negative sizes.
void CheckExtremePlans(FuzzInput& fuzz) {
  const auto consume_extreme = [&] { return fuzz.PickValue<int32_t>({INT32_MIN, -9, -1, 0, 1, 2, 65536, INT32_MAX}); };
  Dims x;
  Dims pads;
  for (int64_t rank = fuzz.ConsumeIntInRange(0, kMaxRank); rank > 0; --rank) {
    x.push_back(std::max(consume_extreme(), 0));
    pads.push_back(consume_extreme());
    pads.push_back(consume_extreme());
  }
  TestCase test(fuzz, {2, 3});
  const Windows windows{consume_extreme(), consume_extreme()};
  const int32_t axis = consume_extreme();
  for (const Expected<Dims>& shape : {PlanSlidingWindow(x, windows, axis, fuzz.ConsumeBool()),
                                      PlanUnfold(x, windows, axis), PlanPad(x, pads, PadMode::kWrap)}) {
    if (shape) TL_CHECK(std::ranges::all_of(*shape, [](int64_t size) { return size >= 0; }));
  }
  if (Transpose(test.x, pads, Sink(0)).ok()) TL_CHECK(test.call.GetResultShape(0).Count() == 6);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  FuzzInput fuzz(data, size);
  fuzz.PickValue({CheckSlidingWindow, CheckUnfold, CheckTranspose, CheckPad, CheckPadBatch, CheckExtremePlans})(fuzz);
  return 0;
}

}  // namespace tensorlane::testing
