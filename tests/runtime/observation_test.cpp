#include "runtime/observation.h"

#include <gmock/gmock.h>

namespace parcheck::runtime {
namespace {

using testing::ElementsAre;

TEST(Observations, ARaceKeepsOnlyTheStacksOfItsTwoAccesses) {
  const auto observations = readObservations(R"(the program's own text
    at /no.c:1
WARNING: ThreadSanitizer: data race (pid=7)
  Atomic write of size 4 at 0x55 by thread T2 (mutexes: write M0):
    at /a:b.c:3
    at <null>:0

  Previous read of size 4 at 0x55 by main thread:
    at /a.c:4

  As if synchronized via sleep:
    at /a.c:5

  Location is global 'sum' of size 4 at 0x55 (program+0x1)

  Thread T2 (tid=9, running) created by main thread at:
    at /a.c:6
SUMMARY: ThreadSanitizer: data race
)");
  ASSERT_EQ(observations.size(), 1U);
  EXPECT_THAT(observations[0].stacks,
              ElementsAre(ElementsAre(Frame{"/a:b.c", 3}), ElementsAre(Frame{"/a.c", 4})));
  EXPECT_EQ(observations[0].message,
            "ThreadSanitizer saw an atomic write by thread T2 with nothing to order it "
            "after a read by the main thread, both of 'sum'");
}

TEST(Observations, ReadsComputeSanitizer) {
  const auto observations = readObservations(R"(========= COMPUTE-SANITIZER
========= Error: Race reported between Read access at total(int *)+0x230 in /k.cu:25
=========     and Write access at total(int *)+0x250 in /k.cu:27 [411876 hazards]
========= 
========= Invalid __shared__ write of size 4 bytes
=========     at window(int *)+0x1e0 in /job in progress/k.cu:30
=========     by thread (0,0,0) in block (8,0,0)
=========     Access to 0x830 is out of bounds
)");
  ASSERT_EQ(observations.size(), 2U);
  EXPECT_THAT(observations[0].stacks,
              ElementsAre(ElementsAre(Frame{"/k.cu", 25}), ElementsAre(Frame{"/k.cu", 27})));
  EXPECT_EQ(observations[1].kind, "overrun");
  EXPECT_THAT(observations[1].stacks[0], ElementsAre(Frame{"/job in progress/k.cu", 30}));
  EXPECT_THAT(observations[1].message, testing::EndsWith("4 bytes by thread (0,0,0) in block (8,0,0)"));
}

} // namespace
} // namespace parcheck::runtime
