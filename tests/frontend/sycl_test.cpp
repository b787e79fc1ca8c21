// SYCL's headers are found in each of the ways that a user may point to them.
#include "support/run.h"
#include "support/scratch.h"

#include <gmock/gmock.h>

namespace parcheck::test {
namespace {

using testing::HasSubstr;

/// An installation whose header declares just enough for one launch.
class SyclHeaders : public testing::Test {
protected:
  SyclHeaders() {
    scratch.write("kit/include/sycl/sycl.hpp", R"(#pragma once
namespace sycl { struct queue { template <class Kernel> void single_task(const Kernel &kernel) { kernel(); } }; })");
    std::filesystem::permissions(scratch.write("kit/bin/icpx", ""), std::filesystem::perms::owner_all);
    scratch.write("a.cpp", "#include <sycl/sycl.hpp>\nvoid f(sycl::queue &q) { q.single_task([] {}); }\n");
  }

  /// With nothing in the environment that leads to SYCL, but for `variable`.
  Outcome check(const std::string& variable, const std::vector<std::string>& arguments) {
    std::vector<std::string> command{
        "env",    "-u",     "CMPLR_ROOT",    "-u",        "CONDA_PREFIX", "ONEAPI_ROOT=/",
        "PATH=/", variable, PARCHECK_BINARY, "--no-cache"};
    command.insert(command.end(), arguments.begin(), arguments.end());
    return runProgram(command, scratch.path());
  }

  Scratch scratch;
};

TEST_F(SyclHeaders, ComeFromFlagsTheEnvironmentOrTheCompiler) {
  scratch.write("compile_commands.json", R"([{"directory": ")" + scratch.path() +
                                             R"(", "file": "a.cpp", "command": ")" +
                                             scratch.path("kit/bin/icpx") + R"( -fsycl -c a.cpp"}])");
  for (const Outcome& run : {check("A=", {"a.cpp", "--", "-Ikit/include"}), check("A=", {"-p", "."}),
                             check("CMPLR_ROOT=" + scratch.path("kit"), {"a.cpp"}),
                             check("PATH=" + scratch.path("kit/bin"), {"a.cpp"}),
                             check("CPATH=" + scratch.path("kit/include"), {"a.cpp"})})
    EXPECT_THAT(run.out, HasSubstr("1 region: 1 safe")) << run;
}

TEST_F(SyclHeaders, WithoutThemTheErrorSaysWhatToDo) { EXPECT_TRUE(lacksSycl(check("A=", {"a.cpp"}))); }

} // namespace
} // namespace parcheck::test
