#pragma once

#include <cstdint>

#include "ops/pooling/axis.h"
#include "ops/pooling/kernels/reduce.h"

namespace tensorlane::pooling {

// Reduces a contiguous tile along each axis in turn. Only `first_runner` reads `input`.
// The contiguous result is at `destination`, which needs kOverrunBytes of slack, or in scratch if that is null. It is
// `input` itself if every axis is an identity.
const uint8_t* ReduceAllAxes(ReductionRunner& first_runner, ReductionRunner& later_runner, const Axes& axes,
                             const uint8_t* input, uint8_t* destination);

}  // namespace tensorlane::pooling
