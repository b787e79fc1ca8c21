// The barrier waits for the whole team, and only thread 0 comes to it.
#include <omp.h>
#include <stdio.h>

int main(void) {
    int present = 0;
#pragma omp parallel
    {
#pragma omp atomic
        present++;
        if (omp_get_thread_num() == 0) {
#pragma omp barrier // expect: error omp-barrier-divergence
            int seen;
#pragma omp atomic read
            seen = present;
            printf("%s\n", seen == omp_get_num_threads() ? "all present" : "some missing");
        }
    }
    return 0;
}
