// For float and double. These kernels may read past their input.
#pragma once

#include <span>

namespace tensorlane::scores {

// Writes kExpScale * exp((logit - max_logit) / temperature), and returns the sum. `temperature` is positive.
template <class T>
double ComputeSamplingWeights(std::span<const T> logits, T max_logit, double temperature, T* weights);

// Accumulates in double.
template <class T>
double SumWeights(std::span<const T> weights);

}  // namespace tensorlane::scores
