// Kernels over probabilities and their logarithms.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::ctc {

// For each of `row_count` consecutive rows, the sum of exp(x - maximum).
template <class T>
void SumExpRows(const T* x, size_t row_count, size_t length, const T* maxima, double* sums);

// FindIndicesAtLeast for probabilities, nearly all of which are far below `threshold`. It is not negative.
size_t FindLikelyClasses(const float* probs, size_t length, float threshold, int32_t* indices);

// The rest write an even number of elements, and may work in place.

// Replaces `a` with ln(e^a + e^b), and overwrites `b`.
void LogAddExp(double* a, double* b, size_t count);

// For finite x. kLogZero where x <= 0.
void ComputeLogs(const double* x, size_t count, double* output);

// How far each log-probability is below `max_log_prob`, capped at `max_cost`.
void ComputeCosts(const double* log_probs, size_t count, double max_log_prob, double max_cost, double* costs);

}  // namespace tensorlane::ctc
