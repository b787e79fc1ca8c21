#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

int main() {
    const int loans = 400000, months = 2;
    const double rate = 1.0 / 128, payment = 250.0;
    std::vector<double> balance(loans, 10000.0);
    sycl::queue q{sycl::property::queue::in_order()};
    auto *principal = static_cast<double *>(sycl::malloc_device(loans * sizeof(double), q));
    auto *interest = static_cast<double *>(sycl::malloc_device(loans * sizeof(double), q));
    q.copy(balance.data(), principal, loans);
    for (int m = 0; m < months; ++m) {
        q.parallel_for(loans, [=](auto k) { interest[k] = principal[k] * rate; });
        q.parallel_for(loans, [=](auto k) { principal[k] += interest[k] - payment; });
    }
    q.copy(principal, balance.data(), loans).wait();
    std::printf("%g\n", balance.back());
}
