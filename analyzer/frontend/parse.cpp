#include "frontend/parse.h"

#include "frontend/first_failure.h"
#include "frontend/invocation.h"
#include "frontend/load.h"
#include "frontend/marked_shared.h"
#include "frontend/shared_headers.h"
#include "frontend/skipped_bodies.h"
#include "frontend/stalling_clauses.h"
#include "frontend/sycl/kernels.h"
#include "frontend/visibility.h"
#include "ir/archive.h"
#include "lower/lower.h"

#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/Sema.h>
#include <clang/Serialization/ASTReader.h>
#include <clang/Serialization/ASTWriter.h>

namespace parcheck::frontend {
namespace {

using namespace clang;

/// Notices parallel code that the dialect would pass over in silence.
class UnreadCode : public PPCallbacks {
public:
  UnreadCode(const SourceManager& sources, const Dialect& dialect, FirstFailure& failure)
      : sources(sources), dialect(dialect), failure(failure) {}

  /// CUDA's headers define __global__ away for a host compiler.
  void MacroExpands(const Token& name, const MacroDefinition& macro, SourceRange /*range*/,
                    const MacroArgs* /*arguments*/) override {
    if (dialect.language == Language::Cxx && name.getIdentifierInfo()->isStr("__global__") &&
        !sources.isInSystemHeader(name.getLocation()) &&
        sources.isInSystemHeader(macro.getMacroInfo()->getDefinitionLoc()))
      failure.stop(Obstacle::Cuda);
  }

  void PragmaDirective(SourceLocation location, PragmaIntroducerKind /*introducer*/) override {
    if (dialect.openAcc != Dialect::OpenAcc::Unseen || sources.isInSystemHeader(location)) return;
    const auto [file, offset] = sources.getDecomposedSpellingLoc(location);
    StringRef text = sources.getBufferData(file).substr(offset).ltrim("# \t");
    if (!text.consume_front("pragma") && !text.consume_front("_Pragma")) return;
    text = text.ltrim("(\" \t");
    if (text.take_while(llvm::isAlnum) == "acc") failure.stop(Obstacle::OpenAcc);
  }

private:
  const SourceManager& sources;
  const Dialect& dialect;
  FirstFailure& failure;
};

/// Skips the bodies of library functions, and ends the parse at its first failure.
class Steering : public ASTConsumer {
public:
  Steering(CompilerInstance& compiler, FirstFailure& failure) : compiler(compiler), failure(failure) {}

  bool shouldSkipFunctionBody(Decl* function) override {
    return compiler.getSourceManager().isInSystemHeader(function->getLocation());
  }
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl* declaration : group) {
      if (const auto* function = dyn_cast<FunctionDecl>(declaration);
          function != nullptr && function->isConstexpr() && function->hasSkippedBody())
        instantiations.push_back(function);
      else if (compiler.getFrontendOpts().SkipFunctionBodies && compiler.getLangOpts().CPlusPlus20 &&
               isa<NamespaceDecl>(declaration) && shouldSkipFunctionBody(declaration))
        skipBodiesOfContainers(*declaration);
    }
    return !failure.failed();
  }
  void HandleCXXImplicitFunctionInstantiation(FunctionDecl* function) override {
    instantiations.push_back(function);
  }
  void HandleTranslationUnit(ASTContext& /*context*/) override {
    if (!failure.failed()) instantiateKernels(compiler.getSema(), instantiations);
    if (!failure.failed() && mayHideParallelCode(instantiations)) failure.stop(Obstacle::LibraryBodies);
  }

private:
  CompilerInstance& compiler;
  FirstFailure& failure;
  std::vector<const FunctionDecl*> instantiations;
};

/// The top-level declarations that this parse has made, less the libraries'.
std::vector<Decl*> usersDeclarations(const ASTContext& context) {
  std::vector<Decl*> found;
  llvm::copy_if(context.getTranslationUnitDecl()->noload_decls(), std::back_inserter(found),
                [&](const Decl* decl) {
                  return !decl->isFromASTFile() && decl->getLocation().isValid() &&
                         !context.getSourceManager().isInSystemHeader(decl->getLocation());
                });
  return found;
}

class Action : public ASTFrontendAction {
public:
  Action(const ParseInput& input, FirstFailure& failure) : input(input), failure(failure) {}

  std::string output;

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef /*file*/) override {
    Preprocessor& preprocessor = compiler.getPreprocessor();
    preprocessor.addPPCallbacks(
        std::make_unique<UnreadCode>(compiler.getSourceManager(), input.dialect, failure));
    refuseStallingClauses(preprocessor);
    preprocessor.setSkipMainFilePreamble(input.skippedBytes, /*StartOfLine=*/false);
    return std::make_unique<Steering>(compiler, failure);
  }

  const ParseInput& input;
  FirstFailure& failure;
};

class LowerAction : public Action {
public:
  using Action::Action;

private:
  bool BeginSourceFileAction(CompilerInstance& compiler) override {
    if (input.shared != nullptr) {
      auto callbacks = std::make_unique<Visibility>(compiler.getSourceManager(), *input.shared);
      visibility = callbacks.get();
      compiler.getPreprocessor().addPPCallbacks(std::move(callbacks));
    }
    return Action::BeginSourceFileAction(compiler);
  }

