#include <cstdio>
#include <vector>

static std::vector<int> groupByDistrict(const std::vector<int>& district, int letters, int districts)
{
    std::vector<int> cursor(districts + 1, 0), order(letters);
    for (int l = 0; l < letters; ++l)
        ++cursor[district[l] + 1];
    for (int d = 0; d < districts; ++d)
        cursor[d + 1] += cursor[d];
    int* next = cursor.data();

#pragma omp parallel for // verdict: unknown
    for (int l = 0; l < letters; ++l) {
        int slot;
#pragma omp atomic capture
        slot = next[district[l]]++;
        order[slot] = l;
    }
    return order;
}

int main()
{
    const int letters = 5000, districts = 37;
    std::vector<int> district(letters);
    for (int l = 0; l < letters; ++l)
        district[l] = l * 17 % 101 % districts;

    const std::vector<int> order = groupByDistrict(district, letters, districts);

    long check = 0, ids = 0;
    for (int s = 0; s < letters; ++s) {
        check += static_cast<long>(district[order[s]]) * s;
        ids += order[s];
    }
    std::printf("%ld %ld\n", check, ids);
}
