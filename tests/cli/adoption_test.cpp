// What a team does with parcheck, from the first findings to fixed code, on the real analysis.
#include "support/run.h"
#include "support/scratch.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

namespace parcheck::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* racySum = R"(double sum(const double *v, int n) {
  double total = 0;
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    total += v[i];
  return total;
}
)";

constexpr const char* racyCube = R"(#include <vector>
void cube(std::vector<double> &v, int n) {
  double square;
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    square = v[i] * v[i];
    v[i] *= square;
  }
}
)";

std::string unguardedKernel(const std::string& name) {
  return "__global__ void " + name +
         "(float *v, int n) {\n  int i = blockIdx.x * blockDim.x + threadIdx.x;\n" +
         "  v[i] *= 2;\n}\nvoid run_" + name + "(float *v, int n) { " + name +
         "<<<(n + 255) / 256, 256>>>(v, n); }\n";
}

std::string replaced(llvm::StringRef text, llvm::StringRef from, llvm::StringRef to) {
  return llvm::join(llvm::split(text, from), to);
}

class Adoption : public testing::Test {
protected:
  Outcome expect(int status, const std::vector<std::string>& arguments, const std::string& folder = "") {
    Outcome outcome = runParcheck(arguments, scratch.path(folder));
    EXPECT_EQ(outcome.status, status) << llvm::join(arguments, " ") << "\n" << outcome;
    return outcome;
  }

  Scratch scratch;
};

