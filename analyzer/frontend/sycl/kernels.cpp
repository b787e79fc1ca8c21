#include "frontend/sycl/kernels.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>

namespace parcheck::frontend {
namespace {

using namespace clang;

llvm::StringRef nameOf(const NamedDecl* declaration) {
  return declaration != nullptr && declaration->getIdentifier() != nullptr ? declaration->getName() : "";
}

class Submission {
public:
  Submission(Sema& sema, const CXXMethodDecl& method)
      : sema(sema), context(sema.Context), method(method), at(method.getPointOfInstantiation()) {}

  void instantiate() {
    std::vector<QualType> arguments;
    if (nameOf(&method) == "submit")
      arguments.push_back(typeIn(method.getParent()->getDeclContext(), "handler"));
    for (const ParmVarDecl* parameter : method.parameters()) {
      const QualType type = parameter->getType().getNonReferenceType();
      const CXXRecordDecl* record = type->getAsCXXRecordDecl();
      if (record == nullptr || !sema.isCompleteType(at, type)) continue;
      if (!sema.getSourceManager().isInSystemHeader(record->getLocation()))
        call(type, arguments);
      else if (arguments.empty() && (nameOf(record) == "range" || nameOf(record) == "nd_range"))
        arguments.push_back(itemOf(*cast<ClassTemplateSpecializationDecl>(record)));
      else if (const QualType reducer = typeIn(record, "reducer_type"); !reducer.isNull())
        arguments.push_back(reducer);
    }
  }

private:
  template <class Kind> Kind* find(const DeclContext* scope, llvm::StringRef name) const {
    LookupResult found(sema, &context.Idents.get(name), at, Sema::LookupOrdinaryName);
    found.suppressDiagnostics();
    sema.LookupQualifiedName(found, const_cast<DeclContext*>(scope));
    return found.getAsSingle<Kind>();
  }

  QualType typeIn(const DeclContext* scope, llvm::StringRef name) const {
    const auto* found = find<TypeDecl>(scope, name);
    return found != nullptr ? context.getCanonicalTypeDeclType(found) : QualType();
  }

  QualType itemOf(const ClassTemplateSpecializationDecl& range) {
    auto* item =
        find<ClassTemplateDecl>(range.getDeclContext(), nameOf(&range) == "range" ? "item" : "nd_item");
    if (item == nullptr) return {};
    TemplateArgumentListInfo dimensions;
    dimensions.addArgument(sema.getTrivialTemplateArgumentLoc(range.getTemplateArgs()[0], context.IntTy, at));
    return sema.CheckTemplateIdType(ElaboratedTypeKeyword::None, TemplateName(item), at, dimensions, nullptr,
                                    false);
  }

  void call(QualType functionObject, llvm::ArrayRef<QualType> types) {
    bool generic = false;
    for (NamedDecl* member :
         functionObject->getAsCXXRecordDecl()->lookup(context.DeclarationNames.getCXXOperatorName(OO_Call))) {
      if (auto* plain = dyn_cast<CXXMethodDecl>(member)) sema.MarkFunctionReferenced(at, plain);
      generic |= isa<FunctionTemplateDecl>(member);
    }
    if (generic && llvm::none_of(types, [](QualType type) { return type.isNull(); })) {
      const auto valueOf = [&](QualType type) -> Expr* {
        return new (context) OpaqueValueExpr(at, type, VK_LValue);
      };
      llvm::SmallVector<Expr*> arguments(llvm::map_range(types, valueOf));
      // A kernel that takes other arguments stays as it is, and gets no verdict but `unknown`.
      const Sema::SFINAETrap trap(sema);
      sema.BuildCallToObjectOfClassType(nullptr, valueOf(functionObject), at, arguments, at);
    }
    sema.PerformPendingInstantiations();
  }

  Sema& sema;
  ASTContext& context;
  const CXXMethodDecl& method;
  SourceLocation at;
};

} // namespace

void instantiateKernels(Sema& sema, const std::vector<const FunctionDecl*>& instantiations) {
  for (std::size_t index = 0; index < instantiations.size(); ++index) // NOLINT(modernize-loop-convert)
    if (const auto* method = dyn_cast<CXXMethodDecl>(instantiations[index]);
        llvm::is_contained({"submit", "parallel_for", "single_task"}, nameOf(method)) &&
        llvm::is_contained({"queue", "handler"}, nameOf(method->getParent())) &&
        llvm::StringRef(method->getQualifiedNameAsString()).contains("sycl::"))
      Submission(sema, *method).instantiate();
}

} // namespace parcheck::frontend
