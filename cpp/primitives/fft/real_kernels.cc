#include "primitives/fft/real_kernels.h"

#include <algorithm>
#include <cassert>

#include "primitives/fft/complex_vector.h"
#include "simd/pointer_barrier.h"
#include "simd/reduce.h"
#include "simd/transpose.h"

namespace tensorlane::inline fft {
namespace {

using V = Vec<float>;

// The floats of one bin of a batch.
constexpr size_t kPairLength = 2 * kBatchSize;

HWY_INLINE V ComputePower(ComplexVector z) { return z.re * z.re + z.im * z.im; }

HWY_INLINE ComplexVector LoadPairs(const float* pairs) {
  const V low = hn::LoadU(kF32, pairs);
  const V high = hn::LoadU(kF32, pairs + kBatchSize);
  return {hn::ConcatEven(kF32, high, low), hn::ConcatOdd(kF32, high, low)};
}

HWY_INLINE void StorePairs(ComplexVector z, float* pairs) {
  hn::StoreU(hn::InterleaveLower(kF32, z.re, z.im), kF32, pairs);
  hn::StoreU(hn::InterleaveUpper(kF32, z.re, z.im), kF32, pairs + kBatchSize);
}

// Turns values k and count - k of a packed transform into those bins of the real one.
HWY_INLINE void UnpackBins(ComplexVector root, ComplexVector* low, ComplexVector* high) {
  // The transforms of the even and of the odd samples, each doubled.
  const ComplexVector even{low->re + high->re, low->im - high->im};
  const ComplexVector odd = ComplexVector{low->im + high->im, high->re - low->re} * root;
  *low = even + odd;
  *high = {even.re - odd.re, odd.im - even.im};
}

// Calls store(value, destination) for each bin of each batch. Bins are `bin_stride` floats apart in `output`, and
// batches kPairLength.
template <class Store>
HWY_INLINE void ForEachBin(TransformResult result, SpectrumLayout layout, float* output, Store store) {
  const auto [points, indices, count, roots] = result;
  const auto [bin_stride, batch_count, batch_stride] = layout;
  HWY_ASSUME(batch_count > 0);
  if (!roots) {
    HWY_UNROLL(1)
    for (size_t bin = 0; bin <= count / 2; ++bin) {
      HWY_UNROLL(1)
      for (size_t batch = 0; batch < batch_count; ++batch) {
        store(LoadComplex(points[batch * batch_stride + indices[bin]]),
              output + bin * bin_stride + batch * kPairLength);
      }
    }
    return;
  }
  HWY_UNROLL(1)
  for (size_t bin = 0; bin <= count / 2; ++bin) {
    const Complex4* low_points = points + indices[bin];
    const Complex4* high_points = points + indices[count - bin];
    float* low_output = output + bin * bin_stride;
    float* high_output = output + (count - bin) * bin_stride;
    const ComplexVector root = BroadcastTwiddle(roots[bin]);
    HWY_UNROLL(1)
    for (size_t batch = batch_count; batch > 0; --batch) {
      ComplexVector low = LoadComplex(*low_points);
      ComplexVector high = LoadComplex(*high_points);
      UnpackBins(root, &low, &high);
      store(low, low_output);
      store(high, high_output);
      if (batch == 1) break;
      low_points = HidePointer(low_points + batch_stride);
      high_points = HidePointer(high_points + batch_stride);
      low_output = HidePointer(low_output + kPairLength);
      high_output = HidePointer(high_output + kPairLength);
    }
  }
}

// Calls store(bin, values) for vectors of four consecutive bins of a single frame.
template <class Store>
HWY_INLINE void ForEachBinVector(TransformResult result, Store store) {
  const auto [points, indices, count, roots] = result;
  assert(count % 8 == 0);
  const auto mirror = [](V upper, V lower) {
    return hn::Reverse(kF32, hn::CombineShiftRightBytes<sizeof(float)>(kF32, upper, lower));
  };
  // Only the middle bin of the first iteration is final: the second overwrites its neighbours.
  HWY_UNROLL(1)
  for (size_t end = count / 2 + kBatchSize; end > 0; end -= kBatchSize) {
    const size_t bin = end - kBatchSize;
    const ComplexVector upper = LoadComplex(points[indices[count - bin]]);
    const ComplexVector lower = LoadComplex(points[indices[count - end]]);
    ComplexVector low = LoadComplex(points[indices[bin]]);
    ComplexVector high{mirror(upper.re, lower.re), mirror(upper.im, lower.im)};
    UnpackBins(LoadPairs(reinterpret_cast<const float*>(roots + bin)), &low, &high);
    store(bin, low);
    store(count - end + 1, ComplexVector{hn::Reverse(kF32, high.re), hn::Reverse(kF32, high.im)});
  }
}

}  // namespace

void InterleaveFrames(const FrameBatch& frames, const FrameWindow& window, Float4* destination) {
  assert(frames.count >= 1 && frames.count <= kBatchSize);
  const auto [weights, length, scale] = window;
  const V scales = hn::Set(kF32, scale);
  const float* starts[kBatchSize];
  Unroll<kBatchSize>([&](size_t i) { starts[i] = frames.samples + std::min(i, frames.count - 1) * frames.stride; });
  HWY_UNROLL(1)
  for (size_t i = 0; i < length; i += kBatchSize) {
    const V weight = hn::LoadU(kF32, weights + i) * scales;
    V rows[kBatchSize];
    Unroll<kBatchSize>([&](size_t frame) { rows[frame] = hn::LoadU(kF32, starts[frame] + i) * weight; });
    TransposeSquare<float>(rows);
    Unroll<kBatchSize>([&](size_t j) { hn::Store(rows[j], kF32, destination[i + j].lanes); });
  }
}

void UnpackPower(const TransformResult& result, Float4* power) {
  ForEachBin(result, {kBatchSize, 1, 0}, reinterpret_cast<float*>(power),
             [](ComplexVector z, float* destination) { hn::Store(ComputePower(z), kF32, destination); });
}

void UnpackSpectrum(const TransformResult& first_result, const SpectrumLayout& layout, float* spectrum) {
  ForEachBin(first_result, layout, spectrum, [](ComplexVector z, float* destination) { StorePairs(z, destination); });
}

void PackSpectrum(const float* spectrum, const SpectrumLayout& layout, const Twiddle* unpack_roots, size_t count,
                  Complex4* points) {
  const auto [bin_stride, batch_count, batch_stride] = layout;
  const auto load_bin = [&](size_t bin, size_t batch) {
    return LoadPairs(spectrum + bin * bin_stride + batch * kPairLength);
  };
  HWY_UNROLL(1)
  for (size_t batch = 0; batch < batch_count; ++batch) {
    const V dc = load_bin(0, batch).re;
    ComplexVector first{dc, hn::Zero(kF32)};
    if (unpack_roots) first = {dc + load_bin(count, batch).re, dc - load_bin(count, batch).re};
    StoreComplex(first, points + batch * batch_stride);
  }
  HWY_UNROLL(1)
  for (size_t bin = 1; bin <= count / 2; ++bin) {
    if (!unpack_roots) {
      HWY_UNROLL(1)
      for (size_t batch = 0; batch < batch_count; ++batch) {
        const ComplexVector z = load_bin(bin, batch);
        StoreComplex({z.re, hn::Zero(kF32) - z.im}, points + batch * batch_stride + bin);
        StoreComplex(z, points + batch * batch_stride + count - bin);
      }
      continue;
    }
    const ComplexVector root = BroadcastTwiddle(unpack_roots[bin]);
    const float* low_row = spectrum + bin * bin_stride;
    const float* high_row = spectrum + (count - bin) * bin_stride;
    Complex4* low_point = points + bin;
    Complex4* high_point = points + count - bin;
    HWY_UNROLL(1)
    for (size_t batch = batch_count; batch > 0; --batch) {
      const ComplexVector low = LoadPairs(low_row);
      const ComplexVector high = LoadPairs(high_row);
      const ComplexVector even{low.re + high.re, low.im - high.im};
      // The transform of the odd samples, with its real part negated.
      const ComplexVector odd = ComplexVector{high.re - low.re, low.im + high.im} * root;
      StoreComplex({even.re - odd.im, even.im - odd.re}, high_point);
      StoreComplex({even.re + odd.im, (high.im - low.im) - odd.re}, low_point);
      if (batch == 1) break;
      low_row = HidePointer(low_row + kPairLength);
      high_row = HidePointer(high_row + kPairLength);
      low_point = HidePointer(low_point + batch_stride);
      high_point = HidePointer(high_point + batch_stride);
    }
  }
}

void AddWindowedFrames(const TransformResult& result, const float* window, std::array<float*, kBatchSize> sums) {
  const auto [points, indices, count, roots] = result;
  const size_t length = roots ? 2 * count : count;
  const auto add_rows = [&](V* rows, size_t sample, auto apply_mask) __attribute__((always_inline)) {
    TransposeSquare<float>(rows);
    const V weights = hn::LoadU(kF32, window + sample);
    Unroll<kBatchSize>([&](size_t frame) {
      float* const destination = sums[frame] + sample;
      hn::StoreU(hn::LoadU(kF32, destination) + apply_mask(rows[frame] * weights), kF32, destination);
    });
  };
  size_t sample = 0;
  HWY_UNROLL(1)
  for (; roots && sample + kBatchSize <= length; sample += kBatchSize) {
    const uint32_t* const pair = HidePointer(indices + sample / 2);
    const ComplexVector first = LoadComplex(points[pair[0]]);
    const ComplexVector second = LoadComplex(points[pair[1]]);
    V rows[] = {first.re, first.im, second.re, second.im};
    add_rows(rows, sample, [](V terms) { return terms; });
  }
  // An odd length, or the last point of an even one.
  HWY_UNROLL(1)
  for (; sample < length; sample += kBatchSize) {
    V rows[kBatchSize];
    Unroll<kBatchSize>([&](size_t j) {
      const Complex4& point = points[indices[std::min(roots ? sample / 2 : sample + j, count)]];
      rows[j] = hn::Load(kF32, roots && j == 1 ? point.im.lanes : point.re.lanes);
    });
    const V mask = LoadPrefixMask<float>(std::min(length - sample, kBatchSize));
    add_rows(rows, sample, [&](V terms) { return hn::And(terms, mask); });
  }
}

void ApplyWindow(const float* frame, const FrameWindow& window, float* destination) {
  const auto [weights, length, scale] = window;
  const V scales = hn::Set(kF32, scale);
  HWY_UNROLL(2)
  for (size_t i = 0; i < length; i += kBatchSize) {
    hn::StoreU(hn::LoadU(kF32, frame + i) * (hn::LoadU(kF32, weights + i) * scales), kF32, destination + i);
  }
}

void RunSingleFramePass(const float* frame, size_t count, const Complex4* twiddles, Complex4* points) {
  const size_t stride = count / 4;
  HWY_UNROLL(1)
  for (size_t j = 0; j < stride; j += kBatchSize, twiddles += 3) {
    ComplexVector z[4];
    Unroll<4>([&](size_t i) { z[i] = LoadPairs(frame + 2 * (j + i * stride)); });
    ApplyRadix4Butterfly(z);
    Unroll<3>([&](size_t i) { z[i + 1] = z[i + 1] * LoadComplex(twiddles[i]); });
    V real[] = {z[0].re, z[1].re, z[2].re, z[3].re};
    V imaginary[] = {z[0].im, z[1].im, z[2].im, z[3].im};
    TransposeSquare<float>(real);
    TransposeSquare<float>(imaginary);
    Unroll<4>([&](size_t i) { StoreComplex({real[i], imaginary[i]}, points + j + i); });
  }
}

void UnpackSingleFramePower(const TransformResult& result, float* power) {
  ForEachBinVector(result, [=](size_t bin, ComplexVector z) { hn::StoreU(ComputePower(z), kF32, power + bin); });
}

void UnpackSingleFrameSpectrum(const TransformResult& result, float* spectrum) {
  ForEachBinVector(result, [=](size_t bin, ComplexVector z) { StorePairs(z, spectrum + 2 * bin); });
}

}  // namespace tensorlane::inline fft
