#include "harness.h"
#include "support/run.h"

#include <filesystem>

namespace parcheck::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

using OpenMp = Harness;

std::string inMain(const std::string& body) {
  return "#include <omp.h>\n#include <stdio.h>\n#include <stdlib.h>\nint a[300], x;\n"
         "int main(int argc, char** argv) {\n" +
         body + "\nprintf(\"%d %d\\n\", x, a[199]);\nreturn 0;\n}\n";
}

constexpr const char* chain = R"(
#pragma omp parallel for /*region*/
for (int i = 1; i < 200; i++)
  a[i] = a[i - 1] + 1; /*fault*/ /*end*/)";

TEST_F(OpenMp, ConfirmsARaceAndShowsItsAnswers) {
  given("chain.c", inMain(chain));
  claim("omp-loop-carried-dependence");
  EXPECT_THAT(outcomes(), AllOf(StartsWith("fault omp-loop-carried-dependence confirmed"), HasSubstr("'a'")));
  const std::vector<model::Answer>& answers = results.findings[0].confirmation->answers;
  ASSERT_GE(answers.size(), 4U);
  EXPECT_EQ(answers.front().threads, 1U);
  EXPECT_EQ(answers.front().text, "0 199");
  EXPECT_EQ(answers.back().threads, 8U);
}

