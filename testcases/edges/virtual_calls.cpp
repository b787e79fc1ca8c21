// A virtual call of an object that was built in view goes to that object's overrider, and to no other.
#include <memory>

struct Named {
  virtual ~Named() = default;
  long name = 0;
};
struct Filter {
  virtual ~Filter() = default;
  virtual double apply(double x) = 0;
  virtual int stride() const { return 1; }
};
struct Scale : Named, Filter {
  double factor = 2;
  double apply(double x) override { return factor * x; }
};
struct Running : Filter {
  double total = 0;
  double apply(double x) override { return total += x; } // expect: error omp-loop-carried-dependence
  int stride() const override { return 0; }
};

static void run(Filter &filter, double *x, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) x[i] = filter.apply(x[i]);
}

void keeps_state(double *x, int n) {
  Running filter;
  run(filter, x, n);
}

void keeps_none(double *x, int n) {
  const std::unique_ptr<Filter> filter(new Scale);
  const int stride = filter->stride();
#pragma omp parallel for // verdict: safe-if
  for (int i = 0; i < n; i++) x[i * stride] = filter->apply(x[i * stride]);
}

void one_for_each_iteration(double *x, int n, bool running) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    Filter *filter = running ? static_cast<Filter *>(new Running) : new Scale;
    x[i] = filter->apply(x[i]);
    delete filter;
  }
}

void stride_from_the_class(double *x, int n) {
  const std::unique_ptr<Filter> filter = std::make_unique<Running>();
  const int stride = filter->stride();
#pragma omp parallel for
  for (int i = 0; i < n; i++) x[i * stride] = i; // expect: error omp-shared-variable
}
