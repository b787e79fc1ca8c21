// No shortcut may change a unit: each case is built so that a careless one would.
#include "frontend/cache.h"
#include "frontend/loading.h"
#include "frontend/workers.h"
#include "support/run.h"

#include <csignal>
#include <random>

#include <sys/resource.h>

namespace parcheck::frontend {
namespace {

namespace fs = std::filesystem;

class Shortcuts : public Loading {
protected:
  std::vector<std::string> expectSameAsFullParse(const std::vector<std::string>& names) {
    std::vector<std::string> quick = loadAll(names);
    EXPECT_EQ(quick, loadAll(names, {.fullParse = true}));
    return quick;
  }
  std::string expectSame(const std::string& name) { return expectSameAsFullParse({name}).front(); }

  std::vector<fs::path> entries() {
    std::vector<fs::path> files;
    for (const auto& entry : fs::directory_iterator(scratch.path("cache/parcheck")))
      if (entry.path().filename() != "llvmcache.timestamp") files.push_back(entry.path());
    return files;
  }

  void writeProgram() {
    scratch.write("late/size.h", "#pragma once\nconstexpr int size = 1;");
    scratch.write("a.cpp", "#define TWICE(x) (2 * (x))\n#include <size.h>\nint f() { return TWICE(size); "
                           "}\n#include <size.h>\n");
    flags = {"-I" + scratch.path("early"), "-I" + scratch.path("late")};
  }
};

TEST_F(Shortcuts, ATemplateThatOnlyALibraryInstantiatesIsSeen) {
  scratch.write("library/apply.h", "template <class F, class T> void apply(F f, T x) { f(x); }\n"
                                   "template <class T, class... A> T* make(A... a) { return new T(a...); }");
  flags = {"-isystem" + scratch.path("library")};
  const std::string loop = "{\n#pragma omp parallel for\nfor (int i = 0; i < 9; ++i) x += i; }";
  scratch.write("a.cpp", "#include <apply.h>\ntemplate <class T> void g(T x) " + loop +
                             "\nvoid f() { apply([](auto x) { g(x); }, 1.0); }");
  scratch.write("b.cpp", "#include <apply.h>\ntemplate <class T> struct S { S(T x) " + loop +
                             " };\nvoid f() { make<S<int>>(1); }");
  scratch.write("c.cpp", "#include <apply.h>\ntemplate <class T> struct S { T x; void run() " + loop +
                             " };\nvoid f(S<int> s) { apply([](auto each) { each.run(); }, s); }");
  EXPECT_THAT(expectSameAsFullParse({"a.cpp", "b.cpp", "c.cpp"}), testing::Each(isUnit()));
}

TEST_F(Shortcuts, AConstantMayBeComputedWithAContainer) {
  flags = {"-std=c++20"};
  scratch.write("a.cpp",
                "#include <vector>\nconstexpr int count() { std::vector<int> v{1, 2}; return v[1]; }\n"
                "int table[count()];\nint f() { return sizeof table; }");
  EXPECT_THAT(expectSame("a.cpp"), isUnit());
}

TEST_F(Shortcuts, SharedHeadersDoNotLeakIntoFilesThatLackThem) {
  const std::vector<std::string> texts{
      "#include <math.h>\n#include <stdlib.h>\ndouble f(double x) { return abs(x) * M_PI; }",
      "#include <stdlib.h>\n#include <math.h>\ndouble f(double x) { return abs(x); }",
      "#include <cstdlib>\ndouble f(double x) { return abs(x); }", // The int one.
      "#ifndef M_PI\n#define M_PI 3\n#endif\ndouble f() { return M_PI; }",
      "extern \"C\" double round(double x) noexcept { return x; }\ndouble f() { return round(1.5); }",
      "int y1;\nint f() { return y1; }",
      "double f() { return sqrt(2.0); }", // Does not compile.
      "#define __NO_MATH_ERRNO__\n#include <math.h>\nint f() { return math_errhandling; }"};
  std::vector<std::string> names;
  for (const std::string& text : texts)
    scratch.write(names.emplace_back(std::to_string(names.size()) + ".cpp"), text);
  EXPECT_THAT(expectSameAsFullParse(names), testing::Contains(isErrorWith("")).Times(1));
}

TEST_F(Shortcuts, AFirstEditFindsTheSharedHeadersAndASecondMakesAPreamble) {
  scratch.write("library/errno.h", "#pragma once\nconstexpr int code = 1;");
  flags = {"--sysroot=" + scratch.path()};
  fs::create_directories(scratch.path("usr"));
  fs::create_directory_symlink(scratch.path("library"), scratch.path("usr/include"));
  const std::vector<std::string> names{"a.cpp", "b.cpp", "c.cpp"};
  for (const std::string& name : names) scratch.write(name, "#include <errno.h>\nint f() { return code; }\n");
  const auto entriesAfterEdit = [&](const std::string& name, const std::string& text) {
    scratch.write(name, scratch.read(name) + text);
    EXPECT_THAT(expectSameAsFullParse(names), testing::Each(isUnit()));
    return entries().size();
  };
  EXPECT_EQ(entriesAfterEdit("a.cpp", ""), 4U) << "three units and the shared headers";
  EXPECT_EQ(entriesAfterEdit("a.cpp", "int g() { return code; }"), 4U);
  EXPECT_EQ(entriesAfterEdit("a.cpp", "int h() { return code; }"), 5U);
  const std::vector<std::string> before = loadAll(names);
  scratch.write("library/errno.h", "#pragma once\nconstexpr int code = 2;");
  EXPECT_NE(expectSameAsFullParse(names), before);
}

TEST_F(Shortcuts, TheCacheFollowsEveryKindOfChange) {
  writeProgram();
  std::set<std::string> units{expectSame("a.cpp")};
  const auto expectChange = [&] { EXPECT_TRUE(units.insert(expectSame("a.cpp")).second); };
  // The same size and time.
  const auto time = fs::last_write_time(scratch.path("late/size.h"));
  fs::last_write_time(scratch.write("late/size.h", "#pragma once\nconstexpr int size = 2;"), time);
  expectChange();
  scratch.write("early/size.h", "#pragma once\n#ifndef N\n#define N 3\n#endif\nconstexpr int size = N;");
  expectChange();
  flags.emplace_back("-DN=4");
  expectChange();
  scratch.write("a.cpp", scratch.read("a.cpp") + "int g() { return size; }");
  expectChange();
  fs::remove_all(scratch.path("early"));
  fs::remove_all(scratch.path("late"));
  expectChange();
}

TEST_F(Shortcuts, APreambleThatCannotStandAloneIsNotUsed) {
  scratch.write("open.h", "namespace opened {");
  scratch.write("a.cpp", "#include \"open.h\"\nvoid inside() {} }");
  EXPECT_THAT(expectSame("a.cpp"), isUnitWith("inside"));
}

TEST_F(Shortcuts, APreambleKeepsTheUsersOwnDeclarations) {
  const std::string loop = "(int* a) {\n#pragma omp parallel for\nfor (int i = 0; i < 9; ++i) a[i] = 0; }\n";
  scratch.write("own.h", "#include <stddef.h>\nvoid second" + loop + "namespace n { void third" + loop + "}");
  flags = {"--include=" + scratch.write("forced.h", "void first" + loop)};
  for (const char* name : {"a.cpp", "a.cu"}) {
    scratch.write(name, "#include \"own.h\"\nvoid fourth" + loop);
    EXPECT_THAT(expectSame(name), testing::ContainsRegex("first.*second.*third.*fourth"));
  }
}

TEST_F(Shortcuts, AnUnchangedFileIsNotParsedAgain) {
  writeProgram();
  const std::string unit = loadOne("a.cpp");
  const auto longAgo = fs::file_time_type::clock::now() - std::chrono::hours(1);
  for (const fs::path& entry : entries()) fs::last_write_time(entry, longAgo);
  EXPECT_EQ(loadOne("a.cpp"), unit);
  ASSERT_EQ(entries().size(), 2U) << "the unit and its preamble";
  for (const fs::path& entry : entries()) EXPECT_EQ(fs::last_write_time(entry), longAgo);
}

TEST_F(Shortcuts, DamagedEntriesAreMisses) {
  writeProgram();
  const std::string unit = loadOne("a.cpp");
  std::mt19937 random(3); // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 20; ++round) {
    for (const fs::path& entry : entries()) {
      std::string bytes = test::readFile(entry);
      const std::size_t at = round % 4 == 0 ? bytes.size() - 1 - random() % 16 : random() % bytes.size();
      if (round % 3 == 0)
        bytes.resize(at);
      else
        bytes[at] ^= 1;
      scratch.write("cache/parcheck/" + entry.filename().string(), bytes);
    }
    ASSERT_EQ(loadOne("a.cpp"), unit);
  }
}

TEST_F(Shortcuts, ACacheThatCannotBeWrittenChangesNothing) {
  writeProgram();
  scratch.write("cache", "a file where the folder should be");
  const std::string unit = expectSame("a.cpp");
  fs::remove(scratch.path("cache"));
  // Writes then fail part of the way through, as on a full disk.
  const auto onFullDisk = [&](std::size_t) {
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit limit{100, 100};
    setrlimit(RLIMIT_FSIZE, &limit);
    return loadOne("a.cpp");
  };
  runInWorkers(1, 1, {}, onFullDisk, [&](std::size_t, llvm::Expected<std::string> text) {
    EXPECT_EQ(llvm::cantFail(std::move(text)), unit);
  });
  EXPECT_THAT(entries(), testing::IsEmpty());
}

TEST_F(Shortcuts, RunsAtOnceShareACache) {
  writeProgram();
  const std::string unit = loadOne("a.cpp", {.fullParse = true});
  runInWorkers(
      12, 6, {}, [&](std::size_t) { return loadOne("a.cpp"); },
      [&](std::size_t, llvm::Expected<std::string> text) {
        EXPECT_EQ(llvm::cantFail(std::move(text)), unit);
      });
}

TEST_F(Shortcuts, AnotherProgramHasEntriesOfItsOwn) {
  writeProgram();
  loadOne("a.cpp");
  const std::size_t before = entries().size();
  const test::Outcome run = test::runProgram({"XDG_CACHE_HOME=" + scratch.path("cache"), PARCHECK_BINARY,
                                              "--dump=ir", scratch.path("a.cpp"), "--", flags[0], flags[1]});
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_EQ(entries().size(), 2 * before);
}

TEST_F(Shortcuts, TheCacheIsBounded) {
  const Cache cache;
  for (int i = 0; i < 10; ++i) cache.write({std::to_string(i)}, std::string(1000, 'x'), "");
  cache.prune(3500);
  EXPECT_EQ(entries().size(), 3U);
}

} // namespace
} // namespace parcheck::frontend
