// Comes before a CUDA file that is parsed with the built-in headers. Where there is a toolkit, its libraries'
// headers can follow them.
#pragma once
#pragma clang system_header

#include "../cuda/cuda_runtime.h"
#include "memory_pools.h"

#if __has_include(<library_types.h>)
#include <library_types.h>
#endif

// Users guard kernels with it.
#define __NVCC__ 1
