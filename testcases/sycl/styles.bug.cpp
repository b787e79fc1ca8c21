// One mistake in each kernel.
#include <sycl/sycl.hpp>
#include <vector>

using namespace sycl;

void in_place(queue &q, buffer<float> &b) {
  q.submit([&](handler &h) {
    accessor v(b, h);
    h.parallel_for(b.size() - 1, [=](id<1> i) { v[i] = v[i + 1]; }); // expect: error sycl-data-race: between work-items
  });
}

void past_a_buffer_out_of_view(queue &q, buffer<float> &a, buffer<float> &b) {
  q.submit([&](handler &h) {
    accessor from(a, h, read_only);
    accessor to(b, h, write_only);
    h.parallel_for(a.get_range(), [=](id<1> i) { to[i] = from[i + 1]; }); // expect: warning sycl-out-of-bounds
  });
}

void before_the_start(queue &q) {
  int *a = malloc_shared<int>(64, q), *b = malloc_shared<int>(64, q);
  q.parallel_for(64, [=](id<1> i) { b[i] = a[i - 1]; }); // expect: error sycl-out-of-bounds
}

void past_the_accessors_range(queue &q) {
  buffer<int> b{range(100)};
  q.submit([&](handler &h) {
    accessor some(b, h, range(10), id(40));
    h.parallel_for(20, [=](id<1> i) { some[i] += 1; }); // expect: error sycl-out-of-bounds: holds 10 elements
  });
}

void dimensions_swapped(queue &q) {
  buffer<int, 2> b{range(8, 32)};
  q.submit([&](handler &h) {
    accessor v(b, h, write_only);
    h.parallel_for(b.get_range(), [=](id<2> at) { v[at[1]][at[0]] = 0; }); // expect: error sycl-out-of-bounds
  });
}

void rounded_up(queue &q, float *v, size_t n) {
  q.parallel_for(nd_range<1>((n + 63) / 64 * 64, 64), [=](nd_item<1> it) {
    v[it.get_global_id(0)] *= 2; // expect: warning sycl-out-of-bounds: no guard
  });
}

void not_rounded_up(queue &q, float *v, size_t n) {
  q.parallel_for(nd_range<1>(n, 64), [=](nd_item<1> it) { // expect: warning sycl-nd-range
    if (it.get_global_id(0) < n) v[it.get_global_id(0)] *= 2;
  });
}

void rounded_down(queue &q, float *v, size_t n) {
  q.parallel_for(nd_range<1>(n / 64 * 64, 64), [=](nd_item<1> it) { // expect: warning sycl-incomplete-coverage
    if (it.get_global_id(0) < n) v[it.get_global_id(0)] *= 2;
  });
}

void groups_for_work_items(queue &q, float *v) {
  q.parallel_for(nd_range<1>(4, 256), [=](nd_item<1> it) { v[it.get_global_id(0)] = 0; }); // expect: error sycl-nd-range: up to 256
}

void barrier_for_some(queue &q, float *v) {
  q.parallel_for(nd_range<1>(128, 64), [=](nd_item<1> it) {
    if (it.get_global_id(0) >= 100) return;
    group_barrier(it.get_group()); // expect: error sycl-barrier-divergence
    v[it.get_global_id(0)] = 0;
  });
}

void algorithm_for_some(queue &q, int *v) {
  q.parallel_for(nd_range<1>(64, 64), [=](nd_item<1> it) {
    if (it.get_local_id(0) % 2 == 0)
      v[it.get_local_id(0)] = reduce_over_group(it.get_group(), 1, plus<>()); // expect: error sycl-barrier-divergence
  });
}

void barrier_of_a_sub_group(queue &q, int *v) {
  q.submit([&](handler &h) {
    local_accessor<int> tile(128, h);
    h.parallel_for(nd_range<1>(128, 128), [=](nd_item<1> it) {
      tile[it.get_local_id(0)] = it.get_local_id(0); // expect: error sycl-data-race: local memory
      group_barrier(it.get_sub_group());
      v[it.get_local_id(0)] = tile[127 - it.get_local_id(0)];
    });
  });
}

void atomic_for_one_group(queue &q, int *count) {
  q.parallel_for(nd_range<1>(128, 64), [=](nd_item<1>) {
    atomic_ref<int, memory_order::relaxed, memory_scope::work_group> counter(*count);
    counter += 1; // expect: warning sycl-data-race: scope of the device
  });
}

void no_reduction(queue &q, const float *v, float *sum, size_t n) {
  q.parallel_for(n, [=](auto i) { *sum += v[i]; }); // expect: error sycl-data-race: sycl::reduction
}

void memory_of_the_host(queue &q) {
  std::vector<int> numbers(64);
  int *v = numbers.data();
  q.parallel_for(64, [=](id<1> i) { v[i] = 1; }); // expect: error sycl-host-pointer
}

void accumulates_into_nothing(queue &q, buffer<float> &b) {
  q.submit([&](handler &h) {
    auto v = b.get_access<access::mode::discard_read_write>(h);
    h.parallel_for(b.get_range(), [=](id<1> i) {
      for (int k = 0; k < 100; ++k) v[i] += k; // expect: error sycl-accessor-mode
    });
  });
}

void placeholder(queue &q, buffer<float> &b) {
  accessor v(b, read_write, no_init);
  q.submit([&](handler &h) {
    h.require(v);
    h.parallel_for(b.get_range(), [=](id<1> i) { v[i] *= 2; }); // expect: error sycl-accessor-mode
  });
}

void reads_what_it_only_writes(queue &q, buffer<float> &b) {
  q.submit([&](handler &h) {
    accessor v(b, h, write_only);
    h.parallel_for(b.get_range(), [=](id<1> i) { v[i] += 1; }); // expect: warning sycl-accessor-mode: read_write
  });
}

// options: --checks=perf-accessor-mode
void wider_than_needed(queue &q, buffer<float> &a, buffer<float> &b) {
  q.submit([&](handler &h) {
    accessor from(a, h);           // expect: remark perf-accessor-mode: read_only
    accessor to(b, h, read_write); // expect: remark perf-accessor-mode: write_only
    h.parallel_for(b.get_range(), [=](id<1> i) { to[i] = from[i]; });
  });
}

void hierarchical(queue &q, int *v) {
  q.submit([&](handler &h) {
    h.parallel_for_work_group(range(4), range(8), [=](group<1> g) { v[g[0]] = 0; }); // verdict: unknown
  });
}

template <class T> void never_instantiated(queue &q, T *v) {
  q.parallel_for(8, [=](id<1> i) { v[i] = 0; }); // verdict: unknown
}
