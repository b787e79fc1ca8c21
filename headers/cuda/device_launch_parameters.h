// The variables that tell a thread where it is in its launch.
#pragma once

#include "vector_types.h"

PARCHECK_BUILTIN uint3 threadIdx;
PARCHECK_BUILTIN uint3 blockIdx;
PARCHECK_BUILTIN dim3 blockDim;
PARCHECK_BUILTIN dim3 gridDim;
constexpr int warpSize = 32;
