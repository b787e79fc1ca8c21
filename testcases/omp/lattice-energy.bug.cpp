#include <array>
#include <cstdio>
#include <vector>

using Site = std::array<int, 3>;

static void decode(long linear, int side, Site& site)
{
    for (int d = 2; d >= 0; --d) {
        site[d] = static_cast<int>(linear % side); // expect: error omp-shared-variable
        linear /= side;
    }
}

static long neighbour(Site site, int axis, int side)
{
    site[axis] = (site[axis] + 1) % side;
    return (static_cast<long>(site[0]) * side + site[1]) * side + site[2];
}

static long bondEnergy(const std::vector<int>& spin, int side)
{
    const long sites = static_cast<long>(side) * side * side;
    long energy = 0;
    Site site{};

#pragma omp parallel for reduction(+ : energy)
    for (long s = 0; s < sites; ++s) {
        decode(s, side, site);
        for (int axis = 0; axis < 3; ++axis)
            energy -= spin[s] * spin[neighbour(site, axis, side)];
    }
    return energy;
}

int main()
{
    const int side = 14;
    std::vector<int> spin(side * side * side);
    for (std::size_t s = 0; s < spin.size(); ++s)
        spin[s] = s * s % 7 < 3 ? 1 : -1;
    std::printf("%ld\n", bondEnergy(spin, side));
}
