// Members of the user's templates that only the library's own code names.
// flags: -std=c++20
#include <algorithm>
#include <memory>
#include <vector>

int made, ended, compared;

template <class T> struct Counted {
  Counted() { ++made; } // expect: error omp-missing-reduction
  T value;
};

template <class T> struct Noted {
  ~Noted() { ++ended; } // expect: error omp-missing-reduction
  T value;
};

template <class T> struct Ranked {
  bool operator<(const Ranked &other) const {
    ++compared; // expect: error omp-missing-reduction
    return value < other.value;
  }
  T value;
};

template <class T> struct Plain {
  explicit Plain(int first) : values(first) {}
  std::vector<T> values;
};

void each_with_its_own_vector(int n, Ranked<int> *rows) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) std::vector<Counted<int>> own(4);
#pragma omp parallel for
  for (int i = 0; i < n; i++) std::vector<Noted<int>> own(4);
#pragma omp parallel for
  for (int i = 0; i < n; i++) std::sort(rows + 4 * i, rows + 4 * i + 4);
#pragma omp parallel for // verdict: safe-if
  for (int i = 0; i < n; i++) {
    std::vector<Plain<long>> own;
    own.emplace_back(i);
  }
}

// Only the library builds this instance, and so only the library asks for its virtual methods.
struct Step {
  virtual ~Step() = default;
  virtual void apply(int *v, int i) { v[i] = 0; }
};

template <int By> struct Shift final : Step {
  Shift() = default;
  void apply(int *v, int i) override { v[i] = v[i + By]; } // expect: error omp-loop-carried-dependence
};

void shift_through_a_base(int *v, int n) {
  const std::unique_ptr<Step> step = std::make_unique<Shift<1>>();
#pragma omp parallel for
  for (int i = 0; i < n; i++) step->apply(v, i);
}
