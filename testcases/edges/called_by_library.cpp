// The user's code, where the library calls it without being handed a function.
#include <algorithm>
#include <functional>

static int comparisons;
struct Counted {
  int key;
  bool operator<(const Counted &other) const {
    comparisons++; // expect: error omp-missing-reduction
    return key < other.key;
  }
};
struct Plain {
  int key;
};
bool operator<(const Plain &a, const Plain &b) { return a.key < b.key; }

void counted(Counted *rows, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) std::sort(rows + 8 * i, rows + 8 * i + 8);
}

void plain(Plain *rows, int n) {
#pragma omp parallel for // verdict: safe-if
  for (int i = 0; i < n; i++) std::sort(rows + 8 * i, rows + 8 * i + 8);
}

static void increment(int &count) { count++; }

void bound(int n) {
  int count = 0;
  auto step = std::bind(increment, std::ref(count));
#pragma omp parallel for firstprivate(step) // verdict: unknown
  for (int i = 0; i < n; i++) step();
}
