// The exponential pass of softmax, for kernel files to instantiate.
#pragma once

#include <algorithm>
#include <cstddef>

#include "simd/exp_log.h"
#include "simd/pointer_barrier.h"
#include "simd/reduce.h"

namespace tensorlane::inline reduction {

// A software pipeline over consecutive vectors: each step runs every stage of exp on a different vector. V8 emits one
// vector's whole dependency chain before the next one's, and that chain is too long for the CPU to overlap them.
// `Stages` has ScaledExp's interface.
template <class T, class Stages = ScaledExp<T>>
class ExpPipeline {
 public:
  // The distance, in elements, from the current terms to the next arguments.
  static constexpr size_t kLookahead = 4 * kLanes<T>;

  // load(i) gives the arguments from element i.
  template <class Load>
  HWY_INLINE ExpPipeline(const Stages& stages, Load load)
      : stages_(stages),
        terms_(stages(load(0))),
        fraction_(stages.Approximate(stages.Reduce(stages.GetExponent(load(kLanes<T>))))),
        reduced_(stages.Reduce(stages.GetExponent(load(2 * kLanes<T>)))),
        exponent_(stages.GetExponent(load(3 * kLanes<T>))) {}

  HWY_INLINE Vec<T> terms() const { return terms_; }

  // Moves to the terms of the next vector. `arguments` are kLookahead elements past the current terms.
  HWY_INLINE void Advance(Vec<T> arguments) {
    terms_ = hn::Div(fraction_.numerator, fraction_.denominator);
    fraction_ = stages_.Approximate(reduced_);
    reduced_ = stages_.Reduce(exponent_);
    exponent_ = stages_.GetExponent(arguments);
  }

 private:
  const Stages& stages_;
  Vec<T> terms_;
  Stages::Fraction fraction_;
  Stages::Reduced reduced_;
  Vec<T> exponent_;
};

// Returns the sum of exp(x - max) and, with `kStoresTerms`, writes the terms to y. May read past x.
template <bool kStoresTerms, class T>
HWY_INLINE double SumRowExp(const ScaledExp<T>& exp, const T* x, size_t length, T max, T* y) {
  const Tag<T> d;
  // Partial sums in T are this short, which bounds their rounding error.
  constexpr size_t kRunLength = 64 * kLanes<T>;
  const auto maxima = hn::Set(d, max);
  const auto load = [&](size_t i) { return hn::Sub(hn::LoadU(d, x + i), maxima); };
  ExpPipeline<T> pipeline(exp, load);
  double total = 0;
  for (size_t remaining = length - length % kLanes<T>; remaining > 0;) {
    const size_t run_length = std::min(remaining, kRunLength);
    const T* run_end = x + run_length;
    remaining -= run_length;
    auto sum = hn::Zero(d);
    HWY_UNROLL(1)
    do {
      if constexpr (kStoresTerms) hn::StoreU(pipeline.terms(), d, y);
      sum = hn::Add(sum, pipeline.terms());
      pipeline.Advance(load(ExpPipeline<T>::kLookahead));
      x = HidePointer(x + kLanes<T>);
      if constexpr (kStoresTerms) y += kLanes<T>;
    } while (x != run_end);
    total += hn::ReduceSum(d, sum);
  }
  if constexpr (kStoresTerms) hn::StoreN(pipeline.terms(), d, y, length % kLanes<T>);
  return total + hn::ReduceSum(d, hn::And(pipeline.terms(), LoadPrefixMask<T>(length % kLanes<T>)));
}

}  // namespace tensorlane::inline reduction
