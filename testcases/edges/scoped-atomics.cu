// nvcc's built-in atomics keep their scope: one of a block's does not exclude the other blocks.
__global__ void count(int* total) { // verdict: safe-if
    __nv_atomic_add(total, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
    if (__nv_atomic_load_n(total, __NV_ATOMIC_RELAXED) > 9) __nv_atomic_store_n(total, 0, __NV_ATOMIC_RELEASE);
}

__global__ void count_in_block(int* total) {
    __nv_atomic_fetch_add(total, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK); // expect: warning cuda-data-race
}

void run(int* total) {
    count<<<4, 32>>>(total);
    count_in_block<<<4, 32>>>(total);
}
