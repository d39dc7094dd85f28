// Complex FFT kernels on a batch of four signals. Each signal has one vector lane, so no pass needs a shuffle.
#pragma once

#include <cstddef>
#include <cstdint>

#include "primitives/fft/roots_of_unity.h"

namespace tensorlane::inline fft {

constexpr size_t kBatchSize = 4;

// Above this prime factor, Bluestein's algorithm is faster than a direct butterfly.
constexpr size_t kMaxRadix = 61;

// One value of each signal in a batch.
struct alignas(16) Float4 {
  float lanes[kBatchSize];
};

using Complex4 = Complex<Float4>;
using Twiddle = Complex<float>;

// The radix of the pass over blocks of `length` points: 4, else the smallest prime factor. 0 if that exceeds kMaxRadix.
size_t GetRadix(size_t length);

// The in-place DFT by decimation in frequency, which leaves the bins in digit-reversed order. `count` has no prime
// factor above kMaxRadix. `roots` are the `root_count` roots of unity, and `count` divides `root_count`.
void TransformInPlace(Complex4* points, size_t count, const Twiddle* roots, size_t root_count);

// destination[i] = source[indices[i]] * factors[i]
void GatherAndMultiply(const Complex4* source, const uint32_t* indices, const Twiddle* factors, size_t count,
                       Complex4* destination);

}  // namespace tensorlane::inline fft
