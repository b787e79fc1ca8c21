#include <algorithm>
#include <cstdio>
#include <vector>

using Flags = std::vector<bool>;

static Flags castShadows(const std::vector<double>& height, int n, int reach, double sunSlope)
{
    Flags shaded(n, false);

#pragma omp parallel for schedule(static)
    for (int i = 0; i < n; ++i) {
        bool blocked = false;
        for (int d = 1; d <= reach && i + d < n && !blocked; ++d)
            blocked = height[i + d] > height[i] + sunSlope * d;
        shaded[i] = blocked; // expect: error omp-loop-carried-dependence
    }
    return shaded;
}

int main()
{
    const int n = 1003;
    std::vector<double> height(n);
    for (int i = 0; i < n; ++i)
        height[i] = (i * 13 % 47) + 0.5 * (i % 8);

    const Flags shaded = castShadows(height, n, 12, 6.0);

    const long count = std::count(shaded.begin(), shaded.end(), true);
    std::printf("%ld\n", count);
}
