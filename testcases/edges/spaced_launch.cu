// Visual Studio's formatter puts spaces into a launch, and nvcc accepts them.
#include <iosfwd>

template <class T> struct Box;
template <class T> std::ostream &operator<<(std::ostream &, const Box<T> &);
template <class T> struct Box {
  friend std::ostream &operator<< <T>(std::ostream &, const Box &);
};

__global__ void fill(float *out, int length) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  out[at] = 0; // expect: error cuda-missing-bounds-check
}

int main() {
  float *out;
  cudaMalloc(&out, 100 * sizeof(float));
  fill << <2, 64 >> > (out, 100);
}
