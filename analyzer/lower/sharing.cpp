#include "lower/sharing.h"

#include <clang/AST/DeclOpenMP.h>
#include <clang/AST/StmtOpenACC.h>
#include <clang/AST/StmtOpenMP.h>

namespace parcheck::lower {

using namespace clang;
using ir::ClauseKind;

namespace {

/// The array or pointer that subscripts and sections start from.
const Expr* rootOf(const Expr* item) {
  item = item->IgnoreParenImpCasts();
  if (const auto* section = dyn_cast<ArraySectionExpr>(item)) return rootOf(section->getBase());
  if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(item)) return rootOf(subscript->getBase());
  const auto* name = dyn_cast<DeclRefExpr>(item);
  const auto* captured = name ? dyn_cast<OMPCapturedExprDecl>(name->getDecl()) : nullptr;
  return captured && captured->hasInit() ? rootOf(captured->getInit()) : item;
}

struct Bytes {
  Node address;
  Node count;
};

Bytes bytesIn(FunctionLowering& function, const Expr* item) {
  const auto* section = dyn_cast<ArraySectionExpr>(item->IgnoreParenImpCasts());
  if (!section) return {function.address(item), function.bytesOf(item->getType())};
  // A section of several dimensions is contiguous, so its outermost one gives its extent.
  while (const auto* outer = dyn_cast<ArraySectionExpr>(section->getBase()->IgnoreParenImpCasts()))
    section = outer;
  const Expr* base = section->getBase()->IgnoreParenImpCasts();
  const QualType type = base->getType();
  const QualType member = type->isPointerType() ? type->getPointeeType()
                          : type->isArrayType() ? type->getAsArrayTypeUnsafe()->getElementType()
                                                : type;
  const Node size = function.bytesOf(member);
  const Node first =
      section->getLowerBound() ? convert(function.value(section->getLowerBound()), ir::longType) : integer(0);
  Node count =
      section->getLength()
          ? binary(Operator::Multiply, convert(function.value(section->getLength()), ir::longType), size)
          : binary(Operator::Subtract, function.bytesOf(type), binary(Operator::Multiply, first, size));
  return {element(function.value(base), first, size), std::move(count)};
}

/// An OpenACC construct's own range stops with its pragma, and so does that of a statement that it ends.
SourceLocation endOf(const Stmt* statement) {
  if (!isa<OpenACCConstructStmt, ForStmt, WhileStmt, IfStmt>(statement)) return statement->getEndLoc();
  const Stmt* last = nullptr;
  for (const Stmt* child : statement->children())
    if (child) last = child;
  return last ? endOf(last) : statement->getEndLoc();
}

Node loops(FunctionLowering& function, const Stmt* statement, unsigned left, unsigned count) {
  if (left == 0) return make(Op::Iteration, {}, count, function.scope(statement));
  const Stmt* nested = OMPLoopBasedDirective::tryToFindNextInnerLoop(statement->IgnoreContainers(true), true);
  if (const auto* transformed = dyn_cast<OMPLoopTransformationDirective>(nested))
    return loops(function, cast<OMPExecutableDirective>(transformed->getDirective())->getRawStmt(), left,
                 count);
  if (!isa<ForStmt, CXXForRangeStmt>(nested))
    return function.gap(statement, "the loop that this directive divides was not found");
  Nodes parts;
  const auto* compound = dyn_cast<CompoundStmt>(statement);
  for (const Stmt* part : compound&& nested != statement->IgnoreContainers(true)
                              ? llvm::ArrayRef<const Stmt*>(compound->body_begin(), compound->body_end())
                              : nested)
    parts.push_back(
        part == nested
            ? function.loop(nested, [&](const Stmt* body) { return loops(function, body, left - 1, count); })
            : function.statement(part));
  return block(std::move(parts));
}

} // namespace

Pragma::Pragma(FunctionLowering& function, std::string name, const Stmt* directive, const Stmt* body)
    : name_(std::move(name)), span_(function.unit.spanOf(directive->getBeginLoc())) {
  const ir::Span end = function.unit.spanOf(directive->getEndLoc());
  if (!span_.inMacro && end.offset > span_.offset) span_.length = end.offset - span_.offset;
  if (body) end_ = function.unit.spanOf(endOf(body));
}

