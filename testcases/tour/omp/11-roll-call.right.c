// Every thread comes to the barrier, and only then does thread 0 count.
#include <omp.h>
#include <stdio.h>

int main(void) {
    int present = 0;
#pragma omp parallel
    {
#pragma omp atomic
        present++;
#pragma omp barrier
        if (omp_get_thread_num() == 0) {
            int seen;
#pragma omp atomic read
            seen = present;
            printf("%s\n", seen == omp_get_num_threads() ? "all present" : "some missing");
        }
    }
    return 0;
}
