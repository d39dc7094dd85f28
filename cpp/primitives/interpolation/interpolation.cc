// Checks that each header compiles on its own terms in every build, and gives the static library an object file.
#include "primitives/interpolation/cubic_weights.h"
#include "primitives/interpolation/linear_taps.h"

static_assert(tensorlane::ComputeLinearTaps(1.5F, 3).second == 2);
