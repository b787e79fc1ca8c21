// Arrays, textures and surfaces. They are parsed, and not emulated.
#pragma once

#include "driver_types.h"

typedef unsigned long long cudaTextureObject_t;
typedef unsigned long long cudaSurfaceObject_t;
enum cudaChannelFormatKind {
  cudaChannelFormatKindSigned,
  cudaChannelFormatKindUnsigned,
  cudaChannelFormatKindFloat,
  cudaChannelFormatKindNone
};
enum cudaTextureAddressMode {
  cudaAddressModeWrap,
  cudaAddressModeClamp,
  cudaAddressModeMirror,
  cudaAddressModeBorder
};
enum cudaTextureFilterMode { cudaFilterModePoint, cudaFilterModeLinear };
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };
enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };
enum cudaResourceType {
  cudaResourceTypeArray,
  cudaResourceTypeMipmappedArray,
  cudaResourceTypeLinear,
  cudaResourceTypePitch2D
};
enum { cudaTextureType1D = 1, cudaTextureType2D, cudaTextureType3D };

struct cudaChannelFormatDesc {
  int x, y, z, w;
  cudaChannelFormatKind f;
};
struct cudaResourceDesc {
  cudaResourceType resType;
  union {
    struct {
      cudaArray_t array;
    } array;
    struct {
      void* devPtr;
      cudaChannelFormatDesc desc;
      size_t sizeInBytes;
    } linear;
    struct {
      void* devPtr;
      cudaChannelFormatDesc desc;
      size_t width, height, pitchInBytes;
    } pitch2D;
  } res;
};
struct cudaTextureDesc {
  cudaTextureAddressMode addressMode[3];
  cudaTextureFilterMode filterMode;
  cudaTextureReadMode readMode;
  int sRGB;
  float borderColor[4];
  int normalizedCoords;
};

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind);
template <class T> cudaChannelFormatDesc cudaCreateChannelDesc();
cudaError_t cudaMallocArray(cudaArray_t*, const cudaChannelFormatDesc*, size_t width, size_t height = 0,
                            unsigned flags = 0);
cudaError_t cudaMalloc3DArray(cudaArray_t*, const cudaChannelFormatDesc*, cudaExtent, unsigned flags = 0);
cudaError_t cudaFreeArray(cudaArray_t);
cudaError_t cudaMemcpyToArray(cudaArray_t, size_t x, size_t y, const void* from, size_t bytes,
                              cudaMemcpyKind);
cudaError_t cudaMemcpy2DToArray(cudaArray_t, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                size_t height, cudaMemcpyKind);
cudaError_t cudaCreateTextureObject(cudaTextureObject_t*, const cudaResourceDesc*, const cudaTextureDesc*,
                                    const struct cudaResourceViewDesc*);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t);
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t*, const cudaResourceDesc*);
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t);

template <class T> __device__ T tex1Dfetch(cudaTextureObject_t, int x);
template <class T> __device__ T tex1D(cudaTextureObject_t, float x);
template <class T> __device__ T tex2D(cudaTextureObject_t, float x, float y);
template <class T> __device__ T tex3D(cudaTextureObject_t, float x, float y, float z);
template <class T> __device__ T tex2DLayered(cudaTextureObject_t, float x, float y, int layer);
template <class T> __device__ T texCubemap(cudaTextureObject_t, float x, float y, float z);
template <class T>
__device__ T surf2Dread(cudaSurfaceObject_t, int x, int y, cudaSurfaceBoundaryMode = cudaBoundaryModeTrap);
template <class T>
__device__ void surf2Dread(T* to, cudaSurfaceObject_t, int x, int y,
                           cudaSurfaceBoundaryMode = cudaBoundaryModeTrap);
template <class T>
__device__ void surf2Dwrite(T value, cudaSurfaceObject_t, int x, int y,
                            cudaSurfaceBoundaryMode = cudaBoundaryModeTrap);

// Texture references left the toolkit with CUDA 12, and live on in older code.
template <class T, int Dimensions = 1, cudaTextureReadMode = cudaReadModeElementType>
struct
#ifdef __CUDA__
    __attribute__((device_builtin_texture_type))
#endif
    texture {
  int normalized;
  cudaTextureFilterMode filterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;
};
template <class T, int D, cudaTextureReadMode M> __device__ T tex1Dfetch(texture<T, D, M>, int x);
template <class T, int D, cudaTextureReadMode M> __device__ T tex1D(texture<T, D, M>, float x);
template <class T, int D, cudaTextureReadMode M> __device__ T tex2D(texture<T, D, M>, float x, float y);
template <class T, int D, cudaTextureReadMode M>
__device__ T tex3D(texture<T, D, M>, float x, float y, float z);
template <class... Arguments> cudaError_t cudaBindTexture(size_t* offset, const Arguments&...);
template <class... Arguments> cudaError_t cudaBindTexture2D(size_t* offset, const Arguments&...);
template <class... Arguments> cudaError_t cudaBindTextureToArray(const Arguments&...);
template <class Texture> cudaError_t cudaUnbindTexture(const Texture&);
