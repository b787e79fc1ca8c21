// The runtime API of one device that finishes all work before a call returns.
#include "device.h"
#include "emulator.h"

#include <utility>

struct CUevent_st {
  timespec time;
};

namespace __parcheck {
namespace {

thread_local cudaError_t lastError = cudaSuccess;

constexpr int multiprocessors = 4;
constexpr std::size_t pitchAlignment = 512;

/// Reports a range that leaves its buffer. The host's own memory has no known extent.
bool fits(const void* start, std::size_t bytes) {
  Device& state = device();
  const std::scoped_lock lock(state.mutex);
  const Buffer* buffer = state.memory.near(start);
  const char* address = static_cast<const char*>(start);
  if (bytes == 0) return true;
  if (buffer == nullptr || buffer->holds(address, bytes)) return start != nullptr;
  state.reporter.onHost("overrun",
                        format("the call covered %zu bytes from byte %ld of %s, which holds %zu bytes", bytes,
                               address - buffer->start, buffer->title().c_str(), buffer->bytes));
  return false;
}

template <class T, class Value> cudaError_t give(T* result, Value value) {
  if (result == nullptr) return fail(cudaErrorInvalidValue);
  *result = value;
  return cudaSuccess;
}

cudaDeviceProp properties() {
  cudaDeviceProp all{.name = "parcheck emulator"};
  all.totalGlobalMem = Memory::totalBytes;
  all.totalConstMem = std::size_t{64} << 10;
  all.sharedMemPerBlock = Limits::sharedBytes;
  all.sharedMemPerBlockOptin = all.sharedMemPerMultiprocessor = Limits::optInSharedBytes;
  all.regsPerBlock = all.regsPerMultiprocessor = 65536;
  all.warpSize = warpSize;
  all.maxThreadsPerBlock = Limits::threadsPerBlock;
  memcpy(all.maxThreadsDim, &Limits::block, sizeof all.maxThreadsDim);
  memcpy(all.maxGridSize, &Limits::grid, sizeof all.maxGridSize);
  all.clockRate = all.memoryClockRate = 1000000;
  all.major = 8;
  all.multiProcessorCount = multiprocessors;
  all.maxThreadsPerMultiProcessor = 2048;
  all.maxBlocksPerMultiProcessor = 32;
  all.l2CacheSize = 1 << 20;
  all.canMapHostMemory = all.unifiedAddressing = all.managedMemory = all.concurrentManagedAccess =
      all.cooperativeLaunch = 1;
  return all;
}

int attribute(cudaDeviceAttr which) {
  const cudaDeviceProp all = properties();
  switch (which) {
  case cudaDevAttrMaxThreadsPerBlock: return all.maxThreadsPerBlock;
  case cudaDevAttrMaxBlockDimX:
  case cudaDevAttrMaxBlockDimY:
  case cudaDevAttrMaxBlockDimZ: return all.maxThreadsDim[which - cudaDevAttrMaxBlockDimX];
  case cudaDevAttrMaxGridDimX:
  case cudaDevAttrMaxGridDimY:
  case cudaDevAttrMaxGridDimZ: return all.maxGridSize[which - cudaDevAttrMaxGridDimX];
  case cudaDevAttrMaxSharedMemoryPerBlock: return Limits::sharedBytes;
  case cudaDevAttrMaxSharedMemoryPerMultiprocessor:
  case cudaDevAttrMaxSharedMemoryPerBlockOptin: return Limits::optInSharedBytes;
  case cudaDevAttrWarpSize: return all.warpSize;
  case cudaDevAttrClockRate: return all.clockRate;
  case cudaDevAttrMultiProcessorCount: return all.multiProcessorCount;
  case cudaDevAttrMaxThreadsPerMultiProcessor: return all.maxThreadsPerMultiProcessor;
  case cudaDevAttrMaxBlocksPerMultiprocessor: return all.maxBlocksPerMultiProcessor;
  case cudaDevAttrComputeCapabilityMajor: return all.major;
  case cudaDevAttrCanMapHostMemory:
  case cudaDevAttrUnifiedAddressing:
  case cudaDevAttrManagedMemory:
  case cudaDevAttrConcurrentManagedAccess:
  case cudaDevAttrMemoryPoolsSupported:
  case cudaDevAttrCooperativeLaunch: return 1;
  default: return 0;
  }
}

} // namespace

cudaError_t fail(cudaError_t error) { return lastError = error; }

bool declareGlobal(const char* name, const volatile void* address, size_t bytes) {
  device().memory.declare(name, static_cast<char*>(const_cast<void*>(address)), bytes);
  return true;
}

void declareKernel(const void* kernel, void (*call)(const void*, void**)) {
  const std::scoped_lock lock(device().mutex);
  device().kernels[kernel] = call;
}

} // namespace __parcheck

