#include "primitives/fft/roots_of_unity.h"

#include <cassert>
#include <numbers>

namespace tensorlane::inline fft {

Complex<double> ComputeRootOfUnity(int64_t numerator, int64_t denominator) {
  assert(numerator >= 0 && denominator > 0);
  constexpr int kTermCount = 28;
  const double fraction = static_cast<double>(numerator % denominator) / static_cast<double>(denominator);
  const double angle = 2 * std::numbers::pi * (fraction > 0.5 ? 1 - fraction : -fraction);
  // The Taylor series of e^(i angle), by Horner's rule.
  Complex<double> sum{1, 0};
  for (int term = kTermCount; term > 0; --term) {
    const double factor = angle / term;
    sum = {1 - sum.im * factor, sum.re * factor};
  }
  return sum;
}

}  // namespace tensorlane::inline fft
