// An exception cannot leave a region: the program is terminated, and the handler never runs.
#include <cstdio>

void invert(double *v, int n) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        if (v[i] == 0) throw "zero has no inverse"; // expect: warning omp-escaping-exception
        v[i] = 1 / v[i];
    }
}

int main() {
    double v[] = {4, 2, 0, 1};
    try {
        invert(v, 4);
    } catch (const char *problem) {
        std::puts(problem);
    }
}
