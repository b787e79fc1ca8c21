// Queues and handlers: command groups, launches and copies.
#include "lower/sycl/sycl.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Lex/Lexer.h>

namespace parcheck::lower::sycl {

using namespace clang;
using ir::TouchKind;
using library::className;
using library::LibraryCall;

namespace {

constexpr std::int64_t usualSubGroup = 32;

bool launches(llvm::StringRef name) {
  return name == "parallel_for" || name == "single_task" || name == "parallel_for_work_group";
}

Node unmodelledLaunch(FunctionLowering& function, const Stmt* where, std::string reason,
                      Nodes operands = {}) {
  return named("sycl kernel",
               function.at(where, make(Op::Directive, {}, ir::Construct::Target,
                                       function.gap(where, std::move(reason), {}, std::move(operands)))));
}

/// The call operator of the user's that suits a first argument of one of these classes, or of a scalar type.
const CXXMethodDecl* callOperator(const UnitLowering& unit, const CXXRecordDecl* record,
                                  std::initializer_list<llvm::StringRef> classes, int dimensions) {
  if (!record || !record->hasDefinition() || unit.isLibrary(record)) return nullptr;
  const auto suits = [&](const FunctionDecl* candidate) {
    if (candidate->getReturnType()->isRecordType() ||
        (candidate->isTemplateInstantiation() && !candidate->hasBody()))
      return false;
    if (candidate->param_empty()) return classes.size() == 0;
    const QualType first = candidate->getParamDecl(0)->getType().getNonReferenceType();
    return !first->isRecordType() || className(first) == "kernel_handler" ||
           className(first) == "interop_handle" ||
           (llvm::is_contained(classes, className(first)) && dimensionsOf(first) == dimensions);
  };
  for (const NamedDecl* member :
       record->lookup(unit.context().DeclarationNames.getCXXOperatorName(OO_Call))) {
    if (const auto* method = dyn_cast<CXXMethodDecl>(member); method && suits(method)) return method;
    if (const auto* generic = dyn_cast<FunctionTemplateDecl>(member))
      for (const FunctionDecl* instance : generic->specializations())
        if (suits(instance)) return cast<CXXMethodDecl>(instance);
  }
  return nullptr;
}

/// The last argument that is a function object of the user's.
std::optional<std::size_t> functionObject(const LibraryCall& call) {
  for (std::size_t index = call.size(); index-- > 0;)
    if (call.typeOf(index)->isRecordType() && library::isCallable(call, call.typeOf(index))) return index;
  return std::nullopt;
}

/// What the library passes for a parameter. Only an id holds anything; the other classes are asked by name.
Node argumentFor(FunctionLowering& function, const ParmVarDecl* parameter, int dimensions) {
  const QualType type = parameter->getType().getNonReferenceType();
  const ir::Type scalar = function.unit.typeOf(type);
  if (!type->isRecordType() && !parameter->getType()->isReferenceType())
    return convert(globalId(1, 0), scalar);
  Nodes steps;
  const Node place = function.declare(steps, "", type);
  if (!type->isRecordType()) steps.push_back(store(place, convert(globalId(1, 0), scalar)));
  for (int dimension = 0; dimension < dimensions && className(type) == "id"; ++dimension)
    steps.push_back(store(word(place, dimension), globalId(dimensions, dimension)));
  steps.push_back(place);
  return block(std::move(steps));
}

Node invocation(LibraryCall& call, std::size_t object, const CXXMethodDecl* method, int dimensions) {
  Nodes arguments{call.arguments[object]};
  for (const ParmVarDecl* parameter : method->parameters())
    arguments.push_back(argumentFor(call.function, parameter, dimensions));
  return call.function.callTo(method, std::move(arguments), call.site.expression);
}

/// Clang drops the attribute unless it compiles for a device, so it is read from the text. Nothing where it
/// is neither a number nor the name of a constant.
std::optional<std::int64_t> subGroupSize(const ASTContext& context, const CXXMethodDecl* kernel) {
  if (!kernel->getBody()) return usualSubGroup;
  const SourceLocation start = kernel->getParent()->isLambda()
                                   ? kernel->getParent()->getBeginLoc()
                                   : kernel->getParent()->getBraceRange().getBegin();
  const llvm::StringRef head =
      Lexer::getSourceText(CharSourceRange::getCharRange(start, kernel->getBody()->getBeginLoc()),
                           context.getSourceManager(), context.getLangOpts());
  llvm::StringRef stated = head.rsplit("reqd_sub_group_size").second.ltrim("( ");
  if (stated.empty()) return usualSubGroup;
  stated = stated.split(')').first.rtrim();
  if (std::int64_t width = 0; !stated.getAsInteger(0, width))
    return width > 0 ? std::optional(width) : std::nullopt;
  for (const DeclContext* scope = kernel->getParent(); scope; scope = scope->getParent())
    for (const Decl* declaration : scope->noload_decls())
      if (const auto* constant = dyn_cast<VarDecl>(declaration);
          constant && constant->getIdentifier() && constant->getName() == stated) {
        const APValue* value =
            constant->isUsableInConstantExpressions(context) ? constant->evaluateValue() : nullptr;
        return value && value->isInt() && value->getInt() > 0 ? std::optional(value->getInt().getExtValue())
                                                              : std::nullopt;
      }
  return std::nullopt;
}

Node geometry(LibraryCall& call, std::optional<std::size_t> space, int dimensions) {
  const ASTContext& context = call.function.context;
  const Node table = call.temporary(context.getConstantArrayType(context.getSizeType(), llvm::APInt(32, 9),
                                                                 nullptr, ArraySizeModifier::Normal, 0));
  const bool grouped = space && className(call.typeOf(*space)) == "nd_range";
  const auto offset = argumentOf(call, {"id"});
  for (const ir::Geometry kind : {ir::Geometry::Global, ir::Geometry::Local, ir::Geometry::Offset})
    for (int axis = 0; axis < 3; ++axis) {
      const int row = static_cast<int>(kind);
      const int dimension = dimensions - 1 - axis;
      Node value = size(kind == ir::Geometry::Offset ? 0 : 1);
      if (space && dimension >= 0 && (grouped || kind == ir::Geometry::Global))
        value = loadWord(call.arguments[*space], row * dimensions + dimension);
      else if (offset && dimension >= 0 && kind == ir::Geometry::Offset)
        value = loadWord(call.arguments[*offset], dimension);
      if (value.op == Op::Load)
        value.text =
            call.function.unit.spellingOf(call.expressions[*space]) + "[" + std::to_string(dimension) + "]";
      call.add(store(word(table, 3 * row + axis), std::move(value)));
    }
  return table;
}

Node launch(LibraryCall& call) {
  FunctionLowering& function = call.function;
  const auto unmodelled = [&](std::string reason) {
    call.add(unmodelledLaunch(function, call.site.expression, std::move(reason), call.arguments));
    return call.done();
  };
  if (call.name == "parallel_for_work_group") return unmodelled("hierarchical parallelism is not modelled");
  const auto space = argumentOf(call, {"range", "nd_range"});
  const int dimensions = space ? dimensionsOf(call.typeOf(*space)) : 1;
  const bool grouped = space && className(call.typeOf(*space)) == "nd_range";
  const auto object = functionObject(call);
  const CXXRecordDecl* record = object ? call.typeOf(*object)->getAsCXXRecordDecl() : nullptr;
  const CXXMethodDecl* kernel = !space    ? callOperator(function.unit, record, {}, 1)
                                : grouped ? callOperator(function.unit, record, {"nd_item"}, dimensions)
                                          : callOperator(function.unit, record, {"id", "item"}, dimensions);
  if (!kernel || !kernel->hasBody() || (!space && call.name != "single_task"))
    return unmodelled("the body of this kernel is not in view");
  const auto width = subGroupSize(function.context, kernel);
  function.unit.markKernel(kernel);
  // The device gets a copy of the function object, which no kernel may change.
  const Node& copied = call.arguments[*object];
  call.add(make(Op::Copy, ir::pointerType, ir::CopyKind::Pin, copied, copied, integer(0)));
  call.add(function.at(call.site.expression,
                       make(Op::Launch, {}, dimensions, geometry(call, space, dimensions),
                            integer(grouped ? 1 : 0), width ? integer(*width) : unknown(ir::unsignedType),
                            invocation(call, *object, kernel, dimensions))));
  for (std::size_t index = 0; index < *object; ++index)
    if (className(call.typeOf(index)).contains("reduction"))
      call.touch(TouchKind::MayWrite, call.expressions[index], load(call.arguments[index], ir::pointerType),
                 unknown(ir::sizeType));
  return call.done();
}

std::optional<Node> runOnHost(LibraryCall& call) {
  const auto object = functionObject(call);
  if (!object) return std::nullopt;
  const CXXRecordDecl* record = call.typeOf(*object)->getAsCXXRecordDecl();
  const CXXMethodDecl* body = call.name == "submit" ? callOperator(call.function.unit, record, {"handler"}, 1)
                                                    : callOperator(call.function.unit, record, {}, 1);
  if (!body) return std::nullopt;
  call.add(make(Op::Directive, {}, ir::Construct::TargetData, invocation(call, *object, body, 0)));
  return call.done();
}

Node pointerAt(LibraryCall& call, std::size_t index) {
  return className(call.typeOf(index)).contains("accessor") ? dataOf(call, call.arguments[index])
                                                            : library::pointerIn(call, index);
}

std::optional<Node> transfer(LibraryCall& call) {
  if (!call.is({"memcpy", "copy", "memset", "fill"}) || call.size() < 2) return std::nullopt;
  const std::size_t to = call.name == "copy" ? 1 : 0;
  const Node target = call.bind(pointerAt(call, to));
  const QualType pointer = call.site.callee->getParamDecl(to)->getType();
  if (call.size() < 3 || !call.typeOf(2)->isIntegerType() || !pointer->isPointerType()) {
    call.touch(TouchKind::MayWrite, call.expressions[to], target, unknown(ir::sizeType));
    return call.done();
  }
  const QualType unit = call.name == "fill" ? call.typeOf(1) : pointer->getPointeeType();
  Node bytes = times(call.scalar(2), convert(call.function.bytesOf(unit), ir::sizeType));
  Node moved = call.is({"memcpy", "copy"}) ? make(Op::Copy, ir::pointerType, ir::CopyKind::Transfer, target,
                                                  pointerAt(call, 1 - to), std::move(bytes))
                                           : touch(TouchKind::Write, target, std::move(bytes));
  if (moved.op == Op::Touch)
    moved.kids.push_back(call.typeOf(1)->isIntegerType() ? call.scalar(1) : unknown(ir::intType));
  call.add(call.accessTo(call.expressions[to], std::move(moved)));
  return call.done();
}

void collectLaunches(FunctionLowering& function, const Stmt* code, Nodes& into) {
  if (!code) return;
  if (isLaunch(function.context, code))
    into.push_back(
        unmodelledLaunch(function, code, "this kernel is in a template that is never instantiated"));
  for (const Stmt* child : code->children()) collectLaunches(function, child, into);
}

} // namespace

bool isLaunch(const ASTContext& context, const Stmt* statement) {
  const auto* call = dyn_cast<CallExpr>(statement);
  const Expr* callee = call ? call->getCallee()->IgnoreParenImpCasts() : nullptr;
  DeclarationName name;
  if (const auto* member = dyn_cast_or_null<MemberExpr>(callee)) name = member->getMemberNameInfo().getName();
  if (const auto* member = dyn_cast_or_null<UnresolvedMemberExpr>(callee)) name = member->getMemberName();
  if (const auto* member = dyn_cast_or_null<CXXDependentScopeMemberExpr>(callee)) name = member->getMember();
  return name.getAsIdentifierInfo() && launches(name.getAsIdentifierInfo()->getName()) &&
         !context.getTranslationUnitDecl()->lookup(&context.Idents.get("sycl")).empty();
}

Node launchesInPattern(FunctionLowering& function, const Stmt* body) {
  Nodes regions;
  collectLaunches(function, body, regions);
  return block(std::move(regions));
}

std::optional<std::size_t> argumentOf(const LibraryCall& call,
                                      std::initializer_list<llvm::StringRef> classes) {
  for (std::size_t index = 0; index < call.size(); ++index)
    if (llvm::is_contained(classes, className(call.typeOf(index)))) return index;
  return std::nullopt;
}

std::optional<Node> libraryCall(LibraryCall& call) {
  if (!call.inNamespace("sycl")) return std::nullopt;
  // Extensions launch through free functions too.
  if (launches(call.name) || call.name == "nd_launch") return launch(call);
  if (call.is({"submit", "host_task"})) return runOnHost(call);
  if (llvm::is_contained({"queue", "handler"}, className(call.objectType))) {
    if (auto lowered = transfer(call)) return lowered;
    if (call.is({"prefetch", "mem_advise", "update_host"})) return call.done();
  }
  if (auto lowered = memory(call)) return lowered;
  return indexSpace(call);
}

} // namespace parcheck::lower::sycl
