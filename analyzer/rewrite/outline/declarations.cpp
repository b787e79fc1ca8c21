// Walks the user's declarations for symbols, directives, kernels and their accesses.
#include "rewrite/outline/reading.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/SaveAndRestore.h>

namespace parcheck::outline {
namespace {

using namespace clang;

/// Where a statement's text ends. A directive's own range stops with its line.
SourceLocation endOf(const Stmt* statement) {
  if (const auto* directive = dyn_cast<OMPExecutableDirective>(statement))
    return directive->hasAssociatedStmt() && !directive->isStandaloneDirective()
               ? endOf(directive->getRawStmt())
               : directive->getEndLoc();
  if (const auto* loop = dyn_cast<ForStmt>(statement)) return endOf(loop->getBody());
  if (const auto* loop = dyn_cast<WhileStmt>(statement)) return endOf(loop->getBody());
  if (const auto* branch = dyn_cast<IfStmt>(statement))
    return endOf(branch->getElse() != nullptr ? branch->getElse() : branch->getThen());
  return statement->getEndLoc();
}

const Stmt* bodyOf(const OMPExecutableDirective& directive) {
  if (!directive.hasAssociatedStmt() || directive.isStandaloneDirective()) return nullptr;
  const auto* loops = dyn_cast<OMPLoopDirective>(&directive);
  return loops != nullptr ? loops->getBody() : directive.getRawStmt();
}

std::string qualifiedName(const NamedDecl& declaration) {
  PrintingPolicy policy = declaration.getASTContext().getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  std::string name;
  llvm::raw_string_ostream out(name);
  declaration.printQualifiedName(out, policy);
  return name;
}

std::string symbolOf(const FunctionDecl& function) {
  if (function.isExternC()) return function.getNameAsString();
  std::string symbol = qualifiedName(function) + "(";
  for (const ParmVarDecl* parameter : function.parameters())
    symbol += parameter->getType().getCanonicalType().getUnqualifiedType().getAsString() + ",";
  return symbol;
}

bool isOnDevice(const Decl& declaration) {
  return declaration.hasAttr<CUDADeviceAttr>() || declaration.hasAttr<CUDAGlobalAttr>() ||
         declaration.hasAttr<CUDASharedAttr>() || declaration.hasAttr<CUDAConstantAttr>();
}

/// Whether the expression names memory that other threads could reach.
bool isMemory(const Expr* expression) {
  expression = expression->IgnoreParenImpCasts();
  if (const auto* member = dyn_cast<MemberExpr>(expression)) {
    const auto* field = dyn_cast<FieldDecl>(member->getMemberDecl());
    return field != nullptr && !field->isBitField() && (member->isArrow() || isMemory(member->getBase()));
  }
  if (const auto* unary = dyn_cast<UnaryOperator>(expression)) return unary->getOpcode() == UO_Deref;
  if (const auto* name = dyn_cast<DeclRefExpr>(expression))
    return isa<VarDecl>(name->getDecl()) && isOnDevice(*name->getDecl()) &&
           !name->getType().isConstQualified();
  return isa<ArraySubscriptExpr>(expression);
}

class Reader : public DynamicRecursiveASTVisitor {
public:
  Reader(Reading& reading, const std::set<std::string>& entries)
      : reading(reading), outline(reading.outline), entries(entries) {}

