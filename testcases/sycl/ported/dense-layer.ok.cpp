#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

using namespace sycl;

template <int TILE> void dense(queue &q, buffer<float> &inputs, buffer<float> &weights, buffer<float> &outputs,
                               int batch, int fan_in, int fan_out) {
    const range<2> groups((batch + TILE - 1) / TILE, (fan_out + TILE - 1) / TILE), tile(TILE, TILE);
    q.submit([&](auto &h) {
        accessor x(inputs, h, read_only);
        accessor w(weights, h, read_only);
        accessor y(outputs, h, write_only, no_init);
        local_accessor<float, 2> xs(tile, h), ws(tile, h);
        h.parallel_for(nd_range<2>(groups * tile, tile), [=](nd_item<2> item) {
            const int ty = item.get_local_id(0), tx = item.get_local_id(1);
            const int sample = item.get_group(0) * TILE + ty, unit = item.get_group(1) * TILE + tx;
            float acc = 0.0f;
            for (int k0 = 0; k0 < fan_in; k0 += TILE) {
                xs[ty][tx] = (sample < batch && k0 + tx < fan_in) ? x[sample * fan_in + k0 + tx] : 0.0f;
                ws[ty][tx] = (k0 + ty < fan_in && unit < fan_out) ? w[(k0 + ty) * fan_out + unit] : 0.0f;
                group_barrier(item.get_group());
                for (int k = 0; k < TILE; ++k) acc += xs[ty][k] * ws[k][tx];
                group_barrier(item.get_group());
            }
            if (sample < batch && unit < fan_out) y[sample * fan_out + unit] = acc;
        });
    });
}

int main() {
    const int batch = 50, fan_in = 120, fan_out = 84;
    std::vector<float> x(batch * fan_in, 1), w(fan_in * fan_out, 2);
    queue q;
    buffer inputs(x), weights(w);
    buffer<float> outputs{range<1>(batch * fan_out)};
    dense<16>(q, inputs, weights, outputs, batch, fan_in, fan_out);
    std::printf("%g\n", host_accessor(outputs)[0]);
}
