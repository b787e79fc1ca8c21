#include "frontend/sycl/installation.h"

#include "frontend/paths.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

namespace parcheck::frontend {
namespace {

using llvm::StringRef;
namespace path = llvm::sys::path;

bool hasSycl(const llvm::Twine& folder) { return llvm::sys::fs::exists(folder + "/sycl/sycl.hpp"); }

std::string headersUnder(const llvm::Twine& root) {
  for (const char* folder : {"/include", "/include/AdaptiveCpp"})
    if (hasSycl(root + folder)) return (root + folder).str();
  return "";
}

} // namespace

std::string syclHeadersOf(StringRef compiler) {
  return path::is_absolute(compiler)
             ? headersUnder(path::parent_path(path::parent_path(realPath(compiler.str()))))
             : "";
}

std::string findSycl(const Command& command) {
  for (StringRef flag : command.flags)
    if ((flag.consume_front("-I") || flag.consume_front("-isystem") || flag.consume_front("-idirafter")) &&
        hasSycl(flag))
      return flag.str();
  // oneAPI's set-up script sets this. A variable that is set decides, even where it names no SYCL.
  if (const auto root = llvm::sys::Process::GetEnv("CMPLR_ROOT")) return headersUnder(*root);
  for (const char* name : {"icpx", "acpp"})
    if (const auto compiler = llvm::sys::findProgramByName(name))
      if (std::string folder = syclHeadersOf(*compiler); !folder.empty()) return folder;
  if (const auto root = llvm::sys::Process::GetEnv("CONDA_PREFIX"))
    if (std::string folder = headersUnder(*root); !folder.empty()) return folder;
  return headersUnder(llvm::sys::Process::GetEnv("ONEAPI_ROOT").value_or("/opt/intel/oneapi") +
                      "/compiler/latest");
}

} // namespace parcheck::frontend
