// Offloaded code that numbers its threads as a kernel does, and copies that are forced.
#include <omp.h>

void within_the_limit(float *x) {
#pragma omp target teams num_teams(16) thread_limit(64) map(from : x[0 : 1024])
#pragma omp parallel
  x[omp_get_team_num() * 64 + omp_get_thread_num()] = 1;
}

void by_the_size_of_a_team(float *x) {
#pragma omp target teams num_teams(16) thread_limit(64) map(from : x[0 : 1024])
#pragma omp parallel
  x[omp_get_team_num() * omp_get_num_threads() + omp_get_thread_num()] = 1;
}

void past_the_limit(float *x) {
#pragma omp target teams num_teams(8) thread_limit(128) map(tofrom : x[0 : 1024])
#pragma omp parallel
  x[omp_get_team_num() * 64 + omp_get_thread_num()] += 1; // expect: error omp-data-race
}

void one_thread_on_the_host_alone(float *x) {
  omp_set_num_threads(1);
#pragma omp target parallel map(tofrom : x[0 : 1])
  x[0] += 1; // expect: error omp-missing-reduction
}

float copied_though_present(float *x, int n) {
#pragma omp target enter data map(to : x[0 : n])
#pragma omp target teams distribute parallel for map(always, tofrom : x[0 : n])
  for (int i = 0; i < n; i++) x[i] *= 2;
  return x[0];
}

void rows_as_long_as_the_data_says(float *x, const int *lengths, int n) {
#pragma omp target teams distribute parallel for map(to : x[0 : 8 * n], lengths[0 : n]) // verdict: safe-if
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int j = 0; j < lengths[i]; j++) sum += x[8 * i + j];
  }
}