Node Pragma::place(Node node) const {
  node.span = span_;
  return named(name_, std::move(node));
}

Node Pragma::construct(ir::Construct kind, Nodes clauses, Node body) const {
  if (end_ && body.op != Op::Directive) {
    body = sequence(std::move(body));
    body.span = *end_;
  }
  clauses.push_back(std::move(body));
  return place({.op = Op::Directive, .value = static_cast<std::int64_t>(kind), .kids = std::move(clauses)});
}

Node divideLoops(FunctionLowering& function, const Stmt* statement, unsigned count) {
  return loops(function, statement, count, count);
}

const Expr* counterOf(const Stmt* loop) {
  const auto* counted = dyn_cast<ForStmt>(loop);
  const auto* start = dyn_cast_or_null<Expr>(counted ? counted->getInit() : nullptr);
  const auto* assignment = dyn_cast_or_null<BinaryOperator>(start ? stripped(start) : nullptr);
  const auto* overloaded = dyn_cast_or_null<CXXOperatorCallExpr>(start ? stripped(start) : nullptr);
  const Expr* variable = assignment ? assignment->getLHS() : overloaded ? overloaded->getArg(0) : nullptr;
  return variable && SharingClauses::declarationOf(variable) ? variable : nullptr;
}

SharingClauses::~SharingClauses() {
  for (const auto& [variable, copy] : copies_)
    if (const auto before = outer_.find(variable); before != outer_.end())
      function_.variables[variable] = before->second;
    else
      function_.variables.erase(variable);
}

const ValueDecl* SharingClauses::declarationOf(const Expr* item) {
  const Expr* root = rootOf(item);
  const auto* name = dyn_cast<DeclRefExpr>(root);
  const auto* member = dyn_cast<MemberExpr>(root);
  const ValueDecl* declared = name ? name->getDecl() : member ? member->getMemberDecl() : nullptr;
  return declared ? cast<ValueDecl>(declared->getCanonicalDecl()) : nullptr;
}

Node SharingClauses::privateCopy(ClauseKind kind, const Expr* item,
                                 llvm::function_ref<Node(const Node&, const Node&)> setUp) {
  const Expr* root = rootOf(item);
  const QualType type = root->getType();
  const std::string name = declarationOf(item)->getNameAsString();
  const bool part = isa<ArraySectionExpr, ArraySubscriptExpr>(item->IgnoreParenImpCasts());
  Bytes original = bytesIn(function_, item);
  Nodes steps;
  const Node copy = function_.declare(steps, name, type, item);
  copies_[declarationOf(item)] = copy;
  Node data = copy;
  ir::Type scalar = function_.unit.typeOf(type);
  if (part && type->isPointerType()) {
    steps.push_back(
        store(copy, named(name, function_.at(item, allocate(ir::Space::Stack, unknown(ir::sizeType))))));
    data = load(copy, ir::pointerType);
    scalar = {ir::TypeKind::Record, 0};
  } else if (setUp && type->isRecordType()) {
    steps.push_back(setUp(copy, original.address));
  } else if (kind == ClauseKind::FirstPrivate || kind == ClauseKind::Linear) {
    const Node from = function_.access(root, original.address);
    steps.push_back(scalar.kind == ir::TypeKind::Record
                        ? function_.copy(copy, from, type)
                        : store(copy, function_.access(root, load(original.address, scalar))));
  }
  const bool section = part && kind == ClauseKind::Reduction;
  if (section) steps.push_back(difference(original.address, function_.value(root)));
  return named(name, function_.at(item, make(Op::Clause, scalar, kind, std::move(original.address),
                                             std::move(data), std::move(original.count),
                                             named(section ? "section" : "", block(std::move(steps))))));
}

Node SharingClauses::range(ClauseKind kind, const Expr* item) {
  Bytes bytes = bytesIn(function_, item);
  return named(
      function_.unit.spellingOf(rootOf(item)),
      function_.at(item, make(Op::Clause, {}, kind, std::move(bytes.address), std::move(bytes.count))));
}

void SharingClauses::apply() {
  for (const auto& [variable, copy] : copies_) function_.variables[variable] = copy;
}

} // namespace parcheck::lower
