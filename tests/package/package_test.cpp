// An installation works wherever it is moved, and leans on nothing in the checkout or in Clang's.
#include "support/run.h"
#include "support/scratch.h"

#include <gmock/gmock.h>

namespace parcheck::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

TEST(Package, AMovedInstallationChecksEveryLanguage) {
  Scratch scratch;
  const Outcome install =
      runProgram({"cmake", "--install", PARCHECK_BUILD_DIR, "--prefix", scratch.path("first")});
  ASSERT_EQ(install.status, 0) << install;
  fs::rename(scratch.path("first"), scratch.path("moved here"));
  for (const auto& entry : fs::recursive_directory_iterator(scratch.path("moved here")))
    EXPECT_FALSE(entry.is_symlink()) << entry.path();
  fs::create_symlink(scratch.path("moved here/bin/parcheck"), scratch.path("link"));
  EXPECT_THAT(runProgram({"ldd", scratch.path("link")}).out,
              testing::AllOf(HasSubstr("libc.so"), Not(testing::ContainsRegex("LLVM|clang|isl|z3"))));

  scratch.write("src/a.c", "#include <mpi.h>\n#include <omp.h>\n#include <stddef.h>\n");
  scratch.write("src/b.cu", "__global__ void k(int* p) { p[threadIdx.x] = 0; }");
  scratch.write("src/c.cu",
                "#include <cublasLt.h>\n#include <curand.h>\n#include <nccl.h>\n#include <nvToolsExt.h>\n"
                "void f(cublasHandle_t h, float* p) { cublasSscal(h, 1, p, p, 1); }");
  // A toolkit may be on the default path too.
  scratch.write("src/.parcheck", "flags: ['-isystem../moved here/share/parcheck/headers/nvcc/libraries']");
  const Outcome run =
      runProgram({"CUDA_HOME=", scratch.path("link"), "--no-cache", "--format=json", "src"}, scratch.path());
  EXPECT_LT(run.status, 2) << run;
  EXPECT_THAT(run.out, testing::AllOf(HasSubstr("\"checked\""), Not(HasSubstr("\"failed\""))));
}

} // namespace
} // namespace parcheck::test
