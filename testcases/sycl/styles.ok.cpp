// Correct kernels, in the many ways that SYCL lets them be written.
#include <array>
#include <sycl/sycl.hpp>
#include <vector>

using namespace sycl;

void buffers_out_of_view(queue &q, buffer<float> &a, buffer<float> &b, buffer<float> &c) {
  q.submit([&](handler &h) {
    accessor x{a, h, read_only};
    accessor y{b, h, read_only};
    accessor z{c, h, write_only, no_init};
    h.parallel_for(c.get_range(), [=](id<1> i) { z[i] = x[i] + y[i]; });
  });
}

void product(queue &q, const float *pa, const float *pb, float *pc, size_t m, size_t n, size_t p) {
  buffer<float, 2> a(pa, range(m, n)), b(pb, range(n, p)), c(pc, range(m, p));
  q.submit([&](auto &h) {
    accessor x(a, h, read_only);
    accessor y(b, h, read_only);
    accessor z(c, h, write_only, no_init);
    h.parallel_for(range(m, p), [=](auto index) {
      z[index] = 0;
      for (size_t k = 0; k < n; ++k) z[index] += x[index[0]][k] * y[k][index[1]];
    });
  });
}

void flat_indices(queue &q, float *v, int rows, int columns) {
  q.parallel_for(range<2>(rows, columns), [=](id<2> at) { v[at[0] * columns + at[1]] += 1; }).wait();
  q.parallel_for(range<2>(rows, columns), [=](item<2> it) { v[it.get_linear_id()] += 1; }).wait();
  q.parallel_for(rows, [=](size_t r) { v[r] += 1; }).wait();
  q.single_task([=] { for (int i = 1; i < rows; ++i) v[i] += v[i - 1]; }).wait();
}

void stencil(queue &q) {
  constexpr size_t n = 64;
  buffer<double, 3> now{range{n, n, n}}, then{range{n, n, n}};
  for (int step = 0; step < 10; ++step) {
    q.submit([&](handler &h) {
      auto from = now.get_access<access_mode::read>(h);
      auto to = then.get_access<access_mode::write>(h);
      h.parallel_for(range{n - 2, n - 2, n - 2}, [=](id<3> inner) {
        const id<3> at = inner + 1;
        to[at] = from[at - id<3>(1, 0, 0)] + from[at[0]][at[1] + 1][at[2]];
      });
    });
    std::swap(now, then);
  }
}

void reductions(queue &q, std::vector<int> &values, int *largest) {
  int sum = 0;
  buffer<int> total(&sum, 1);
  buffer data(values);
  q.submit([&](handler &h) {
    accessor v(data, h, read_only);
    h.parallel_for(range(values.size()), reduction(total, h, plus<>()), reduction(largest, maximum<>()),
                   [=](id<1> i, auto &s, auto &m) {
                     s += v[i];
                     m.combine(v[i]);
                   });
  });
}

void histogram(queue &q, const unsigned char *pixels, unsigned *bins, size_t groups) {
  using Local = atomic_ref<unsigned, memory_order::relaxed, memory_scope::work_group, access::address_space::local_space>;
  using Global = atomic_ref<unsigned, memory_order::relaxed, memory_scope::device>;
  q.submit([&](handler &h) {
    local_accessor<unsigned> mine(256, h);
    h.parallel_for(nd_range<1>(groups * 256, 256), [=](nd_item<1> it) {
      const size_t me = it.get_local_id();
      mine[me] = 0;
      it.barrier();
      Local(mine[pixels[it.get_global_id()]])++;
      it.barrier();
      Global(bins[me]).fetch_add(mine[me]);
    });
  });
}

void any_group_size(queue &q, const float *in, float *out, size_t groups, size_t width) {
  q.submit([&](handler &h) {
    local_accessor<float> part(width, h);
    h.parallel_for(nd_range<1>(groups * width, width), [=](nd_item<1> it) {
      const size_t me = it.get_local_id(0);
      part[me] = in[it.get_global_id(0)];
      for (size_t half = width / 2; half > 0; half /= 2) {
        group_barrier(it.get_group());
        if (me < half) part[me] += part[me + half];
      }
      if (me == 0) out[it.get_group(0)] = part[0];
    });
  });
}

