// The driver API's handles. Most programs include this header and then use the runtime API alone.
#pragma once

#include "cuda_runtime.h"

#include <stdint.h>

typedef enum cudaError_enum { CUDA_SUCCESS, CUDA_ERROR_INVALID_VALUE, CUDA_ERROR_OUT_OF_MEMORY } CUresult;
typedef int CUdevice;
typedef cudaTextureObject_t CUtexObject;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st* CUcontext;
typedef struct CUmod_st* CUmodule;
typedef struct CUfunc_st* CUfunction;
typedef cudaStream_t CUstream;
typedef cudaEvent_t CUevent;
