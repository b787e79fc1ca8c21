#include "frontend/marked_shared.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>

namespace parcheck::frontend {
namespace {

class Sharer : public clang::DynamicRecursiveASTVisitor {
public:
  Sharer() { ShouldVisitTemplateInstantiations = true; }

  bool VisitVarDecl(clang::VarDecl* variable) override {
    const auto* mark = variable->getAttr<clang::AnnotateAttr>();
    if (mark == nullptr || mark->getAnnotation() != "parcheck.shared") return true;
    variable->addAttr(clang::CUDASharedAttr::CreateImplicit(variable->getASTContext()));
    if (variable->hasLocalStorage()) variable->setStorageClass(clang::SC_Static);
    variable->setInit(nullptr);
    return true;
  }
};

} // namespace

void shareMarkedVariables(clang::ASTContext& context) { Sharer().TraverseAST(context); }

} // namespace parcheck::frontend
