#include "ops/pooling/average_pool.h"
#include "ops/pooling/find_peaks.h"
#include "ops/pooling/max_pool.h"
#include "ops/pooling/max_pool_indices.h"
#include "ops/pooling/reference.h"
#include "testing/native_host.h"
#include "testing/reference_dtypes.h"

namespace tensorlane::testing {
namespace {

using namespace pooling;
using enum DType;

constexpr int64_t kMaxElementCount = 700;
constexpr int64_t kMaxVisitCount = 20000;

struct Values {
  std::vector<uint8_t> stored;
  std::vector<Exact> exact;
};

Values ConsumeValues(FuzzInput& fuzz, DType dtype, size_t count) {
  Values values = {fuzz.ConsumeBitPatterns<uint8_t>(GetByteCount(dtype, count)), {}};
  const bool has_special_values = fuzz.ConsumeIntInRange(0, 2) == 0;
  if (count > 0 && dtype == kFloat32) {
    std::memcpy(values.stored.data(), fuzz.ConsumeValues<float>(count, has_special_values).data(),
                values.stored.size());
  } else if (count > 0 && dtype == kFloat64) {
    std::memcpy(values.stored.data(), fuzz.ConsumeValues<double>(count, has_special_values).data(),
                values.stored.size());
  } else if (!has_special_values || dtype == kBool) {
    // Many ties, and no float16 that is NaN or infinite.
    for (uint8_t& byte : values.stored) byte &= dtype == kBool ? 1 : 0xA1;
  }
  for (size_t i = 0; i < count; ++i) values.exact.push_back(ValueAt(values.stored, dtype, i));
  return values;
}

int64_t FindFirstMaximum(const std::vector<Exact>& values, const std::vector<int64_t>& indices) {
  int64_t max_index = indices[0];
  for (int64_t index : indices) {
    if (!std::isnan(values[max_index]) && !(values[index] <= values[max_index])) max_index = index;
  }
  return max_index;
}

int64_t GetColumnMajorIndex(const Dims& shape, int64_t index) {
  int64_t position = 0;
  for (int axis = shape.size() - 1; axis >= 2; index /= shape[axis--]) {
    position = position * shape[axis] + index % shape[axis];
  }
  return index * shape.Product(2, shape.size()) + position;
}

void CheckAverage(Exact actual, DType dtype, const Values& x, const ReferenceWindow& window, bool count_include_pad) {
  Exact sum = 0;
  Exact magnitude = 0;
  for (int64_t index : window.indices) {
    sum += x.exact[index];
    magnitude += std::abs(x.exact[index]);
  }
  const Exact count = count_include_pad ? window.padded_kernel_size : window.indices.size();
  const Exact tolerance = dtype == kFloat16 ? 1e-3 * magnitude / count + 1e-7 : 1e-6 * magnitude / count + 1e-44;
  TL_CHECK(Same(actual, sum / count) || (std::isfinite(sum) && std::abs(actual - sum / count) <= tolerance));
}

struct Case {
  Dims shape;
  Options options;
  // Empty if the op must fail.
  std::optional<std::vector<ReferenceAxis>> axes = std::vector<ReferenceAxis>();
  // If not 0, the kernel size of every spatial axis, so that the single-pass kernels are well covered.
  int64_t small_kernel_size = 0;
  double visit_count = 1;

  void AddAxis(int64_t size, const std::optional<ReferenceAxis>& axis) {
    shape.push_back(size);
    if (!axis) axes.reset();
    if (!axes) return;
    axes->push_back(*axis);
    size_t index_count = 0;
    for (const auto& valid_indices : axis->valid_indices) index_count += valid_indices.size();
    visit_count *= std::max<size_t>(index_count, 1);
  }