TEST_F(OpenMp, ARaceElsewhereConfirmsNothing) {
  given("two.c", inMain(R"(
#pragma omp parallel for /*region*/
for (int i = 1; i < 200; i++) {
  a[i] = i; /*fault*/
  x++;
})"));
  claim("omp-data-race");
  EXPECT_THAT(outcomes(), StartsWith("fault omp-data-race not-reproduced"));
}

TEST_F(OpenMp, FindsARaceInAnUnknownRegion) {
  given("chain.c", inMain(chain));
  EXPECT_THAT(outcomes(), StartsWith("fault omp-data-race confirmed"));
  EXPECT_EQ(results.regions[0].verdict, model::Verdict::Unsafe);
}

TEST_F(OpenMp, BlamesItselfForARaceInASafeRegion) {
  given("chain.c", inMain(chain));
  results.regions[0].verdict = model::Verdict::Safe;
  ASSERT_THAT(outcomes(), StartsWith("fault omp-data-race confirmed"));
  EXPECT_THAT(results.findings[0].message, StartsWith("BUG IN PARCHECK"));
}

TEST_F(OpenMp, SteeringLeavesACorrectProgramCorrect) {
  given("correct.c", inMain(R"(
#pragma omp parallel /*region*/
{
#pragma omp for schedule(static) nowait
  for (int i = 0; i < 200; i++) a[i] = i;
#pragma omp for schedule(static)
  for (int i = 0; i < 200; i++) a[i] += 1;
#pragma omp for schedule(dynamic, 10) \
    reduction(+ : x)
  for (int i = 0; i < 200; i++) x += a[i / 10]++;
#pragma omp single
  if (argc > 0)
#pragma omp task
#pragma omp critical
    x++;
  else
    x--;
}
#pragma omp simd safelen(4)
for (int i = 4; i < 200; i++) {
  if (i % 9 == 0) continue;
  a[i] = a[i - 4];
})"));
  EXPECT_EQ(outcomes(), "");
}

TEST_F(OpenMp, FollowsOrderThatArcherDoesNot) {
  given("ordered.c", inMain(R"(
int flag = 0;
#pragma omp parallel num_threads(2) /*region*/
{
  if (omp_get_thread_num() == 0) {
    a[299] = 1;
#pragma omp flush
#pragma omp atomic write
    flag = 1;
  } else {
    for (int seen = 0; !seen;)
#pragma omp atomic read
      seen = flag;
#pragma omp flush
    a[299]++;
  }
#pragma omp for ordered(1)
  for (int i = 1; i < 20; i++) {
#pragma omp ordered depend(sink : i - 1)
    a[i] = a[i - 1] + 1;
#pragma omp ordered depend(source)
  }
#pragma omp single
#pragma omp taskloop reduction(+ : x)
  for (int i = 0; i < 200; i++) x += a[i];
})"));
  EXPECT_EQ(outcomes(), "");
}

TEST_F(OpenMp, SeesARaceInsideTheCLibrary) {
  given("label.c", inMain(R"(
char label[16];
#pragma omp parallel for /*region*/
for (int i = 0; i < 20; i++)
  sprintf(label, "%d", i); /*fault*/)"));
  claim("omp-shared-variable");
  EXPECT_THAT(outcomes(), HasSubstr("confirmed: in the program, run with the C library's accesses watched"));
}

TEST_F(OpenMp, GivesTheWitnessAsInput) {
  given("reads.c", inMain(std::string("if (scanf(\"%d\", &x) != 1 || x != 7) return 1;") + chain));
  claim("omp-loop-carried-dependence", "main", {{"scanf()", 1}, {"x", 7}});
  EXPECT_THAT(outcomes(), HasSubstr("confirmed: in the program, run with the input 7"));
}

TEST_F(OpenMp, DrivesTheFunctionOfAProgramThatGivesUp) {
  given("gives-up.c", R"(
static double sum(double (*term)(int), const int* start, int n) {
  double total = 0;
#pragma omp parallel for /*region*/
  for (int i = 0; i < n; i++)
    if (i > 9 && start[i] < start[i + 1]) total += term(i); /*fault*/ /*end*/
  return total;
}
int main(void) { return 1; })");
  claim("omp-missing-reduction", "main", {{"n", 2}}).function = "sum";
  EXPECT_THAT(
      outcomes(),
      HasSubstr("confirmed: in a driver that calls sum with n = 2, run with its largest value raised"));
}

TEST_F(OpenMp, RunsLanesConcurrently) {
  given("lanes.c", inMain(R"(
#pragma omp simd safelen(4) /*region*/
for (int i = 3; i < 200; i++)
  a[i] = a[i - 3] + 1; /*fault*/)"));
  claim("omp-loop-carried-dependence");
  EXPECT_THAT(outcomes(), HasSubstr(" confirmed"));
}

TEST_F(OpenMp, ACriticalSectionDoesNotSpanTeams) {
  given("teams.c", inMain(R"(
#pragma omp target teams distribute parallel for map(x) /*region*/
for (int i = 0; i < 50; i++) {
#pragma omp critical
  x++; /*fault*/
})"));
  claim("omp-data-race");
  EXPECT_THAT(outcomes(), HasSubstr(" confirmed"));
}

TEST_F(OpenMp, ShowsAWrongClauseAsADifferentAnswer) {
  given("private.c", inMain(R"(
#pragma omp parallel for private(x) /*region*/
for (int i = 0; i < 10; i++)
  x += i; /*fault*/ /*end*/)"));
  claim("omp-private-misuse");
  EXPECT_THAT(outcomes(), HasSubstr("confirmed: in the program, the output was '0 0', and '45 0' with"));
}

TEST_F(OpenMp, ShowsAWrongMapping) {
  given("map.c", inMain(R"(
a[199] = 5;
#pragma omp target map(to : a) /*region*/
a[199] += 1; /*fault*/ /*end*/)"));
  claim("omp-target-mapping");
  const std::string text = outcomes();
  if (text.find("install") != std::string::npos) GTEST_SKIP() << text;
  EXPECT_THAT(text, HasSubstr("the output was '0 5', and '0 6' with"));
}

TEST_F(OpenMp, EndsADeadlockAndSaysWhereItWaits) {
  given("lock.c", inMain(R"(
omp_lock_t lock;
omp_init_lock(&lock);
#pragma omp parallel /*region*/
omp_set_lock(&lock); /*fault*/)"));
  EXPECT_THAT(outcomes(),
              AllOf(StartsWith("fault omp-lock-misuse confirmed"), HasSubstr("waiting for a lock")));
}

TEST_F(OpenMp, ShowsAnEscapingException) {
  given("throw.cpp", inMain(R"(
try {
#pragma omp parallel for /*region*/
  for (int i = 0; i < 10; i++)
    if (i == 7) throw i; /*fault*/
} catch (int) {})"));
  claim("omp-escaping-exception");
  EXPECT_THAT(outcomes(), HasSubstr("confirmed: in the program, an exception left the region"));
}

TEST_F(OpenMp, DrivesAFunctionThatMainCallsSafely) {
  given("sweep.c", R"(
struct Grid { int rows, stride; };
static void sweep(const struct Grid* grid, int n, double cells[][n]) {
#pragma omp parallel for /*region*/
  for (int i = 0; i < grid->rows; i += grid->stride)
    cells[i + 2][n - 1] = cells[i][n - 1]; /*fault*/ /*end*/
}
int main(void) {
  double cells[20][2] = {0};
  sweep(&(struct Grid){10, 3}, 2, cells);
})");
  claim("omp-stride-hazard", "sweep", {{"grid->stride", 2}, {"grid->rows", 4}});
  EXPECT_THAT(outcomes(),
              HasSubstr("confirmed: in a driver that calls sweep with grid->stride = 2, grid->rows = 4"));
}

TEST_F(OpenMp, DrivesAMethodOfATemplateThatNothingInstantiates) {
  given("solver.cpp", R"(
#include <vector>
namespace physics {
template <class T> class Solver {
  const int shift;
  std::vector<T> cells;
  void step(std::vector<std::vector<int>>& rows) {
#pragma omp parallel for /*region*/
    for (int i = 0; i < (int)rows.size(); i++)
      cells[i + shift] = cells[i] + rows[i][0]; /*fault*/
  }
public:
  explicit Solver(int shift) : shift(shift) {}
};
})");
  claim("omp-stride-hazard", "physics::Solver::step", {{"this->shift", 1}, {"rows.size()", 3}});
  EXPECT_THAT(outcomes(), HasSubstr(" confirmed"));
}

TEST_F(OpenMp, LinksFilesAndRewritesHeadersAsUsersSaveThem) {
  given("my lib/it's.h", "\xEF\xBB\xBF#pragma once\r\n// caf\xE9\r\nstatic void shift(int* a, int n) {\r\n"
                         "#pragma omp simd /*region*/\r\n"
                         "\tfor (int i = 1; i < n; i++)\r\n\t\ta[i] = a[i - 1]; /*fault*/\r\n}");
  given("my lib/work.c",
        "#include \"it's.h\" // Twice.\n#include \"it's.h\"\nvoid work(int* a, int n) { shift(a, n); }\n");
  given("main.c", "void work(int*, int);\n" + inMain(R"(
int n = 0, m = 0;
if (scanf("%d", &n) == 1 && fscanf(fopen(argv[1], "r+"), "%d", &m) == 1) work(a, n + m);
remove(argv[1]);)"));
  options.input = scratch.write("input", "9");
  options.dataFiles = {scratch.write("size $HOME.txt", "1")};
  options.arguments = {"size $HOME.txt"};
  claim("omp-loop-carried-dependence");
  EXPECT_THAT(outcomes(), HasSubstr(" confirmed"));
  EXPECT_EQ(scratch.read("size $HOME.txt"), "1");
}

TEST_F(OpenMp, SaysWhyAProgramWasNotRun) {
  given("missing.c", "void missing(void);\n" + inMain(std::string("missing();") + chain));
  claim("omp-data-race");
  EXPECT_THAT(outcomes(), AllOf(HasSubstr("not-run: the build failed: undefined reference to `missing'"),
                                HasSubstr("--link")));
}

TEST_F(OpenMp, StopsAProgramThatNeverEnds) {
  given("spin.c", inMain(std::string("for (volatile int spin = 1; spin;) {}") + chain));
  options.seconds = 0.2;
  claim("omp-data-race");
  EXPECT_THAT(outcomes(),
              HasSubstr("not-reproduced: 1 run of the program did not show it (it ran past the time limit)"));
}

TEST_F(OpenMp, AReproducerRunsWithoutParcheck) {
  given("it's a chain.c", inMain(chain));
  options.emitFolder = scratch.path("out put");
  options.arguments = {"$(touch made); '"};
  claim("omp-loop-carried-dependence");
  ASSERT_THAT(outcomes(), HasSubstr(" confirmed"));
  std::filesystem::remove(commands[0].file);
  std::filesystem::rename(*std::filesystem::directory_iterator(options.emitFolder), scratch.path("moved"));
  EXPECT_THAT(runProgram({"moved/run.sh"}, scratch.path()).err, HasSubstr("ThreadSanitizer: data race"));
  EXPECT_FALSE(std::filesystem::exists(scratch.path("moved/made")));
}

} // namespace
} // namespace parcheck::test
