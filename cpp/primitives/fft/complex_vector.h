// Complex arithmetic on vectors, for the FFT kernels.
#pragma once

#include "primitives/fft/complex_kernels.h"
#include "simd/loops.h"

namespace tensorlane::inline fft {

using ComplexVector = Complex<Vec<float>>;

HWY_INLINE ComplexVector LoadComplex(const Complex4& point) {
  return {hn::Load(kF32, point.re.lanes), hn::Load(kF32, point.im.lanes)};
}

HWY_INLINE void StoreComplex(ComplexVector z, Complex4* point) {
  hn::Store(z.re, kF32, point->re.lanes);
  hn::Store(z.im, kF32, point->im.lanes);
}

HWY_INLINE ComplexVector BroadcastTwiddle(const Twiddle& twiddle) {
  return {hn::Set(kF32, twiddle.re), hn::Set(kF32, twiddle.im)};
}

HWY_INLINE ComplexVector operator+(ComplexVector a, ComplexVector b) { return {a.re + b.re, a.im + b.im}; }
HWY_INLINE ComplexVector operator-(ComplexVector a, ComplexVector b) { return {a.re - b.re, a.im - b.im}; }
HWY_INLINE ComplexVector operator*(ComplexVector a, Vec<float> scale) { return {a.re * scale, a.im * scale}; }
HWY_INLINE ComplexVector operator*(ComplexVector a, ComplexVector b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

// Stores a - i b in `minus`, and a + i b in `plus`.
HWY_INLINE void AddSubRotated(ComplexVector a, ComplexVector b, ComplexVector* minus, ComplexVector* plus) {
  *minus = {a.re + b.im, a.im - b.re};
  *plus = {a.re - b.im, a.im + b.re};
}

// The DFT of z[0] to z[3].
HWY_INLINE void ApplyRadix4Butterfly(ComplexVector* z) {
  const ComplexVector even = z[0] + z[2];
  const ComplexVector odd = z[1] + z[3];
  AddSubRotated(z[0] - z[2], z[1] - z[3], &z[1], &z[3]);
  z[0] = even + odd;
  z[2] = even - odd;
}

}  // namespace tensorlane::inline fft
