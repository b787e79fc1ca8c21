// A pointer to device memory that the host may use, as it may all of the emulator's memory.
#pragma once

#include "../cuda_runtime.h"

namespace thrust {

template <class T> class device_ptr {
public:
  __host__ __device__ explicit device_ptr(T* raw = nullptr) : raw_(raw) {}
  template <class U> __host__ __device__ device_ptr(device_ptr<U> other) : raw_(other.get()) {}
  __host__ __device__ T* get() const { return raw_; }
  __host__ __device__ operator T*() const { return raw_; }
  template <class Offset> __host__ __device__ device_ptr operator+(Offset by) const {
    return device_ptr(raw_ + by);
  }

private:
  T* raw_;
};

template <class T> __host__ __device__ device_ptr<T> device_pointer_cast(T* raw) {
  return device_ptr<T>(raw);
}
template <class T> __host__ __device__ T* raw_pointer_cast(device_ptr<T> pointer) { return pointer.get(); }
template <class T> __host__ __device__ T* raw_pointer_cast(T* raw) { return raw; }

} // namespace thrust
