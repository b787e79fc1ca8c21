// Each thread seems to have its own, and all of them lead to one.
#include <algorithm>
#include <functional>
#include <omp.h>
#include <random>
#include <vector>

struct Scratch {
  double *values = new double[8];
};

void copies_of_one_prototype(double *x, int n) {
  std::vector<Scratch> scratch(omp_get_max_threads(), Scratch());
#pragma omp parallel for
  for (int i = 0; i < n; i++) scratch[omp_get_thread_num()].values[0] = x[i]; // expect: error omp-shared-variable
}

void each_made_on_its_own(double *x, int n) {
  std::vector<std::vector<double>> scratch(omp_get_max_threads(), std::vector<double>(8));
#pragma omp parallel for
  for (int i = 0; i < n; i++) scratch[omp_get_thread_num()][0] = x[i];
}

static double *buffer;
#pragma omp threadprivate(buffer)

void pointer_copied_in(double *x, int n) {
  buffer = new double[8];
#pragma omp parallel for copyin(buffer)
  for (int i = 0; i < n; i++) buffer[0] = x[i]; // expect: error omp-shared-variable
}

void reference_to_the_primary_copy(double *x, int n) {
  thread_local double last;
  double &mine = last;
#pragma omp parallel for
  for (int i = 0; i < n; i++) mine = x[i]; // expect: error omp-shared-variable
}

void generator_by_reference(std::vector<std::vector<unsigned>> &rows) {
  std::mt19937 generator;
#pragma omp parallel for
  for (size_t i = 0; i < rows.size(); i++)
    std::generate(rows[i].begin(), rows[i].end(), std::ref(generator)); // expect: error omp-shared-variable
}

void indices_from_a_parallel_loop(double *x, int n) {
  int *place = new int[n];
#pragma omp parallel for
  for (int i = 0; i < n; i++) place[i] = i / 2;
#pragma omp parallel for
  for (int i = 0; i < n; i++) x[place[i]] = i; // expect: error omp-loop-carried-dependence
}

void merged_into_one_place(std::vector<int> &x, std::vector<int> &spare, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i += 16)
    std::merge(&x[i], &x[i + 8], &x[i + 8], &x[i + 16], spare.begin()); // expect: error omp-shared-variable
}

void merged_side_by_side(std::vector<int> &x, std::vector<int> &spare, int n) {
#pragma omp parallel for // verdict: safe-if
  for (int i = 0; i < n; i += 16) std::merge(&x[i], &x[i + 8], &x[i + 8], &x[i + 16], spare.begin() + i);
}

struct Item {
  int id = 0;
};

void resized_after_numbering(double *x, int n) {
  std::vector<Item> items(n);
  for (int i = 0; i < n; i++) items[i].id = i;
  items.resize(n);
#pragma omp parallel for // verdict: safe-if
  for (int i = 0; i < n; i++) x[items[i].id] = i;
}

void container_mapped_as_a_whole(std::vector<double> &values, int n) {
#pragma omp target teams distribute parallel for map(tofrom : values)
  for (int i = 0; i < n; i++) values[i] *= 2; // expect: warning omp-target-mapping: not its elements
}

void elements_mapped(std::vector<double> &values, int n) {
  double *data = values.data();
#pragma omp target teams distribute parallel for map(tofrom : data[0 : n])
  for (int i = 0; i < n; i++) data[i] *= 2;
}
