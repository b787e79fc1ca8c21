// What `ordered`, `simd`, `final` and labels inside blocks do and do not order.

void two_ordered_loops(int *log, int n) {
  int next = 0;
#pragma omp parallel
  {
#pragma omp for ordered nowait
    for (int i = 0; i < n; i++) {
#pragma omp ordered
      next += i; // expect: error omp-data-race
    }
#pragma omp for ordered
    for (int i = 0; i < n; i++) {
#pragma omp ordered
      next *= 2;
    }
  }
  *log = next;
}

void one_ordered_loop_twice(int *total, int n) {
#pragma omp parallel
  for (int pass = 0; pass < 2; pass++) {
#pragma omp for ordered nowait
    for (int i = 0; i < n; i++) {
#pragma omp ordered
      *total += i; // expect: error omp-data-race
    }
  }
}

void ordered_loops_with_a_barrier(int *total, int n) {
#pragma omp parallel
  for (int pass = 0; pass < 2; pass++) {
#pragma omp for ordered
    for (int i = 0; i < n; i++) {
#pragma omp ordered
      *total += i;
    }
  }
}

void simd_counter_of_the_team(float (*a)[64], int n) {
  int j;
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
#pragma omp simd
    for (j = 0; j < 64; j++) a[i][j] = 0; // expect: warning omp-data-race
  }
}

void simd_counters_of_each_thread(float (*a)[64], int n) {
  int j, k;
#pragma omp parallel for private(j)
  for (int i = 0; i < n; i++) {
#pragma omp simd
    for (j = 0; j < 64; j++) a[i][j] = 0;
#pragma omp simd private(k)
    for (k = 0; k < 64; k++) a[i][k] += 1;
  }
}

void children_of_a_final_task(int *x, int small) {
#pragma omp parallel
#pragma omp single
  {
#pragma omp task final(1)
    {
#pragma omp task
      x[0] += 1;
#pragma omp taskloop
      for (int i = 0; i < 8; i++) x[0] += i;
    }
#pragma omp task final(small)
    {
#pragma omp task if (small)
      x[1] = 1;
      x[1] = 2;
    }
  }
}

void a_final_task_is_still_deferred(int *x) {
#pragma omp parallel
#pragma omp single
  {
#pragma omp task final(1)
    x[0] = 1; // expect: error omp-data-race
    x[0] = 2;
  }
}

void case_in_a_block(float *a, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) switch (i % 3) {
    case 0: {
      a[i] = 0; // expect: error omp-loop-carried-dependence
      break;
    case 1: a[i - 1] = 1;
    }
    }
}

void cases_in_blocks(float *a, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) switch (i % 3) {
    case 0: {
      a[i] = 0;
      {
      default: a[i] += 1;
      }
    }
    }
}

void case_in_a_branch(float *a, int n) {
#pragma omp parallel for // verdict: unknown
  for (int i = 0; i < n; i++) switch (i % 2) {
      if (0) {
      case 1: a[0] = i;
      }
    }
}

void left_by_a_loop(float *a, int n) {
  int places[4] = {3, 0, 5, 1};
  for (int k = n; k > 0; k--) __builtin_memset(places, 0, 8);
  places[0] += 2;
#pragma omp parallel for
  for (int i = 0; i < 4; i++) a[places[i]] = i; // expect: warning omp-loop-carried-dependence
}

static int entered_in_the_middle(const int *x, int count, int *odd) {
  int sum = 0, trips = (count + 1) / 2;
  switch (count % 2) {
  case 0:
    do {
      sum += *x++;
    case 1:
      sum += *x++;
      if (odd) *odd = sum; // expect: error omp-shared-variable
    } while (--trips > 0);
  }
  return sum;
}

void cases_in_a_loop(const int *x, int *sums, int n) {
#pragma omp parallel for // verdict: safe-if
  for (int i = 0; i < n; i++) sums[i] = entered_in_the_middle(x, i + 1, 0);
  int last;
#pragma omp parallel for
  for (int i = 0; i < n; i++) sums[i] = entered_in_the_middle(x + i, 1, &last);
}
