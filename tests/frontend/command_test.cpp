#include "frontend/command.h"
#include "frontend/scan.h"
#include "support/scratch.h"

#include <gmock/gmock.h>

namespace parcheck::frontend {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Commands : public testing::Test {
protected:
  /// One line a command, with the scratch folder left out.
  std::vector<std::string> find(const Inputs& inputs) {
    auto commands = findCommands(inputs);
    if (!commands) return {"failed: " + llvm::toString(commands.takeError())};
    std::vector<std::string> lines;
    for (const Command& command : *commands) {
      constexpr const char* languages[] = {" c", " c++", " cuda"};
      std::string line = command.file + (command.error.empty() ? languages[static_cast<int>(command.language)]
                                                               : ": " + command.error);
      for (const std::string& flag : command.flags) line += " " + flag;
      const std::string root = scratch.path("a").substr(0, scratch.path("a").size() - 1);
      for (std::size_t at = 0; (at = line.find(root)) != std::string::npos;) line.erase(at, root.size());
      lines.push_back(line);
    }
    return lines;
  }

  std::string database(const std::string& entries) {
    scratch.write("build/compile_commands.json", "\xEF\xBB\xBF[" + entries + "]\r\n");
    return scratch.path("build");
  }

  test::Scratch scratch;
};

TEST_F(Commands, AFolderGivesItsSourcesOnceEachWithTheStandardThatSuits) {
  for (const char* name : {"b.cpp", "a.c", "deep/k.cu", "a.h", ".git/x.c", "CMakeFiles/id.c", "notes.txt"})
    scratch.write(name, "");
  std::filesystem::create_directory_symlink(scratch.path(), scratch.path("deep/loop"));
  EXPECT_THAT(find({{scratch.path(), scratch.path("deep/loop/a.c")}, "", {"-std=c++17"}}),
              ElementsAre("a.c c", "b.cpp c++ -std=c++17", "deep/k.cu cuda -std=c++17"));
}

TEST_F(Commands, BadPathsNameTheirCause) {
  scratch.write("empty/readme", "");
  std::filesystem::resize_file(scratch.write("huge.c", ""), 65 << 20);
  EXPECT_THAT(find({{scratch.path("gone.c"), scratch.path("empty"), scratch.path("empty/readme"),
                     scratch.path("huge.c")}}),
              ElementsAre(HasSubstr("holds no C, C++ or CUDA"), HasSubstr("-x c++"),
                          HasSubstr("gone.c: No such file"), HasSubstr("limit of 64 MiB")));
}

TEST_F(Commands, ADatabaseIsReadForEveryCompiler) {
  for (const char* name : {"a b.c", "b.c", "k.cpp", "m.c", "w.cpp"}) scratch.write(name, "");
  scratch.write("build/includes.rsp", "-I../inc");
  const std::string folder = database(R"(
    {"directory": ".", "file": "../a b.c", "command": "LANG=C /usr/bin/ccache gcc -DS=\\\"x\\\" -c \"../a b.c\""},
    {"directory": ".", "file": "../a b.c", "command": "gcc -DSECOND -c \"../a b.c\""},
    {"directory": ".", "file": "../b.c", "arguments": ["clang", "-cc1", "-DINNER", "../b.c"]},
    {"directory": ".", "file": "../b.c", "arguments": ["g++", "-c", "../b.c"]},
    {"directory": ".", "file": "../k.cpp", "command": "nvcc --options-file includes.rsp -x cu -c ../k.cpp"},
    {"directory": ".", "file": "../m.c", "command": "mpicc -DM -c ../m.c"},
    {"directory": ".", "file": "../f.f90", "command": "gfortran -c ../f.f90"},
    {"directory": ".", "file": "../w.cpp", "command": "C:\\VC\\cl.exe /DW /c ..\\w.cpp"},
    {"directory": "C:/b", "file": "C:/s/x.cpp", "command": "cl.exe /c C:/s/x.cpp"})");
  EXPECT_THAT(find({{}, folder}),
              ElementsAre("a b.c c -DS=\"x\"", "b.c c++", "k.cpp cuda -Ibuild/../inc", "m.c c -DM",
                          "w.cpp c++ -fms-extensions -DW", HasSubstr("from a Windows build")));
}

TEST_F(Commands, PathsSelectFromADatabaseAndAHeaderBorrowsItsNeighboursFlags) {
  for (const char* name : {"one/a.cpp", "one more/b.cpp", "two/c.cpp", "two/c.hpp"}) scratch.write(name, "");
  const std::string folder = database(R"(
    {"directory": "..", "file": "one/a.cpp", "command": "c++ -DA"},
    {"directory": "..", "file": "one more/b.cpp", "command": "c++ -DB"},
    {"directory": "..", "file": "two/c.cpp", "command": "c++ -DC"})");
  EXPECT_THAT(find({{scratch.path("one"), scratch.path("two/c.hpp")}, folder, {"-DX"}}),
              ElementsAre("one/a.cpp c++ -DA -DX", "two/c.hpp c++ -DC -DX"));
}

TEST_F(Commands, ABadDatabaseNamesItsFault) {
  EXPECT_THAT(find({{}, scratch.path()}), ElementsAre(HasSubstr("CMAKE_EXPORT_COMPILE_COMMANDS")));
  EXPECT_THAT(find({{}, database("{")}), ElementsAre(HasSubstr("is not a compile database")));
  EXPECT_THAT(find({{}, database(R"({"directory": "."})")}), ElementsAre(HasSubstr("entries[0].file")));
  EXPECT_THAT(find({{}, database("")}), ElementsAre(HasSubstr("lists no C, C++ or CUDA file")));
}

TEST(Scan, FindsCudaInCodeAlone) {
  EXPECT_TRUE(mentionsCuda("__global__ void k();"));
  EXPECT_TRUE(mentionsCuda("void f() { k<<<1, 1>>>(); }"));
  EXPECT_TRUE(mentionsCuda("#include \"kernels.cuh\""));
  EXPECT_FALSE(
      mentionsCuda("// __global__\nauto s = \"<<<\";\n#define __global__\nfriend S& operator<<<T>(S&, T);"));
}

TEST(Scan, APreambleEndsAtItsLastWholeInclude) {
  const std::string head = "\xEF\xBB\xBF/* a */\r\n#define A \\\r\n 1\r\n#ifdef B\n#include <b> // b\n#endif";
  const Preamble preamble = findPreamble(head + "\n#define C\n#if D\n#include \"d\"\nint x;\n#endif\n");
  EXPECT_EQ(preamble.bytes, head.size());
  EXPECT_EQ(preamble.text, "#define A \\\r\n 1\n#ifdef B\n#include <b>\n#endif\n");
  EXPECT_FALSE(preamble.looksBeside);
  EXPECT_TRUE(findPreamble("#include HEADER\n").looksBeside);
  EXPECT_EQ(findPreamble("int x;\n#include <a>\n").bytes, 0U);
}

} // namespace
} // namespace parcheck::frontend
