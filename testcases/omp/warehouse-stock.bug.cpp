#include <cstdio>
#include <vector>

struct Movement {
    int item, quantity;
    bool inbound;
};

class Warehouse {
public:
    explicit Warehouse(std::size_t items) : stock_(items, 0) {}
    long level(int item) const { return stock_[item]; }

    void apply(const std::vector<Movement>& moves, std::size_t count)
    {
#pragma omp parallel for schedule(static)
        for (std::size_t m = 0; m < count; ++m) {
            if (moves[m].inbound)
                receive(moves[m].item, moves[m].quantity);
            else
                ship(moves[m].item, moves[m].quantity);
        }
    }

private:
    void receive(int item, int quantity)
    {
#pragma omp critical(goods_in)
        stock_[item] += quantity; // expect: warning omp-data-race
    }

    void ship(int item, int quantity)
    {
#pragma omp critical(goods_out)
        stock_[item] -= quantity;
    }

    std::vector<long> stock_;
};

int main()
{
    std::vector<Movement> moves;
    for (int m = 0; m < 4000; ++m)
        moves.push_back({m % 5, 1 + m % 9, m < 2000});
    Warehouse store(5);

    store.apply(moves, moves.size());

    for (int item = 0; item < 5; ++item)
        std::printf("%ld\n", store.level(item));
}
