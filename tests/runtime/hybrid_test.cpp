// `parcheck confirm` on programs that use two models.
#include "harness.h"
#include "runtime/recipe.h"
#include "support/run.h"

namespace parcheck::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

using Hybrid = Harness;

std::string onRankOne(const std::string& code) {
  return "#include <mpi.h>\n#include <omp.h>\n#include <stdio.h>\nint a[200], x, rank;\n"
         "int main(int argc, char** argv) {\nMPI_Init(&argc, &argv);\n"
         "MPI_Comm_rank(MPI_COMM_WORLD, &rank);\nif (rank == 1) {\n" +
         code +
         "\n}\nMPI_Bcast(&x, 1, MPI_INT, 1, MPI_COMM_WORLD);\nprintf(\"%d\\n\", x);\nMPI_Finalize();\n}\n";
}

TEST_F(Hybrid, ThreadsRaceOnARankThatIsNotTheFirst) {
  given("race.c", onRankOne(R"(
#pragma omp parallel for /*region*/
for (int i = 0; i < 200; i++) x += i; /*fault*/ /*end*/)"));
  claim("omp-missing-reduction");
  EXPECT_THAT(outcomes(), AllOf(StartsWith("fault omp-missing-reduction confirmed"), HasSubstr("'x'")));
}

TEST_F(Hybrid, CorrectThreadsOnRanksShowNothing) {
  given("sum.c", onRankOne(R"(
#pragma omp parallel for reduction(+ : x) /*region*/
for (int i = 0; i < 200; i++) x += i; /*end*/)"));
  results.regions.back().verdict = model::Verdict::Safe;
  EXPECT_EQ(outcomes(), "");
}

TEST_F(Hybrid, ThreadsOfARankDeadlockBesideTheLibrarysOwn) {
  given("hang.c", onRankOne(R"(
omp_lock_t lock;
omp_init_lock(&lock);
#pragma omp parallel /*region*/
omp_set_lock(&lock); /*fault*/ /*end*/)"));
  claim("omp-lock-misuse");
  EXPECT_THAT(outcomes(), AllOf(StartsWith("fault omp-lock-misuse confirmed"), HasSubstr("hung")));
}

TEST_F(Hybrid, NoRankOutlivesARunThatIsStopped) {
  given("wait.c", "#include <sys/file.h>\n#include <unistd.h>\n" +
                      onRankOne("flock(open(\"" + scratch.write("held", "") + R"(", O_WRONLY), LOCK_EX);
#pragma omp parallel /*region*/
sleep(100); /*end*/)"));
  options.seconds = 2;
  outcomes();
  EXPECT_THAT(results.regions.front().details, testing::ElementsAre(HasSubstr("past the time limit")));
  EXPECT_EQ(runProgram({"flock", "--timeout", "20", scratch.path("held"), "true"}).status, 0);
}

TEST_F(Hybrid, ADriverStartsMpiAndGivesACommunicator) {
  given("total.cpp", R"(#include <mpi.h>
void total(MPI_Comm group, const int* a, int n) {
  int ranks = 0, sum = 0;
  MPI_Comm_size(group, &ranks);
#pragma omp parallel for /*region*/
  for (int i = 0; i < n; i++) sum += a[i] / ranks; /*fault*/
})");
  claim("omp-missing-reduction", "total");
  EXPECT_THAT(outcomes(), StartsWith("fault omp-missing-reduction confirmed: in a driver"));
}

TEST_F(Hybrid, HostThreadsRaceInACudaProgram) {
  given("host.cu", R"(
__global__ void fill(int* a) { a[threadIdx.x] = 1; }
int main() {
  int *a, sum = 0;
  cudaMallocManaged(&a, 64 * sizeof(int));
  fill<<<1, 64>>>(a);
  cudaDeviceSynchronize();
#pragma omp parallel for /*region*/
  for (int i = 0; i < 64; i++) sum += a[i]; /*fault*/ /*end*/
  cudaFree(a);
})");
  results.regions.back().kind = "omp parallel for";
  claim("omp-missing-reduction");
  EXPECT_THAT(outcomes(),
              AllOf(StartsWith("fault omp-missing-reduction confirmed"), HasSubstr("kernels left out")));
}

TEST_F(Hybrid, AKernelOverrunsOnARank) {
  given("ranks.cu", "__global__ void fill(int* a) { a[threadIdx.x] = 1; } /*region*/ /*fault*/ /*end*/\n" +
                        onRankOne("int* p;\ncudaMalloc(&p, 63 * sizeof(int));\nfill<<<1, 64>>>(p);"));
  claim("cuda-out-of-bounds");
  EXPECT_THAT(outcomes(), StartsWith("fault cuda-out-of-bounds confirmed"));
}

TEST(RankOutput, IsKeptWholeAndInOrder) {
  EXPECT_EQ(runtime::byRank("[1,1]<stdout>:b[1,0]<stdout>:a [1,2]\n[1,1]<stdout>:c\n[1,0]<stdout>:d\n"),
            "a [1,2]\nd\nbc\n");
}

} // namespace
} // namespace parcheck::test
