// Programs whose threads never meet in one location, and whose results are wrong all the same.
#include <atomic>
#include <cstdio>
#include <omp.h>
#include <string>
#include <vector>

int results_stay_in_the_tasks(int n) {
  int x = 0, y = 0;
  if (n < 2) return n;
#pragma omp task
  x = results_stay_in_the_tasks(n - 1); // expect: warning omp-private-misuse: own copy of 'x'
#pragma omp task shared(y)
  y = results_stay_in_the_tasks(n - 2);
#pragma omp taskwait
  return x + y;
}

void a_task_counts_in_its_copy(int *out, int n) {
#pragma omp parallel
#pragma omp single
  for (int i = 0; i < n; i++) {
    int next = 4 * i;
#pragma omp task
    {
      out[next++] = 1;
      out[next++] = 2;
    }
  }
}

void read_by_one(int *out) {
#pragma omp parallel
  {
    int choice;
#pragma omp single
    choice = getchar();
    out[omp_get_thread_num()] = choice; // expect: error omp-private-misuse: copyprivate(choice)
  }
}

void read_by_one_for_all(int *out) {
#pragma omp parallel
  {
    int choice;
    double start;
#pragma omp master
    start = omp_get_wtime();
#pragma omp single copyprivate(choice)
    choice = getchar();
    out[omp_get_thread_num()] = choice;
#pragma omp master
    printf("%f\n", omp_get_wtime() - start);
  }
}

void copy_starts_empty(double *out, int n) {
  std::vector<double> scratch(8);
#pragma omp parallel for private(scratch)
  for (int i = 0; i < n; i++) {
    scratch[0] = i; // expect: error omp-private-misuse: starts empty
    out[i] = scratch[0];
  }
}

void copy_is_given_a_size(double *out, int n) {
  std::vector<double> scratch, pushed;
#pragma omp parallel for private(scratch, pushed)
  for (int i = 0; i < n; i++) {
    scratch.resize(8);
    pushed.push_back(i);
    scratch[0] = pushed[0];
    out[i] = scratch[0];
  }
}

void update_in_two_steps(const int *x, int *total, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    int seen;
#pragma omp critical
    seen = *total;
#pragma omp critical
    *total = seen + x[i]; // expect: warning omp-data-race: an update between them is lost
  }
}

void atomic_in_two_steps(std::atomic<int> &count, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) count = count + 1; // expect: warning omp-data-race
}

void updates_in_one_step(const int *x, int *total, std::atomic<int> &count, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    count += 1;
#pragma omp critical
    {
      const int seen = *total;
      *total = seen + x[i];
    }
  }
}

void lock_instead_of_an_order(int *x, int n) {
#pragma omp parallel for
  for (int i = 1; i < n; i++) {
#pragma omp critical
    x[i] += x[i - 1]; // expect: warning omp-loop-carried-dependence
  }
}

void body_moves_the_counter(int *x, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) // expect: warning omp-loop-carried-dependence: the body changes 'i'
    if (x[i] == 0) i++;
}

int position_of_the_largest(const double *x, int n) {
  double best = 0;
  int where = 0;
#pragma omp parallel for reduction(max : best, where)
  for (int i = 0; i < n; i++)
    if (x[i] > best) {
      best = x[i];
      where = i; // expect: warning omp-reduction-misuse
    }
  return where;
}

double polynomial(const double *c, double x, int n) {
  double value = 0;
#pragma omp parallel for reduction(+ : value)
  for (int i = 0; i < n; i++) value = value * x + c[i]; // expect: warning omp-reduction-misuse: scaled
  return value;
}

double sum_without_a_start(const double *x, int n) {
  double sum;
#pragma omp parallel for reduction(+ : sum) // expect: warning omp-reduction-misuse: never set
  for (int i = 0; i < n; i++) sum += x[i];
  return sum;
}

bool caught_too_far_out(const std::string *fields, int *numbers, int n) {
  try {
#pragma omp parallel for
    for (int i = 0; i < n; i++) numbers[i] = std::stoi(fields[i]); // expect: warning omp-escaping-exception
  } catch (const std::exception &) {
    return false;
  }
  return true;
}

void caught_in_the_iteration(const std::string *fields, int *numbers, int n) {
  try {
#pragma omp parallel for
    for (int i = 0; i < n; i++) try {
        numbers[i] = std::stoi(fields[i]);
      } catch (const std::exception &) {
        numbers[i] = 0;
      }
  } catch (...) {
  }
}
