// A task has ended once a task that depends on it has.

void group_waits_through_a_dependence(float *a) {
#pragma omp parallel
#pragma omp single
  {
#pragma omp task depend(out : a[0])
    a[0] = 1;
#pragma omp taskgroup
    {
#pragma omp task depend(in : a[0])
      a[1] = a[0];
    }
    a[0] = 2;
  }
}

void child_waits_for_its_own_child(float *a) {
#pragma omp parallel
#pragma omp single
  {
#pragma omp task
    {
#pragma omp task depend(out : a[0])
      a[0] = 1;
#pragma omp taskwait depend(in : a[0])
    }
#pragma omp taskwait
    a[0] = 2;
  }
}

float combined_taskloop_shares(int n) {
  float last = 0;
#pragma omp parallel master taskloop
  for (int i = 0; i < n; i++) last = i; // expect: error omp-shared-variable
  return last;
}

void task_made_under_a_lock(float *a) {
#pragma omp parallel
#pragma omp single
  {
#pragma omp critical
    {
#pragma omp task
      a[0] += 1; // expect: error omp-data-race
    }
#pragma omp critical
    a[0] += 2;
  }
}

void waited_for_in_a_loop(float *a, int n) {
#pragma omp parallel // verdict: unknown
#pragma omp single
  {
#pragma omp task depend(out : a[0])
    a[0] = 1;
    for (int i = 0; i <= n * n; i++) {
#pragma omp taskwait depend(in : a[i])
    }
    a[0] = 2;
  }
}