  bool TraverseDecl(Decl* declaration) override {
    if (declaration == nullptr || reading.sources.isInSystemHeader(declaration->getLocation())) return true;
    const llvm::SaveAndRestore inside(onDevice,
                                      isa<FunctionDecl>(declaration) ? isOnDevice(*declaration) : onDevice);
    return DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitFunctionDecl(FunctionDecl* function) override {
    const auto* method = dyn_cast<CXXMethodDecl>(function);
    if (!function->isDefined() && (function->isReferenced() || (method != nullptr && method->isVirtual())))
      outline.needed.insert(symbolOf(*function));
    if (!function->doesThisDeclarationHaveABody()) return true;
    outline.hasMain |= function->isMain();
    if (function->isExternallyVisible()) outline.defined.insert(symbolOf(*function));
    if (function->hasAttr<CUDAGlobalAttr>()) addKernel(*function);
    for (const std::string& entry : entries)
      if (isNamed(*function, entry) && outline.signature(entry) == nullptr) {
        outline.signatures.push_back(readSignature(*function));
        outline.signatures.back().entry = entry;
      }
    return true;
  }

  bool VisitVarDecl(VarDecl* variable) override {
    if (variable->hasAttr<CUDASharedAttr>()) {
      addShared(*variable);
      return true;
    }
    if (!variable->hasGlobalStorage() || variable->isStaticLocal()) return true;
    const bool isDefinition = variable->isThisDeclarationADefinition() != VarDecl::DeclarationOnly;
    if (isDefinition && variable->isExternallyVisible()) outline.defined.insert(qualifiedName(*variable));
    if (variable->hasDefinition() == VarDecl::DeclarationOnly && variable->isReferenced())
      outline.needed.insert(qualifiedName(*variable));
    if (isDefinition && isOnDevice(*variable) && !variable->isTemplated() &&
        !variable->isStaticDataMember() && !variable->getType().isConstant(variable->getASTContext()))
      outline.deviceVariables.push_back(qualifiedName(*variable));
    return true;
  }

  bool VisitCallExpr(CallExpr* call) override {
    const FunctionDecl* callee = call->getDirectCallee();
    // Old C calls functions that it never declared.
    if (callee != nullptr && callee->isImplicit() && !callee->isDefined() && callee->getBuiltinID() == 0 &&
        !reading.language.CPlusPlus)
      outline.needed.insert(symbolOf(*callee));
    if (const auto* assignment = dyn_cast<CXXOperatorCallExpr>(call);
        assignment && assignment->isAssignmentOp())
      uses[call->getArg(0)->IgnoreParenImpCasts()] = DeviceAccess::Kind::Write;
    const std::optional<Span> name = reading.written(call->getCallee()->getExprLoc());
    if (name && call->getNumArgs() > 0 &&
        llvm::is_contained({"cudaLaunchKernel", "cudaLaunchCooperativeKernel"}, outline.text(*name)))
      addOnce(outline.kernelPointers, writtenRange(call->getArg(0)->IgnoreParenCasts()->getSourceRange()));
    if (name && onDevice && call->getNumArgs() > 1 && outline.text(*name).starts_with("atomic") &&
        (callee == nullptr || reading.sources.isInSystemHeader(callee->getLocation())))
      addAtomic(*call->getArg(0));
    return true;
  }

  bool VisitStmt(Stmt* statement) override {
    if (const auto* directive = dyn_cast<OMPExecutableDirective>(statement)) addDirective(*directive);
    if (const auto* expression = dyn_cast<Expr>(statement); expression != nullptr && onDevice)
      addAccess(*expression);
    return true;
  }

private:
  static bool isNamed(const FunctionDecl& function, llvm::StringRef entry) {
    std::string plain;
    int depth = 0;
    for (const char letter : entry) {
      depth += static_cast<int>(letter == '<');
      if (depth == 0) plain += letter;
      depth -= static_cast<int>(letter == '>');
    }
    return llvm::StringRef("::" + qualifiedName(function)).ends_with("::" + plain) ||
           function.getQualifiedNameAsString() == entry;
  }

  std::optional<Span> writtenRange(SourceRange range) {
    const std::optional<Span> first = reading.written(range.getBegin());
    const std::optional<Span> last = reading.written(range.getEnd());
    if (!first || !last || first->file != last->file || first->begin > last->begin) return std::nullopt;
    return Span{first->file, first->begin, last->end};
  }

  /// A macro's text serves each of its uses.
  static void addOnce(std::vector<Span>& spans, std::optional<Span> span) {
    if (span && !llvm::is_contained(spans, *span)) spans.push_back(*span);
  }

  void addKernel(const FunctionDecl& kernel) {
    const std::optional<Span> body = writtenRange(kernel.getBody()->getSourceRange());
    if (!body)
      outline.beyondEmulation = "the body of '" + kernel.getNameAsString() + "' is put together by macros";
    addOnce(outline.kernelBodies, body);
  }

  void addShared(const VarDecl& variable) {
    const std::optional<Span> name = reading.written(variable.getLocation());
    const std::optional<Span> type = reading.written(variable.getTypeSpecStartLoc());
    const std::optional<Span> start = reading.written(variable.getBeginLoc());
    if (!name || !type || !start || reading.sources.isMacroArgExpansion(variable.getLocation())) {
      outline.beyondEmulation = "a macro declares the shared variable '" + variable.getNameAsString() + "'";
      return;
    }
    if (std::ranges::count(outline.sharedVariables, *name, &SharedVariable::nameToken) != 0) return;
    SharedVariable shared{variable.getNameAsString(), *name, *type, name->back()};
    // Clang takes a local shared variable for static whatever its text says.
    for (const Token& token : reading.tokensFrom(*start)) {
      if (token.span.begin >= name->begin) break;
      if (outline.text(token.span) == "extern") shared.externToken = token.span;
      shared.isStatic |= outline.text(token.span) == "static";
    }
    int depth = 0;
    for (const Token& token : reading.tokensFrom(*name)) {
      depth += static_cast<int>(token.kind == tok::l_paren || token.kind == tok::l_square) -
               static_cast<int>(token.kind == tok::r_paren || token.kind == tok::r_square);
      const bool leavesMacro = variable.getLocation().isMacroID() && depth == 0 &&
                               token.kind != tok::r_square &&
                               outline.text({name->file, shared.end.end, token.span.begin}).contains('\n');
      if (leavesMacro || (depth <= 0 && (token.kind == tok::comma || token.kind == tok::semi))) break;
      shared.end = token.span.back();
    }
    outline.sharedVariables.push_back(std::move(shared));
  }

  void addDirective(const OMPExecutableDirective& directive) {
    const std::optional<Span> start = reading.expanded(directive.getBeginLoc());
    if (!start || directive.getBeginLoc().isMacroID() || outline.text(*start) != "#") return;
    Directive result{
        .pragma = {start->file, start->begin, reading.sources.getFileOffset(directive.getEndLoc())},
        .name =
            llvm::omp::getOpenMPDirectiveName(directive.getDirectiveKind(), reading.language.OpenMP).str(),
        .line = reading.sources.getExpansionLineNumber(directive.getBeginLoc()),
        .lastLine = reading.sources.getExpansionLineNumber(endOf(&directive))};
    // Clang visits the directives that it makes up for one line, as for `target teams loop`, too.
    if (std::ranges::count(outline.directives, result.pragma, &Directive::pragma) != 0) return;
    for (const OMPClause* clause : directive.clauses()) {
      if (clause->isImplicit()) continue;
      const std::optional<Span> span = reading.expanded({clause->getBeginLoc(), clause->getEndLoc()});
      result.clausesAreWritten &= span && clause->getBeginLoc().isFileID();
      result.clauses.push_back({llvm::omp::getOpenMPClauseName(clause->getClauseKind()).str(),
                                span ? clauseText(*span).str() : ""});
    }
    if (const Stmt* body = bodyOf(directive))
      if (const std::optional<Span> first = reading.expanded(body->getBeginLoc()))
        result.body = first->front();
    outline.directives.push_back(std::move(result));
  }

  /// The range of a clause with no arguments runs on to the next token.
  llvm::StringRef clauseText(Span span) {
    const llvm::ArrayRef<Token> tokens = reading.tokensFrom(span);
    int depth = 0;
    span.end = tokens.front().span.end;
    for (const Token& token : tokens.drop_front()) {
      depth += static_cast<int>(token.kind == tok::l_paren);
      if (depth == 0) break;
      span.end = token.span.end;
      if (token.kind == tok::r_paren && --depth == 0) break;
    }
    return outline.text(span);
  }

  void addAtomic(const Expr& pointer) {
    if (!pointer.getType()->isPointerType() && !pointer.isTypeDependent()) return;
    if (pointer.getBeginLoc().isMacroID() || pointer.getEndLoc().isMacroID()) return;
    if (const std::optional<Span> span = reading.expanded(pointer.getSourceRange()))
      outline.accesses.push_back(
          {DeviceAccess::Kind::Atomic, *span, reading.sources.getExpansionLineNumber(pointer.getBeginLoc())});
  }

  void addAccess(const Expr& expression) {
    if (const auto* binary = dyn_cast<BinaryOperator>(&expression);
        binary != nullptr && binary->isAssignmentOp())
      uses[binary->getLHS()->IgnoreParenImpCasts()] =
          binary->isCompoundAssignmentOp() ? DeviceAccess::Kind::Update : DeviceAccess::Kind::Write;
    if (const auto* unary = dyn_cast<UnaryOperator>(&expression)) {
      const Expr* operand = unary->getSubExpr()->IgnoreParenImpCasts();
      if (unary->isIncrementDecrementOp()) uses[operand] = DeviceAccess::Kind::Update;
      if (unary->getOpcode() == UO_AddrOf) uses[operand] = std::nullopt;
    }
    if (const auto* member = dyn_cast<MemberExpr>(&expression); member != nullptr && !member->isArrow())
      uses[member->getBase()->IgnoreParenImpCasts()] = std::nullopt;

    if (&expression != expression.IgnoreParenImpCasts() || !isMemory(&expression) ||
        expression.getBeginLoc().isMacroID() || expression.getEndLoc().isMacroID())
      return;
    const std::optional<Span> span = reading.expanded(expression.getSourceRange());
    if (!span || !seen.insert(*span).second) return;
    const unsigned line = reading.sources.getExpansionLineNumber(expression.getBeginLoc());
    const std::optional<DeviceAccess::Kind> use =
        uses.try_emplace(&expression, DeviceAccess::Kind::Read).first->second;
    if (use) outline.accesses.push_back({*use, *span, line});
    const auto* subscript = dyn_cast<ArraySubscriptExpr>(&expression);
    if (subscript == nullptr || !use) return;
    if (const std::optional<Span> base = reading.expanded(subscript->getLHS()->getSourceRange()))
      outline.accesses.push_back(
          {DeviceAccess::Kind::Subscript, *span, line, reading.tokensFrom(base->back()).front().span.begin});
  }

  Reading& reading;
  Outline& outline;
  const std::set<std::string>& entries;
  bool onDevice = false;
  /// How its parent uses an expression, where that is not a read. None stands for taking its address.
  std::map<const Expr*, std::optional<DeviceAccess::Kind>> uses;
  std::set<Span> seen;
};

} // namespace

void readDeclarations(Reading& reading, ASTContext& context, const std::set<std::string>& entries) {
  Reader reader(reading, entries);
  for (Decl* declaration : context.getTranslationUnitDecl()->decls()) reader.TraverseDecl(declaration);
}

} // namespace parcheck::outline
