// cuBLAS for real numbers; see library_types.h.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <library_types.h>

#define CUBLAS_API_H_ // Users test it to learn that cuBLAS is in scope.

typedef struct cublasContext* cublasHandle_t;
typedef enum {
  CUBLAS_STATUS_SUCCESS,
  CUBLAS_STATUS_NOT_INITIALIZED,
  CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7,
  CUBLAS_STATUS_ARCH_MISMATCH,
  CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13,
  CUBLAS_STATUS_INTERNAL_ERROR,
  CUBLAS_STATUS_NOT_SUPPORTED,
  CUBLAS_STATUS_LICENSE_ERROR,
} cublasStatus_t;
typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C } cublasOperation_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99 } cublasGemmAlgo_t;
typedef enum {
  CUBLAS_DEFAULT_MATH,
  CUBLAS_TENSOR_OP_MATH,
  CUBLAS_PEDANTIC_MATH,
  CUBLAS_TF32_TENSOR_OP_MATH,
} cublasMath_t;
typedef enum {
  CUBLAS_COMPUTE_16F = 64,
  CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_64F = 70,
  CUBLAS_COMPUTE_32I = 72,
  CUBLAS_COMPUTE_32F_FAST_16F = 74,
  CUBLAS_COMPUTE_32F_FAST_16BF,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77,
} cublasComputeType_t;

#define PARCHECK_GEMM(T, name, A, C, ...)                                                                    \
  cublasStatus_t name(cublasHandle_t, cublasOperation_t, cublasOperation_t, int m, int n, int k,             \
                      const T* alpha, A, A, const T* beta, C __VA_ARGS__)
#define PARCHECK_LIST(...) __VA_ARGS__
#define PARCHECK_PRODUCTS(T, letter)                                                                         \
  PARCHECK_GEMM(T, cublas##letter##gemm, PARCHECK_LIST(const T*, int), PARCHECK_LIST(T*, int), );            \
  PARCHECK_GEMM(T, cublas##letter##gemmBatched, PARCHECK_LIST(const T* const*, int),                         \
                PARCHECK_LIST(T* const*, int), , int count);                                                 \
  PARCHECK_GEMM(T, cublas##letter##gemmStridedBatched, PARCHECK_LIST(const T*, int, long long),              \
                PARCHECK_LIST(T*, int, long long), , int count)
#define PARCHECK_BLAS(T, letter, small)                                                                      \
  PARCHECK_PRODUCTS(T, letter);                                                                              \
  cublasStatus_t cublas##letter##axpy(cublasHandle_t, int, const T*, const T*, int, T*, int);                \
  cublasStatus_t cublas##letter##scal(cublasHandle_t, int, const T*, T*, int);                               \
  cublasStatus_t cublas##letter##copy(cublasHandle_t, int, const T*, int, T*, int);                          \
  cublasStatus_t cublas##letter##swap(cublasHandle_t, int, T*, int, T*, int);                                \
  cublasStatus_t cublas##letter##dot(cublasHandle_t, int, const T*, int, const T*, int, T*);                 \
  cublasStatus_t cublas##letter##nrm2(cublasHandle_t, int, const T*, int, T*);                               \
  cublasStatus_t cublas##letter##asum(cublasHandle_t, int, const T*, int, T*);                               \
  cublasStatus_t cublasI##small##amax(cublasHandle_t, int, const T*, int, int*);                             \
  cublasStatus_t cublasI##small##amin(cublasHandle_t, int, const T*, int, int*);                             \
  cublasStatus_t cublas##letter##gemv(cublasHandle_t, cublasOperation_t, int, int, const T*, const T*, int,  \
                                      const T*, int, const T*, T*, int);                                     \
  cublasStatus_t cublas##letter##ger(cublasHandle_t, int, int, const T*, const T*, int, const T*, int, T*,   \
                                     int);                                                                   \
  cublasStatus_t cublas##letter##geam(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int,        \
                                      const T*, const T*, int, const T*, const T*, int, T*, int);            \
  cublasStatus_t cublas##letter##syrk(cublasHandle_t, cublasFillMode_t, cublasOperation_t, int, int,         \
                                      const T*, const T*, int, const T*, T*, int);                           \
  cublasStatus_t cublas##letter##trsm(cublasHandle_t, cublasSideMode_t, cublasFillMode_t, cublasOperation_t, \
                                      cublasDiagType_t, int, int, const T*, const T*, int, T*, int)
#define PARCHECK_MIXED_PRODUCTS(Compute)                                                                     \
  PARCHECK_GEMM(void, cublasGemmEx, PARCHECK_LIST(const void*, cudaDataType, int),                           \
                PARCHECK_LIST(void*, cudaDataType, int), , Compute, cublasGemmAlgo_t);                       \
  PARCHECK_GEMM(void, cublasGemmStridedBatchedEx, PARCHECK_LIST(const void*, cudaDataType, int, long long),  \
                PARCHECK_LIST(void*, cudaDataType, int, long long), , int count, Compute, cublasGemmAlgo_t)

PARCHECK_BLAS(float, S, s);
PARCHECK_BLAS(double, D, d);
PARCHECK_PRODUCTS(__half, H);
PARCHECK_MIXED_PRODUCTS(cublasComputeType_t);
PARCHECK_MIXED_PRODUCTS(cudaDataType);

cublasStatus_t cublasCreate(cublasHandle_t*);
cublasStatus_t cublasDestroy(cublasHandle_t);
cublasStatus_t cublasSetStream(cublasHandle_t, cudaStream_t);
cublasStatus_t cublasGetStream(cublasHandle_t, cudaStream_t*);
cublasStatus_t cublasSetMathMode(cublasHandle_t, cublasMath_t);
cublasStatus_t cublasSetPointerMode(cublasHandle_t, cublasPointerMode_t);
cublasStatus_t cublasSetWorkspace(cublasHandle_t, void*, size_t);
cublasStatus_t cublasSetVector(int count, int size, const void* from, int, void* to, int);
cublasStatus_t cublasGetVector(int count, int size, const void* from, int, void* to, int);
cublasStatus_t cublasSetMatrix(int rows, int columns, int size, const void* from, int, void* to, int);
cublasStatus_t cublasGetMatrix(int rows, int columns, int size, const void* from, int, void* to, int);
const char* cublasGetStatusName(cublasStatus_t);
const char* cublasGetStatusString(cublasStatus_t);
