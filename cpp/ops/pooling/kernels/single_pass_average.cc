#include "ops/pooling/kernels/interleaved.h"
#include "ops/pooling/kernels/long_windows.h"
#include "ops/pooling/kernels/planar.h"

namespace tensorlane::pooling {
namespace {

constexpr auto kPlanar = CreateFloatPlanarEntries<Sum<float>>();
constexpr auto kInterleaved = CreateAllInterleavedEntries<Sum<float>>();

}  // namespace

const SinglePassKernels kSinglePassAverageFloat32 = {sizeof(float), true, kPlanar, kInterleaved,
                                                     ReduceAlongKernel<Sum<float>>};

}  // namespace tensorlane::pooling
