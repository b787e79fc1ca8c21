// cuda_runtime.h declares what this header is included for.
#pragma once

#include "cuda_runtime.h"
