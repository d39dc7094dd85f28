#include "ops/pooling/kernels/interleaved.h"
#include "ops/pooling/kernels/long_windows.h"
#include "ops/pooling/kernels/planar.h"

namespace tensorlane::pooling {
namespace {

constexpr auto kPlanarFloat32 = CreateFloatPlanarEntries<NanDetectingMax>();
constexpr auto kPlanarUint8 = CreateIntegerPlanarEntries<Max<uint8_t>>();
constexpr auto kPlanarInt16 = CreateIntegerPlanarEntries<Max<int16_t>>();
constexpr auto kPlanarMaxFilter =
    CreatePlanarEntries<NanDetectingMax, PlanarShape{3, 3, 1, 2, 2, true}, PlanarShape{3, 3, 1, 2},
                        PlanarShape{5, 5, 1, 4, 2, true}, PlanarShape{5, 5, 1, 4}>();
constexpr auto kInterleavedFloat32 = CreateAllInterleavedEntries<NanDetectingMax>();

}  // namespace

const SinglePassKernels kSinglePassMaxFloat32 = {sizeof(float), false, kPlanarFloat32, kInterleavedFloat32,
                                                 ReduceAlongKernel<NanDetectingMax>};
const SinglePassKernels kSinglePassMaxFilterFloat32 = {sizeof(float), false, kPlanarMaxFilter, {}};
const SinglePassKernels kSinglePassMaxUint8 = {sizeof(uint8_t), false, kPlanarUint8, {}};
const SinglePassKernels kSinglePassMaxInt16 = {sizeof(int16_t), false, kPlanarInt16, {}};

}  // namespace tensorlane::pooling
