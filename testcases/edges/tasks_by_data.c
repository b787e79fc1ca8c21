// Tasks that only some trips of a loop create, and recursions that leave a global alone.

void waited_on_each_trip(const int *wanted, int *count, int n) {
#pragma omp parallel // verdict: safe-if
#pragma omp single
  for (int i = 0; i < n; i++)
    if (wanted[i] > *count) {
#pragma omp task
      *count += 1;
#pragma omp taskwait
    }
}

void each_its_own_element(int *a, int n) {
#pragma omp parallel // verdict: safe-if
#pragma omp single
  for (int i = 1; i < n; i++)
    if (a[i] > 0) {
#pragma omp task
      a[i] -= 1;
    }
}

void each_the_next_element(int *a, int n) {
#pragma omp parallel
#pragma omp single
  for (int i = 1; i < n; i++)
    if (a[i] > 0) {
#pragma omp task
      a[i + 1] -= 1; // expect: warning omp-data-race
    }
}

int *weights;
int step;
int visits;

static int weigh(int node) { return node == 0 ? 0 : weights[node] + weigh(node / 2); }
static int visit(int node) { return node == 0 ? visits++ : visit(node / 2); } // expect: warning omp-loop-carried-dependence

void recursion_that_reads(int *out, int n) {
  step = 1;
#pragma omp parallel for // verdict: safe-if
  for (int i = 0; i < n; i++) {
    const int weight = weigh(i);
    out[i * step] = weight + weights[i];
  }
}

void recursion_that_writes(int *out, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) out[i] = visit(i);
}

// Each execution of a construct that a team may call starts with no lock held.
static void note(int *total) {
#pragma omp task
  {
#pragma omp critical
    *total += 1;
  }
#pragma omp critical
  *total += 1;
}

void note_some(const int *wanted, int *total, int n) {
  for (int i = 0; i < n; i++)
    if (wanted[i] > *total) note(total);
}