TEST_F(Adoption, ACMakeProjectGoesFromFindingsToFixes) {
  // The kernel is listed as C++, so that configuring needs no CUDA Toolkit.
  scratch.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(demo C CXX)\n"
                                  "add_library(demo sum.c cube.cpp twice.cu)\n"
                                  "set_source_files_properties(twice.cu PROPERTIES LANGUAGE CXX)\n");
  scratch.write("sum.c", racySum);
  scratch.write("cube.cpp", racyCube);
  scratch.write("twice.cu", unguardedKernel("twice"));
  ASSERT_EQ(runProgram({"cmake", "-GNinja", "-Bbuild", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"}, scratch.path())
                .status,
            0);

  const std::string findings = expect(1, {"-p", "build", "-j1"}).out;
  EXPECT_THAT(findings, AllOf(HasSubstr("[omp-missing-reduction]"), HasSubstr("[omp-shared-variable]"),
                              HasSubstr("[cuda-missing-bounds-check]")));
  EXPECT_EQ(expect(1, {"-p", "build", "-j3", "--no-cache"}).out, findings);
  expect(0, {"-p", "build", "--write-baseline", "known.json"});
  EXPECT_THAT(expect(0, {"-p", "build", "--baseline", "known.json"}).out, HasSubstr("3 in the baseline"));

  scratch.write("twice.cu", unguardedKernel("fresh") + unguardedKernel("twice"));
  EXPECT_THAT(expect(1, {"-p", "build", "--baseline", "known.json"}).out,
              AllOf(HasSubstr("twice.cu:3:"), Not(HasSubstr("twice.cu:8:"))));
  EXPECT_THAT(expect(0, {"-p", "build", "--baseline", "known.json", "--fix"}).out, HasSubstr("1 fixed"));
  expect(0, {"-p", "build", "--baseline", "known.json"});
  EXPECT_EQ(scratch.read("sum.c"), racySum);

  EXPECT_THAT(expect(0, {"-p", "build", "--fix"}).out, HasSubstr("3 fixed"));
  EXPECT_THAT(expect(0, {"-p", "build", "--fix", "--strict"}).out, HasSubstr("No findings. 4 regions"));
}

TEST_F(Adoption, AFixKeepsTheFileAsItWasSaved) {
  const auto saved = [](const std::string& text) {
    return "\xEF\xBB\xBF/* caf\xE9 */\r\n" + replaced(text, "\n", "\r\n");
  };
  std::filesystem::create_symlink(scratch.write("my src/süm.c", saved(racySum)), scratch.path("link.c"));
  EXPECT_THAT(expect(1, {"link.c"}).out, HasSubstr("my src/süm.c:6:5: error:"));
  EXPECT_THAT(expect(1, {"link.c", "--format=json"}).out, HasSubstr(R"x("text": " reduction(+:total)")x"));
  EXPECT_THAT(expect(1, {"link.c", "--diff"}).out,
              HasSubstr("\n+#pragma omp parallel for reduction(+:total)\r\n"));
  EXPECT_EQ(scratch.read("link.c"), saved(racySum));
  expect(0, {"link.c", "--fix"});
  EXPECT_EQ(scratch.read("my src/süm.c"),
            saved(replaced(racySum, "parallel for", "parallel for reduction(+:total)")));
  EXPECT_TRUE(std::filesystem::is_symlink(scratch.path("link.c")));
}

TEST_F(Adoption, AFixHasNoNeedlessEdit) {
  const std::string kernel =
      replaced(unguardedKernel("twice"), "  v[i] *= 2;", "  float old = v[i];\n  v[i] = 2 * old;");
  scratch.write("a.cu", kernel);
  EXPECT_THAT(expect(0, {"a.cu", "--fix"}).err, HasSubstr("fixed: guard with 'if (i >= n) return;'\n"));
  EXPECT_EQ(scratch.read("a.cu"), replaced(kernel, "  float old", "  if (i >= n) return;\n  float old"));
}

TEST_F(Adoption, AClauseKeepsTheSerialResultOrIsNotGiven) {
  const auto clauseFor = [&](const std::string& body) {
    const std::string start = "int g;\nint f(int *a, int *b, int n) {\n  int t = 0, m = 0, pair[2] = {1, "
                              "2};\n#pragma omp parallel for";
    scratch.write("a.c", start + "\n  for (int i = 1; i < n; i += 2) " + body + "\n}\n");
    runParcheck({"a.c", "--fix"}, scratch.path());
    return llvm::StringRef(scratch.read("a.c")).substr(start.size()).split('\n').first.trim().str();
  };
  EXPECT_EQ(clauseFor("{ if (a[i]) t = 1; else t = i; b[i] = t; } return 0;"), "private(t)");
  EXPECT_EQ(clauseFor("{ t = a[i]; b[i] = t; } return t;"), "lastprivate(t)");
  EXPECT_EQ(clauseFor("{ g = a[i]; b[i] = g; } return 0;"), "lastprivate(g)");
  EXPECT_EQ(clauseFor("if (a[i]) t = i; return t;"), "lastprivate(conditional:t)");
  EXPECT_EQ(clauseFor("{ if (a[i]) t = a[i]; b[i] = t; } return 0;"), "");
  EXPECT_EQ(clauseFor("pair[0] = a[i]; return pair[0] + pair[1];"), "");
  EXPECT_EQ(clauseFor("if (a[i] > m) { m = a[i]; t = i; } return t;"), "reduction(max:m)");
}

TEST_F(Adoption, AContainerThatGrowsIsNotMadePrivate) {
  const std::string text = "#include <set>\nint f() { std::set<int> s;\n#pragma omp parallel for\n"
                           "for (int i = 0; i < 9; i++) s.insert(i);\nreturn s.size(); }\n";
  scratch.write("a.cpp", text);
  expect(1, {"a.cpp", "--fix"});
  EXPECT_EQ(scratch.read("a.cpp"), text);
}

TEST_F(Adoption, AFixInAHelperIsCheckedForEveryCaller) {
  scratch.write("a.c", "void add(int *h, int k) { h[k]++; }\n");
  for (const std::string name : {"b", "c"})
    scratch.write(name + ".c", "void add(int *, int);\nvoid " + name +
                                   "(int *h, int *k) {\n#pragma omp parallel for\n"
                                   "for (int i = 0; i < 9; i++) add(h, k[i]); }\n");
  const std::string report = expect(1, {".", "--format=json"}).out;
  EXPECT_THAT(report, HasSubstr("put '#pragma omp atomic' before the update"));
  EXPECT_EQ(expect(1, {".", "--format=json"}).out, report);
  EXPECT_THAT(expect(0, {".", "--fix"}).out, HasSubstr("1 fixed. 2 regions"));
}

TEST_F(Adoption, AHeaderIsReportedAndFixedOnce) {
  scratch.write("sum.h", std::string("static inline ") + racySum);
  for (const std::string name : {"a", "b"})
    scratch.write(name + ".c",
                  "#include \"sum.h\"\ndouble " + name + "(double *v, int n) { return sum(v, n); }\n");
  EXPECT_THAT(expect(1, {"a.c", "b.c"}).out, HasSubstr("1 error. 1 region"));
  EXPECT_THAT(expect(0, {"a.c", "b.c", "--fix"}).out, HasSubstr("1 fixed"));
}

TEST_F(Adoption, SuppressedFindingsAndMacrosAreNotFixed) {
  const std::string suppressed = replaced(racySum, "v[i];", "v[i]; // NOLINT(omp-*)");
  const std::string hidden =
      "#define EACH _Pragma(\"omp parallel for\")\n#define ADD(a, b) a += b\n" +
      replaced(replaced(racySum, "#pragma omp parallel for", "EACH"), "total += v[i]", "ADD(total, v[i])");
  scratch.write("a.c", suppressed);
  scratch.write("b.c", hidden);
  EXPECT_THAT(expect(0, {"a.c", "--fix"}).out, HasSubstr("1 suppressed"));
  expect(1, {"b.c", "--fix"});
  EXPECT_EQ(scratch.read("a.c"), suppressed);
  EXPECT_EQ(scratch.read("b.c"), hidden);
}

TEST_F(Adoption, WhatAChosenFileNeedsOfTheProjectIsInView) {
  const std::map<std::string, std::string> files{
      {"a.cpp", "namespace n { void step(int *); }\nvoid all(int *v, int n) {\n#pragma omp parallel for\n"
                "for (int i = 0; i < n; i++) n::step(v + i); }\n"},
      {"b.cpp",
       "void shift(int *);\nnamespace n { void step(int *p) { shift(p); } }\n" + std::string(racySum)},
      {"c.cpp", "void shift(int *p) { p[1] = p[0]; }\n"},
      {"d.cu", "__global__ void k(int *p) { int i = threadIdx.x; if (i < 64) p[i] = 0; }\n"},
      {"e.cu", "__global__ void k(int *);\nvoid f() { int *p; cudaMalloc(&p, 40); k<<<1, 32>>>(p); }\n"},
      {"f.cpp", "#error never parsed for the others\n"}};
  std::vector<std::string> entries;
  for (const auto& [name, text] : files) {
    scratch.write(name, text);
    entries.push_back(R"({"directory": ".", "command": "c++", "file": ")" + name + "\"}");
  }
  scratch.write("compile_commands.json", "[" + llvm::join(entries, ",") + "]");
  EXPECT_THAT(expect(1, {"-p", ".", "a.cpp"}).out,
              AllOf(HasSubstr("c.cpp:1:"), HasSubstr("1 error. 1 region")));
  EXPECT_THAT(expect(1, {"-p", ".", "d.cu"}).out, HasSubstr("e.cu:2:"));
  EXPECT_THAT(expect(1, {".", "--shard=1/3"}).out, HasSubstr("2 errors. 2 regions"));
}

