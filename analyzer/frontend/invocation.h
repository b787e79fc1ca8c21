// From a command line to Clang's settings, for the check and for the harness alike.
#pragma once

#include "frontend/dialect.h"

#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>

namespace parcheck::frontend {

/// `arguments` are those of `clangArguments`. Gives null where the driver refuses them.
inline std::shared_ptr<clang::CompilerInvocation>
invocationFor(llvm::ArrayRef<std::string> arguments, const std::string& file, const Dialect& dialect,
              const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>& disk,
              clang::DiagnosticConsumer& errors) {
  // The driver looks for GCC's headers from where it believes that it is.
  std::vector<const char*> words{"/usr/bin/clang"};
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  words.push_back(file.c_str());
  clang::DiagnosticOptions options;
  options.IgnoreWarnings = true;
  std::shared_ptr<clang::CompilerInvocation> invocation = clang::createInvocation(
      words, {.Diags = clang::CompilerInstance::createDiagnostics(*disk, options, &errors,
                                                                  /*ShouldOwnClient=*/false),
              .VFS = disk});
  if (!invocation) return nullptr;
  // Set here, because the driver leaves OpenMP out of CUDA's device pass.
  clang::LangOptions& language = invocation->getLangOpts();
  language.OpenMP = dialect.openMp;
  language.OpenMPUseTLS = true;
  language.OpenACC =
      dialect.openAcc == Dialect::OpenAcc::Directives || dialect.openAcc == Dialect::OpenAcc::Full;
  invocation->getFrontendOpts().SkipFunctionBodies = !dialect.libraryBodies;
  invocation->getFrontendOpts().DisableFree = false;
  invocation->getDiagnosticOpts().ShowCarets = false; // Or Clang prints its count of errors.
  invocation->getDiagnosticOpts().ErrorLimit = 0;
  return invocation;
}

} // namespace parcheck::frontend
