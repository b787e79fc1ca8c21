#include <cmath>
#include <cstdio>
#include <vector>

struct Sample {
    double activity, halfLife;
};

template <class Container>
void age(Container& samples, std::size_t count, double days)
{
    const double ln2 = std::log(2.0);

#pragma omp parallel default(shared)
    for (std::size_t i = 0; i < count; ++i) {
        auto& s = samples[i];
        s.activity *= std::exp(-ln2 * days / s.halfLife); // expect: error omp-missing-worksharing
    }
}

int main()
{
    std::vector<Sample> store;
    for (int i = 0; i < 1200; ++i)
        store.push_back({100.0 + i % 50, 8.0 + i % 60});

    age(store, store.size(), 7.0);

    double total = 0.0;
    for (const Sample& s : store)
        total += s.activity;
    std::printf("%.4f\n", total);
}
