#include <cstdio>
#include <utility>
#include <vector>

struct Element {
    double gap, power;
};

class Bench {
public:
    explicit Bench(std::vector<Element> e) : elements_(std::move(e)) {}

    void trace(const double* entry, double* exit, std::size_t rays)
    {
#pragma omp parallel for
        for (std::size_t r = 0; r < rays; ++r) {
            height_ = entry[r]; // expect: error omp-shared-variable
            slope_ = 0.0;
            for (const Element& e : elements_) {
                slope_ -= e.power * height_;
                height_ += e.gap * slope_;
            }
            exit[r] = height_;
        }
    }

private:
    std::vector<Element> elements_;
    double height_ = 0.0, slope_ = 0.0;
};

int main()
{
    Bench bench({{12.0, 0.02}, {30.0, -0.015}, {45.0, 0.01}});
    std::vector<double> entry(2500), exit(entry.size());
    for (std::size_t r = 0; r < entry.size(); ++r)
        entry[r] = 0.004 * r;

    bench.trace(entry.data(), exit.data(), entry.size());

    double spot = 0.0;
    for (double h : exit)
        spot += h * h;
    std::printf("%.5f\n", spot);
}
