// `parcheck confirm` on MPI programs, under the real mpirun.
#include "support/run.h"

#include <gmock/gmock.h>

namespace parcheck::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

Outcome confirm(const std::string& name) {
  return runParcheck({"confirm", name}, PARCHECK_SOURCE_DIR "/testcases/mpi");
}

TEST(Mpi, ShowsWhereEachRankWaitsOnceSendsAreSynchronous) {
  EXPECT_THAT(confirm("ring-sends-first.c").out,
              AllOf(HasSubstr("1 confirmed by a run"), HasSubstr("rank 0 waits in MPI_Send to rank 1"),
                    HasSubstr("rank 1 waits in MPI_Send to rank 0")));
}

TEST(Mpi, RunsOnTheRanksOfTheWitness) {
  EXPECT_THAT(confirm("pairs-odd-count.c").out,
              AllOf(HasSubstr("1 confirmed by a run"), HasSubstr("with 3 ranks, the library failed rank 2")));
}

TEST(Mpi, SeesABufferReadBeforeItsWait) {
  EXPECT_THAT(confirm("one-test-is-no-wait.c").out, HasSubstr("read the buffer of an unfinished receive"));
}

TEST(Mpi, SeesNothingInACorrectProgram) {
  const Outcome run = confirm("persistent-and-polled.c");
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_THAT(run.out, Not(HasSubstr("not run")));
}

} // namespace
} // namespace parcheck::test
