// Dependencies point one way, and Clang and isl stay in their folders.
#include "support/scratch.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

#include <map>
#include <set>

namespace parcheck {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

/// What each folder may include, besides itself, LLVM and the system.
std::map<std::string, Names> layers() {
  return {{"analyzer/ir", {}},
          {"analyzer/model", {"ir"}},
          {"analyzer/solve", {"ir", "model", "isl"}},
          {"analyzer/exec", {"ir", "model", "solve"}},
          {"analyzer/checks", {"ir", "model", "solve", "exec"}},
          {"analyzer/report", {"ir", "model", "checks"}},
          {"analyzer/lower", {"ir", "clang"}},
          {"analyzer/frontend", {"ir", "lower", "clang"}},
          {"analyzer/rewrite", {"ir", "model", "report", "frontend", "clang"}},
          {"runtime", {"ir", "model", "checks", "report", "frontend", "rewrite"}},
          {"cli", {"ir", "model", "checks", "report", "frontend", "rewrite", "runtime"}}};
}

/// The first component of each path that the file includes.
Names includedFolders(const fs::path& file) {
  Names folders;
  const std::string text = test::readFile(file);
  for (llvm::StringRef line : llvm::split(text, '\n'))
    if (line.consume_front("#include ") && line.contains('/'))
      folders.insert(line.drop_front().split('/').first.str());
  return folders;
}

TEST(Layering, EveryFolderHasItsPlace) {
  for (const auto& entry : fs::directory_iterator(PARCHECK_SOURCE_DIR "/analyzer"))
    EXPECT_TRUE(!entry.is_directory() || layers().contains("analyzer/" + entry.path().filename().string()))
        << entry.path();
}

TEST(Layering, EachFolderIncludesOnlyWhatLiesBelowIt) {
  Names guarded{"clang", "isl", "..", "analyzer"};
  for (const auto& [folder, allowed] : layers()) guarded.insert(fs::path(folder).filename());
  unsigned files = 0;
  for (const auto& [folder, allowed] : layers()) {
    std::error_code absent;
    for (const auto& entry :
         fs::recursive_directory_iterator(fs::path(PARCHECK_SOURCE_DIR) / folder, absent)) {
      if (!entry.is_regular_file()) continue;
      // The harness's support code is shipped and compiled apart, and finds its own headers by relative
      // paths.
      if (entry.path().string().starts_with(PARCHECK_SOURCE_DIR "/runtime/support/")) continue;
      ++files;
      for (const std::string& name : includedFolders(entry.path()))
        EXPECT_TRUE(!guarded.contains(name) || allowed.contains(name) || name == fs::path(folder).filename())
            << entry.path() << " includes " << name;
    }
  }
  EXPECT_GT(files, layers().size());
}

} // namespace
} // namespace parcheck
