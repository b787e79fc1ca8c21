// Thrust's vector in host memory, and the base that it shares with the one in device memory.
#pragma once

#include "device_ptr.h"

#include <vector>

namespace thrust {

/// A std::vector that converts from a vector in any other memory.
template <class T, class Allocator> class vector_base : public std::vector<T, Allocator> {
public:
  using std::vector<T, Allocator>::vector;
  vector_base() = default;
  template <class U, class Other>
  vector_base(const std::vector<U, Other>& other) : std::vector<T, Allocator>(other.begin(), other.end()) {}
};

template <class T> class host_vector : public vector_base<T, std::allocator<T>> {
public:
  using vector_base<T, std::allocator<T>>::vector_base;
};

using std::copy;
using std::fill;
using std::fill_n;

} // namespace thrust
