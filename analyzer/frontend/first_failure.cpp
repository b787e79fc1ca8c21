#include "frontend/first_failure.h"

#include "frontend/scan.h"

#include <clang/Basic/Cuda.h>
#include <clang/Basic/DiagnosticAST.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>

namespace parcheck::frontend {
namespace {

using namespace clang;

constexpr unsigned maxNotes = 4;

/// Whether the location is on a #pragma line, or in the text of a _Pragma.
bool isInPragma(const SourceManager& sources, SourceLocation location) {
  if (sources.isWrittenInScratchSpace(sources.getSpellingLoc(location))) return true;
  const auto [file, offset] = sources.getDecomposedExpansionLoc(location);
  StringRef before = sources.getBufferData(file).take_front(offset);
  while (true) {
    const std::size_t lineStart = before.rfind('\n') + 1;
    if (before.substr(lineStart).contains("pragma")) return true;
    before = before.take_front(lineStart).rtrim();
    if (!before.ends_with("\\")) return false;
  }
}

Obstacle classify(const Diagnostic& diagnostic) {
  const SourceLocation location = diagnostic.getLocation();
  if (location.isInvalid()) return Obstacle::Flags;
  if (diagnostic.getID() == diag::err_pp_file_not_found) return Obstacle::MissingHeader;
  if (diagnostic.getID() == diag::err_shared_var_init) return Obstacle::SharedConstructor;
  const SourceManager& sources = diagnostic.getSourceManager();
  if (isInPragma(sources, location)) return Obstacle::Directive;
  const StringRef text = sources.getBufferData(sources.getDecomposedExpansionLoc(location).first);
  return mentionsCuda(text) ? Obstacle::SourceWithKernels : Obstacle::Source;
}

Failure describe(const Diagnostic& diagnostic) {
  llvm::SmallString<128> text;
  diagnostic.FormatDiagnostic(text);
  Failure result{classify(diagnostic), text.str().str()};
  if (result.obstacle == Obstacle::Flags) return result;
  const SourceManager& sources = diagnostic.getSourceManager();
  for (SourceLocation at = sources.getExpansionLoc(diagnostic.getLocation()); at.isValid();
       at = sources.getIncludeLoc(sources.getFileID(at))) {
    // A forced include comes before all of the main file.
    result.position.insert(result.position.begin(),
                           sources.isWrittenInBuiltinFile(at) ? 0 : sources.getFileOffset(at));
  }
  return result;
}

} // namespace

FirstFailure::FirstFailure(const Dialect& dialect) : dialect(dialect), out(details), printer(out, options) {
  options.ShowLocation = options.ShowLine = options.ShowColumn = options.ShowCarets = options.ShowLevel =
      true;
  options.TemplateBacktraceLimit = options.MacroBacktraceLimit = maxNotes;
}

void FirstFailure::HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic& diagnostic) {
  if (level == DiagnosticsEngine::Note && notesWanted > 0) {
    --notesWanted;
    printer.HandleDiagnostic(level, diagnostic);
  } else if (level >= DiagnosticsEngine::Error) {
    notesWanted = 0;
    if (failure || isExcused(diagnostic)) return;
    failure = describe(diagnostic);
    notesWanted = maxNotes;
    printer.HandleDiagnostic(DiagnosticsEngine::Error, diagnostic);
  }
}

/// What nvcc accepts and Clang does not. An error may be excused only where Clang builds the code all the
/// same.
bool FirstFailure::isExcused(const Diagnostic& diagnostic) const {
  if (dialect.language != Language::Cuda) return false;
  // PTX's registers, as in %laneid, with the % not doubled.
  if (diagnostic.getID() == diag::err_asm_invalid_escape) return true;
  if (diagnostic.getID() != diag::err_ref_bad_target) return false;
  // Clang takes a marked `extern` array for the host's.
  const bool namesVariable = diagnostic.getRawArg(1) == 1;
  if (namesVariable) return dialect.markedShared;
  // Inside the body Clang drops the call that it complains of; afterwards it only complains.
  return static_cast<CUDAFunctionTarget>(diagnostic.getRawArg(3)) == CUDAFunctionTarget::HostDevice &&
         !isInFunction();
}

Failure FirstFailure::take() {
  Failure result = failure.value_or(Failure{Obstacle::Flags, "Clang cannot run its command"});
  if (!result.position.empty()) result.message += "\n" + StringRef(details).rtrim().str();
  return result;
}

} // namespace parcheck::frontend
