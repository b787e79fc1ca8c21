// Each iteration has buffers of its own, and which of them `cur` ends at is not understood.
void f(float *a, int n) {
#pragma omp parallel for // verdict: unknown
  for (int i = 0; i < n; i++) {
    float one[2] = {0}, two[2] = {0}, *cur = one;
    for (int k = 0; k < 4; k++)
      cur = cur == one ? two : one;
    cur[0] = i;
    a[i] = cur[1];
  }
}
