// 'continue' leaves the iteration with the lock held, and the next to want it waits for ever.
#include <omp.h>
#include <stdio.h>

int main(void) {
    int seats = 100;
    omp_lock_t lock;
    omp_init_lock(&lock);
#pragma omp parallel for
    for (int party = 0; party < 60; party++) {
        omp_set_lock(&lock); // expect: warning omp-lock-misuse
        if (seats < 3) continue;
        seats -= 3;
        omp_unset_lock(&lock);
    }
    omp_destroy_lock(&lock);
    printf("%d\n", seats);
    return 0;
}
