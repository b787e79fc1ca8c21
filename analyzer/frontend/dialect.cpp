#include "frontend/dialect.h"

#include "frontend/paths.h"
#include "frontend/resources.h"
#include "frontend/scan.h"
#include "frontend/sycl/installation.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

namespace parcheck::frontend {
namespace {

using llvm::StringRef;
using OpenAcc = Dialect::OpenAcc;
namespace path = llvm::sys::path;

/// No version takes every spelling: 5.2 refuses some that 5.1 has, and lacks those of 6.0.
constexpr unsigned openMpVersions[] = {52, 51, 60, 45};
constexpr StringRef openMpVersionFlag = "-fopenmp-version=";

bool hasFlag(const Command& command, StringRef prefix) {
  return llvm::any_of(command.flags, [&](StringRef flag) { return flag.starts_with(prefix); });
}

bool isToolkit(const llvm::Twine& folder) { return llvm::sys::fs::exists(folder + "/crt/host_defines.h"); }

/// The folder of a -I or -isystem flag, if it is a toolkit's.
StringRef toolkitIn(StringRef flag) {
  return (flag.consume_front("-I") || flag.consume_front("-isystem")) && isToolkit(flag) ? flag : "";
}

void addCuda(std::vector<std::string>& out, const Command& command, const Dialect& dialect,
             const std::string& headers) {
  // The device pass sees the launches as well as the code under __CUDA_ARCH__. The toolkit's folders are
  // given by hand, so that the driver neither searches for one nor refuses its version.
  out.insert(out.end(), {"-xcuda", "--cuda-device-only", "--offload-arch=sm_80", "-nocudainc", "-nocudalib",
                         "--cuda-path=" + headers, "-fgpu-rdc", "-Xclang", "-target-sdk-version=12.9",
                         "-U__CUDA_ARCH__", "-D__CUDA_ARCH__=" + std::to_string(command.cudaArch())});
  out.push_back("--include=" + headers + (dialect.toolkitRuntime ? "/nvcc/toolkit.h" : "/nvcc/built_in.h"));
  if (dialect.markedShared) out.push_back("--include=" + headers + "/nvcc/marked_shared.h");
}

} // namespace

std::string findToolkit(const Command& command) {
  for (const std::string& flag : command.flags)
    if (const StringRef folder = toolkitIn(flag); !folder.empty()) return folder.str();
  const std::string searched = llvm::sys::Process::GetEnv("CPATH").value_or("");
  for (const StringRef folder : llvm::split(searched, ':'))
    if (path::is_absolute(folder) && isToolkit(folder)) return folder.str();
  // A variable that is set decides, even where it names no toolkit.
  const auto includeOf = [](StringRef root) {
    return isToolkit(root + "/include") ? root.str() + "/include" : "";
  };
  for (const char* name : {"CUDA_HOME", "CUDA_PATH"})
    if (const auto root = llvm::sys::Process::GetEnv(name)) return includeOf(*root);
  if (const auto nvcc = llvm::sys::findProgramByName("nvcc"))
    if (std::string folder = includeOf(path::parent_path(path::parent_path(realPath(*nvcc))));
        !folder.empty())
      return folder;
  return includeOf("/usr/local/cuda");
}

Dialect firstDialect(const Command& command, StringRef text) {
  Dialect dialect{.language = command.language};
  for (StringRef flag : command.flags)
    if (flag.consume_front(openMpVersionFlag)) flag.consumeInteger(10, dialect.openMp);
  if (hasFlag(command, "-fopenacc") || (hasPragma(text, "acc") && !hasPragma(text, "omp")))
    dialect.openAcc = OpenAcc::Full;
  return dialect;
}

std::vector<Dialect> nextDialects(const Command& command, StringRef text, const Dialect& failed,
                                  Obstacle obstacle) {
  std::vector<Dialect> next;
  const auto vary = [&]() -> Dialect& { return next.emplace_back(failed); };
  switch (obstacle) {
  case Obstacle::Cuda: vary().language = Language::Cuda; return next;
  case Obstacle::OpenAcc: vary().openAcc = OpenAcc::Directives; return next;
  case Obstacle::LibraryBodies: vary().libraryBodies = true; return next;
  case Obstacle::SharedConstructor: vary().markedShared = true; return next;
  case Obstacle::Flags: vary().machineFlags = false; return next;
  case Obstacle::Directive:
    for (const unsigned version : openMpVersions) vary().openMp = version;
    break;
  case Obstacle::SourceWithKernels: vary().language = Language::Cuda; break;
  case Obstacle::Source:
  case Obstacle::HiddenHeader:
  case Obstacle::MissingHeader: break;
  }
  // Plain C and C++ call the runtime too, and may do so in a header.
  if (!findToolkit(command).empty()) vary().toolkitRuntime = true;
  const StringRef extension = path::extension(command.file);
  if (failed.language == Language::Cuda && extension != ".cu" && extension != ".cuh")
    vary().language = Language::Cxx;
  if (obstacle == Obstacle::MissingHeader) return next;
  if (!hasFlag(command, "-std=") && !hasFlag(command, "-ansi")) vary().newerStandard = true;
  // A constant may be computed with a container, whose members were skipped.
  if (failed.newerStandard || hasFlag(command, "-std=c++2") || hasFlag(command, "-std=gnu++2"))
    vary().libraryBodies = true;
  if (failed.language == Language::Cxx && extension == ".h") vary().language = Language::C;
  // A build for OpenMP never reads the OpenACC directives beside its own.
  if (failed.openAcc == OpenAcc::Directives && hasPragma(text, "omp")) vary().openAcc = OpenAcc::Ignored;
  return next;
}

std::vector<std::string> clangArguments(const Command& command, const Dialect& dialect) {
  const std::string resources = resourceFolder();
  const std::string headers = resources + "/headers";
  // -Wno-everything also lifts the warnings that Clang, unlike GCC, makes errors: old C needs that.
  std::vector<std::string> out{
      "-fsyntax-only",   "--no-default-config", "-resource-dir=" + resources + "/clang", "-w",
      "-Wno-everything", "-fno-spell-checking", "--system-header-prefix=mpi.h"};
  for (const char* header : {"sycl/sycl.hpp", "sycl/ext/", "CL/sycl.hpp", "SYCL/sycl.hpp", "sycl.hpp"})
    out.push_back(std::string("--system-header-prefix=") + header);
  if (dialect.language == Language::Cuda)
    addCuda(out, command, dialect, headers);
  else
    out.emplace_back(dialect.language == Language::C ? "-xc" : "-xc++");
  if (dialect.language != Language::C) out.emplace_back("--driver-mode=g++");
  if (dialect.newerStandard)
    out.emplace_back(dialect.language == Language::C ? "-std=gnu23" : "-std=gnu++20");
  if (dialect.openAcc == OpenAcc::Directives) out.emplace_back("-U_OPENACC");

  for (const std::string& flag : command.flags) {
    const bool isMachineFlag = flag.starts_with("-m") || flag.starts_with("--target");
    const bool isForCxx = flag.starts_with("-std=") && StringRef(flag).contains("++");
    if ((isMachineFlag && !dialect.machineFlags) || (isForCxx && dialect.language == Language::C)) continue;
    // The toolkit is a library however the command names it, and the built-in headers go before it.
    if (toolkitIn(flag).empty()) out.push_back(flag);
  }
  if (!dialect.toolkitRuntime) out.push_back("-isystem" + headers + "/cuda");
  const std::string toolkit = findToolkit(command);
  // Debian's toolkit is /usr/include itself, which must stay behind the C++ library.
  for (const std::string& folder : {toolkit, toolkit + "/cccl"})
    if (!toolkit.empty() && folder != "/usr/include") out.push_back("-isystem" + folder);
  if (toolkit.empty()) out.push_back("-idirafter" + headers + "/nvcc/libraries");
  out.insert(out.end(), {"-isystem" + headers + "/mpi", "-idirafter" + headers + "/openacc"});
  // Older releases of DPC++ keep their OpenCL headers one folder further down.
  if (const std::string sycl = dialect.language == Language::Cxx ? findSycl(command) : ""; !sycl.empty())
    out.insert(out.end(), {"-idirafter" + sycl, "-idirafter" + sycl + "/sycl"});
  return out;
}

} // namespace parcheck::frontend
