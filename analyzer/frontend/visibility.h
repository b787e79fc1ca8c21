// Shared headers put more in scope than a file includes. This notices where that could change its meaning.
#pragma once

#include "frontend/parse.h"

#include <clang/Lex/MacroInfo.h>
#include <clang/Lex/PPCallbacks.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringSet.h>

#include <memory>

namespace clang {
class ASTContext;
}

namespace parcheck::frontend {

/// Notes, while the shared headers are precompiled, which of them includes which.
std::unique_ptr<clang::PPCallbacks> recordIncludes(const clang::SourceManager& sources, HeaderFacts& facts);

/// Follows which of the shared headers a file really includes. The others are hidden.
class Visibility : public clang::PPCallbacks {
public:
  Visibility(const clang::SourceManager& sources, const SharedHeaders& headers)
      : sources(sources), headers(headers) {
    reveal(""); // The forced includes.
  }

  /// Whether the code in the traversal scope names nothing hidden, and defined no macro that a later header
  /// would have seen.
  bool holds(clang::ASTContext& context);
  bool isHidden(clang::SourceLocation location);

  void InclusionDirective(clang::SourceLocation hash, const clang::Token& keyword, llvm::StringRef name,
                          bool angled, clang::CharSourceRange range, clang::OptionalFileEntryRef file,
                          llvm::StringRef folder, llvm::StringRef relative, const clang::Module* module,
                          bool imported, clang::SrcMgr::CharacteristicKind kind) override;
  void MacroDefined(const clang::Token& name, const clang::MacroDirective* /*macro*/) override {
    change(name);
  }
  void MacroUndefined(const clang::Token& name, const clang::MacroDefinition& macro,
                      const clang::MacroDirective* /*undefinition*/) override {
    if (macro) change(name);
  }
  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& macro,
                    clang::SourceRange /*range*/, const clang::MacroArgs* /*arguments*/) override {
    use(name, macro);
  }
  void Defined(const clang::Token& name, const clang::MacroDefinition& macro,
               clang::SourceRange /*range*/) override {
    use(name, macro);
  }
  void Ifdef(clang::SourceLocation /*at*/, const clang::Token& name,
             const clang::MacroDefinition& macro) override {
    use(name, macro);
  }
  void Ifndef(clang::SourceLocation /*at*/, const clang::Token& name,
              const clang::MacroDefinition& macro) override {
    use(name, macro);
  }

private:
  void reveal(llvm::StringRef header);
  void change(const clang::Token& name);
  void use(const clang::Token& name, const clang::MacroDefinition& macro);

  const clang::SourceManager& sources;
  const SharedHeaders& headers;
  llvm::StringSet<> included;
  llvm::DenseSet<clang::FileID> visible; ///< Remembers answers; a header never becomes hidden again.
  bool macrosChanged = false;
  bool broken = false;
};

} // namespace parcheck::frontend
