// Constructs inside constructs: which team shares out the work, and which code runs on the device's copy.
#include <omp.h>

void host_takes_the_rest(void) {
  float values[1000];
#pragma omp parallel // verdict: safe
  {
#pragma omp masked
#pragma omp target nowait map(from : values[0 : 500])
    for (int i = 0; i < 500; i++) values[i] = 1;
#pragma omp for
    for (int i = 500; i < 1000; i++) values[i] = 2;
  }
}

void device_takes_too_much(void) {
  float values[1000];
#pragma omp parallel
#pragma omp masked
#pragma omp target nowait map(from : values[0 : 500])
  for (int i = 0; i < 600; i++) values[i] = 1; // expect: error omp-target-mapping
}

void team_in_a_task(float *out, int n) {
#pragma omp task // verdict: safe-if
#pragma omp parallel for
  for (int i = 0; i < n; i++) out[i] = 1;
#pragma omp taskwait
}

void for_the_callers_teams(float *out, int n) {
#pragma omp distribute // verdict: safe-if
  for (int i = 0; i < n; i++) out[i] = 1;
}

void shifted_for_the_callers_teams(float *out, int n) {
#pragma omp distribute
  for (int i = 1; i < n; i++) out[i] = out[i - 1]; // expect: error omp-loop-carried-dependence
}

int filled_then_stored(void) {
  int out[100];
  int at = 0;
#pragma omp parallel // verdict: safe
#pragma omp for linear(at : 2) nowait
  for (int i = 0; i < 50; i++) {
    out[at] = i;
    at += 2;
  }
  return at + out[0];
}

int filled_while_the_last_round_stores(void) {
  int last = 0;
#pragma omp parallel
  for (int round = 0; round < 2; round++)
#pragma omp for firstprivate(last) lastprivate(last) nowait // expect: error omp-data-race
    for (int i = 0; i < 50; i++) last = i;
  return last;
}

int device_joins_a_sum(void) {
  int sum = 0;
#pragma omp parallel masked reduction(task, + : sum) // verdict: safe
  {
#pragma omp target in_reduction(+ : sum) nowait
    sum += 1;
    sum += 1;
  }
  return sum;
}

int resident = 1;
#pragma omp declare target enter(resident)

int present_all_along(void) {
#pragma omp target map(always, from : resident) // verdict: safe
  resident += 2;
  return resident;
}

void nobody_waits_at_a_depobj(int *value) {
  omp_depend_t object;
#pragma omp parallel // verdict: unknown
#pragma omp masked
  {
#pragma omp depobj(object) depend(out : value[0])
  }
}

void chosen_at_run_time(float *out, int n, int wide) {
#pragma omp parallel // verdict: unknown
#pragma omp metadirective when(user = {condition(wide)} : for) otherwise(single)
  for (int i = 0; i < n; i++) out[i] = 1;
}

float gathered_in_a_scope(const float *in, int n) {
  float sum = 0;
#pragma omp parallel // verdict: unknown
  {
    float share = 0;
#pragma omp for
    for (int i = 0; i < n; i++) share += in[i];
#pragma omp scope reduction(+ : sum)
    sum += share;
  }
  return sum;
}
