// Prints the least time that some work takes, in seconds, and a checksum of what it left.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#ifdef __CUDACC__

inline float* deviceFloats(size_t count) {
  float* host = (float*)malloc(count * sizeof(float));
  for (size_t i = 0; i < count; ++i) host[i] = (float)(i % 7);
  float* device = nullptr;
  cudaMalloc(&device, count * sizeof(float));
  cudaMemcpy(device, host, count * sizeof(float), cudaMemcpyHostToDevice);
  free(host);
  return device;
}

template <class Launch> int measure(Launch launch, const float* result, size_t count) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  float least = 1e30f;
  for (int round = 0; round < 20; ++round) {
    cudaEventRecord(start);
    launch();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, start, stop);
    if (milliseconds < least) least = milliseconds;
  }
  float* host = (float*)malloc(count * sizeof(float));
  cudaMemcpy(host, result, count * sizeof(float), cudaMemcpyDeviceToHost);
  double sum = 0;
  for (size_t i = 0; i < count; ++i) sum += host[i];
  free(host);
  printf("%g %.9g\n", least / 1000, sum);
  return cudaGetLastError() != cudaSuccess;
}

#else

#include <omp.h>

static int measure(void (*work)(void), const double* result, size_t count) {
  double least = 1e30;
  for (int round = 0; round < 9; ++round) {
    const double start = omp_get_wtime();
    work();
    const double seconds = omp_get_wtime() - start;
    if (seconds < least) least = seconds;
  }
  double sum = 0;
  for (size_t i = 0; i < count; ++i) sum += result[i];
  printf("%g %.9g\n", least, sum);
  return 0;
}

#endif
