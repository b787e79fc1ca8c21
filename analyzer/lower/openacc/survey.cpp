#include "lower/openacc/survey.h"

#include "lower/sharing.h"

#include <clang/AST/Attr.h>
#include <llvm/Support/SaveAndRestore.h>

namespace parcheck::lower::openacc {

using namespace clang;
using Use = Scalar::Use;

namespace {

bool isGangRoutine(const FunctionDecl* function) {
  return function && llvm::any_of(function->redecls(), [](const FunctionDecl* declaration) {
           const auto* routine = declaration->getAttr<OpenACCRoutineDeclAttr>();
           return routine && llvm::any_of(routine->Clauses, llvm::IsaPred<OpenACCGangClause>);
         });
}

/// Visits in the order of evaluation, so that a variable's first use says whether its old value matters.
class Surveyor {
public:
  void visit(const Stmt* code) {
    if (!code || isa<UnaryExprOrTypeTraitExpr>(code)) return;
    if (const auto* loop = dyn_cast<OpenACCLoopConstruct>(code)) return directive(loop);
    if (const auto* name = dyn_cast<DeclRefExpr>(code)) return static_cast<void>(use(name, Use::Read, false));
    if (const auto* declarations = dyn_cast<DeclStmt>(code)) inner_.insert_range(declarations->decls());
    if (const auto* binary = dyn_cast<BinaryOperator>(code); binary && binary->isAssignmentOp()) {
      visit(binary->getRHS());
      return change(binary->getLHS(), binary->isCompoundAssignmentOp() ? Use::Read : Use::Assigned);
    }
    if (const auto* unary = dyn_cast<UnaryOperator>(code);
        unary && (unary->isIncrementDecrementOp() || unary->getOpcode() == UO_AddrOf))
      return change(unary->getSubExpr(), unary->isIncrementDecrementOp() ? Use::Read : Use::Lent);
    if (const auto* call = dyn_cast<CallExpr>(code)) noteCall(call);
    if (const auto* loop = dyn_cast<ForStmt>(code)) return forLoop(loop);
    result.plainLoop |= isa<CXXForRangeStmt, WhileStmt>(code);
    for (const Stmt* child : code->children()) visit(child);
  }

  Survey result;

private:
  Scalar* use(const Expr* expression, Use how, bool writes) {
    const auto* name = dyn_cast<DeclRefExpr>(expression->IgnoreParens());
    const auto* variable = name ? dyn_cast<VarDecl>(name->getDecl()->getCanonicalDecl()) : nullptr;
    if (variable) result.inGangRoutine |= isGangRoutine(dyn_cast<FunctionDecl>(variable->getDeclContext()));
    if (!variable || inner_.contains(variable) || variable->getType().isConstQualified() ||
        !(variable->getType()->isScalarType() || variable->getType()->isTemplateTypeParmType()))
      return nullptr;
    Scalar& scalar = result.scalars.try_emplace(variable, Scalar{name, how}).first->second;
    scalar.written |= writes;
    return &scalar;
  }

  void change(const Expr* target, Use how) {
    if (!use(target, how, true)) visit(target);
  }

  void noteCall(const CallExpr* call) {
    // An argument that is still the variable itself is bound to a reference that is not const.
    for (const Expr* argument : call->arguments())
      if (!call->isTypeDependent()) use(argument, Use::Lent, true);
    result.gangLoop |= isGangRoutine(call->getDirectCallee());
  }

  void forLoop(const ForStmt* loop) {
    result.plainLoop = true;
    visit(loop->getInit());
    if (const Expr* counter = counterOf(loop))
      if (Scalar* scalar = use(counter, Use::Assigned, true)) scalar->counts = true;
    for (const Stmt* part : {static_cast<const Stmt*>(loop->getCond()), loop->getBody(),
                             static_cast<const Stmt*>(loop->getInc())})
      visit(part);
  }

  void directive(const OpenACCLoopConstruct* loop) {
    const bool parallel = !has<OpenACCSeqClause, OpenACCAutoClause>(loop);
    const bool free = parallel && !inParallelLoop_ &&
                      !has<OpenACCGangClause, OpenACCWorkerClause, OpenACCVectorClause>(loop);
    result.loopDirective = true;
    result.parallelLoop |= parallel;
    result.gangLoop |= parallel && has<OpenACCGangClause>(loop);
    result.freeLoop |= free;
    for (const auto* clause : clausesOf<OpenACCReductionClause>(loop))
      for (const Expr* item : clause->getVarList())
        if (Scalar* scalar = use(item, Use::Read, true))
          scalar->reducedByGangs |=
              free || has<OpenACCGangClause>(loop) || (has<OpenACCAutoClause>(loop) && !inParallelLoop_);
    const llvm::SaveAndRestore outerVariables(inner_);
    const llvm::SaveAndRestore outerLevel(inParallelLoop_, inParallelLoop_ || parallel);
    for (const auto* clause : clausesOf<OpenACCPrivateClause>(loop))
      for (const Expr* item : clause->getVarList()) inner_.insert(SharingClauses::declarationOf(item));
    visit(loop->getLoop());
  }

  llvm::DenseSet<const Decl*> inner_; ///< Variables that are the body's own.
  bool inParallelLoop_ = false;
};

} // namespace

Survey survey(const Stmt* body) {
  Surveyor surveyor;
  surveyor.visit(body);
  return std::move(surveyor.result);
}

} // namespace parcheck::lower::openacc
