#include <cmath>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <vector>

struct Orbit {
    double axis, eccentricity;
};

static double period(const Orbit& o)
{
    if (o.eccentricity >= 1.0)
        throw std::domain_error("orbit is not closed"); // expect: warning omp-escaping-exception
    return std::sqrt(o.axis * o.axis * o.axis);
}

static void periods(const Orbit* orbits, double* years, std::size_t n)
{
#pragma omp parallel for
    for (std::size_t i = 0; i < n; ++i) {
        years[i] = period(orbits[i]);
    }
}

int main()
{
    std::vector<Orbit> orbits;
    for (int i = 0; i < 500; ++i)
        orbits.push_back({1.0 + 0.01 * i, i == 377 ? 1.2 : 0.001 * i});
    std::vector<double> years(orbits.size());

    try {
        periods(orbits.data(), years.data(), orbits.size());
        std::printf("%.4f\n", years.back());
    } catch (const std::domain_error& e) {
        std::printf("catalogue rejected: %s\n", e.what());
    }
}
