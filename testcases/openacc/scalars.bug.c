// What OpenACC's defaults do not make right.
double no_reduction(const double *x, int n) {
  double sum = 0;
#pragma acc parallel loop
  for (int i = 0; i < n; i++) sum += x[i]; // expect: warning acc-missing-reduction: reduction(+:sum)
  return sum;
}

double no_reduction_among_gangs(const double *x, int n) {
  double sum = 0;
#pragma acc parallel
  {
#pragma acc loop gang
    for (int i = 0; i < n; i++) sum += x[i]; // expect: warning acc-missing-reduction: host reads its old value
  }
  return sum;
}

void no_reduction_among_lanes(const double *m, double *y, int rows, int columns) {
#pragma acc parallel loop gang
  for (int r = 0; r < rows; r++) {
    double sum = 0;
#pragma acc loop vector
    for (int c = 0; c < columns; c++) sum += m[r * columns + c]; // expect: warning acc-missing-reduction
    y[r] = sum;
  }
}

double reduced_on_the_inner_loop_alone(const double *m, int rows, int columns) {
  double sum = 0;
#pragma acc parallel loop gang
  for (int r = 0; r < rows; r++) {
#pragma acc loop vector reduction(+ : sum) // expect: warning acc-missing-reduction
    for (int c = 0; c < columns; c++) sum += m[r * columns + c];
  }
  return sum;
}

double reduced_on_the_outer_loop_alone(const double *m, int rows, int columns) {
  double sum = 0;
#pragma acc parallel loop gang reduction(+ : sum)
  for (int r = 0; r < rows; r++) {
#pragma acc loop vector
    for (int c = 0; c < columns; c++) sum += m[r * columns + c]; // expect: warning acc-missing-reduction
  }
  return sum;
}

double vouched_for_in_kernels(const double *x, int n) {
  double sum = 0;
#pragma acc kernels loop independent
  for (int i = 0; i < n; i++) sum += x[i]; // expect: warning acc-missing-reduction
  return sum;
}

int flag_stays_on_the_device(const int *x, int n) {
  int found = 0;
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    if (x[i] == 7) found = 1; // expect: warning acc-target-mapping: copy(found)
  return found;
}

int atomic_counter_stays_on_the_device(const int *x, int n) {
  int count = 0;
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    if (x[i] > 0) {
#pragma acc atomic
      count++; // expect: warning acc-target-mapping: copy(count)
    }
  return count;
}

void carried(const float *x, float *step, int n) {
  float previous = 0;
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    step[i] = x[i] - previous;
    previous = x[i]; // expect: error acc-loop-carried-dependence
  }
}

void shared_by_a_data_clause(float *a, float *b, int n) {
  float t;
#pragma acc data copy(t)
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    t = a[i]; // expect: warning acc-shared-variable: private(t)
    a[i] = b[i];
    b[i] = t;
  }
}

void arrays_are_shared(float *a, int n) {
  float scratch[4];
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    for (int k = 0; k < 4; k++) scratch[k] = a[i] + k; // expect: error acc-shared-variable: private(scratch)
    a[i] = scratch[0] * scratch[3];
  }
}

void private_has_no_value(float *a, int n) {
  float scale = 2;
#pragma acc parallel loop private(scale)
  for (int i = 0; i < n; i++) a[i] *= scale; // expect: error acc-private-misuse
}

float wrong_operator_in_kernels(const float *x, int n) {
  float least = 1e9f;
#pragma acc kernels loop reduction(max : least)
  for (int i = 0; i < n; i++)
    if (x[i] < least) least = x[i]; // expect: error acc-reduction-misuse
  return least;
}
