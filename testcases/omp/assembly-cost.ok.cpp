#include <cstdio>
#include <vector>

struct Part {
    long own = 0, total = 0;
    std::vector<Part> children;
};

static void rollUp(Part* part, int spawnDepth)
{
    for (std::size_t c = 0; c < part->children.size(); ++c) {
        Part* child = &part->children[c];
#pragma omp task firstprivate(child) if (spawnDepth > 0)
        rollUp(child, spawnDepth - 1);
    }
#pragma omp taskwait
    long sum = part->own;
    for (const Part& child : part->children)
        sum += child.total;
    part->total = sum;
}

static long productCost(Part& root, int spawnDepth)
{
#pragma omp parallel // verdict: unknown
#pragma omp single
    rollUp(&root, spawnDepth);
    return root.total;
}

static Part build(int depth, int fanout, long price)
{
    Part p;
    p.own = price;
    for (int c = 0; depth > 0 && c < fanout; ++c)
        p.children.push_back(build(depth - 1, fanout, (price * 3 + c) % 17 + 1));
    return p;
}

int main()
{
    Part root = build(7, 4, 5);
    std::printf("%ld\n", productCost(root, 3));
}
