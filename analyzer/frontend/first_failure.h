// Receives Clang's diagnostics, and keeps the first thing that stops a parse.
#pragma once

#include "frontend/parse.h"

#include <clang/Basic/DiagnosticOptions.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>

#include <functional>
#include <optional>

namespace parcheck::frontend {

class FirstFailure : public clang::DiagnosticConsumer {
public:
  explicit FirstFailure(const Dialect& dialect);

  void BeginSourceFile(const clang::LangOptions& language, const clang::Preprocessor* preprocessor) override {
    printer.BeginSourceFile(language, preprocessor);
  }
  void EndSourceFile() override { printer.EndSourceFile(); }
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override;

  void stop(Obstacle obstacle) {
    if (!failure) failure = Failure{obstacle};
  }
  void restate(Obstacle obstacle) { failure = Failure{obstacle}; }
  bool failed() const { return failure.has_value(); }
  Failure take();

  /// Whether Clang is in the middle of a function's body.
  std::function<bool()> isInFunction;

private:
  bool isExcused(const clang::Diagnostic& diagnostic) const;

  const Dialect& dialect;
  clang::DiagnosticOptions options;
  std::string details;
  llvm::raw_string_ostream out;
  clang::TextDiagnosticPrinter printer;
  std::optional<Failure> failure;
  unsigned notesWanted = 0;
};

} // namespace parcheck::frontend
