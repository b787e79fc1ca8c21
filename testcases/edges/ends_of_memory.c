// Memory and locks that end, or have not begun, while another thread or task uses them.
#include <omp.h>
#include <stdlib.h>

void freed_too_early(int n) {
  double *work = malloc(n * sizeof *work);
#pragma omp parallel
  {
#pragma omp for nowait
    for (int i = 0; i < n; i++) work[i] = i; // expect: error omp-data-race
#pragma omp single
    free(work);
  }
}

void freed_after_the_barrier(int n) {
  double *work = malloc(n * sizeof *work);
#pragma omp parallel
  {
#pragma omp for
    for (int i = 0; i < n; i++) work[i] = i;
#pragma omp single
    free(work);
  }
}

void freed_by_the_creator(double *out, int n) {
#pragma omp parallel
#pragma omp single
  for (int i = 0; i < n; i++) {
    double *item = calloc(1, sizeof *item);
#pragma omp task
    out[i] = *item; // expect: error omp-data-race
    free(item);
  }
}

void freed_by_the_task(double *out, int n) {
#pragma omp parallel
#pragma omp single
  for (int i = 0; i < n; i++) {
    double *item = calloc(1, sizeof *item);
#pragma omp task
    {
      out[i] = *item;
      free(item);
    }
  }
}

void variable_of_one_trip(double *out, int n) {
#pragma omp parallel
#pragma omp single
  for (int i = 0; i < n; i++) {
    double item = i;
#pragma omp task shared(item)
    out[i] = item; // expect: error omp-data-race
  }
}

void variable_that_is_waited_for(double *out, int n) {
#pragma omp parallel
#pragma omp single
  for (int i = 0; i < n; i++) {
    double item = i;
#pragma omp task shared(item)
    out[i] = item;
#pragma omp taskwait
  }
}

void lock_never_set_up(int *count) {
  omp_lock_t lock;
#pragma omp parallel
  {
    omp_set_lock(&lock); // expect: error omp-lock-misuse: never initialized
    ++*count;
    omp_unset_lock(&lock);
  }
}

void lock_set_up_by_all(int *count) {
  omp_lock_t lock;
#pragma omp parallel
  {
    omp_init_lock(&lock); // expect: error omp-shared-variable
    omp_set_lock(&lock);
    ++*count;
    omp_unset_lock(&lock);
  }
}

void lock_set_up_by_one(int *count) {
  omp_lock_t lock;
#pragma omp parallel
  {
#pragma omp single
    omp_init_lock(&lock);
    omp_set_lock(&lock);
    ++*count;
    omp_unset_lock(&lock);
  }
  omp_destroy_lock(&lock);
}
