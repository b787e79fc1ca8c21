#include "runtime/backends/plain_cuda.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace parcheck::runtime {
namespace {

void rewriteShared(const outline::SharedVariable& shared, std::set<Span>& declarations,
                   std::vector<Splice>& splices) {
  // Several variables may share one declaration.
  if (!shared.isStatic && declarations.insert(shared.type).second)
    splices.push_back(shared.externToken ? Splice{*shared.externToken, "static"}
                                         : Splice{shared.type.front(), "static "});
  splices.push_back({shared.nameToken, "(&" + shared.name + ")"});
  splices.push_back({shared.end, llvm::formatv(" = ::__parcheck::{0}Shared{{{1}}",
                                               shared.externToken ? "Dynamic" : "", quoted(shared.name))});
}

std::vector<Splice> asPlainCode(const Outline& unit) {
  std::vector<Splice> splices;
  for (const Span body : unit.kernelBodies) {
    splices.push_back(
        {{body.file, body.begin + 1, body.begin + 1}, " ::__parcheck::forEachThread([=]() mutable {"});
    splices.push_back({{body.file, body.end - 1, body.end}, "}); }"});
  }
  for (const outline::KernelLaunch& launch : unit.launches) {
    const llvm::StringRef configuration = unit.text(launch.configuration).drop_front(3).drop_back(3);
    splices.push_back(
        {launch.callee.front(), "::__parcheck::launch(" + configuration.str() + ") ? void() : "});
    splices.push_back({launch.configuration, ""});
  }
  for (const Span kernel : unit.kernelPointers) {
    splices.push_back({kernel.front(), "::__parcheck::typed("});
    splices.push_back({kernel.back(), ")"});
  }
  for (const Span token : unit.noinlineTokens) splices.push_back({token, ""});
  std::set<Span> declarations;
  for (const outline::SharedVariable& shared : unit.sharedVariables)
    rewriteShared(shared, declarations, splices);
  return splices;
}

} // namespace

std::string plainCudaSource(const Program& program, const Outline& unit, const std::string& prelude,
                            std::vector<Splice> splices) {
  std::string variables;
  for (const auto [index, name] : llvm::enumerate(unit.deviceVariables))
    variables += llvm::formatv(
        "static const bool parcheck_variable{0} = ::__parcheck::declareGlobal({1}, &{2}, sizeof {2});\n",
        index, quoted(name), name);
  const std::string emulator =
      llvm::formatv("#define __CUDA_ARCH__ {0}\n#include \"parcheck/emulator.h\"\n", unit.command.cudaArch());
  llvm::append_range(splices, asPlainCode(unit));
  return program.source(unit, prelude + emulator, std::move(splices), variables);
}

} // namespace parcheck::runtime