TEST_F(Adoption, ADefinitionInAnotherFilesHeaderIsInView) {
  scratch.write("a.c", "void shift(int *);\nvoid all(int *v, int n) {\n#pragma omp parallel for\n"
                       "for (int i = 0; i < n; i++) shift(v + i); }\n");
  scratch.write("b.c", "#include \"shift.inc\"\n");
  scratch.write("shift.inc", "void shift(int *p) { p[1] = p[0]; }\n");
  EXPECT_THAT(expect(1, {"."}).out, HasSubstr("shift.inc:1:"));
}

TEST_F(Adoption, AHeadersUnusedMpiFunctionIsNoRegionOfAWholeProgram) {
  scratch.write("util.h", "#include <mpi.h>\nvoid meet(MPI_Comm all) { MPI_Barrier(all); }\n");
  scratch.write("a.c", "#include \"util.h\"\nint main(void) { MPI_Init(0, 0); return MPI_Finalize(); }\n");
  EXPECT_THAT(expect(0, {"a.c"}).out, HasSubstr("1 region:"));
}

TEST_F(Adoption, EachFolderHasItsOwnRules) {
  scratch.write("a/.parcheck", "checks: -omp-*\n");
  scratch.write("a/sum.c", racySum);
  scratch.write("b/sum.c", replaced(racySum, "sum(", "other("));
  EXPECT_THAT(expect(1, {"."}).out,
              AllOf(HasSubstr("b/sum.c:5:"), Not(HasSubstr("a/sum.c")), HasSubstr(" 1 unsafe")));
}

} // namespace
} // namespace parcheck::test
