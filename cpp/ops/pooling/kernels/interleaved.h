// The single-pass kernel for channels-last float32. It reduces each input row's columns once, then the rows.
#pragma once

#include <array>
#include <cassert>

#include "ops/pooling/kernels/reduce_loops.h"
#include "ops/pooling/kernels/single_pass.h"

namespace tensorlane::pooling {

// `byte_count` is 4, 8 or 12.
HWY_INLINE void StoreFirstBytes(Bytes value, uint8_t* destination, size_t byte_count) {
  const hn::Full64<uint8_t> half_tag;
  const hn::Full32<uint8_t> quarter_tag;
  if (byte_count >= 8) {
    hn::StoreU(hn::LowerHalf(half_tag, value), half_tag, destination);
    if (byte_count == 8) return;
    value = ShuffleWords<2, 3, 2, 3>(value, value);
    destination += 8;
  }
  hn::StoreU(hn::ResizeBitCast(quarter_tag, value), quarter_tag, destination);
}

// Each iteration computes kShape.vector_count vectors in each row of a band. Static, so that LLVM inlines every lambda
// that has one call site.
template <class Op, InterleavedShape kShape>
static HWY_NOINLINE HWY_FLATTEN bool PoolInterleaved(const InterleavedParams& params) {
  constexpr int kKernelHeight = kShape.kernel_height;
  constexpr int kKernelWidth = kShape.kernel_width;
  constexpr int kBandHeight = kShape.band_height;
  constexpr int kVectorCount = kShape.vector_count;
  constexpr int kStride = std::max<int>(kShape.stride, 1);
  constexpr int kRowCount = (kBandHeight - 1) * kStride + kKernelHeight;
  constexpr int kFirstCheckedColumn = kShape.stride > 0 && kKernelWidth == 3 ? kKernelWidth - kStride : 0;
  constexpr bool kSpansWindows = kShape.pixel_bytes > 0;
  constexpr size_t kOutputVectorStep = kSpansWindows ? kShape.pixel_bytes : kVectorBytes;
  constexpr size_t kInputVectorStep = kSpansWindows ? kStride * kShape.pixel_bytes : kVectorBytes;
  constexpr size_t kStepBytes = kVectorCount * kOutputVectorStep;
  static_assert(kBandHeight <= kMaxBandHeight && kRowCount <= kMaxBandInputRows);

  const size_t pixel_bytes = kSpansWindows ? kShape.pixel_bytes : params.pixel_bytes;
  const size_t window_count = kSpansWindows ? 1 : params.window_count;
  const size_t run_bytes = kSpansWindows ? params.window_count * pixel_bytes : params.run_bytes;
  assert(kVectorCount == 1 ? run_bytes <= kStepBytes : run_bytes >= kStepBytes);
  const size_t window_step = params.window_step;
  const size_t output_row_bytes = params.output_row_bytes;
  const uint8_t* rows[kRowCount];
  Unroll<kRowCount>([&](int row) { rows[row] = params.input_rows[row]; });
  FiniteCheck<(kStride == 1 && kBandHeight > 1 ? 2 : 4)> check;

  const auto pool_vectors = [&](size_t input_offset, uint8_t* output, bool is_partial) TL_INLINE_LAMBDA {
    Bytes row_results[kRowCount][kVectorCount];
    size_t check_count = 0;
    Unroll<kRowCount>([&](int row) {
      const uint8_t* pixels[kKernelWidth];
      Unroll<kKernelWidth>([&](int x) {
        const uint8_t* pixel = x == 0 ? rows[row] + input_offset : pixels[x - 1] + pixel_bytes;
        pixels[x] = x == 0 || !kSpansWindows ? HidePointer(pixel) : pixel;
      });
      // Each output row is stored as soon as its last input row is loaded, which limits the live registers.
      const int first_row = row - (kKernelHeight - 1);
      const bool completes_row = first_row >= 0 && first_row % kStride == 0;
      if (completes_row) output = HidePointer(first_row == 0 ? output : output + output_row_bytes);
      const auto scale =
          Op::kIsSum && completes_row ? hn::Set(kF32, params.scales[first_row / kStride]) : hn::Zero(kF32);
      Bytes value = hn::Zero(kBytes);
      Unroll<kVectorCount>([&](int i) {
        Bytes result;
        Unroll<kKernelWidth>([&](int x) {
          const bool is_loaded = kSpansWindows && kKernelWidth == kStride + 1 && i > 0 && x == 0;
          if (!is_loaded) value = LoadBytes(pixels[x] + i * kInputVectorStep);
          if (Op::kDetectsNan && x >= kFirstCheckedColumn) check.Update(check_count++, value);
          result = x == 0 ? value : Op::Apply(result, value);
        });
        row_results[row][i] = ComputeNow(result);
        if (!completes_row) return;
        if constexpr (!Op::kIsSum && kStride == 1 && kBandHeight > 1 && kKernelHeight == 3) {
          // Two output rows share the maximum of two input rows, which replaces the first of those.
          Bytes& shared = row_results[first_row | 1][i];
          if (first_row % 2 == 0) shared = Op::Apply(shared, result);
          result = first_row % 2 == 0 ? Op::Apply(row_results[first_row][i], shared) : Op::Apply(shared, result);
        } else {
          result = row_results[first_row][i];
          Unroll<kKernelHeight - 1>([&](int y) { result = Op::Apply(result, row_results[first_row + y + 1][i]); });
        }
        if constexpr (Op::kIsSum) {
          check.Update(check_count++, result);
          result = ToBytes(hn::Mul(FromBytes<float>(result), scale));
        }
        if (HWY_UNLIKELY(is_partial)) return StoreFirstBytes(result, output, run_bytes);
        StoreBytes(result, output + i * kOutputVectorStep);
      });
    });
  };

  // The last iteration of a run overlaps the previous one.
  const size_t last_offset = kVectorCount == 1 ? 0 : run_bytes - kStepBytes;
  const Loop bands = {params.band_count, params.band_step, kBandHeight * output_row_bytes};
  size_t band_offset = 0;
  uint8_t* band_output = params.output;
  HWY_UNROLL(1)
  for (size_t remaining = bands.count; remaining > 0; --remaining) {
    size_t window_offset = band_offset;
    uint8_t* output = band_output;
    const uint8_t* end = output + (window_count - 1) * pixel_bytes + run_bytes;
    HWY_UNROLL(1)
    do {
      HWY_UNROLL(1)
      for (size_t offset = 0;; offset = std::min(offset + kStepBytes, last_offset)) {
        // A short pixel overruns into the next one, which overwrites it, but never past the last one.
        pool_vectors(window_offset + (kSpansWindows ? kStride : 1) * offset, output + offset,
                     kVectorCount == 1 && output + kVectorBytes > end);
        if (kVectorCount == 1 || offset == last_offset) break;
      }
      window_offset += window_step;
      output += pixel_bytes;
    } while (!kSpansWindows && output + run_bytes <= end);
    band_offset += bands.input_step;
    band_output += bands.output_step;
  }
  return check.HasFailed();
}

template <class Op, InterleavedShape... kShapes>
constexpr std::array<InterleavedEntry, sizeof...(kShapes)> CreateInterleavedEntries() {
  return {InterleavedEntry{kShapes, PoolInterleaved<Op, kShapes>}...};
}

template <class Op>
constexpr auto CreateAllInterleavedEntries() {
  using S = InterleavedShape;
  // clang-format off
  return CreateInterleavedEntries<Op,
      S{3, 3, 4, 1, 4}, S{3, 3, 4, 1, 2},
      S{3, 3, 2, 2, 4, 12}, S{3, 3, 2, 2, 4}, S{3, 3, 2, 2, 2}, S{3, 3, 2, 2, 1},
      S{3, 3, 1, 0, 2}, S{3, 3},
      S{3, 2, 4, 1, 2}, S{3, 2, 1, 0, 2}, S{3, 2}, S{3, 1, 1, 0, 2}, S{3, 1},
      S{2, 3, 1, 0, 2}, S{2, 3},
      S{2, 2, 1, 2, 4, 12}, S{2, 2, 2, 2, 2}, S{2, 2, 2, 2, 1}, S{2, 2, 1, 0, 2}, S{2, 2},
      S{2, 1, 1, 0, 2}, S{2, 1},
      S{1, 3, 1, 0, 2}, S{1, 3}, S{1, 2, 1, 0, 2}, S{1, 2}, S{1, 1, 1, 0, 2}, S{1, 1}>();
  // clang-format on
}

}  // namespace tensorlane::pooling
