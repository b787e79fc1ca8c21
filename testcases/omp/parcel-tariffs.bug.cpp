#include <cstdio>
#include <map>
#include <vector>

struct Parcel {
    int zone;
    double kg, price;
};

class Tariff {
public:
    void setSurcharge(int zone, double amount) { surcharge_[zone] = amount; }

    void price(std::vector<Parcel>& parcels, std::size_t count, double perKg)
    {
#pragma omp parallel for
        for (std::size_t i = 0; i < count; ++i) {
            Parcel& p = parcels[i];
            const double extra = surcharge_[p.zone]; // expect: error omp-shared-variable
            p.price = perKg * p.kg + extra;
        }
    }

private:
    std::map<int, double> surcharge_;
};

int main()
{
    Tariff tariff;
    for (int zone = 0; zone < 40; zone += 5)
        tariff.setSurcharge(zone, 0.25 * zone);
    std::vector<Parcel> parcels;
    for (int i = 0; i < 2000; ++i)
        parcels.push_back({i * 7 % 40, 0.5 * (1 + i % 12), 0.0});

    tariff.price(parcels, parcels.size(), 1.5);

    double revenue = 0.0;
    for (const Parcel& p : parcels)
        revenue += p.price;
    std::printf("%.2f\n", revenue);
}
