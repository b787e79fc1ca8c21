#include <cstdio>
#include <vector>

struct Network {
    std::vector<int> firstLine, farBus;
    std::vector<long> admittance, angle;
};

static void netInjection(const Network& net, int buses, std::vector<long>& power)
{
    power.assign(buses, 0);

#pragma omp parallel for schedule(static)
    for (int b = 0; b < buses; ++b) {
        long outgoing = 0;
        for (int l = net.firstLine[b]; l < net.firstLine[b + 1]; ++l) {
            const int far = net.farBus[l];
            const long flow = net.admittance[l] * (net.angle[b] - net.angle[far]);
            outgoing += flow;
#pragma omp atomic
            power[far] -= flow; // expect: warning omp-data-race
        }
        power[b] += outgoing;
    }
}

int main()
{
    const int buses = 600;
    Network net;
    net.firstLine.push_back(0);
    for (int b = 0; b < buses; ++b) {
        for (int hop : {1, 47, 211}) {
            net.farBus.push_back((b + hop) % buses);
            net.admittance.push_back(1 + hop % 3);
        }
        net.firstLine.push_back(static_cast<int>(net.farBus.size()));
        net.angle.push_back(125 * (b % 19));
    }

    std::vector<long> power;
    netInjection(net, buses, power);

    long check = 0;
    for (long p : power)
        check += p * p;
    std::printf("%ld\n", check);
}
