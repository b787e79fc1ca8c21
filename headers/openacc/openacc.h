/* OpenACC's run-time routines, for checking a program: Clang has no such header. It is never linked. */
#ifndef PARCHECK_OPENACC_H
#define PARCHECK_OPENACC_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  acc_device_none,
  acc_device_default,
  acc_device_host,
  acc_device_not_host,
  acc_device_nvidia,
  acc_device_radeon,
  acc_device_current
} acc_device_t;
typedef enum {
  acc_property_memory,
  acc_property_free_memory,
  acc_property_name,
  acc_property_vendor,
  acc_property_driver
} acc_device_property_t;
enum { acc_async_noval = -1, acc_async_sync = -2, acc_async_default = -3 };

void acc_init(acc_device_t type), acc_shutdown(acc_device_t type), acc_set_device_type(acc_device_t type);
int acc_get_num_devices(acc_device_t type), acc_get_device_num(acc_device_t type),
    acc_on_device(acc_device_t type);
acc_device_t acc_get_device_type(void);
void acc_set_device_num(int number, acc_device_t type);
size_t acc_get_property(int number, acc_device_t type, acc_device_property_t property);
const char* acc_get_property_string(int number, acc_device_t type, acc_device_property_t property);

int acc_async_test(int queue), acc_async_test_all(void), acc_get_default_async(void);
void acc_set_default_async(int queue), acc_wait(int queue), acc_wait_all(void);
void acc_wait_async(int awaited, int queue), acc_wait_all_async(int queue);
void acc_async_wait(int queue), acc_async_wait_all(void);
void* acc_get_cuda_stream(int queue);
int acc_set_cuda_stream(int queue, void* stream);

void* acc_malloc(size_t bytes);
void acc_free(void* device);
void *acc_copyin(void* host, size_t bytes), *acc_create(void* host, size_t bytes);
void acc_copyin_async(void* host, size_t bytes, int queue),
    acc_create_async(void* host, size_t bytes, int queue);
void acc_copyout(void* host, size_t bytes), acc_copyout_finalize(void* host, size_t bytes);
void acc_copyout_async(void* host, size_t bytes, int queue);
void acc_delete(void* host, size_t bytes), acc_delete_finalize(void* host, size_t bytes);
void acc_delete_async(void* host, size_t bytes, int queue);
void acc_update_device(void* host, size_t bytes), acc_update_self(void* host, size_t bytes);
void acc_update_device_async(void* host, size_t bytes, int queue);
void acc_update_self_async(void* host, size_t bytes, int queue);
void acc_map_data(void* host, void* device, size_t bytes), acc_unmap_data(void* host);
void *acc_deviceptr(void* host), *acc_hostptr(void* device);
int acc_is_present(void* host, size_t bytes);
void acc_memcpy_to_device(void* device, void* host, size_t bytes);
void acc_memcpy_from_device(void* host, void* device, size_t bytes);
void acc_memcpy_device(void* to, void* from, size_t bytes);
void acc_attach(void** pointer), acc_detach(void** pointer);

#ifdef __cplusplus
}
#endif

#endif
