#include "primitives/fft/complex_kernels.h"

#include <cassert>

#include "primitives/fft/complex_vector.h"
#include "simd/pointer_barrier.h"

namespace tensorlane::inline fft {
namespace {

// One pass splits each block of `length` points into `radix` blocks.
struct Pass {
  Complex4* points;
  size_t count;
  size_t length;
  size_t radix;
  const Twiddle* roots;
  size_t root_count;
};

// The DFT of kRadix values. `root` is e^(-2 pi i / kRadix).
template <size_t kRadix>
HWY_INLINE void ApplyButterfly(ComplexVector* z, ComplexVector root, ComplexVector root_squared) {
  if constexpr (kRadix == 2) {
    const ComplexVector sum = z[0] + z[1];
    z[1] = z[0] - z[1];
    z[0] = sum;
  } else if constexpr (kRadix == 3) {
    const ComplexVector sum = z[1] + z[2];
    AddSubRotated(z[0] + sum * root.re, (z[1] - z[2]) * root.im, &z[2], &z[1]);
    z[0] = z[0] + sum;
  } else if constexpr (kRadix == 4) {
    ApplyRadix4Butterfly(z);
  } else {
    const ComplexVector outer_sum = z[1] + z[4];
    const ComplexVector outer_difference = z[1] - z[4];
    const ComplexVector inner_sum = z[2] + z[3];
    const ComplexVector inner_difference = z[2] - z[3];
    AddSubRotated(z[0] + outer_sum * root.re + inner_sum * root_squared.re,
                  outer_difference * root.im + inner_difference * root_squared.im, &z[4], &z[1]);
    AddSubRotated(z[0] + outer_sum * root_squared.re + inner_sum * root.re,
                  outer_difference * root_squared.im - inner_difference * root.im, &z[3], &z[2]);
    z[0] = z[0] + outer_sum + inner_sum;
  }
}

template <size_t kRadix>
HWY_NOINLINE void RunFixedRadixPass(const Pass& pass) {
  const size_t length = pass.length;
  const size_t stride = length / kRadix;
  const size_t root_stride = pass.root_count / length;
  const Twiddle* const roots = pass.roots;
  const ComplexVector root = BroadcastTwiddle(roots[pass.root_count / kRadix]);
  const ComplexVector root_squared = BroadcastTwiddle(roots[2 % kRadix * (pass.root_count / kRadix)]);
  const auto run_butterfly = [&](Complex4* first, auto apply_twiddle) {
    ComplexVector z[kRadix];
    Unroll<kRadix>([&](size_t i) { z[i] = LoadComplex(first[i * stride]); });
    ApplyButterfly<kRadix>(z, root, root_squared);
    Unroll<kRadix>([&](size_t i) { StoreComplex(i == 0 ? z[0] : apply_twiddle(z[i], i), first + i * stride); });
  };
  const Complex4* const end = pass.points + pass.count;
  HWY_UNROLL(1)
  for (Complex4* block = pass.points; block < end; block += length) {
    run_butterfly(block, [](ComplexVector z, size_t) { return z; });
    const Twiddle* twiddles[kRadix];
    Unroll<kRadix>([&](size_t i) { twiddles[i] = roots; });
    HWY_UNROLL(1)
    for (Complex4* first = block + 1; first != block + stride; first = HidePointer(first + 1)) {
      run_butterfly(first, [&](ComplexVector z, size_t i) {
        twiddles[i] = HidePointer(twiddles[i] + i * root_stride);
        return z * BroadcastTwiddle(*twiddles[i]);
      });
    }
  }
}

// The radix-4 and radix-2 passes over blocks of 8 points, with the same arithmetic and half the loads and stores.
HWY_NOINLINE void RunLastPassesOf8(const Pass& pass) {
  Complex4 twiddles[3];
  Unroll<3>(
      [&](size_t i) { StoreComplex(BroadcastTwiddle(pass.roots[(i + 1) * (pass.root_count / 8)]), twiddles + i); });
  const Complex4* const end = pass.points + pass.count;
  HWY_UNROLL(1)
  for (Complex4* block = pass.points; block < end; block = HidePointer(block + 8)) {
    ComplexVector even[4];
    ComplexVector odd[4];
    Unroll<4>([&](size_t i) {
      even[i] = LoadComplex(block[2 * i]);
      odd[i] = LoadComplex(block[2 * i + 1]);
    });
    ApplyRadix4Butterfly(even);
    ApplyRadix4Butterfly(odd);
    const Complex4* const factors = HidePointer(twiddles);
    Unroll<4>([&](size_t i) {
      const ComplexVector rotated = i == 0 ? odd[0] : odd[i] * LoadComplex(factors[i - 1]);
      StoreComplex(even[i] + rotated, block + 2 * i);
      StoreComplex(even[i] - rotated, block + 2 * i + 1);
    });
  }
}

// For any odd radix. Outputs k and radix - k share their products, which halves the work of the direct DFT.
HWY_NOINLINE void RunOddRadixPass(const Pass& pass) {
  const auto [points, count, length, radix, roots, root_count] = pass;
  const size_t stride = length / radix;
  const size_t pair_count = radix / 2;
  const size_t root_stride = root_count / length;
  Twiddle coefficients[kMaxRadix / 2 * (kMaxRadix / 2)];
  for (size_t k = 0; k < pair_count; ++k) {
    HWY_UNROLL(1)
    for (size_t i = 0; i < pair_count; ++i) {
      coefficients[k * pair_count + i] = roots[(k + 1) * (i + 1) % radix * (root_count / radix)];
    }
  }
  Complex4 sums[kMaxRadix / 2];
  Complex4 differences[kMaxRadix / 2];
  for (Complex4* block = points; block < points + count; block += length) {
    for (size_t j = 0; j < stride; ++j) {
      Complex4* const z = block + j;
      const ComplexVector first = LoadComplex(z[0]);
      ComplexVector total = first;
      HWY_UNROLL(1)
      for (size_t i = 0; i < pair_count; ++i) {
        const ComplexVector low = LoadComplex(z[(i + 1) * stride]);
        const ComplexVector high = LoadComplex(z[(radix - 1 - i) * stride]);
        StoreComplex(low + high, sums + i);
        StoreComplex(low - high, differences + i);
        total = total + (low + high);
      }
      StoreComplex(total, z);
      const Twiddle* coefficient = coefficients;
      for (size_t k = 1; k <= pair_count; ++k) {
        ComplexVector cosine_part = first + LoadComplex(sums[0]) * hn::Set(kF32, coefficient->re);
        ComplexVector sine_part = LoadComplex(differences[0]) * hn::Set(kF32, coefficient->im);
        ++coefficient;
        HWY_UNROLL(1)
        for (size_t i = 1; i < pair_count; ++i, ++coefficient) {
          cosine_part = cosine_part + LoadComplex(sums[i]) * hn::Set(kF32, coefficient->re);
          sine_part = sine_part + LoadComplex(differences[i]) * hn::Set(kF32, coefficient->im);
        }
        ComplexVector low;
        ComplexVector high;
        AddSubRotated(cosine_part, sine_part, &high, &low);
        StoreComplex(low * BroadcastTwiddle(roots[k * j * root_stride]), z + k * stride);
        StoreComplex(high * BroadcastTwiddle(roots[(radix - k) * j * root_stride]), z + (radix - k) * stride);
      }
    }
  }
}

// Runs passes until the blocks have at most `max_length` points, and returns their length.
HWY_NOINLINE size_t RunPasses(Pass pass, size_t max_length) {
  for (; pass.length > max_length; pass.length /= pass.radix) {
    if (pass.length == 8) {
      RunLastPassesOf8(pass);
      return 1;
    }
    pass.radix = GetRadix(pass.length);
    assert(pass.radix > 0);
    switch (pass.radix) {
      case 2: RunFixedRadixPass<2>(pass); break;
      case 3: RunFixedRadixPass<3>(pass); break;
      case 4: RunFixedRadixPass<4>(pass); break;
      case 5: RunFixedRadixPass<5>(pass); break;
      default: RunOddRadixPass(pass);
    }
  }
  return pass.length;
}

}  // namespace

size_t GetRadix(size_t length) {
  if (length % 2 == 0) return length % 4 == 0 ? 4 : 2;
  HWY_UNROLL(1)
  for (size_t radix = 3; radix <= kMaxRadix; radix += 2) {
    if (length % radix == 0) return radix;
  }
  return 0;
}

void TransformInPlace(Complex4* points, size_t count, const Twiddle* roots, size_t root_count) {
  assert(root_count % count == 0);
  // Once the blocks fit in the L1 cache, each is finished before the next is started.
  constexpr size_t kMaxCachedPointCount = 512;
  const size_t block_length = RunPasses({points, count, count, 0, roots, root_count}, kMaxCachedPointCount);
  for (size_t i = 0; i < count; i += block_length) {
    RunPasses({points + i, block_length, block_length, 0, roots, root_count}, 1);
  }
}

void GatherAndMultiply(const Complex4* source, const uint32_t* indices, const Twiddle* factors, size_t count,
                       Complex4* destination) {
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; ++i) {
    StoreComplex(LoadComplex(source[indices[i]]) * BroadcastTwiddle(factors[i]), destination + i);
  }
}

}  // namespace tensorlane::inline fft
