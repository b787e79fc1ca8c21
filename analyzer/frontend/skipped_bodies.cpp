#include "frontend/skipped_bodies.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtOpenACC.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/SetVector.h>

namespace parcheck::frontend {
namespace {

using namespace clang;

bool isUsers(const Decl& decl) {
  return decl.getLocation().isValid() &&
         !decl.getASTContext().getSourceManager().isInSystemHeader(decl.getLocation());
}

bool awaitsInstantiation(const Decl& decl) {
  const FunctionDecl* function = decl.getAsFunction();
  return function != nullptr && (function->isTemplated() || !function->isDefined());
}

/// Each question is whether the thing leads to parallel code. What was seen before did not, or the search
/// would have ended.
class Search {
public:
  explicit Search(bool forwardsArguments) : forwardsArguments(forwardsArguments) {}

  bool throughArguments(llvm::ArrayRef<TemplateArgument> arguments) {
    return llvm::any_of(arguments, [&](const TemplateArgument& argument) {
      if (argument.getKind() == TemplateArgument::Pack) return throughArguments(argument.pack_elements());
      return argument.getKind() == TemplateArgument::Type && throughType(argument.getAsType());
    });
  }

  bool throughRecord(const CXXRecordDecl* record) {
    if (record == nullptr || !seen.insert(record).second) return false;
    if (const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(record)) {
      if (throughArguments(instance->getTemplateArgs().asArray())) return true;
      // The library may be the first to need the class complete.
      if (!instance->hasDefinition())
        return throughRecord(instance->getSpecializedTemplate()->getTemplatedDecl());
    }
    if (throughRecord(dyn_cast<CXXRecordDecl>(record->getDeclContext()))) return true;
    if (!isUsers(*record) || !record->hasDefinition()) return false;
    records.push_back(record->getDefinition());
    return llvm::any_of(record->getDefinition()->decls(),
                        [&](const Decl* member) { return throughMember(*member); });
  }

  /// `item.run()` on a template parameter may be the member of any class that the library was given.
  bool throughDependentMembers() {
    // Following a member can add names.
    for (std::size_t i = 0; i < memberNames.size(); ++i) // NOLINT(modernize-loop-convert)
      for (const CXXRecordDecl* record : records)
        for (const NamedDecl* member : record->lookup(memberNames[i]))
          if (awaitsInstantiation(*member) && throughFunction(member)) return true;
    return false;
  }

private:
  bool throughType(QualType type) {
    const Type* inner = type.getNonReferenceType().getTypePtr();
    while (inner->isPointerType() || inner->isArrayType()) inner = inner->getPointeeOrArrayElementType();
    return throughRecord(inner->getAsCXXRecordDecl());
  }

  /// A library knows none of the user's names: it calls operators and special members, and other constructors
  /// only with arguments that it forwards, as `make_unique` does.
  bool throughMember(const Decl& member) {
    const FunctionDecl* function = member.getAsFunction();
    const auto* constructor = dyn_cast_if_present<CXXConstructorDecl>(function);
    if (constructor != nullptr && !forwardsArguments && !constructor->isDefaultConstructor() &&
        !constructor->isCopyOrMoveConstructor())
      return false;
    if (function == nullptr || function->getDeclName().isIdentifier()) return false;
    return awaitsInstantiation(member) && throughFunction(&member);
  }

  bool throughFunction(const Decl* decl) {
    if (const auto* generic = dyn_cast<FunctionTemplateDecl>(decl))
      while ((generic = generic->getInstantiatedFromMemberTemplate()) != nullptr) decl = generic;
    const FunctionDecl* function = decl->getAsFunction();
    if (function == nullptr || !isUsers(*function)) return false;
    if (const FunctionDecl* pattern = function->getTemplateInstantiationPattern()) function = pattern;
    return seen.insert(function).second && throughCode(function->getBody());
  }

  bool throughCode(const Stmt* code) {
    if (code == nullptr) return false;
    if (isa<OMPExecutableDirective, CUDAKernelCallExpr, OpenACCConstructStmt>(code)) return true;
    const auto through = [&](const Decl* decl) { return throughFunction(decl); };
    if (const auto* name = dyn_cast<DeclRefExpr>(code); name != nullptr && through(name->getDecl()))
      return true;
    if (const auto* member = dyn_cast<MemberExpr>(code);
        member != nullptr && through(member->getMemberDecl()))
      return true;
    if (const auto* set = dyn_cast<OverloadExpr>(code); set != nullptr && llvm::any_of(set->decls(), through))
      return true;
    if (const auto* member = dyn_cast<CXXDependentScopeMemberExpr>(code))
      memberNames.insert(member->getMember());
    return llvm::any_of(code->children(), [&](const Stmt* child) { return throughCode(child); });
  }

  bool forwardsArguments;
  llvm::DenseSet<const Decl*> seen;
  std::vector<const CXXRecordDecl*> records;
  llvm::SetVector<DeclarationName> memberNames;
};

} // namespace

void skipBodiesOfContainers(Decl& declaration) {
  auto* method = dyn_cast_if_present<CXXMethodDecl>(declaration.getAsFunction());
  // A constant cannot hold what must be freed, so only a rare computation at compile time needs these.
  if (method != nullptr && method->isTemplated() && method->isConstexpr() && !method->isStatic() &&
      method->doesThisDeclarationHaveABody() && !method->isDefaulted() &&
      method->getParent()->hasUserDeclaredDestructor() &&
      method->getReturnType()->getContainedAutoType() == nullptr &&
      method->getParent()->lookup(&method->getASTContext().Idents.get("allocator_type")).isSingleResult()) {
    method->setBody(nullptr);
    method->setHasSkippedBody();
  }
  const auto* pattern = dyn_cast<ClassTemplateDecl>(&declaration);
  if (Decl* scope = pattern != nullptr ? pattern->getTemplatedDecl() : &declaration;
      isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(scope))
    for (Decl* member : cast<DeclContext>(scope)->noload_decls()) skipBodiesOfContainers(*member);
}

void instantiate(Sema& sema, Decl& instance) {
  if (auto* function = dyn_cast<FunctionDecl>(&instance))
    sema.MarkFunctionReferenced(instance.getLocation(), function);
  else
    sema.isCompleteType(instance.getLocation(), sema.Context.getCanonicalTagType(cast<TagDecl>(&instance)));
  sema.PerformPendingInstantiations();
}

bool mayHideParallelCode(llvm::ArrayRef<const FunctionDecl*> instantiations) {
  Search plain(false);
  Search forwarding(true);
  const bool found = llvm::any_of(instantiations, [&](const FunctionDecl* function) {
    const FunctionDecl* pattern = function->getTemplateInstantiationPattern();
    if (pattern == nullptr || !pattern->hasSkippedBody()) return false;
    const bool isVariadic =
        llvm::any_of(pattern->parameters(), [](const ParmVarDecl* p) { return p->isParameterPack(); });
    Search& search = isVariadic ? forwarding : plain;
    const TemplateArgumentList* arguments = function->getTemplateSpecializationArgs();
    return (arguments != nullptr && search.throughArguments(arguments->asArray())) ||
           search.throughRecord(dyn_cast<CXXRecordDecl>(function->getDeclContext()));
  });
  return found || plain.throughDependentMembers() || forwarding.throughDependentMembers();
}

} // namespace parcheck::frontend