  void EndSourceFileAction() override {
    if (failure.failed()) return;
    CompilerInstance& compiler = getCompilerInstance();
    scopeToUser(compiler);
    if (visibility != nullptr && !visibility->holds(compiler.getASTContext()))
      return failure.stop(Obstacle::HiddenHeader);
    if (input.dialect.markedShared) shareMarkedVariables(compiler.getASTContext());
    auto unit = std::make_unique<ir::Unit>(lower::lowerUnit(compiler.getASTContext(), [&](Decl& instance) {
      if (!input.dialect.libraryBodies && !failure.failed()) instantiate(compiler.getSema(), instance);
    }));
    // The library itself may never ask for the instance that failed.
    if (failure.failed()) return failure.restate(Obstacle::LibraryBodies);
    output = ir::archive(StoredUnit{unit->files, ir::serialize(*unit)});
    llvm::BuryPointer(std::move(unit)); // The worker ends next.
    compiler.getFrontendOpts().DisableFree = true;
  }

  /// Leaves the libraries out of the traversal scope.
  void scopeToUser(CompilerInstance& compiler) const {
    std::vector<Decl*> scope;
    for (const Precompiled& header : input.chain) {
      ASTReader& reader = *compiler.getASTReader();
      serialization::ModuleFile& file = *reader.getModuleManager().lookupByFileName(header.name);
      for (const std::uint64_t number : header.usersDeclarations)
        scope.push_back(reader.GetLocalDecl(file, LocalDeclID::get(reader, file, number)));
    }
    llvm::append_range(scope, usersDeclarations(compiler.getASTContext()));
    compiler.getASTContext().setTraversalScope(scope);
  }

  Visibility* visibility = nullptr;
};

class Generator : public PCHGenerator {
public:
  using PCHGenerator::getWriter;
  using PCHGenerator::PCHGenerator;
};

class PrecompileAction : public Action {
public:
  PrecompileAction(const ParseInput& input, FirstFailure& failure, HeaderFacts* facts)
      : Action(input, failure), facts(facts) {}

private:
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef file) override {
    if (facts != nullptr)
      compiler.getPreprocessor().addPPCallbacks(recordIncludes(compiler.getSourceManager(), *facts));
    std::vector<std::unique_ptr<ASTConsumer>> consumers;
    consumers.push_back(Action::CreateASTConsumer(compiler, file));
    auto generator = std::make_unique<Generator>(
        compiler.getPreprocessor(), compiler.getModuleCache(), "", "", buffer, compiler.getCodeGenOpts(),
        ArrayRef<std::shared_ptr<ModuleFileExtension>>(), /*AllowASTWithErrors=*/true,
        /*IncludeTimestamps=*/false);
    writer = &generator->getWriter();
    consumers.push_back(std::move(generator));
    return std::make_unique<MultiplexConsumer>(std::move(consumers));
  }

  void EndSourceFileAction() override {
    if (!buffer->IsComplete) return;
    std::vector<std::uint64_t> numbers;
    for (const Decl* decl : usersDeclarations(getCompilerInstance().getASTContext()))
      numbers.push_back(writer->getDeclID(decl).getRawValue());
    output = Precompiled::pack(numbers, {buffer->Data.data(), buffer->Data.size()});
    if (facts == nullptr) return;
    for (const auto& [name, identifier] : getCompilerInstance().getPreprocessor().getIdentifierTable())
      if (configuresLibrary(name) || identifier->hadMacroDefinition() ||
          identifier->getFETokenInfo() != nullptr)
        facts->identifiers.push_back(name.str());
  }

  HeaderFacts* facts;
  ASTWriter* writer = nullptr;
  std::shared_ptr<PCHBuffer> buffer = std::make_shared<PCHBuffer>();
};

std::vector<Precompiled> headersOf(const ParseInput& input) {
  return input.shared == nullptr ? input.chain : std::vector{Precompiled("shared", input.shared->bytes())};
}

void configure(CompilerInvocation& invocation, const ParseInput& input) {
  PreprocessorOptions& preprocessor = invocation.getPreprocessorOpts();
  preprocessor.SourceDateEpoch = 0; // __DATE__ and __TIME__ would make two parses differ.
  for (const auto& [path, text] : input.texts)
    preprocessor.addRemappedFile(path, llvm::MemoryBuffer::getMemBuffer(text, path).release());
  if (headersOf(input).empty()) return;
  // The cache has checked contents, where Clang would check times.
  preprocessor.ImplicitPCHInclude = headersOf(input).back().name;
  preprocessor.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
  preprocessor.AllowPCHWithCompilerErrors = true; // Only excused ones get this far.
  preprocessor.UsePredefines = false;
  // A chain holds the command's macros and forced includes already.
  if (input.chain.empty()) return;
  preprocessor.Macros.clear();
  preprocessor.Includes.clear();
  preprocessor.MacroIncludes.clear();
}

template <class ActionType, class... Extra> Parsed run(const ParseInput& input, Extra... extra) {
  FirstFailure failure(input.dialect);
  std::shared_ptr<CompilerInvocation> invocation =
      invocationFor(input.arguments, input.file, input.dialect, input.disk, failure);
  if (!invocation || failure.failed()) return failure.take();
  configure(*invocation, input);

  auto compiler = std::make_unique<CompilerInstance>(std::move(invocation));
  compiler->setVirtualFileSystem(withHeaders(input.disk, headersOf(input)));
  compiler->createDiagnostics(&failure, /*ShouldOwnClient=*/false);
  failure.isInFunction = [instance = compiler.get()] {
    return instance->getSema().CurContext->isFunctionOrMethod();
  };
  ActionType action(input, failure, extra...);
  compiler->ExecuteAction(action);
  if (failure.failed() || action.output.empty()) return failure.take();
  if (compiler->getFrontendOpts().DisableFree) llvm::BuryPointer(std::move(compiler));
  return std::move(action.output);
}

} // namespace

Parsed parse(const ParseInput& input) { return run<LowerAction>(input); }

Parsed precompile(const ParseInput& input, HeaderFacts* facts) { return run<PrecompileAction>(input, facts); }

} // namespace parcheck::frontend
