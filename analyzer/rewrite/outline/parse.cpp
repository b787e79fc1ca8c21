// Runs Clang over a file to read its outline.
#include "frontend/invocation.h"
#include "frontend/observe.h"
#include "frontend/stalling_clauses.h"
#include "rewrite/outline/reading.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>

namespace parcheck::outline {
namespace {

using namespace clang;

class FirstError : public DiagnosticConsumer {
public:
  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic& diagnostic) override {
    if (level >= DiagnosticsEngine::Error && message.empty()) diagnostic.FormatDiagnostic(message);
  }

  llvm::SmallString<128> message;
};

class IncludeRecorder : public PPCallbacks {
public:
  explicit IncludeRecorder(Reading& reading) : reading(reading) {}

  void InclusionDirective(SourceLocation hash, const clang::Token& /*keyword*/, StringRef name,
                          bool /*angled*/, CharSourceRange nameRange, OptionalFileEntryRef /*file*/,
                          StringRef /*searchPath*/, StringRef /*relativePath*/, const Module* /*module*/,
                          bool /*imported*/, SrcMgr::CharacteristicKind kind) override {
    reading.outline.includesMpi |= name == "mpi.h" || name.ends_with("/mpi.h");
    const SourceLocation end = nameRange.getEnd();
    directive = SrcMgr::isSystem(kind) ? std::nullopt : reading.expanded({hash, end});
    if (!directive) return;
    if (end.isFileID()) directive->end = reading.sources.getFileOffset(end);
    reading.outline.includes.push_back({*directive});
  }

  void LexedFileChanged(FileID file, LexedFileChangeReason reason, SrcMgr::CharacteristicKind /*kind*/,
                        FileID /*previous*/, SourceLocation /*at*/) override {
    if (reason == LexedFileChangeReason::EnterFile && std::exchange(directive, std::nullopt))
      reading.outline.includes.back().file = reading.fileIndex(file);
  }

private:
  Reading& reading;
  std::optional<Span> directive;
};

class SkipLibraryBodies : public ASTConsumer {
  bool shouldSkipFunctionBody(Decl* function) override {
    return function->getASTContext().getSourceManager().isInSystemHeader(function->getLocation());
  }
};

class OutlineAction : public ASTFrontendAction {
public:
  OutlineAction(Outline& outline, const std::set<std::string>& entries, const FirstError& error)
      : outline(outline), entries(entries), error(error) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef /*file*/) override {
    reading.emplace(outline, compiler.getSourceManager(), compiler.getLangOpts());
    reading->fileIndex(compiler.getSourceManager().getMainFileID());
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<IncludeRecorder>(*reading));
    frontend::refuseStallingClauses(compiler.getPreprocessor());
    return std::make_unique<SkipLibraryBodies>();
  }

  void EndSourceFileAction() override {
    if (!error.message.empty()) return;
    readDeclarations(*reading, getCompilerInstance().getASTContext(), entries);
    if (outline.command.language == frontend::Language::Cuda) readCudaTokens(*reading);
  }

  Outline& outline;
  const std::set<std::string>& entries;
  const FirstError& error;
  std::optional<Reading> reading;
};

llvm::Expected<Outline> parseIn(const frontend::Command& command, const frontend::Dialect& dialect,
                                const std::set<std::string>& entries) {
  const std::vector<std::string> arguments = frontend::clangArguments(command, dialect);
  const IntrusiveRefCntPtr<llvm::vfs::FileSystem> disk = llvm::makeIntrusiveRefCnt<frontend::Observer>();
  if (const std::error_code failure = disk->setCurrentWorkingDirectory(command.directory))
    return llvm::createFileError(command.directory, failure);
  FirstError error;
  Outline outline{.command = command};
  if (auto invocation = frontend::invocationFor(arguments, command.file, dialect, disk, error)) {
    outline.command.language = dialect.language;
    CompilerInstance compiler(std::move(invocation));
    compiler.setVirtualFileSystem(disk);
    compiler.createDiagnostics(&error, false);
    OutlineAction action(outline, entries, error);
    compiler.ExecuteAction(action);
  }
  if (!error.message.empty() || outline.files.empty())
    return llvm::createStringError("the harness cannot parse " + command.file + ": " + error.message);
  for (const std::string& argument : arguments)
    if (dialect.newerStandard && argument.starts_with("-std=")) outline.command.flags.push_back(argument);
  outline.command.flags.push_back("-fopenmp-version=" + std::to_string(dialect.openMp));
  return outline;
}

} // namespace

llvm::Expected<Outline> readOutline(const frontend::Command& command, const std::set<std::string>& entries) {
  const frontend::Dialect first = frontend::firstDialect(command, "");
  llvm::Expected<Outline> outline = parseIn(command, first, entries);
  if (outline) return outline;
  std::vector<frontend::Dialect> tried{first};
  for (const frontend::Obstacle obstacle :
       {frontend::Obstacle::SourceWithKernels, frontend::Obstacle::Directive, frontend::Obstacle::Flags})
    for (const frontend::Dialect& dialect : frontend::nextDialects(command, "", first, obstacle)) {
      if (llvm::is_contained(tried, dialect)) continue;
      tried.push_back(dialect);
      if (std::optional<Outline> other = llvm::expectedToOptional(parseIn(command, dialect, entries))) {
        llvm::consumeError(outline.takeError());
        return std::move(*other);
      }
    }
  return outline;
}

} // namespace parcheck::outline
