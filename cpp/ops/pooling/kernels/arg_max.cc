#include "ops/pooling/kernels/arg_max.h"

#include <cassert>

#include "ops/pooling/kernels/reduce_loops.h"

namespace tensorlane::pooling {
namespace {

template <size_t kLaneStep>
HWY_INLINE Vec<float> LoadStrided(const float* source) {
  const auto low = hn::LoadU(kF32, source);
  if constexpr (kLaneStep == 1) return low;
  const auto high = hn::LoadU(kF32, source + 2 * kLaneStep);
  constexpr int kLane = kLaneStep;
  return FromBytes<float>(ShuffleWords<0, kLane, 0, kLane>(ToBytes(low), ToBytes(high)));
}

template <size_t kLaneStep, size_t kVectorCount, bool kPropagatesNan = false>
HWY_NOINLINE HWY_FLATTEN void ComputeArgMaxBlocks(const ArgMaxParams& params) {
  constexpr size_t kVectorStep = kLanes<float> * kLaneStep;
  constexpr size_t kBlockLength = kVectorCount * kLanes<float>;
  static_assert(kBlockLength <= kArgMaxOverrun);
  const std::span<const Displacement> later_elements = params.kernel.subspan(1);
  const size_t lane_count = params.lane_count;
  const auto lane_indices = OptimizationBarrier(hn::Mul(hn::Iota(kU32, 0), hn::Set(kU32, kLaneStep)));
  const auto index_step = OptimizationBarrier(hn::Set(kU32, kVectorStep));
  float* values = params.values;
  int32_t* indices = params.indices;

  const auto compute_run = [&](const float* input, uint32_t first_index) TL_INLINE_LAMBDA {
    auto window_indices = hn::Add(hn::Set(kU32, first_index), lane_indices);
    HWY_UNROLL(1)
    for (size_t lane = 0; lane < lane_count; lane += kBlockLength, input += kVectorCount * kVectorStep) {
      Vec<float> maxima[kVectorCount];
      Vec<uint32_t> offsets[kVectorCount];
      const float* first = HidePointer(input);
      Unroll<kVectorCount>([&](size_t i) {
        maxima[i] = LoadStrided<kLaneStep>(first + i * kVectorStep);
        offsets[i] = hn::Zero(kU32);
      });
      HWY_UNROLL(1)
      for (const Displacement& element : later_elements) {
        const float* source = HidePointer(input + element.input);
        const auto offset = hn::Set(kU32, element.index);
        Unroll<kVectorCount>([&](size_t i) {
          const auto value = LoadStrided<kLaneStep>(source + i * kVectorStep);
          // The first NaN is greater than every other value.
          const auto mask = kPropagatesNan ? hn::AndNot(hn::Le(value, maxima[i]), hn::Eq(maxima[i], maxima[i]))
                                           : hn::Gt(value, maxima[i]);
          // Offsets ascend, so Max selects the latest one in fewer instructions than a blend.
          const auto is_greater = OptimizationBarrier(hn::BitCast(kU32, hn::VecFromMask(kF32, mask)));
          offsets[i] = ComputeNow(hn::Max(offsets[i], hn::And(is_greater, offset)));
          // Max returns its second operand if both are zeros, so the first maximum keeps its sign.
          maxima[i] = ComputeNow(kPropagatesNan ? hn::IfThenElse(mask, value, maxima[i]) : hn::Max(value, maxima[i]));
        });
      }
      float* value_block = HidePointer(values + lane);
      int32_t* index_block = HidePointer(indices + lane);
      Unroll<kVectorCount>([&](size_t i) {
        hn::StoreU(maxima[i], kF32, value_block + i * kLanes<float>);
        hn::StoreU(hn::BitCast(kI32, hn::Add(window_indices, offsets[i])), kI32, index_block + i * kLanes<float>);
        window_indices = hn::Add(window_indices, index_step);
      });
    }
    values += lane_count;
    indices += lane_count;
  };

  const auto run_level = [](ArgMaxParams::Level level, const float* input, uint32_t index, auto body) TL_INLINE_LAMBDA {
    HWY_UNROLL(1)
    for (; level.count > 0; --level.count, input += level.step.input, index += level.step.index) body(input, index);
  };
  run_level(params.planes, params.input, params.first_index, [&](const float* plane, uint32_t plane_index) {
    run_level(params.rows, plane, plane_index,
              [&](const float* row, uint32_t row_index) { run_level(params.columns, row, row_index, compute_run); });
  });
}

using Kernel = void (*)(const ArgMaxParams&);

// Indexed by lane_step - 1 and log2 of the vector count. The indirect call also stops wasm-opt from inlining every
// kernel into the driver, where V8 would allocate their registers badly.
constexpr Kernel kKernels[kMaxArgMaxLaneStep][3] = {
    {ComputeArgMaxBlocks<1, 1>, ComputeArgMaxBlocks<1, 2>, ComputeArgMaxBlocks<1, 4>},
    {ComputeArgMaxBlocks<2, 1>, ComputeArgMaxBlocks<2, 2>, ComputeArgMaxBlocks<2, 4>},
    {ComputeArgMaxBlocks<3, 1>, ComputeArgMaxBlocks<3, 2>, ComputeArgMaxBlocks<3, 4>}};
constexpr Kernel kNanPropagatingKernels[kMaxArgMaxLaneStep] = {
    ComputeArgMaxBlocks<1, 2, true>, ComputeArgMaxBlocks<2, 2, true>, ComputeArgMaxBlocks<3, 2, true>};

}  // namespace

void ComputeArgMax(const ArgMaxParams& params, bool may_contain_nan) {
  assert(params.lane_step >= 1 && params.lane_step <= kMaxArgMaxLaneStep);
  if (may_contain_nan) return kNanPropagatingKernels[params.lane_step - 1](params);
  // Blocks of four vectors are faster, unless too many of their lanes are unused.
  const bool is_short = params.lane_count < 48 && (params.lane_count - 1) % 16 < 8;
  const int log2_vector_count = params.lane_count <= 4 ? 0 : is_short ? 1 : 2;
  kKernels[params.lane_step - 1][log2_vector_count](params);
}

}  // namespace tensorlane::pooling
