// The order and precision of the arithmetic are OpenCV's: the last bit of a pixel depends on them.
#include "ops/image/kernels/linear_taps.h"

#include <algorithm>

#include "ops/image/kernels/bytes.h"
#include "ops/image/kernels/sample.h"

namespace tensorlane::image {

void ComputeRowTaps(IndexRange outputs, double step, int32_t* rows, WeightPair* weights) {
  static constexpr double kLaneCenters[] = {0.5, 1.5};
  const auto steps = hn::Set(kF64, step);
  const auto last_center = hn::Set(kF64, static_cast<int32_t>(outputs.end) - 0.5);
  auto centers = hn::Add(hn::Set(kF64, static_cast<int32_t>(outputs.begin)), LoadConstant(kLaneCenters));
  const auto compute_next_positions = [&] {
    const auto positions = hn::Sub(hn::Mul(hn::Min(centers, last_center), steps), SplatConstant<0.5>());
    centers = hn::Add(centers, SplatConstant<2.0>());
    return OptimizationBarrier(hn::DemoteTo(hn::Full64<float>(), positions));
  };
  // The low 16 bits of the sum are the weight in fixed point, rounded half to even.
  const auto quantize = [](Vec<float> weight) {
    return hn::BitCast(kI32, hn::Add(weight, SplatConstant<kRoundingBias / (1 << kLinearWeightBits)>()));
  };
  HWY_UNROLL(1)
  for (size_t i = 0; i < RoundUp(outputs.size(), kBlockSize); i += 4) {
    const auto lower = compute_next_positions();
    const auto positions = hn::Combine(kF32, compute_next_positions(), lower);
    const auto floors = hn::Floor(positions);
    const auto fractions = hn::Sub(positions, floors);
    hn::StoreU(hn::ConvertTo(kI32, floors), kI32, rows + i);
    const auto first = hn::BitCast(kI16, quantize(hn::Sub(SplatConstant<1.0F>(), fractions)));
    const auto second = hn::BitCast(kI16, hn::ShiftLeft<16>(quantize(fractions)));
    hn::StoreU(hn::OddEven(second, first), kI16, reinterpret_cast<int16_t*>(weights + i));
  }
}

IndexRange ComputeColumnTaps(IndexRange outputs, double step, int32_t input_width, size_t pixel_bytes,
                             uint32_t* offsets, WeightPair* weights) {
  auto* columns = reinterpret_cast<int32_t*>(offsets);
  ComputeRowTaps(outputs, step, columns, weights);
  // Past an edge, the edge pixel has all of the weight. The last pixel is a right tap, so no tap is outside the row.
  constexpr int16_t kOne = 1 << kLinearWeightBits;
  const size_t length = RoundUp(outputs.size(), kBlockSize);
  const int32_t max_column = std::max(input_width - 2, 0);
  for (size_t i = length; i > 0 && columns[i - 1] > max_column; --i) {
    columns[i - 1] = max_column;
    weights[i - 1] = {0, kOne};
  }
  for (size_t i = 0; i < length && (columns[i] < 0 || input_width == 1); ++i) {
    columns[i] = 0;
    weights[i] = {kOne, 0};
  }
  const IndexRange input_columns{static_cast<size_t>(columns[0]),
                                 static_cast<size_t>(std::min(columns[length - 1] + 2, input_width))};
  const auto origin = hn::Set(kU32, input_columns.begin);
  HWY_UNROLL(1)
  for (size_t i = 0; i < length; i += 4) {
    hn::StoreU(hn::Mul(hn::Sub(hn::LoadU(kU32, offsets + i), origin), hn::Set(kU32, pixel_bytes)), kU32, offsets + i);
  }
  return input_columns;
}

}  // namespace tensorlane::image
