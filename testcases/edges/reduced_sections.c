// A reduction of an array section makes copies of that section alone.

void past_the_section(const int *x, int n) {
  int a[8] = {0};
#pragma omp parallel for reduction(+ : a[0 : 4])
  for (int i = 0; i < n; i++) {
    a[1] += x[i];
    a[7] += 1; // expect: error omp-reduction-misuse: outside the section
  }
}

void before_the_section(double *sums, const double *x, int n) {
#pragma omp parallel for reduction(+ : sums[1 : 3])
  for (int i = 0; i < n; i++) sums[i % 4] += x[i]; // expect: error omp-reduction-misuse
}

void one_column_short(double *sums, const double *x, int rows, int columns) {
#pragma omp parallel for reduction(+ : sums[ : columns - 1])
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) sums[j] += x[i * columns + j]; // expect: error omp-reduction-misuse
}

void one_bin_short(long *bins, const unsigned char *pixels, int n) {
#pragma omp parallel for reduction(+ : bins[ : 255])
  for (int i = 0; i < n; i++) bins[pixels[i]]++; // expect: warning omp-reduction-misuse
}

void more_buckets_than_reduced(long *bins, const int *keys, int n) {
#pragma omp parallel for reduction(+ : bins[ : 8])
  for (int i = 0; i < n; i++) bins[keys[i] % 10]++; // expect: warning omp-reduction-misuse
}

void all_inside(double *sums, long *bins, long *buckets, const unsigned char *pixels, const int *keys, int n,
                int columns) {
  int a[8] = {0};
#pragma omp parallel for reduction(+ : a[4 : 4], sums[ : columns], bins[ : 256], buckets[ : 10])
  for (int i = 0; i < n; i++) {
    a[4 + i % 4] += 1;
    for (int j = 0; j < columns; j++) sums[j] += i;
    bins[pixels[i]]++;
    buckets[keys[i] % 10]++;
  }
}

void one_row_of_a_table(int **rows, int n) {
#pragma omp parallel for reduction(+ : rows[1][0 : 4])
  for (int i = 0; i < n; i++) rows[1][i % 4]++;
}
