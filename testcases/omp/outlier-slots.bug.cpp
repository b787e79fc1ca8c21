#include <cmath>
#include <cstdio>
#include <vector>

template <typename Real>
std::size_t listOutliers(const Real* residual, std::size_t n, Real limit, std::size_t* where)
{
    std::size_t found = 0;

#pragma omp parallel for schedule(static)
    for (std::size_t i = 0; i < n; ++i) {
        if (std::abs(residual[i]) <= limit)
            continue;
        std::size_t slot;
#pragma omp atomic
        ++found; // expect: warning omp-data-race
        slot = found;
        where[slot - 1] = i;
    }
    return found;
}

int main()
{
    std::vector<float> residual(6000);
    for (std::size_t i = 0; i < residual.size(); ++i)
        residual[i] = static_cast<float>(i * 31 % 101) - 50.0f;
    std::vector<std::size_t> where(residual.size(), 0);

    const std::size_t found = listOutliers(residual.data(), residual.size(), 40.0f, where.data());

    std::size_t check = 0;
    for (std::size_t k = 0; k < found; ++k)
        check += where[k];
    std::printf("%zu %zu\n", found, check);
}
