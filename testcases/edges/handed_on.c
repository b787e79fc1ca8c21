// Values that pass from one iteration to the next, or that stay in a thread's own variable.
void differences(const double *a, double *b, int n) {
#pragma omp parallel
  {
    double before = 0;
#pragma omp for
    for (int i = 0; i < n; i++) {
      b[i] = a[i] - before; // expect: warning omp-private-misuse: whichever iteration
      before = a[i];
    }
  }
}

void differences_read_again(const double *a, double *b, int n) {
#pragma omp parallel // verdict: safe-if
  {
    double before = 0;
#pragma omp for
    for (int i = 1; i < n; i++) {
      before = a[i - 1];
      b[i] = a[i] - before;
    }
  }
}

void cached(const int *key, double *b, int n) {
#pragma omp parallel // verdict: safe-if
  {
    int last = -1;
    double value = 0;
#pragma omp for
    for (int i = 0; i < n; i++) {
      if (key[i] != last) value = 0.5 * key[i];
      last = key[i];
      b[i] = value;
    }
  }
}

void wrong_step(const double *a, double *b, int n) {
  int k = 0;
#pragma omp parallel for linear(k : 1) // expect: error omp-loop-carried-dependence: step
  for (int i = 0; i < n; i++) {
    b[k] = a[i];
    k += 2;
  }
}

void right_step(const double *a, double *b, int n) {
  int k = 0;
#pragma omp parallel for linear(k : 2) // verdict: safe-if
  for (int i = 0; i < n; i++) {
    b[k] = a[i];
    k += 2;
  }
}

static double share;
#pragma omp threadprivate(share)

double shares_lost(const double *a, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) share += a[i]; // expect: warning omp-private-misuse: primary thread's share
  return share;
}

double shares_gathered(const double *a, int n) {
  double total = 0;
#pragma omp parallel // verdict: safe-if
  {
    share = 0;
#pragma omp for
    for (int i = 0; i < n; i++) share += a[i];
#pragma omp atomic
    total += share;
  }
  return total - share;
}
