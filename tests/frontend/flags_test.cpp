#include "frontend/flags.h"
#include "support/scratch.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include <random>

namespace parcheck::frontend {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Words = std::vector<std::string>;

Flags translate(const Words& words, Syntax syntax, const std::string& directory = "/b") {
  llvm::Expected<Flags> flags = translateFlags(words, syntax, directory);
  if (flags) return *flags;
  return {.kept = {"failed: " + llvm::toString(flags.takeError())}};
}

Flags translateLine(llvm::StringRef line, Syntax syntax, const std::string& directory = "/b") {
  return translate(splitWords(line, syntax), syntax, directory);
}

TEST(Flags, KeepsWhatDecidesTheMeaningAndDropsTheRest) {
  EXPECT_THAT(
      translateLine(
          "-O3 -Wall -Werror -fopenmp=libgomp -fno-tree-pre --param max-unroll-times=2 -I inc -DA=1,2 "
          "-isystem /s -std=c++17 -MD -MF x.d -march=haswell -mavx2 -funsigned-char -o x.o -c x.cpp",
          Syntax::Gnu)
          .kept,
      ElementsAre("-I/b/inc", "-DA=1,2", "-isystem/s", "-std=c++17", "-march=haswell", "-mavx2",
                  "-funsigned-char"));
}

TEST(Flags, LoadsNoPlugInAndNoPrecompiledHeader) {
  EXPECT_THAT(translateLine("-fplugin=a.so -Xclang -load -Xclang b.so -Xclang -include-pch -Xclang p.pch "
                            "-Xclang -include -Xclang /p.hxx -Wp,-DX,-MD,x.d",
                            Syntax::Gnu)
                  .kept,
              ElementsAre("--include=/p.hxx", "-DX"));
}

TEST(Flags, CMakesPrecompiledHeaderDoesNotTurnTheProjectIntoALibrary) {
  test::Scratch scratch;
  scratch.write("cmake_pch.hxx", "#pragma GCC system_header\n#include <vector>\n#include \"/src/mine.h\"\n");
  EXPECT_THAT(translateLine("-include cmake_pch.hxx", Syntax::Gnu, scratch.path()).kept,
              ElementsAre("--include=vector", "--include=/src/mine.h"));
}

TEST(Flags, TranslatesNvcc) {
  const Flags flags = translateLine(
      R"(-forward-unknown-to-host-compiler -G -Ia,b -isystem=/s --define-macro A,B=2 -DC=x\\,y -Xptxas -DNO )"
      R"("--generate-code=arch=compute_90,code=[compute_90,sm_90]" -gencode arch=compute_75,code=sm_75 --std c++20 )"
      R"(-Xcompiler=-fopenmp,-Ih -Xcompiler "-DH -fPIC" --extended-lambda -rdc=true -x cu -c k.cpp)",
      Syntax::Nvcc);
  EXPECT_THAT(flags.kept, ElementsAre("-I/b/a", "-I/b/b", "-isystem/s", "-DA", "-DB=2", "-DC=x,y",
                                      "-std=c++20", "-I/b/h", "-DH", "-D__CUDACC_EXTENDED_LAMBDA__"));
  EXPECT_EQ(flags.gpuArch, 75U);
  EXPECT_EQ(flags.language, Language::Cuda);
}

TEST(Flags, TranslatesMsvc) {
  const Flags flags =
      translateLine(R"(/nologo /TP /I..\inc /DA=1 /std:c++17 /openmp /EHsc /Fox.obj /c x.c)", Syntax::Msvc);
  EXPECT_THAT(flags.kept, ElementsAre("-fms-extensions", "-I/b/../inc", "-DA=1", "-std=c++17"));
  EXPECT_EQ(flags.language, Language::Cxx);
}

TEST(Flags, ReadsResponseFilesInPlace) {
  test::Scratch scratch;
  scratch.write("outer.rsp", "\xEF\xBB\xBF-DB\r\n--options-file inner.rsp\r\n");
  scratch.write("inner.rsp", "-I\"/with space\"");
  EXPECT_THAT(translateLine("-DA @outer.rsp -DC", Syntax::Nvcc, scratch.path()).kept,
              ElementsAre("-DA", "-DB", "-I/with space", "-DC"));
}

TEST(Flags, NamesAResponseFileThatIsMissingOrEndless) {
  test::Scratch scratch;
  scratch.write("loop.rsp", "-optf loop.rsp");
  EXPECT_THAT(translateLine("@gone.rsp", Syntax::Gnu).kept,
              ElementsAre(HasSubstr("'/b/gone.rsp' is missing")));
  EXPECT_THAT(translateLine("@loop.rsp", Syntax::Nvcc, scratch.path()).kept,
              ElementsAre(HasSubstr("nest too deeply")));
}

template <class T> const T& pick(std::mt19937& random, const std::vector<T>& choices) {
  return choices[random() % choices.size()];
}

TEST(FlagsProperty, EverySpellingOfNvccGivesTheSameFlagsAmidAnyNoise) {
  struct Option {
    std::string shortName, longName, value, clang;
  };
  const std::vector<Option> options{{"-I", "--include-path", "/i", "-I"},
                                    {"-D", "--define-macro", "M", "-D"},
                                    {"-U", "--undefine-macro", "M", "-U"},
                                    {"-isystem", "--system-include", "/s", "-isystem"}};
  const std::vector<Words> noise{{"-G"},
                                 {"-lineinfo"},
                                 {"-O3"},
                                 {"-t", "4"},
                                 {"-ccbin", "g++"},
                                 {"-Xlinker", "-Dno"},
                                 {"-Xptxas=-v"},
                                 {"--use_fast_math"},
                                 {"-use_fast_math"},
                                 {"-o", "a.o"},
                                 {"-dc"},
                                 {"-maxrregcount", "32"},
                                 {"-MD"},
                                 {"-MT", "a.o"},
                                 {"-w"},
                                 {"-Werror", "all-warnings"},
                                 {"-Xcudafe", "--diag_suppress=1"},
                                 {"-lcublas"}};
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 2000; ++round) {
    Words words;
    Words expected;
    for (unsigned count = random() % 8; count > 0; --count) {
      llvm::append_range(words, pick(random, noise));
      const Option& option = pick(random, options);
      Words values(1 + random() % 3);
      for (std::string& value : values)
        expected.push_back(option.clang + (value = option.value + std::to_string(random() % 99)));
      const std::string list = llvm::join(values, ",");
      const std::string hostList = option.clang + llvm::join(values, "," + option.clang);
      llvm::append_range(words, pick<Words>(random, {{option.shortName, list},
                                                     {option.longName, list},
                                                     {option.shortName + "=" + list},
                                                     {option.longName + "=" + list},
                                                     {"-Xcompiler", hostList},
                                                     {"--compiler-options=\"" + hostList + "\""}}));
    }
    ASSERT_EQ(translate(words, Syntax::Nvcc).kept, expected) << llvm::join(words, " ");
  }
}

TEST(FlagsProperty, AnyLineGivesFlagsThatTranslateToThemselves) {
  const Words pieces{" ",        " ",          " ",       "-",    "--",    "=",        ",",    "\\",
                     "\"",       "'",          "-I",      "-D",   "-U",    "-x",       "-std", "-include",
                     "-isystem", "-Xcompiler", "-Xclang", "-Wp,", "-arch", "-gencode", "sm_",  "99999999999",
                     "-m",       "avx",        "-march=", "a",    "\xE9",  "-G",       "cu"};
  std::mt19937 random(2); // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 20000; ++round) {
    std::string line;
    for (unsigned count = random() % 14; count > 0; --count) line += pick(random, pieces);
    const Words kept = translateLine(line, round % 2 == 0 ? Syntax::Nvcc : Syntax::Gnu).kept;
    // So no flag is an input, or swallows the one after it.
    ASSERT_EQ(translate(kept, Syntax::Gnu).kept, kept) << line;
  }
}

} // namespace
} // namespace parcheck::frontend