using namespace __parcheck;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cudaError_t cudaGetLastError() { return std::exchange(lastError, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return lastError; }

#define PARCHECK_TEXT(name, value, text)                                                                     \
  if (error == (name)) return text;
#define PARCHECK_NAME(name, value, text) PARCHECK_TEXT(name, value, #name)
const char* cudaGetErrorString(cudaError_t error) {
  PARCHECK_CUDA_ERRORS(PARCHECK_TEXT)
  return "unrecognized error code";
}
const char* cudaGetErrorName(cudaError_t error) {
  PARCHECK_CUDA_ERRORS(PARCHECK_NAME)
  return "unrecognized error code";
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** args, size_t shared,
                             cudaStream_t) {
  const std::scoped_lock lock(device().mutex);
  const auto known = device().kernels.find(kernel);
  if (known == device().kernels.end())
    Reporter::giveUp("the emulator cannot launch a kernel through a pointer that has lost its type");
  const cudaError_t earlier = cudaGetLastError();
  configure(grid, block, shared);
  known->second(kernel, args);
  if (lastError != cudaSuccess) return lastError;
  lastError = earlier;
  return cudaSuccess;
}
cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** args, size_t shared,
                                        cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, args, shared, stream);
}
cudaError_t cudaFuncSetAttribute(const void*, cudaFuncAttribute attribute, int value) {
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
  if (std::cmp_greater(value, Limits::optInSharedBytes)) return fail(cudaErrorInvalidValue);
  return give(&device().sharedAllowance, std::max<size_t>(device().sharedAllowance, value));
}
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void*) {
  return give(attributes, cudaFuncAttributes{.maxThreadsPerBlock = Limits::threadsPerBlock, .numRegs = 32});
}

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  const std::scoped_lock lock(device().mutex);
  const Buffer* buffer = device().memory.allocate(bytes, Buffer::Space::Global);
  return buffer != nullptr ? give(pointer, buffer->start) : fail(cudaErrorMemoryAllocation);
}
cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned) { return cudaMalloc(pointer, bytes); }
cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t) { return cudaMalloc(pointer, bytes); }
cudaError_t cudaMallocHost(void** pointer, size_t bytes) { return cudaMalloc(pointer, bytes); }
cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned) { return cudaMalloc(pointer, bytes); }
cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  *pitch = (width + pitchAlignment - 1) / pitchAlignment * pitchAlignment;
  return cudaMalloc(pointer, *pitch * height);
}
cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  *pointer = {.xsize = extent.width, .ysize = extent.height};
  return cudaMallocPitch(&pointer->ptr, &pointer->pitch, extent.width, extent.height * extent.depth);
}
cudaError_t cudaFree(void* pointer) {
  const std::scoped_lock lock(device().mutex);
  return pointer == nullptr || device().memory.release(pointer) ? cudaSuccess : fail(cudaErrorInvalidValue);
}
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t) { return cudaFree(pointer); }
cudaError_t cudaFreeHost(void* pointer) { return cudaFree(pointer); }
cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned) {
  const std::scoped_lock lock(device().mutex);
  declareGlobal(nullptr, pointer, bytes);
  return cudaSuccess;
}
cudaError_t cudaHostUnregister(void* pointer) {
  const std::scoped_lock lock(device().mutex);
  Buffer* buffer = device().memory.near(pointer);
  return buffer != nullptr ? give(&buffer->bytes, 0) : fail(cudaErrorInvalidValue);
}
cudaError_t cudaHostGetDevicePointer(void** result, void* host, unsigned) { return give(result, host); }
cudaError_t cudaMemGetInfo(size_t* free, size_t* total) { return give(free, *total = Memory::totalBytes); }
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  const std::scoped_lock lock(device().mutex);
  if (device().memory.near(pointer) == nullptr) return give(attributes, cudaPointerAttributes{});
  return give(attributes, cudaPointerAttributes{cudaMemoryTypeDevice, 0, const_cast<void*>(pointer)});
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind) {
  if (!fits(to, bytes) || !fits(from, bytes)) return fail(cudaErrorInvalidValue);
  memmove(to, from, bytes);
  return cudaSuccess;
}
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t) {
  return cudaMemcpy(to, from, bytes, kind);
}
cudaError_t cudaMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
  if (width > toPitch || width > fromPitch) return fail(cudaErrorInvalidPitchValue);
  cudaError_t status = cudaSuccess;
  for (size_t row = 0; row < height && status == cudaSuccess; ++row)
    status = cudaMemcpy(static_cast<char*>(to) + row * toPitch,
                        static_cast<const char*>(from) + row * fromPitch, width, kind);
  return status;
}
cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t) {
  return cudaMemcpy2D(to, toPitch, from, fromPitch, width, height, kind);
}
cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) {
  const auto slice = [](const cudaPitchedPtr& volume, cudaPos at, size_t z) {
    return static_cast<char*>(volume.ptr) + ((at.z + z) * volume.ysize + at.y) * volume.pitch + at.x;
  };
  cudaError_t status = cudaSuccess;
  for (size_t z = 0; z < copy->extent.depth && status == cudaSuccess; ++z)
    status = cudaMemcpy2D(slice(copy->dstPtr, copy->dstPos, z), copy->dstPtr.pitch,
                          slice(copy->srcPtr, copy->srcPos, z), copy->srcPtr.pitch, copy->extent.width,
                          copy->extent.height, copy->kind);
  return status;
}
cudaError_t cudaMemset(void* pointer, int value, size_t bytes) {
  if (!fits(pointer, bytes)) return fail(cudaErrorInvalidValue);
  const std::scoped_lock lock(device().mutex);
  const Buffer* buffer = device().memory.near(pointer);
  // Clearing a whole buffer gives its pages back, so that one of many gigabytes costs nothing.
  if (value == 0 && buffer != nullptr && buffer->space == Buffer::Space::Global && bytes == buffer->bytes)
    madvise(pointer, bytes, MADV_DONTNEED);
  else
    memset(pointer, value, bytes);
  return cudaSuccess;
}
cudaError_t cudaMemsetAsync(void* pointer, int value, size_t bytes, cudaStream_t) {
  return cudaMemset(pointer, value, bytes);
}
cudaError_t cudaMemset2D(void* pointer, size_t pitch, int value, size_t width, size_t height) {
  cudaError_t status = cudaSuccess;
  for (size_t row = 0; row < height && status == cudaSuccess; ++row)
    status = cudaMemset(static_cast<char*>(pointer) + row * pitch, value, width);
  return status;
}

