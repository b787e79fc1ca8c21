// Data regions that do not.
#include <stdio.h>
#include <stdlib.h>

void never_copied_in(float *x, float *y, int n) {
#pragma acc kernels copyin(x[0:n]) copyout(y[0:n])
  for (int i = 0; i < n; i++) y[i] += x[i]; // expect: error acc-target-mapping: 'copy'
}

void never_copied_out(float *x, int n) {
#pragma acc parallel loop copyin(x[0:n])
  for (int i = 0; i < n; i++) x[i] *= 2; // expect: warning acc-target-mapping: never copied back
}

void too_short(float *x, int n) {
#pragma acc parallel loop copy(x[0:n - 1])
  for (int i = 0; i < n; i++) x[i] *= 2; // expect: error acc-target-mapping: outside the section
}

void deleted(int n) {
  float *x = calloc(n, sizeof *x), *y = calloc(n, sizeof *y);
#pragma acc enter data copyin(x[0:n], y[0:n])
#pragma acc parallel loop present(x[0:n])
  for (int i = 0; i < n; i++) x[i] += 1; // expect: warning acc-target-mapping: never copied back
#pragma acc parallel loop present(y[0:n])
  for (int i = 0; i < n; i++) y[i] += 1;
#pragma acc exit data delete(x[0:n]) copyout(y[0:n])
  printf("%g %g\n", x[0], y[0]);
}

void host_reads_too_early(float *x, int n) {
#pragma acc data copy(x[0:n])
  for (int step = 0; step < 10; step++) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++) x[i] += 1;
    printf("%g\n", x[0]); // expect: warning acc-target-mapping: update self(x)
  }
}

void host_writes_too_late(float *x, float *y, int n) {
#pragma acc data copyin(x[0:n]) copyout(y[0:n])
  {
    for (int i = 0; i < n; i++) x[i] = i;
#pragma acc parallel loop
    for (int i = 0; i < n; i++) y[i] = x[i]; // expect: warning acc-target-mapping: update device(x)
  }
}
