// This folder stands in for the toolkit's host libraries where there is no toolkit, so that a file which
// calls them can be parsed. It has their common functions, as declarations; the analysis follows none of
// them.
#pragma once

typedef enum cudaDataType_t {
  CUDA_R_32F,
  CUDA_R_64F,
  CUDA_R_16F,
  CUDA_R_8I,
  CUDA_C_32F,
  CUDA_C_64F,
  CUDA_C_16F,
  CUDA_R_8U = 8,
  CUDA_R_32I = 10,
  CUDA_R_32U = 12,
  CUDA_R_16BF = 14,
  CUDA_R_8F_E4M3 = 28,
  CUDA_R_8F_E5M2,
} cudaDataType,
    cudaDataType_t;