cudaError_t cudaGetDevice(int* number) { return give(number, 0); }
cudaError_t cudaSetDevice(int number) { return number == 0 ? cudaSuccess : fail(cudaErrorInvalidDevice); }
cudaError_t cudaGetDeviceCount(int* count) { return give(count, 1); }
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* all, int) { return give(all, properties()); }
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int) {
  return give(value, attribute(which));
}
cudaError_t cudaDeviceCanAccessPeer(int* can, int, int) { return give(can, 0); }
cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) { return give(least, *greatest = 0); }
cudaError_t cudaDriverGetVersion(int* version) { return give(version, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int* version) { return give(version, CUDART_VERSION); }

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return give(stream, cudaStreamPerThread); }
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) { return cudaStreamCreate(stream); }
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned, int) {
  return cudaStreamCreate(stream);
}
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned) {
  callback(stream, cudaSuccess, data);
  return cudaSuccess;
}
cudaError_t cudaLaunchHostFunc(cudaStream_t, cudaHostFn_t function, void* data) {
  function(data);
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned) { return give(event, new CUevent_st{}); }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return cudaEventCreate(event, flags);
}
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t) {
  if (event == nullptr) return fail(cudaErrorInvalidResourceHandle);
  clock_gettime(CLOCK_MONOTONIC, &event->time);
  return cudaSuccess;
}
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return give(milliseconds, (end->time.tv_sec - start->time.tv_sec) * 1e3 +
                                (end->time.tv_nsec - start->time.tv_nsec) / 1e6);
}
cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
