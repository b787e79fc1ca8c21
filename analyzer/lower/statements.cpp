// Statements. Every loop is endless and left by a jump, and every jump goes forward.
#include "lower/function_lowering.h"
#include "lower/library/library.h"
#include "lower/openacc/openacc.h"
#include "lower/openmp/openmp.h"

#include <clang/AST/Attr.h>
#include <clang/AST/StmtOpenACC.h>
#include <clang/AST/StmtOpenMP.h>

namespace parcheck::lower {

using namespace clang;

namespace {

Node jump(std::int64_t label) { return make(Op::Jump, {}, label); }
Node label(std::int64_t number) { return make(Op::Label, {}, number); }

bool jumpsTo(const Stmt* statement, const LabelDecl* target) {
  if (const auto* jump = dyn_cast_or_null<GotoStmt>(statement)) return jump->getLabel() == target;
  return statement &&
         llvm::any_of(statement->children(), [&](const Stmt* child) { return jumpsTo(child, target); });
}

/// Whether a `case` of a `switch` further out lies in the statement.
bool holdsCase(const Stmt* statement) {
  return statement && !isa<SwitchStmt, Expr>(statement) &&
         (isa<SwitchCase>(statement) || llvm::any_of(statement->children(), holdsCase));
}

/// What follows a label or an attribute; null for any other statement.
const Stmt* labelled(const Stmt* statement) {
  if (const auto* entry = dyn_cast<SwitchCase>(statement)) return entry->getSubStmt();
  if (const auto* attributed = dyn_cast<AttributedStmt>(statement)) return attributed->getSubStmt();
  return isa<LabelStmt>(statement) ? cast<LabelStmt>(statement)->getSubStmt() : nullptr;
}

/// The variable that a loop's step changes first.
const Expr* steppedVariable(const Expr* step) {
  step = step ? step->IgnoreParenImpCasts() : nullptr;
  if (const auto* unary = dyn_cast_or_null<UnaryOperator>(step)) return steppedVariable(unary->getSubExpr());
  if (const auto* binary = dyn_cast_or_null<BinaryOperator>(step)) return steppedVariable(binary->getLHS());
  return isa_and_nonnull<DeclRefExpr>(step) && step->getType()->isIntegerType() ? step : nullptr;
}

} // namespace

Node FunctionLowering::statement(const Stmt* statement) {
  if (!statement || isa<NullStmt>(statement)) return {};
  if (const auto* expression = dyn_cast<Expr>(statement)) return discard(expression);
  if (const auto* directive = dyn_cast<OMPExecutableDirective>(statement))
    return openmp::lower(*this, directive);
  if (const auto* directive = dyn_cast<OpenACCConstructStmt>(statement))
    return openacc::lower(*this, directive);
  switch (statement->getStmtClass()) {
  case Stmt::CompoundStmtClass: {
    const auto* compound = llvm::cast<CompoundStmt>(statement);
    Node braced = statements({compound->body_begin(), compound->body_end()});
    braced.value = 1; // Its variables end with it.
    braced.span = unit.spanOf(compound->getRBracLoc());
    return braced;
  }
  case Stmt::DeclStmtClass: {
    Nodes list;
    for (const Decl* declared : llvm::cast<DeclStmt>(statement)->decls())
      if (const auto* variable = dyn_cast<VarDecl>(declared))
        list.push_back(declaration(variable, statement));
    return block(std::move(list));
  }
  case Stmt::IfStmtClass: return ifStatement(llvm::cast<IfStmt>(statement));
  case Stmt::SwitchStmtClass: return switchStatement(llvm::cast<SwitchStmt>(statement));
  case Stmt::ForStmtClass:
  case Stmt::WhileStmtClass:
  case Stmt::DoStmtClass:
  case Stmt::CXXForRangeStmtClass: return loop(statement, [&](const Stmt* code) { return scope(code); });
  case Stmt::BreakStmtClass: return jump(targets_.breakLabel);
  case Stmt::ContinueStmtClass: return jump(targets_.continueLabel);
  case Stmt::ReturnStmtClass: return returnStatement(llvm::cast<ReturnStmt>(statement));
  case Stmt::GotoStmtClass: {
    const LabelDecl* target = llvm::cast<GotoStmt>(statement)->getLabel();
    return passedLabels_.contains(target) ? gap(statement, "a 'goto' jumps backwards")
                                          : jump(labelOf(target));
  }
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass:
  case Stmt::LabelStmtClass: return statements(statement);
  case Stmt::AttributedStmtClass: return this->statement(llvm::cast<AttributedStmt>(statement)->getSubStmt());
  case Stmt::CapturedStmtClass:
    return this->statement(llvm::cast<CapturedStmt>(statement)->getCapturedStmt());
  case Stmt::CXXTryStmtClass: return tryStatement(llvm::cast<CXXTryStmt>(statement));
  case Stmt::GCCAsmStmtClass: return assembly(llvm::cast<GCCAsmStmt>(statement));
  default:
    return gap(statement,
               std::string("a statement of the kind ") + statement->getStmtClassName() + " is not modelled");
  }
}

std::int64_t FunctionLowering::labelOf(const LabelDecl* label) {
  std::int64_t& number = userLabels_[label];
  if (number == 0) number = newLabel();
  return number;
}

Node FunctionLowering::statements(llvm::ArrayRef<const Stmt*> list) {
  Nodes lowered;
  for (auto [index, written] : llvm::enumerate(list)) {
    const Stmt* current = written;
    for (; labelled(current); current = labelled(current)) {
      if (const auto* entry = dyn_cast<SwitchCase>(current)) lowered.push_back(label(caseLabels_[entry]));
      if (!isa<LabelStmt>(current)) continue;
      const LabelDecl* declared = llvm::cast<LabelStmt>(current)->getDecl();
      lowered.push_back(label(labelOf(declared)));
      if (llvm::any_of(list.drop_front(index), [&](const Stmt* later) { return jumpsTo(later, declared); })) {
        lowered.push_back(
            repeatFrom(declared, llvm::cast<LabelStmt>(current)->getSubStmt(), list.drop_front(index + 1)));
        return block(std::move(lowered));
      }
      passedLabels_.insert(declared);
    }
    if (isa<WhileStmt, DoStmt>(current) && holdsCase(current)) {
      llvm::move(partialTrip(current), std::back_inserter(lowered));
      continue;
    }
    // A jump reaches only the labels of the blocks around it, so a block gives its own to the next one out.
    Node next = statement(current);
    if (isa<CompoundStmt>(current) &&
        llvm::any_of(next.kids, [](const Node& kid) { return kid.op == Op::Label; }))
      llvm::move(next.kids, std::back_inserter(lowered));
    else
      lowered.push_back(std::move(next));
    Nodes cleanups = destructions(current);
    if (cleanups.empty()) continue;
    lowered.push_back(
        make(Op::Cleanup, {}, 0, statements(list.drop_front(index + 1)), block(std::move(cleanups))));
    break;
  }
  return block(std::move(lowered));
}

/// A loop that a `case` enters in the middle, as Duff's device does: a copy of its body has the labels.
Nodes FunctionLowering::partialTrip(const Stmt* loop) {
  const auto* tailed = dyn_cast<DoStmt>(loop);
  const std::int64_t whole = newLabel();
  const Targets outer = std::exchange(targets_, {newLabel(), newLabel()});
  Nodes list = nodes(jump(whole));
  llvm::move(statements(tailed ? tailed->getBody() : llvm::cast<WhileStmt>(loop)->getBody()).kids,
             std::back_inserter(list));
  const Targets own = std::exchange(targets_, outer);
  list.push_back(label(own.continueLabel));
  if (tailed) list.push_back(select(condition(tailed->getCond()), Node{}, jump(own.breakLabel)));
  list.push_back(label(whole));
  list.push_back(statement(loop));
  list.push_back(label(own.breakLabel));
  return list;
}

/// The statements from a label on, to which one of them jumps back, as a loop.
Node FunctionLowering::repeatFrom(const LabelDecl* head, const Stmt* first,
                                  llvm::ArrayRef<const Stmt*> rest) {
  const std::int64_t again = userLabels_[head] = newLabel();
  const std::int64_t done = newLabel();
  llvm::SmallVector<const Stmt*> list{first};
  list.append(rest.begin(), rest.end());
  Node body = sequence(statements(list), jump(done), label(again));
  passedLabels_.insert(head);
  return sequence(at(first, make(Op::Loop, {}, 0, std::move(body))), label(done));
}

Node FunctionLowering::declaration(const VarDecl* variable, const Stmt* where) {
  if (!variable || !variable->hasLocalStorage() || variable->hasAttr<CUDASharedAttr>()) return {};
  Nodes list;
  const QualType type = variable->getType();
  const Expr* initializer = variable->getInit();
  if (type->isReferenceType() && initializer) {
    Node target = address(initializer);
    variables[variable] = bind(list, std::move(target));
  } else {
    // The lengths of a variable-length array are fixed here, whatever becomes of their variables.
    for (QualType inner = type; inner->isVariablyModifiedType();
         inner = inner->isPointerType() ? inner->getPointeeType()
                                        : context.getAsArrayType(inner)->getElementType())
      if (const auto* array = context.getAsVariableArrayType(inner); array && array->getSizeExpr()) {
        Node length = value(array->getSizeExpr());
        opaqueValues_[array->getSizeExpr()] = bind(list, std::move(length));
      }
    const Node place = declare(list, variable->getNameAsString(), type, where);
    list.back().span = unit.spanOf(variable->getLocation());
    variables[variable] = place;
    if (initializer) list.push_back(initialize(place, type, initializer));
    if (initializer && list.back().op == Op::Store) list.back().text = variable->getNameAsString();
  }
  if (const auto* decomposition = dyn_cast<DecompositionDecl>(variable))
    for (const BindingDecl* binding : decomposition->bindings())
      list.push_back(declaration(binding->getHoldingVar(), where));
  return block(std::move(list));
}

Node FunctionLowering::ifStatement(const IfStmt* statement) {
  if (statement->isConsteval())
    return this->statement(statement->isNegatedConsteval() ? statement->getThen() : statement->getElse());
  Nodes list = nodes(this->statement(statement->getInit()));
  list.push_back(this->statement(statement->getConditionVariableDeclStmt()));
  Node test = condition(statement->getCond());
  Node then = scope(statement->getThen());
  Node chosen =
      at(statement->getCond(), make(Op::Select, {}, 0, std::move(test), sequence(std::move(then), Node{}),
                                    sequence(scope(statement->getElse()), Node{})));
  list.push_back(
      during(statement->getInit(), during(statement->getConditionVariableDeclStmt(), std::move(chosen))));
  return block(std::move(list));
}

Node FunctionLowering::switchStatement(const SwitchStmt* statement) {
  Nodes start = nodes(this->statement(statement->getInit()));
  start.push_back(this->statement(statement->getConditionVariableDeclStmt()));
  Nodes list;
  const Node chosen = bind(list, value(statement->getCond()));
  const Targets outer = std::exchange(targets_, {newLabel(), targets_.continueLabel});
  llvm::SmallVector<const SwitchCase*> cases;
  for (const SwitchCase* entry = statement->getSwitchCaseList(); entry; entry = entry->getNextSwitchCase())
    caseLabels_[cases.emplace_back(entry)] = newLabel();
  Node body = statements(statement->getBody());

  const auto enter = [&](const SwitchCase* entry) {
    const std::int64_t target = caseLabels_[entry];
    return llvm::any_of(body.kids,
                        [&](const Node& kid) { return kid.op == Op::Label && kid.value == target; })
               ? jump(target)
               : gap(entry, "a 'case' label is inside a branch or a 'for' loop");
  };
  Node otherwise;
  for (const SwitchCase* written : llvm::reverse(cases)) {
    const auto* entry = dyn_cast<CaseStmt>(written);
    if (!entry) {
      otherwise = enter(written);
      continue;
    }
    Node matches = entry->getRHS() ? select(binary(Operator::LessEqual, value(entry->getLHS()), chosen),
                                            binary(Operator::LessEqual, chosen, value(entry->getRHS())),
                                            integer(0, ir::boolType))
                                   : binary(Operator::Equal, chosen, value(entry->getLHS()));
    list.push_back(select(std::move(matches), enter(entry)));
  }
  list.push_back(std::move(otherwise));
  list.push_back(jump(targets_.breakLabel));
  llvm::move(body.kids, std::back_inserter(list));
  list.push_back(label(std::exchange(targets_, outer).breakLabel));
  start.push_back(during(statement->getInit(), block(std::move(list))));
  return block(std::move(start));
}

Node FunctionLowering::loop(const Stmt* statement, llvm::function_ref<Node(const Stmt*)> body) {
  Nodes before;
  Nodes trip;
  const Targets own{newLabel(), newLabel()};
  const auto test = [&](const Expr* expression) {
    if (expression) trip.push_back(select(condition(expression), Node{}, jump(own.breakLabel)));
  };
  const auto run = [&](const Stmt* variable, const Stmt* inner) {
    Node declared = this->statement(variable);
    const Targets outer = std::exchange(targets_, own);
    Node lowered = sequence(std::move(declared), body(inner));
    targets_ = outer;
    // An Iteration stays outermost, so that a `continue` ends the iteration and no more.
    if (Node& last = lowered.kids.back(); last.op == Op::Iteration)
      last.kids.front() = sequence(std::exchange(lowered.kids.front(), {}), std::move(last.kids.front()),
                                   label(own.continueLabel));
    else
      lowered.kids.push_back(label(own.continueLabel));
    trip.push_back(std::move(lowered));
  };
  const Expr* step = nullptr;
  if (const auto* counted = dyn_cast<ForStmt>(statement)) {
    before.push_back(this->statement(counted->getInit()));
    trip.push_back(this->statement(counted->getConditionVariableDeclStmt()));
    test(counted->getCond());
    run(nullptr, counted->getBody());
    step = counted->getInc();
  } else if (const auto* range = dyn_cast<CXXForRangeStmt>(statement)) {
    if (!range->getCond()) return gap(statement, "the range of this loop depends on a template parameter");
    for (const Stmt* part :
         {range->getInit(), static_cast<const Stmt*>(range->getRangeStmt()),
          static_cast<const Stmt*>(range->getBeginStmt()), static_cast<const Stmt*>(range->getEndStmt())})
      before.push_back(this->statement(part));
    test(range->getCond());
    run(range->getLoopVarStmt(), range->getBody());
    step = range->getInc();
  } else if (const auto* headed = dyn_cast<WhileStmt>(statement)) {
    trip.push_back(this->statement(headed->getConditionVariableDeclStmt()));
    test(headed->getCond());
    run(nullptr, headed->getBody());
  } else {
    const auto* tailed = llvm::cast<DoStmt>(statement);
    run(nullptr, tailed->getBody());
    if (const Node again = value(tailed->getCond()->IgnoreParenImpCasts());
        again.op == Op::Int && again.value == 0)
      return sequence(block(std::move(trip)), label(own.breakLabel));
    test(tailed->getCond());
  }
  trip.push_back(this->statement(step));
  Node lowered = at(statement, make(Op::Loop, {}, 0, block(std::move(trip))));
  if (const Expr* counter = steppedVariable(step)) lowered.kids.push_back(loadFrom(counter));
  const Stmt* first = isa<ForStmt>(statement) ? llvm::cast<ForStmt>(statement)->getInit()
                      : isa<CXXForRangeStmt>(statement)
                          ? llvm::cast<CXXForRangeStmt>(statement)->getRangeStmt()
                          : nullptr;
  before.push_back(during(first, std::move(lowered)));
  before.push_back(label(own.breakLabel));
  return block(std::move(before));
}

Node FunctionLowering::returnStatement(const ReturnStmt* statement) {
  const Expr* returned = statement->getRetValue();
  // Compilers build such a variable in the result's place, so it is neither copied nor destroyed.
  if (const VarDecl* named = statement->getNRVOCandidate(); named && named->isNRVOVariable() && result_ &&
                                                            variables.contains(named) &&
                                                            destroy(*result_, resultType_, statement))
    return sequence(at(statement, copy(*result_, variables.lookup(named), resultType_)),
                    built(*result_, resultType_), jump(0));
  return sequence(
      returned && result_ ? initialize(*result_, resultType_, returned) : this->statement(returned), jump(0));
}

Node FunctionLowering::tryStatement(const CXXTryStmt* statement) {
  const bool outer = std::exchange(inTry, true);
  Node lowered = at(statement, make(Op::Try, {}, 0, this->statement(statement->getTryBlock())));
  inTry = outer;
  for (unsigned index = 0; index < statement->getNumHandlers(); ++index) {
    const CXXCatchStmt* handler = statement->getHandler(index);
    Nodes list;
    std::string type;
    if (const VarDecl* caught = handler->getExceptionDecl()) {
      const QualType object = caught->getType().getNonReferenceType();
      variables[caught] = declare(list, caught->getNameAsString(), object);
      type = object.getCanonicalType().getUnqualifiedType().getAsString();
    }
    list.push_back(this->statement(handler->getHandlerBlock()));
    lowered.kids.push_back(named(type, block(std::move(list))));
  }
  return lowered;
}

Node FunctionLowering::assembly(const GCCAsmStmt* statement) {
  Nodes list;
  bool touchesMemory = llvm::any_of(std::array{"[", "bar", "call", "mbarrier"}, [&](const char* word) {
    return llvm::StringRef(statement->getAsmString()).contains(word);
  });
  for (unsigned index = 0; index < statement->getNumInputs(); ++index) {
    touchesMemory |= statement->getInputExpr(index)->isGLValue() ||
                     statement->getInputExpr(index)->getType()->isPointerType();
    list.push_back(value(statement->getInputExpr(index)));
  }
  if (touchesMemory) list = nodes(gap(statement, "inline assembly may touch memory", {}, std::move(list)));
  for (unsigned index = 0; index < statement->getNumOutputs(); ++index) {
    const Expr* output = statement->getOutputExpr(index);
    list.push_back(access(output, touch(ir::TouchKind::Write, address(output), bytesOf(output->getType()))));
  }
  return block(std::move(list));
}

} // namespace parcheck::lower
