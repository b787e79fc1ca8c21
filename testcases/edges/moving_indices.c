// Indices that a loop moves in other ways than by a fixed step.
#include <stddef.h>

// The test that ends the walk keeps the index inside the heap.
static void sift_down(float *heap, size_t last, float value) {
  size_t at = 1;
  for (;;) {
    size_t child = 2 * at;
    if (child > last) break;
    if (child == last || heap[child - 1] > heap[child]) {
      if (value > heap[child - 1]) break;
      heap[at - 1] = heap[child - 1]; // expect: warning omp-loop-carried-dependence
      at = child;
    } else {
      if (value > heap[child]) break;
      heap[at - 1] = heap[child];
      at = child + 1;
    }
  }
  heap[at - 1] = value;
}

void a_heap_for_each_row(float *heaps, size_t length, int rows) {
#pragma omp parallel for // verdict: safe-if
  for (int row = 0; row < rows; row++) sift_down(heaps + row * length, length, 0);
}

void heaps_longer_than_their_rows(float *heaps, size_t length, int rows) {
#pragma omp parallel for // verdict: unsafe
  for (int row = 0; row < rows; row++) sift_down(heaps + row * length, length + 1, 0);
}

// What one iteration's test says of its index is not true of another's.
void bounds_of_their_own(float *a, int n) {
#pragma omp parallel for // verdict: unknown
  for (int i = 0; i < n; i++) {
    int at = 1;
    while (at < 100 * i) at = 3 * at + 1;
    if (i == 0) a[40] = 0;
    if (i == 1) a[at - 81] = 1;
  }
}

void ring_in_each_row(float *a, int rows, int steps) {
#pragma omp parallel for // verdict: safe-if
  for (int row = 0; row < rows; row++) {
    int at = 0;
    for (int step = 0; step < steps; step++) {
      a[12 * row + at + 2] += 1;
      at = (at + 3) % 12;
    }
  }
}

void ring_that_is_too_long(float *a, int rows, int steps) {
#pragma omp parallel for
  for (int row = 0; row < rows; row++) {
    int at = 0;
    for (int step = 0; step < steps; step++) {
      a[12 * row + at] += 1; // expect: error omp-loop-carried-dependence
      at = (at + 3) % 15;
    }
  }
}

void pointer_that_a_flag_moves(float *a, int rows, int moves) {
#pragma omp parallel for // verdict: safe-if
  for (int row = 0; row < rows; row++) {
    float *at = a + 8 * row;
    for (int column = 0; column < 8; column++) {
      if (moves) at = a + 8 * row + column;
      *at += 1;
    }
  }
}

void bits_side_by_side(float *a, int rows) {
#pragma omp parallel for // verdict: safe-if
  for (int row = 0; row < rows; row++)
    for (int column = 0; column < rows; column++) a[((16 * row + column % 16) & ~15) | (column & 15)] += 1;
}

// A store to one of two entries leaves the third known, and a byte of it is known too.
void entries_of_a_small_table(float *a, int side) {
  int strides[3] = {0, 0, 0x0200};
  strides[side & 1] = 3;
#pragma omp parallel for // verdict: safe
  for (int i = 0; i < 8; i++) a[i * ((unsigned char *)strides)[9]] = i;
}

// Each kept element goes to the next free place of the row.
void rows_compacted(float *a, size_t length, int rows) {
#pragma omp parallel for // verdict: safe-if
  for (int row = 0; row < rows; row++) {
    float *own = a + row * length;
    size_t kept = 0;
    for (size_t at = 0; at != length; at++)
      if (own[at] > 0) own[length - 1 - kept++] = own[at];
  }
}