  void AddIdentityAxis(int64_t size) {
    AddAxis(size, ComputeReferenceAxis(size, 1, 1, 1, 0, 0, AutoPad::kValid, false).value_or(ReferenceAxis()));
  }
};

struct AxisOptions {
  Dims strides, dilations, pads, end_pads;
};

void AddSpatialAxis(FuzzInput& fuzz, int64_t max_size, Case* test, AxisOptions* axis_options) {
  Options& options = test->options;
  const bool is_small = test->small_kernel_size > 0;
  const bool is_extreme = !is_small && fuzz.ConsumeIntInRange(0, 15) == 0;
  const auto consume_option = [&](int64_t min_value, int64_t max_value) {
    return is_extreme && fuzz.ConsumeBool() ? fuzz.PickValue<int64_t>({1000, 1 << 30, INT32_MAX - 1, INT32_MAX})
                                            : fuzz.ConsumeIntInRange(min_value, max_value);
  };
  const int64_t size =
      fuzz.ConsumeIntInRange(is_extreme ? 0 : 1, std::min(max_size, fuzz.PickValue<int64_t>({6, 30, 300})));
  const int64_t kernel_size = is_small ? test->small_kernel_size
                              : fuzz.ConsumeIntInRange(0, 7) == 0
                                  ? size + (size == 0)
                                  : consume_option(1, fuzz.ConsumeBool() ? 4 : size + 2);
  const int64_t stride = is_small ? fuzz.PickValue<int64_t>({1, 1, 2, 2, 3, kernel_size})
                                  : consume_option(1, fuzz.PickValue<int64_t>({1, 2, 4, kernel_size}));
  const int64_t dilation = is_small ? 1 : consume_option(1, fuzz.PickValue<int64_t>({1, 1, 3, 9}));
  const int64_t max_pad =
      std::min<int64_t>(fuzz.ConsumeBool() ? 0 : (kernel_size - 1) * dilation + is_extreme, INT32_MAX);
  int64_t begin = options.auto_pad == AutoPad::kNotSet ? consume_option(0, max_pad) : 0;
  int64_t end = options.auto_pad == AutoPad::kNotSet ? consume_option(0, max_pad) : 0;
  if ((begin + end - (kernel_size - 1) * dilation) / stride > kMaxElementCount) begin = end = 0;
  options.kernel_shape.push_back(kernel_size);
  axis_options->strides.push_back(stride);
  axis_options->dilations.push_back(dilation);
  axis_options->pads.push_back(begin);
  axis_options->end_pads.push_back(end);
  test->AddAxis(
      size, ComputeReferenceAxis(size, kernel_size, stride, dilation, begin, end, options.auto_pad, options.ceil_mode));
}

Case ConsumeCase(FuzzInput& fuzz) {
  const auto auto_pad = static_cast<AutoPad>(fuzz.ConsumeBool() ? 0 : fuzz.ConsumeIntInRange(0, 3));
  const auto layout = static_cast<Layout>(fuzz.ConsumeIntInRange(0, 1));
  const int storage_order = layout == Layout::kChannelsFirst && fuzz.ConsumeBool();
  Case test = {.shape = {}, .options = {{}, {}, {}, {}, auto_pad, fuzz.ConsumeBool(), layout, storage_order}};
  test.small_kernel_size = fuzz.PickValue({0, 0, 0, 0, 0, 2, 2, 3, 3, 3, 4, 5});
  const int64_t channels = fuzz.PickValue<int64_t>({1, 1, 2, 3, 4, 5, 9, 17, 33});
  test.AddIdentityAxis(fuzz.ConsumeIntInRange(0, 40) == 0 ? 0 : fuzz.ConsumeIntInRange(1, 2));
  if (layout == Layout::kChannelsFirst) test.AddIdentityAxis(channels);
  AxisOptions axis_options;
  int64_t element_budget = kMaxElementCount / channels;
  for (int remaining = fuzz.PickValue({1, 1, 2, 2, 2, 3, 6}); remaining > 0; --remaining) {
    AddSpatialAxis(fuzz, std::max<int64_t>(element_budget, 2), &test, &axis_options);
    element_budget /= std::max<int64_t>(test.shape.back(), 1);
  }
  if (layout == Layout::kChannelsLast) test.AddIdentityAxis(channels);
  for (int64_t pad : axis_options.end_pads) axis_options.pads.push_back(pad);
  test.options.strides = axis_options.strides;
  test.options.dilations = axis_options.dilations;
  test.options.pads = axis_options.pads;
  return test;
}

void CheckPooling(FuzzInput& fuzz) {
  enum Op { kMax, kIndices, kAverage };
  const auto op = static_cast<Op>(fuzz.ConsumeIntInRange(kMax, kAverage));
  const DType last_dtype = fuzz.ConsumeBool() ? kFloat32 : op == kAverage ? kFloat16 : kBool;
  const auto dtype = static_cast<DType>(fuzz.ConsumeIntInRange(0, static_cast<int>(last_dtype)));
  const bool count_include_pad = fuzz.ConsumeBool();
  const Case test = ConsumeCase(fuzz);
  if (test.axes && test.visit_count > kMaxVisitCount) return;
  const Values x = ConsumeValues(fuzz, dtype, test.shape.Count());

  Call call(fuzz);
  const Source input = call.AddInput(test.shape, x.stored, dtype);
  const Status status = op == kMax       ? MaxPool(input, test.options, call.GetOutput(0))
                        : op == kIndices ? MaxPoolWithIndices(input, test.options, call.GetOutput(0), call.GetOutput(1))
                                         : AveragePool(input, test.options, count_include_pad, call.GetOutput(0));
  TL_CHECK(status.ok() == test.axes.has_value());
  if (!test.axes) return;
  for (int i = 0; i < test.shape.size(); ++i)
    TL_CHECK(call.GetResultShape(0)[i] == std::ssize((*test.axes)[i].valid_indices));

  const auto result = call.GetResultValues<uint8_t>(0);
  const auto indices = op == kIndices ? call.GetResultValues<int32_t>(1) : std::vector<int32_t>();
  size_t output_index = 0;
  ForEachReferenceWindow(test.shape, *test.axes, [&](const ReferenceWindow& window) {
    const Exact actual = ValueAt(result, dtype, output_index++);
    if (op == kAverage) return CheckAverage(actual, dtype, x, window, count_include_pad);
    const int64_t max_index = FindFirstMaximum(x.exact, window.indices);
    TL_CHECK(Same(actual, x.exact[max_index]));
    if (op == kIndices)
      TL_CHECK(indices[output_index - 1] ==
               (test.options.storage_order ? GetColumnMajorIndex(test.shape, max_index) : max_index));
  });
}

void CheckPeaks(FuzzInput& fuzz) {
  const auto dtype = fuzz.PickValue({kFloat32, kFloat64, kFloat16});
  const PeakOptions options = {fuzz.PickValue({1, 3, 3, 5, 9, 31, INT32_MAX}),
                               fuzz.PickValue<double>({-INFINITY, -1e300, 0, 0.1, 4.9, 480, 1e300, INFINITY}),
                               fuzz.PickValue({0, 1, 7, INT32_MAX})};
  Case test;
  test.AddIdentityAxis(fuzz.ConsumeIntInRange(0, 3));
  for (const int64_t max_value : {12, 80}) {
    const int64_t size = fuzz.ConsumeIntInRange(1, max_value);
    test.AddAxis(size, ComputeReferenceAxis(size, options.kernel_size, 1, 1, 0, 0, AutoPad::kSameUpper, false));
  }
  if (!test.axes || test.visit_count > 4 * kMaxVisitCount) return;
  const Values x = ConsumeValues(fuzz, dtype, test.shape.Count());
  std::vector<int64_t> peaks;
  int64_t output_index = 0;
  ForEachReferenceWindow(test.shape, *test.axes, [&](const ReferenceWindow& window) {
    const Exact score = x.exact[output_index++];
    if (score > options.threshold && score == x.exact[FindFirstMaximum(x.exact, window.indices)])
      peaks.push_back(output_index - 1);
  });
  std::ranges::stable_sort(peaks, [&](int64_t a, int64_t b) { return x.exact[a] > x.exact[b]; });
  peaks.resize(std::min<size_t>(peaks.size(), options.max_peaks));

  Call call(fuzz);
  TL_CHECK(FindPeaks(call.AddInput(test.shape, x.stored, dtype), options, call.GetOutput(0), call.GetOutput(1)).ok());
  TL_CHECK(call.GetResultShape(0)[0] == std::ssize(peaks));
  const auto scores = call.GetResultValues<uint8_t>(0);
  const auto positions = call.GetResultValues<int32_t>(1);
  for (size_t i = 0; i < peaks.size(); ++i) {
    TL_CHECK(ValueAt(scores, dtype, i) == x.exact[peaks[i]]);
    TL_CHECK((positions[3 * i] * test.shape[1] + positions[3 * i + 1]) * test.shape[2] + positions[3 * i + 2] ==
             peaks[i]);
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  FuzzInput fuzz(data, size);
  fuzz.ConsumeIntInRange(0, 9) == 9 ? CheckPeaks(fuzz) : CheckPooling(fuzz);
  return 0;
}

}  // namespace tensorlane::testing
