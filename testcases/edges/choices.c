// Values that a condition chooses, and loop variables of narrow types.
#include <omp.h>

void lock_under_one_condition_twice(float *a, int n, int careful) {
  omp_lock_t lock;
  omp_init_lock(&lock);
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int k = 0; k < 4; k++) {
      if (careful) omp_set_lock(&lock);
      a[i] += k;
      if (careful) omp_unset_lock(&lock);
    }
}

void one_of_two_fields(float *a, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    a[8 * i + (i % 2 ? 1 : 4)] = 1;
    a[8 * i + 10] = 2;
  }
}

void narrow_counter(float *a, unsigned char n, int step) {
#pragma omp parallel for
  for (unsigned char i = 0; i < n; i += step) a[i] += 1;
}

void start_made_unsigned(float *a, int first) {
#pragma omp parallel for
  for (unsigned i = first; i < 2; i += 2) a[i] = a[i + 2];
}

void critical_read_in_a_nested_team(float *a, const float *b, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
#pragma omp parallel sections
    {
#pragma omp section
      {
        float value;
#pragma omp critical
        value = b[i];
        a[i] = value;
      }
    }
  }
}

void negative_dividend(float *a, int n, int m) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) a[-1 / m + 1] += i; // expect: error omp-missing-reduction
}

void locked_access_beside_a_cluster(float *a) {
#pragma omp parallel sections
  {
#pragma omp section
    {
      a[1] = 1; // expect: error omp-data-race
      a[0] = 1;
    }
#pragma omp section
#pragma omp critical
    a[1] += 1;
  }
}
