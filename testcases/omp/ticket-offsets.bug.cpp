#include <cstdio>
#include <vector>

struct Order {
    int seats;
    bool cancelled;
};

static long numberSeats(const Order* orders, long* lastSeat, std::size_t count)
{
    long issued = 0;

#pragma omp parallel for reduction(+ : issued)
    for (std::size_t i = 0; i < count; ++i) {
        issued += orders[i].cancelled ? 0 : orders[i].seats;
        lastSeat[i] = issued; // expect: error omp-reduction-misuse
    }
    return issued;
}

int main()
{
    std::vector<Order> orders;
    for (int i = 0; i < 2000; ++i)
        orders.push_back({1 + i % 6, i % 17 == 0});
    std::vector<long> lastSeat(orders.size());

    const long issued = numberSeats(orders.data(), lastSeat.data(), orders.size());

    long check = 0;
    for (long s : lastSeat)
        check += s;
    std::printf("%ld %ld\n", issued, check);
}
