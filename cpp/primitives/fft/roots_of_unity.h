#pragma once

#include <cstdint>

namespace tensorlane::inline fft {

template <class T>
struct Complex {
  T re;
  T im;
};

// e^(-2 pi i numerator / denominator), for a non-negative numerator. Unlike the C library's sin and cos, it is small
// and gives the same bits on every platform.
Complex<double> ComputeRootOfUnity(int64_t numerator, int64_t denominator);

}  // namespace tensorlane::inline fft
