// The loop records the failure, and the exception is thrown after the region.
#include <cstdio>

void invert(double *v, int n) {
    bool failed = false;
#pragma omp parallel for reduction(|| : failed)
    for (int i = 0; i < n; i++) {
        if (v[i] == 0) failed = true;
        else v[i] = 1 / v[i];
    }
    if (failed) throw "zero has no inverse";
}

int main() {
    double v[] = {4, 2, 0, 1};
    try {
        invert(v, 4);
    } catch (const char *problem) {
        std::puts(problem);
    }
}
