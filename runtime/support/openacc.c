/* OpenACC's run-time routines for a device that is the host itself, so that no data has to move. */
#include <openacc.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(misc-unused-parameters) */
#pragma GCC diagnostic ignored "-Wunused-parameter"

void acc_init(acc_device_t type) {}
void acc_shutdown(acc_device_t type) {}
void acc_set_device_type(acc_device_t type) {}
void acc_set_device_num(int number, acc_device_t type) {}
int acc_get_num_devices(acc_device_t type) { return 1; }
int acc_get_device_num(acc_device_t type) { return 0; }
acc_device_t acc_get_device_type(void) { return acc_device_host; }
int acc_on_device(acc_device_t type) { return type == acc_device_host; }

int acc_async_test(int queue) { return 1; }
int acc_async_test_all(void) { return 1; }
void acc_wait(int queue) {}
void acc_wait_all(void) {}

void* acc_malloc(size_t bytes) { return malloc(bytes); }
void acc_free(void* device) { free(device); }
void* acc_copyin(void* host, size_t bytes) { return host; }
void* acc_create(void* host, size_t bytes) { return host; }
void acc_copyout(void* host, size_t bytes) {}
void acc_delete(void* host, size_t bytes) {}
void acc_update_device(void* host, size_t bytes) {}
void acc_update_self(void* host, size_t bytes) {}
void* acc_deviceptr(void* host) { return host; }
void* acc_hostptr(void* device) { return device; }
int acc_is_present(void* host, size_t bytes) { return 1; }
void acc_memcpy_to_device(void* device, void* host, size_t bytes) { memmove(device, host, bytes); }
void acc_memcpy_from_device(void* host, void* device, size_t bytes) { memmove(host, device, bytes); }
/* NOLINTEND(misc-unused-parameters) */
