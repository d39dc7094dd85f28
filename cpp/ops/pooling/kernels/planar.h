// The single-pass kernel for one channel. It reduces each window's rows as it loads them, then its columns by shuffles.
#pragma once

#include <array>
#include <cassert>

#include "ops/pooling/kernels/planar_columns.h"
#include "simd/constants.h"
#include "simd/prefetch.h"

namespace tensorlane::pooling {

// Output vectors per loop iteration: enough to amortize the loop overhead, and no more, to limit code size.
constexpr int GetUnrollCount(PlanarShape shape, size_t element_size) {
  const int load_count = shape.kernel_height * shape.stride;
  if (IsForLongRows(shape)) return 2;
  if (shape.kernel_height == 1) return load_count <= 2 && shape.kernel_width <= 3 ? 4 : 2;
  if (shape.is_centered) return shape.kernel_width == 3 ? 4 : 2;
  if (shape.stride == 1) return shape.kernel_width == 5 ? 1 : shape.band_height;
  if (shape.stride == 2 && shape.carried_columns == shape.kernel_width - 2) {
    return element_size == sizeof(float) && shape.kernel_height <= 3 ? 4 : 2;
  }
  return load_count <= 4 ? 2 : 1;
}

// Static, so that LLVM inlines every lambda that has one call site.
template <class Op, PlanarShape kShape>
static HWY_NOINLINE HWY_FLATTEN bool PoolPlanar(const PlanarParams& params) {
  constexpr int kLaneCount = kVectorBytes / Op::kElementSize;
  constexpr int kBandHeight = kShape.band_height;
  constexpr int kKernelHeight = kShape.kernel_height;
  constexpr int kStride = kShape.stride;
  constexpr int kCarriedColumns = kShape.carried_columns;
  constexpr int kRowCount = (kBandHeight - 1) * kStride + kKernelHeight;
  constexpr size_t kStepBytes = kStride * kVectorBytes;
  constexpr bool kIsCentered = kShape.is_centered;
  constexpr bool kHasFixedWidth = kShape.vector_count > 0;
  // The end padding of a kernel this wide may reach the last two output vectors.
  constexpr bool kMasksTwoVectors = kShape.kernel_width > 4 && !kIsCentered;
  constexpr CheckedRows kCheckedRows = GetCheckedRows(kShape);
  // The input that each output vector adds to that of the previous band.
  constexpr size_t kPrefetchBytes = kHasFixedWidth || kKernelHeight == 1 || IsForLongRows(kShape)
                                        ? 0
                                        : kBandHeight * std::min(kStride, kKernelHeight) * kStepBytes;
  static_assert(kPrefetchBytes <= kMaxPrefetchedRows * kStepBytes);
  static_assert(kBandHeight <= kMaxPlanarBandHeight && kRowCount <= kMaxBandInputRows);
  assert(params.begin_padding <= kCarriedColumns && params.plane_count > 0);
  HWY_ASSUME(params.plane_count > 0);

  const int first_column = kIsCentered ? 0 : kCarriedColumns - params.begin_padding;
  const int vector_count = kHasFixedWidth ? kShape.vector_count : CeilDiv<uint32_t>(params.output_width, kLaneCount);
  assert(!kIsCentered || vector_count > 1);
  // A centered kernel loads one vector ahead, so it masks the loads of the second last output vector.
  const bool has_second_last = kIsCentered || (kMasksTwoVectors && vector_count > 1);
  const size_t unmasked_count = vector_count - 1 - has_second_last;
  const int last_valid_count = params.input_width - first_column - (vector_count - 1) * kLaneCount * kStride;
  PaddingMask<Op> last_masks[kStride];
  Unroll<kStride>([&](int i) { last_masks[i] = PaddingMask<Op>(last_valid_count - i * kLaneCount); });
  const PaddingMask<Op> second_last_mask(kIsCentered ? last_valid_count : last_valid_count + kLaneCount);
  const PaddingMask<Op> first_mask(params.input_width);
  const Bytes padding = Op::kIsSum ? hn::Zero(kBytes) : ToBytes(SplatConstant<Op::kIdentity>());
  const size_t output_row_bytes = params.output_width * Op::kElementSize;
  // From where a band leaves its pointers to the next band.
  const size_t last_index = kHasFixedWidth ? 0 : vector_count - 1 - kIsCentered;
  const ptrdiff_t input_gap =
      HideInteger(static_cast<ptrdiff_t>(params.band_step - first_column * Op::kElementSize - last_index * kStepBytes));
  const size_t output_gap = HideInteger(kBandHeight * output_row_bytes - last_index * kVectorBytes);
  const std::span<const BandRun> runs = params.runs;
  const uint8_t* zero_row = params.zero_row;
  const uintptr_t max_prefetch_address = params.max_prefetch_address;
  const size_t prefetch_step = HideInteger(params.prefetches ? kPrefetchBytes : 0);
  FiniteCheck<Op::kDetectsNan && kStride >= 2 ? 4 : 2> check;

  const uint8_t* rows[kRowCount];
  uint8_t* outputs[kBandHeight];
  const auto pool_band = [&](const BandRun& run) TL_INLINE_LAMBDA {
    // Reduces the rows of vector `index`, into results[output row][phase].
    const auto reduce_rows = [&](int index, Bytes(&results)[kBandHeight][kStride], int phase) TL_INLINE_LAMBDA {
      Bytes values[kRowCount];
      Unroll<kRowCount>([&](int row) {
        values[row] = LoadBytes(rows[row] + index * kVectorBytes);
        if (Op::kDetectsNan && row >= kCheckedRows.first && row < kCheckedRows.first + kCheckedRows.count) {
          check.Update(index * kCheckedRows.count + row, values[row]);
        }
      });
      const auto reduce_range = [&](int begin, int end) TL_INLINE_LAMBDA {
        Bytes result = values[begin];
        Unroll<kRowCount>([&](int row) {
          if (row > begin && row < end) result = Op::Apply(result, values[row]);
        });
        return result;
      };
      // A sum is not associative, so sharing a partial sum would make the result depend on the band height.
      if constexpr (!Op::kIsSum && kBandHeight == 2 && kStride == 1) {
        const Bytes shared = reduce_range(1, kKernelHeight);
        results[0][phase] = Op::Apply(values[0], shared);
        results[1][phase] = Op::Apply(shared, values[kKernelHeight]);
      } else {
        Unroll<kBandHeight>([&](int y) { results[y][phase] = reduce_range(y * kStride, y * kStride + kKernelHeight); });
      }
      Unroll<kBandHeight>([&](int y) { results[y][phase] = ComputeNow(results[y][phase]); });
    };

    uintptr_t prefetch_address =
        std::min(reinterpret_cast<uintptr_t>(rows[kRowCount - 1]) + kPageBytes, max_prefetch_address);
    Bytes carries[kBandHeight];
    Bytes centers[kBandHeight];
    Bytes columns[kBandHeight][kStride];
    Unroll<kBandHeight>([&](int y) { carries[y] = padding; });
    if constexpr (kIsCentered) {
      reduce_rows(0, columns, 0);
      Unroll<kBandHeight>([&](int y) {
        centers[y] = columns[y][0];
        if constexpr (kShape.kernel_width == 5) {
          // A sum with the padding turns -0 into +0.
          carries[y] = ShiftIn<Op, kLaneCount - 1>(padding, Op::kIsSum ? Op::Apply(padding, centers[y]) : centers[y]);
        }
      });
    } else if constexpr (kCarriedColumns > 0) {
      if (first_column > 0) {
        reduce_rows(0, columns, 0);
        Unroll<kBandHeight>([&](int y) {
          const Bytes first_vector = kMasksTwoVectors ? first_mask.Apply(columns[y][0]) : columns[y][0];
          carries[y] = CreateFirstCarry<Op, kCarriedColumns>(first_vector, padding, first_column);
        });
        Unroll<kRowCount>([&](int row) { rows[row] = HidePointer(rows[row] + first_column * Op::kElementSize); });
      }
    }

    Vec<float> scales[kBandHeight];
    const auto load_scales = [&](BandRun::Position position) TL_INLINE_LAMBDA {
      if constexpr (Op::kIsSum)
        Unroll<kBandHeight>([&](int y) { scales[y] = hn::LoadU(kF32, run.scales[y][position]); });
    };
    // Computes output vector `index` from the current pointers.
    const auto pool_vector = [&](int index, const PaddingMask<Op>* masks, bool is_last) TL_INLINE_LAMBDA {
      if (kIsCentered && is_last) {
        Unroll<kBandHeight>([&](int y) { columns[y][0] = padding; });
      } else {
        Unroll<kStride>([&](int i) {
          reduce_rows(index * kStride + i + kIsCentered, columns, i);
          if (masks) Unroll<kBandHeight>([&](int y) { columns[y][i] = masks[i].Apply(columns[y][i]); });
        });
      }
      Unroll<kBandHeight>([&](int y) {
        Bytes result;
        if constexpr (kIsCentered) {
          result = ReduceCenteredColumns<Op, kShape.kernel_width>(centers[y], columns[y][0], carries[y]);
          centers[y] = columns[y][0];
        } else {
          result = ReduceColumns<Op, kShape>(columns[y], carries[y]);
        }
        if constexpr (Op::kIsSum) {
          check.Update(index * kBandHeight + y, result);
          const auto sum = FromBytes<float>(result);
          result = ToBytes(UsesReciprocals(kShape.kernel_width) ? hn::Mul(sum, scales[y]) : hn::Div(sum, scales[y]));
        }
        // The last vector of the first row overruns into the second row, which is already written.
        const bool restores = is_last && y + 1 < kBandHeight;
        uint8_t* next_row = outputs[kBandHeight - 1] - last_index * kVectorBytes;
        const Bytes next_row_start = restores ? LoadBytes(next_row) : result;
        StoreBytes(result, outputs[y] + index * kVectorBytes);
        if (restores) StoreBytes(next_row_start, next_row);
      });
    };
    const auto advance = [&](size_t count) TL_INLINE_LAMBDA {
      Unroll<kRowCount>([&](int row) { rows[row] = HidePointer(rows[row] + count * kStepBytes); });
      Unroll<kBandHeight>([&](int y) { outputs[y] = HidePointer(outputs[y] + count * kVectorBytes); });
    };
    const auto prefetch = [&]<int kCount>() TL_INLINE_LAMBDA {
      constexpr size_t kLineCount = (kCount * kPrefetchBytes + kCacheLineBytes - 1) / kCacheLineBytes;
      if constexpr (kLineCount > 0) {
        Unroll<kLineCount>([&](size_t i) { PrefetchLine(prefetch_address, i * kCacheLineBytes); });
        prefetch_address = HideInteger(prefetch_address + kCount * prefetch_step);
      }
    };
    const auto pool_unmasked_vectors = [&]<int kCount>() TL_INLINE_LAMBDA {
      prefetch.template operator()<kCount>();
      Unroll<kCount>([&](int index) {
        pool_vector(index, nullptr, false);
        if (index == 0) load_scales(BandRun::kInterior);
      });
      if constexpr (!kHasFixedWidth) advance(kCount);
    };

    load_scales(BandRun::kFirst);
    constexpr int kFixedUnmaskedCount = kHasFixedWidth ? kShape.vector_count - 1 - kIsCentered : 0;
    if constexpr (kFixedUnmaskedCount > 0) pool_unmasked_vectors.template operator()<kFixedUnmaskedCount>();
    if constexpr (!kHasFixedWidth) {
      constexpr int kUnrollCount = GetUnrollCount(kShape, Op::kElementSize);
      const uint8_t* unmasked_end = outputs[0] + unmasked_count * kVectorBytes;
      if (kUnrollCount > 1 && (unmasked_count & 1) != 0) pool_unmasked_vectors.template operator()<1>();
      if (kUnrollCount > 2 && (unmasked_count & 2) != 0) pool_unmasked_vectors.template operator()<2>();
      HWY_UNROLL(1)
      while (outputs[0] != unmasked_end) pool_unmasked_vectors.template operator()<kUnrollCount>();
    }
    static_assert(!kHasFixedWidth || !kMasksTwoVectors);
    // Skipping a line would interrupt the hardware prefetcher.
    prefetch.template operator()<1>();
    if (has_second_last) {
      load_scales(BandRun::kSecondLast);
      pool_vector(kFixedUnmaskedCount, &second_last_mask, false);
      if constexpr (kMasksTwoVectors) advance(1);
    }
    load_scales(BandRun::kLast);
    pool_vector(kFixedUnmaskedCount + kIsCentered, last_masks, true);
  };

  RunLoop(
      {params.plane_count, params.input_plane_bytes, params.output_plane_bytes}, params.input, params.output,
      [&](const uint8_t* input_plane, uint8_t* output_plane) {
        const BandRun* run = runs.data();
        HWY_UNROLL(1)
        do {
          Unroll<kRowCount>([&](int row) {
            const ptrdiff_t offset = run->input_offsets[row];
            rows[row] = Op::kIsSum && kKernelHeight > 1 && offset < 0 ? zero_row : input_plane + offset;
          });
          Unroll<kBandHeight>([&](int y) { outputs[y] = output_plane + run->output_offset + y * output_row_bytes; });
          size_t remaining = run->band_count;
          HWY_UNROLL(1)
          do {
            pool_band(*run);
            Unroll<kRowCount>([&](int row) { rows[row] = HidePointer(rows[row] + input_gap); });
            Unroll<kBandHeight>([&](int y) { outputs[y] = HidePointer(outputs[y] + output_gap); });
          } while (--remaining > 0);
          run = HidePointer(run + 1);
        } while (run != runs.data() + runs.size());
      });
  return check.HasFailed();
}

template <class Op, PlanarShape... kShapes>
constexpr std::array<PlanarEntry, sizeof...(kShapes)> CreatePlanarEntries() {
  return {PlanarEntry{kShapes, PoolPlanar<Op, kShapes>}...};
}

template <class Op>
constexpr auto CreateFloatPlanarEntries() {
  using S = PlanarShape;
  // clang-format off
  return CreatePlanarEntries<Op,
      S{2, 2, 2, 0, 1, false, 1}, S{2, 2, 2, 0, 1, false, 2}, S{2, 2, 2, 0, 1, false, 4}, S{2, 2, 2, 0, 2},
      S{2, 2, 2, 0},
      S{3, 3, 2, 1, 1, false, 1}, S{3, 3, 2, 1, 1, false, 2}, S{3, 3, 2, 1, 1, false, 4}, S{3, 3, 2, 1, 2},
      S{3, 3, 2, 1},
      S{3, 3, 1, 2, 2, true, 2}, S{3, 3, 1, 2, 2, true, 4}, S{3, 3, 1, 2, 2, true}, S{3, 3, 1, 2, 2}, S{3, 3, 1, 2},
      S{5, 5, 1, 4, 2, true}, S{5, 5, 1, 4, 2}, S{5, 5, 1, 4},
      S{2, 2, 1, 1, 2}, S{2, 2, 1, 1}, S{2, 2, 2, 1}, S{2, 2, 3, 0}, S{2, 2, 3, 1},
      S{3, 3, 3, 0}, S{3, 3, 3, 1}, S{4, 4, 4, 0}, S{4, 2, 2, 0},
      S{1, 2, 1, 1}, S{1, 2, 2, 0}, S{1, 3, 1, 2}, S{1, 3, 2, 1}, S{1, 3, 3, 0}, S{1, 4, 4, 0}, S{1, 5, 1, 4}>();
  // clang-format on
}

template <class Op>
constexpr auto CreateIntegerPlanarEntries() {
  using S = PlanarShape;
  return CreatePlanarEntries<Op, S{2, 2, 2, 0}, S{3, 3, 1, 2, 2}, S{3, 3, 1, 2}, S{3, 3, 2, 1}>();
}

}  // namespace tensorlane::pooling
