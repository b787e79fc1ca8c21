// An ordered block, and a sink, order only what the iteration does after reaching it.

void read_after_the_block(float *a, float *b, int n) {
#pragma omp parallel for ordered
  for (int i = 1; i < n; i++) {
#pragma omp ordered
    a[i] += 1;
    b[i] = a[i - 1];
  }
}

void read_before_the_block(float *a, float *b, int n) {
#pragma omp parallel for ordered
  for (int i = 1; i < n; i++) {
    b[i] = a[i - 1];
#pragma omp ordered
    a[i] += 1; // expect: error omp-data-race
  }
}

void sink_only_sometimes(float *a, int n) {
#pragma omp parallel for ordered(1)
  for (int i = 1; i < n; i++) {
    if (i < 2) {
#pragma omp ordered depend(sink : i - 1)
    }
    a[i] = a[i - 1]; // expect: error omp-loop-carried-dependence
#pragma omp ordered depend(source)
  }
}

void read_between_two_sinks(float *a, int n) {
#pragma omp parallel for ordered(1)
  for (int i = 2; i < n; i++) {
#pragma omp ordered depend(sink : i - 2)
    float left = a[i - 1];
#pragma omp ordered depend(sink : i - 1)
    a[i] = left + a[i - 2]; // expect: error omp-loop-carried-dependence
#pragma omp ordered depend(source)
  }
}

void wavefront(float a[64][64]) {
#pragma omp parallel for ordered(2)
  for (int i = 1; i < 64; i++)
    for (int j = 1; j < 64; j++) {
#pragma omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1)
      a[i][j] = a[i - 1][j] + a[i][j - 1];
#pragma omp ordered depend(source)
    }
}
