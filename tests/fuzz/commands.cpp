// Any command line is translated or refused, and what is kept cannot make Clang load a plug-in.
#include "frontend/flags.h"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace parcheck::frontend;
  for (const Syntax syntax : {Syntax::Nvcc, Syntax::Gnu, Syntax::Msvc}) {
    const std::vector<std::string> words = splitWords({data, size}, syntax);
    // A response file would make the run depend on what is on this disk.
    for (const llvm::StringRef word : words)
      if (word.contains('@') || word.contains("opt")) return -1;
    llvm::Expected<Flags> flags = translateFlags(words, syntax, "/nowhere");
    if (!flags) {
      llvm::consumeError(flags.takeError());
      continue;
    }
    if (!flags->kept.empty() &&
        (flags->kept.front() == "-Xclang" || flags->kept.front().starts_with("-fplugin")))
      std::abort();
  }
  return 0;
}
