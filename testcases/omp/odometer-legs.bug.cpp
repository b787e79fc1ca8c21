#include <cstdio>
#include <vector>

class TripLog {
public:
    void record(double reading) { km_.push_back(reading); }
    const std::vector<double>& values() const { return km_; }

    void toLegLengths(std::size_t count)
    {
        if (count < 2)
            return;
        const std::vector<double>& readings = km_;
#pragma omp parallel for
        for (std::size_t i = 0; i < count - 1; ++i)
            km_[i] = readings[i + 1] - readings[i]; // expect: error omp-loop-carried-dependence
        km_.resize(count - 1);
    }

private:
    std::vector<double> km_;
};

int main()
{
    TripLog log;
    double odometer = 12000.0;
    for (int i = 0; i < 3000; ++i)
        log.record(odometer += 0.5 * (1 + i % 9));

    log.toLegLengths(log.values().size());

    double total = 0.0;
    for (double leg : log.values())
        total += leg;
    std::printf("%.2f\n", total);
}
