#include <cstdio>
#include <string>
#include <vector>

static int mismatches(const std::string& a, const std::string& b)
{
    int d = 0;
    for (std::size_t p = 0; p < a.size(); ++p)
        d += a[p] != b[p];
    return d;
}

static std::vector<int> condensedDistances(const std::vector<std::string>& reads, std::size_t n)
{
    std::vector<int> packed(n * (n - 1) / 2);
    std::size_t k = 0;

#pragma omp parallel for schedule(static, 1) private(k) // verdict: unknown
    for (std::size_t i = 0; i < n; ++i) {
        k = i * n - i * (i + 1) / 2;
        for (std::size_t j = i + 1; j < n; ++j)
            packed[k++] = mismatches(reads[i], reads[j]);
    }
    return packed;
}

int main()
{
    std::vector<std::string> reads(60, std::string(40, 'A'));
    for (std::size_t r = 0; r < reads.size(); ++r)
        for (std::size_t p = 0; p < 40; ++p)
            reads[r][p] = "ACGT"[(r * p + r / 3 + p * p / 5) % 4];

    const std::vector<int> packed = condensedDistances(reads, reads.size());

    long check = 0;
    for (std::size_t k = 0; k < packed.size(); ++k)
        check += packed[k] * static_cast<long>(k % 23);
    std::printf("%ld\n", check);
}
