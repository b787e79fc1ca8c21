// OpenACC runs as OpenMP and SYCL under DPC++. Both need the analysis, so these go through the program.
#include "support/run.h"
#include "support/scratch.h"

#include <gmock/gmock.h>

namespace parcheck::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

Outcome confirm(const std::string& name, const std::string& source) {
  Scratch scratch;
  return runParcheck({"confirm", "--format=json", "--timeout=120", scratch.write(name, source)},
                     scratch.path());
}

TEST(OpenAcc, ARaceShowsOnThreadsAndTheDefaultsMakeNone) {
  const Outcome run = confirm("a.c", R"(#include <openacc.h>
int a[64][8], count;
int main(void) {
  int i, j, t, sum = 0;
  acc_init(acc_device_default);
#pragma acc parallel
  {
#pragma acc loop gang reduction(+:sum)
    for (i = 0; i < 64; i++) {
#pragma acc loop vector reduction(+:sum)
      for (j = 0; j < 8; j++) {
        t = i + j;
        sum += a[i][j] = t;
      }
    }
  }
#pragma acc kernels loop independent collapse(2)
  for (i = 0; i < 64; i++)
    for (j = 0; j < 8; j++) {
#pragma acc atomic update
      count++;
    }
#pragma acc kernels loop independent
  for (i = 1; i < 64; i++) a[i][0] += a[i - 1][0];
  return sum == 0;
})");
  EXPECT_THAT(run.out, HasSubstr("\"summary\": \"1 error")) << run;
  EXPECT_THAT(run.out, HasSubstr("acc-loop-carried-dependence"));
  EXPECT_THAT(run.out, ContainsRegex("in the program, ThreadSanitizer saw"));
}

TEST(OpenAcc, AWrongDataClauseShowsOnADeviceWithItsOwnMemory) {
  const Outcome run = confirm("a.c", R"(#include <stdio.h>
int main(void) {
  int v[16] = {0};
#pragma acc data copyin(v[0:16])
#pragma acc parallel loop
  for (int i = 0; i < 16; i++) v[i] += 7;
  printf("%d\n", v[3]);
})");
  EXPECT_THAT(run.out, HasSubstr("the output was '0', and '7'")) << run;
}

TEST(Sycl, TheDeviceSanitizersShowRacesAndOverrunsAndTheRestIsSaidNotToShow) {
  const Outcome run = confirm("a.cpp", R"(#include <sycl/sycl.hpp>
int main() {
  sycl::queue q;
  int *v = sycl::malloc_device<int>(1000, q), *sum = sycl::malloc_device<int>(1, q);
  q.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> it) { *sum += it.get_local_id(0); }).wait();
  q.parallel_for(1001, [=](sycl::id<1> i) { v[i] = 0; }).wait();
  q.parallel_for(sycl::nd_range<1>(10, 4), [=](sycl::nd_item<1> it) { v[it.get_global_id(0)] = 0; }).wait();
})");
  if (lacksSycl(run)) GTEST_SKIP() << noSycl;
  if (run.out.find("no icpx was found") != std::string::npos) GTEST_SKIP() << "this SYCL is not DPC++";
  EXPECT_THAT(run.out, HasSubstr("sanitizer saw a data race at line 5")) << run;
  EXPECT_THAT(run.out, HasSubstr("out-of-bounds-access on device usm at line 6"));
  EXPECT_THAT(run.out, HasSubstr("no run shows it: DPC++'s CPU device accepts"));
  EXPECT_THAT(run.out, Not(HasSubstr("not-reproduced")));
}

} // namespace
} // namespace parcheck::test
