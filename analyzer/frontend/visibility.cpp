#include "frontend/visibility.h"

#include "frontend/shared_headers.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/Expr.h>
#include <clang/AST/TypeLoc.h>
#include <llvm/Support/Path.h>

namespace parcheck::frontend {
namespace {

using namespace clang;

/// One spelling for a header, which a precompiled header stores tidied.
std::string nameOf(FileEntryRef file) {
  llvm::SmallString<128> name = file.getName();
  llvm::sys::path::remove_dots(name, /*remove_dot_dot=*/true);
  return name.str().str();
}

class IncludeRecorder : public PPCallbacks {
public:
  IncludeRecorder(const SourceManager& sources, HeaderFacts& facts) : sources(sources), facts(facts) {}

  void InclusionDirective(SourceLocation hash, const Token& /*keyword*/, StringRef /*name*/, bool /*angled*/,
                          CharSourceRange /*range*/, OptionalFileEntryRef file, StringRef /*folder*/,
                          StringRef /*relative*/, const Module* /*module*/, bool /*imported*/,
                          SrcMgr::CharacteristicKind /*kind*/) override {
    const OptionalFileEntryRef includer = sources.getFileEntryRefForID(sources.getFileID(hash));
    if (file) facts.includes.emplace_back(includer ? nameOf(*includer) : "", nameOf(*file));
  }

private:
  const SourceManager& sources;
  HeaderFacts& facts;
};

/// Stops at the first name that only a hidden header declares.
class NameChecker : public DynamicRecursiveASTVisitor {
public:
  explicit NameChecker(Visibility& visibility) : visibility(visibility) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitDeclRefExpr(DeclRefExpr* name) override {
    // <stdlib.h> names `free` once more, where it was already; it also brings std::abs to where it was not.
    const NamedDecl* found = name->getFoundDecl();
    const bool isRepeated = found->getDeclContext()->getRedeclContext()->Equals(
        name->getDecl()->getDeclContext()->getRedeclContext());
    return isDeclared(found) || (isRepeated && isDeclared(name->getDecl()));
  }
  bool VisitMemberExpr(MemberExpr* member) override { return isDeclared(member->getMemberDecl()); }
  bool VisitTypedefTypeLoc(TypedefTypeLoc type) override { return isDeclared(type.getDecl()); }
  bool VisitUsingTypeLoc(UsingTypeLoc type) override { return isDeclared(type.getDecl()); }
  bool VisitTagTypeLoc(TagTypeLoc type) override { return isDeclared(type.getDecl()); }
  bool VisitTemplateSpecializationTypeLoc(TemplateSpecializationTypeLoc type) override {
    return isDeclared(type.getTypePtr()->getTemplateName().getAsTemplateDecl());
  }
  /// The user's own `round` must not turn into the library's.
  bool VisitDeclaratorDecl(DeclaratorDecl* decl) override {
    return !visibility.isHidden(decl->getCanonicalDecl()->getLocation());
  }

private:
  bool isDeclared(const Decl* decl) {
    if (decl == nullptr) return true;
    // A builtin is declared wherever it is first used.
    if (isa<FunctionDecl>(decl) && decl->isImplicit()) return true;
    return llvm::any_of(decl->redecls(),
                        [&](const Decl* each) { return !visibility.isHidden(each->getLocation()); });
  }

  Visibility& visibility;
};

} // namespace

std::unique_ptr<PPCallbacks> recordIncludes(const SourceManager& sources, HeaderFacts& facts) {
  return std::make_unique<IncludeRecorder>(sources, facts);
}

bool Visibility::holds(ASTContext& context) {
  NameChecker checker(*this);
  return !broken &&
         llvm::all_of(context.getTraversalScope(), [&](Decl* decl) { return checker.TraverseDecl(decl); });
}

bool Visibility::isHidden(SourceLocation location) {
  if (!sources.isLoadedSourceLocation(location)) return false;
  const FileID id = sources.getFileID(sources.getExpansionLoc(location));
  if (visible.contains(id)) return false;
  const OptionalFileEntryRef file = sources.getFileEntryRefForID(id);
  if (file && !included.contains(nameOf(*file))) return true;
  visible.insert(id);
  return false;
}

void Visibility::InclusionDirective(SourceLocation /*hash*/, const Token& /*keyword*/, StringRef /*name*/,
                                    bool /*angled*/, CharSourceRange /*range*/, OptionalFileEntryRef file,
                                    StringRef /*folder*/, StringRef /*relative*/, const Module* /*module*/,
                                    bool /*imported*/, SrcMgr::CharacteristicKind /*kind*/) {
  if (file) reveal(nameOf(*file));
}

void Visibility::reveal(StringRef header) {
  const auto shared = headers.includes.find(header);
  if (shared == headers.includes.end() || !included.insert(header).second) return;
  broken |= macrosChanged;
  for (const std::string& next : shared->second) reveal(next);
}

void Visibility::change(const Token& name) {
  const StringRef text = name.getIdentifierInfo()->getName();
  if (!headers.identifiers.contains(text) || sources.isInSystemHeader(name.getLocation())) return;
  const bool wasApplied =
      configuresLibrary(text) && !sources.getFileEntryRefForID(sources.getFileID(name.getLocation()));
  macrosChanged |= !wasApplied;
}

void Visibility::use(const Token& name, const MacroDefinition& macro) {
  if (!macro || sources.isInSystemHeader(name.getLocation())) return;
  // Several headers define NULL, and any one of them will do.
  const MacroDirective* definition = macro.getLocalDirective();
  while (definition != nullptr && isHidden(definition->getLocation())) definition = definition->getPrevious();
  broken |= definition == nullptr;
}

} // namespace parcheck::frontend
