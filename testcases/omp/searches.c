// Indices with no closed form, which a loop's own tests keep in their row.

void right_sift_down(float *heaps, const float *values, int n, int k) {
#pragma omp parallel for // verdict: safe-if
  for (int q = 0; q < n; q++) {
    float *heap = heaps + q * k - 1;
    int at = 1;
    while (2 * at <= k && heap[2 * at] > values[q]) {
      heap[at] = heap[2 * at];
      at = 2 * at < k && heap[2 * at] < values[q] * 2 ? 2 * at + 1 : 2 * at;
    }
    heap[at] = values[q];
  }
}

void doubtful_sift_down(float *heaps, const float *values, int n, int k) {
#pragma omp parallel for // verdict: unknown
  for (int q = 0; q < n; q++) {
    float *heap = heaps + q * k - 1;
    int at = 1;
    while (2 * at <= k && heap[2 * at] > values[q])
      at = heap[2 * at] < values[q] * 2 ? 2 * at + 1 : 2 * at;
    heap[at] = values[q];
  }
}

void right_bisect(int *counts, const float *edges, const float *x, int n, int bins) {
#pragma omp parallel for // verdict: safe-if
  for (int q = 0; q < n; q++) {
    int low = 0, high = bins;
    while (low < high) {
      int middle = low + (high - low) / 2;
      counts[q * bins + middle]++;
      if (edges[middle] < x[q])
        low = middle + 1;
      else
        high = middle;
    }
  }
}

void doubtful_bisect(int *counts, const float *edges, const float *x, int n, int bins) {
#pragma omp parallel for // verdict: unknown
  for (int q = 0; q < n; q++) {
    int low = 0, high = bins;
    while (low <= high) {
      int middle = low + (high - low) / 2;
      counts[q * bins + middle]++;
      if (edges[middle] < x[q])
        low = middle + 1;
      else
        high = middle - 1;
    }
  }
}
