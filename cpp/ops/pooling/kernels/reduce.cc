#include "ops/pooling/kernels/reduce.h"

#include "ops/pooling/kernels/long_windows.h"
#include "ops/pooling/kernels/short_windows.h"

namespace tensorlane::pooling {
namespace {

// For common dtypes. kUnrolledSizes are the kernel sizes that get an unrolled kernel.
template <class Op, size_t... kUnrolledSizes>
constexpr ReductionKernels CreateUnrolledKernels() {
  return {.element_size = Op::kElementSize,
          .identity = Op::kIdentity,
          .along_slices = DispatchAlongSlices<Op, kUnrolledSizes...>,
          .across_windows = DispatchAcrossWindows<Op>,
          .along_kernel = ReduceAlongKernel<Op>,
          .van_herk = ReduceWithVanHerk<Op>};
}

// For rare dtypes and fallbacks, where code size matters more than speed.
template <class Op>
constexpr ReductionKernels CreateCompactKernels(const ReductionKernels* nan_detecting = nullptr,
                                                const ReductionKernels* nan_ignoring = nullptr) {
  return {.element_size = Op::kElementSize,
          .identity = Op::kIdentity,
          .along_slices = ReduceAlongSlices<Op, kDynamicKernelSize>,
          .across_windows = ReduceAcrossWindows<Op>,
          .along_kernel = nullptr,
          .van_herk = ReduceWithVanHerk<Op>,
          .nan_detecting = nan_detecting,
          .nan_ignoring = nan_ignoring};
}

// Shares the kernels for which the NaN check costs little, to limit code size.
constexpr ReductionKernels kNanIgnoringMaxFloat32 = {.element_size = sizeof(float),
                                                     .identity = Max<float>::kIdentity,
                                                     .along_slices = DispatchAlongSlices<Max<float>, 2, 3, 5>,
                                                     .across_windows = DispatchAcrossWindows<NanDetectingMax>,
                                                     .along_kernel = ReduceAlongKernel<NanDetectingMax>,
                                                     .van_herk = ReduceWithVanHerk<Max<float>>};
constexpr ReductionKernels kNanDetectingMaxFloat32 = {.element_size = sizeof(float),
                                                      .identity = NanDetectingMax::kIdentity,
                                                      .along_slices = DispatchAlongSlices<NanDetectingMax, 2, 3, 4, 5>,
                                                      .across_windows = DispatchAcrossWindows<NanDetectingMax>,
                                                      .along_kernel = ReduceAlongKernel<NanDetectingMax>,
                                                      .van_herk = ReduceWithVanHerk<Max<float>>};

}  // namespace

constexpr ReductionKernels kMaxFloat32 =
    CreateCompactKernels<NanPropagatingMax<float>>(&kNanDetectingMaxFloat32, &kNanIgnoringMaxFloat32);
constexpr ReductionKernels kMaxFloat64 =
    CreateCompactKernels<NanPropagatingMax<double>>(&kNanIgnoringMaxFloat64, &kNanIgnoringMaxFloat64);
constexpr ReductionKernels kNanIgnoringMaxFloat64 = {.element_size = sizeof(double),
                                                     .identity = Max<double>::kIdentity,
                                                     .along_slices = ReduceAlongSlices<Max<double>, kDynamicKernelSize>,
                                                     .across_windows = DispatchAcrossWindows<Max<double>>,
                                                     .along_kernel = nullptr,
                                                     .van_herk = ReduceWithVanHerk<Max<double>>};
constexpr ReductionKernels kMaxUint8 = CreateUnrolledKernels<Max<uint8_t>, 3>();
constexpr ReductionKernels kMaxInt16 = CreateUnrolledKernels<Max<int16_t>>();
constexpr ReductionKernels kMaxInt32 = CreateCompactKernels<Max<int32_t>>();
constexpr ReductionKernels kMaxInt64 = CreateCompactKernels<Max<int64_t>>();
// One element fills a vector, so `across_windows` needs no shuffle.
constexpr ReductionKernels kMaxInt64Pair = {.element_size = MaxInt64Pair::kElementSize,
                                            .identity = MaxInt64Pair::kIdentity,
                                            .along_slices = ReduceAlongSlices<MaxInt64Pair, kDynamicKernelSize>,
                                            .across_windows = ReduceAlongSlices<MaxInt64Pair, kDynamicKernelSize>,
                                            .along_kernel = nullptr,
                                            .van_herk = ReduceWithVanHerk<MaxInt64Pair>};
constexpr ReductionKernels kSumFloat32 = CreateUnrolledKernels<Sum<float>, 3, 4, 5, 6, 7>();
constexpr ReductionKernels kSumFloat64 = {.element_size = sizeof(double),
                                          .identity = Sum<double>::kIdentity,
                                          .along_slices = DispatchAlongSlices<Sum<double>, 3, 4>,
                                          .across_windows = DispatchAcrossWindows<Sum<double>>,
                                          .along_kernel = ReduceAlongKernel<Sum<double>>,
                                          .van_herk = ReduceWithVanHerk<Sum<double>>};

void FillIdentity(uint64_t identity, uint8_t* output, size_t row_bytes, size_t row_count, size_t row_step) {
  const Bytes identities = BroadcastPattern(identity);
  HWY_UNROLL(1)
  for (size_t offset = 0; offset < row_bytes; offset += kVectorBytes) {
    uint8_t* column = output + std::min(offset, GetLastVectorOffset(row_bytes));
    HWY_UNROLL(4)
    for (size_t row = 0; row < row_count; ++row) StoreBytes(identities, column + row * row_step);
  }
}

}  // namespace tensorlane::pooling
