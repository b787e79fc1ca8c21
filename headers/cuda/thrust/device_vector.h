// Thrust's vector in device memory.
#pragma once

#include "host_vector.h"

namespace thrust {

template <class T> struct device_allocator {
  typedef T value_type;
  device_allocator() = default;
  template <class U> device_allocator(const device_allocator<U>&) {}
  T* allocate(size_t count) {
    T* memory = nullptr;
    if (cudaMalloc(&memory, count * sizeof(T)) != cudaSuccess) abort();
    return memory;
  }
  void deallocate(T* memory, size_t) { cudaFree(memory); }
  bool operator==(const device_allocator&) const { return true; }
  bool operator!=(const device_allocator&) const { return false; }
};

template <class T> class device_vector : public vector_base<T, device_allocator<T>> {
  typedef vector_base<T, device_allocator<T>> Base;

public:
  using Base::Base;
  device_vector() = default;
  explicit device_vector(size_t count) : Base(count) {}
  device_vector(size_t count, const T& value) : Base(count, value) {}
  size_t size() const { return Base::size(); }
  void resize(size_t count, const T& value = T()) { Base::resize(count, value); }
  device_ptr<T> data() { return device_ptr<T>(Base::data()); }
  device_ptr<const T> data() const { return device_ptr<const T>(Base::data()); }
};

} // namespace thrust