void collectives(queue &q) {
  float *v = malloc_device<float>(1024, q), *sums = malloc_device<float>(8, q), *parts = malloc_device<float>(64, q);
  q.parallel_for(nd_range<1>(1024, 128), [=](nd_item<1> it) [[sycl::reqd_sub_group_size(16)]] {
    const auto g = it.get_group();
    const sub_group sg = it.get_sub_group();
    const float all = reduce_over_group(g, v[it.get_global_id(0)], plus<>());
    if (g.leader()) sums[g.get_group_id(0)] = all;
    const float some = reduce_over_group(sg, all, plus<>());
    if (sg.get_local_id()[0] == 0) parts[g[0] * 8 + sg.get_group_linear_id()] = some;
    if (any_of_group(g, some > 0)) group_barrier(g);
  });
}

void transpose(queue &q, buffer<int, 2> &in, buffer<int, 2> &out) {
  q.submit([&](handler &h) {
    accessor from(in, h, read_only);
    accessor to(out, h, write_only);
    h.parallel_for(out.get_range(), [=](id<2> at) { to[at] = from[at[1]][at[0]]; });
  });
}

void part_of_a_buffer(queue &q) {
  std::array<int, 100> numbers{};
  buffer whole(numbers);
  buffer<int> tail(whole, id<1>(64), range<1>(36));
  q.submit([&](handler &h) {
    accessor middle(whole, h, range(10), id(40));
    h.parallel_for(middle.get_range(), [=](id<1> i) { middle[i] += 1; });
  });
  q.submit([&](handler &h) {
    accessor last(tail, h);
    stream out(1024, 256, h);
    h.parallel_for(36, [=](id<1> i) {
      if (i > 0 && i < 30) out << i << last[i]++ << endl;
    });
  });
}

void short_vectors(queue &q) {
  float4 *p = malloc_shared<float4>(64, q);
  half *h = malloc_shared<half>(64, q);
  const int weights[2] = {1, 2};
  q.parallel_for(64, [=](id<1> i) {
    float4 v = p[i] * 2.0f;
    v.x() = dot(v, v) + weights[i % 2];
    p[i] += v;
    p[i].w() = h[i];
    h[i] += 1;
  });
}

void memory_of_the_group(queue &q) {
  int *v = malloc_device<int>(256, q);
  q.parallel_for(nd_range<1>(256, 64), [=](nd_item<1> it) {
    auto &tile = *ext::oneapi::group_local_memory_for_overwrite<int[64]>(it.get_group());
    tile[it.get_local_id(0)] = v[it.get_global_id(0)];
    group_barrier(it.get_group());
    v[it.get_global_id(0)] = tile[63 - it.get_local_id(0)];
  });
}

void written_then_read(queue &q, size_t n) {
  buffer<float, 2> rows{range(n, n)};
  q.submit([&](handler &h) {
    accessor r(rows, h, read_write, no_init);
    h.parallel_for(n, [=](id<1> i) {
      for (size_t j = 0; j < n; ++j) r[i][j] = 0;
      for (int pass = 0; pass < 100; ++pass)
        for (size_t j = 0; j < n; ++j) r[i][j] += pass;
    });
  });
}

void sizes_that_the_caller_matches(queue &q, std::vector<float> &a, std::vector<float> &b) {
  buffer first(a), second(b);
  q.submit([&](handler &h) {
    accessor x(first, h);
    accessor y(second, h, read_only);
    h.parallel_for(a.size(), [=](id<1> i) { x[i] += y[i]; });
  });
}

void one_answer_for_a_sub_group(queue &q, const int *v, int *best) {
  constexpr int width = 8;
  q.parallel_for(nd_range<1>(64, 16), [=](nd_item<1> it) [[sycl::reqd_sub_group_size(width)]] {
    const size_t i = it.get_global_id(0);
    best[i / width] = reduce_over_group(it.get_sub_group(), v[i], maximum<>());
  });
}
