// `std::function`, as a closure and the code to call it with, and the parts of pairs and tuples.
#include "lower/library/library_call.h"

#include <clang/AST/DeclTemplate.h>

namespace parcheck::lower::library {

using namespace clang;

namespace {

constexpr std::int64_t codeOffset = 8;

/// The callable's `operator()`, if it takes and gives values just as the signature does.
const FunctionDecl* matchingOperator(LibraryCall& call, QualType callable) {
  const auto* signature = typeArgument(call.objectType, 0)->getAs<FunctionProtoType>();
  const CXXRecordDecl* record = callable->getAsCXXRecordDecl();
  if (!signature || !record || !isCallable(call, callable)) return nullptr;
  const auto found = record->lookup(call.function.context.DeclarationNames.getCXXOperatorName(OO_Call));
  const auto* code = found.isSingleResult() ? dyn_cast<FunctionDecl>(found.front()) : nullptr;
  const auto same = [&](QualType a, QualType b) {
    return call.function.unit.typeOf(a) == call.function.unit.typeOf(b);
  };
  const auto takes = [&](const ParmVarDecl* parameter, QualType type) {
    return same(parameter->getType(), type);
  };
  return code && same(code->getReturnType(), signature->getReturnType()) &&
                 std::ranges::equal(code->parameters(), signature->param_types(), takes)
             ? code
             : nullptr;
}

std::optional<Node> function(LibraryCall& call) {
  FunctionLowering& lowering = call.function;
  const Node code = field(call.object, codeOffset);
  if (call.name == "operator()") {
    Nodes parts = nodes(call.onObject(load(code, ir::pointerType)));
    if (call.site.result) parts.push_back(*call.site.result);
    parts.push_back(call.onObject(load(call.object, ir::pointerType)));
    llvm::append_range(parts, call.arguments);
    return call.done(call.onObject({.op = Op::Call, .type = call.type, .kids = std::move(parts)}));
  }
  if ((!call.name.empty() && call.name != "operator=") || call.size() != 1) return std::nullopt;
  if (className(call.typeOf(0)) == "function" &&
      ASTContext::hasSameUnqualifiedType(call.typeOf(0), call.objectType)) {
    for (const std::int64_t offset : {std::int64_t{0}, codeOffset})
      call.add(call.onObject(store(
          field(call.object, offset),
          call.accessTo(call.expressions[0], load(field(call.arguments[0], offset), ir::pointerType)))));
    return call.done(call.object);
  }
  const FunctionDecl* target = matchingOperator(call, call.typeOf(0));
  if (!target) return std::nullopt;
  const Node closure =
      call.bind(lowering.at(call.site.expression, allocate(ir::Space::Heap, unknown(ir::sizeType))));
  call.add(call.onObject(
      lowering.copy(closure, call.accessTo(call.expressions[0], call.arguments[0]), call.typeOf(0))));
  call.add(call.onObject(store(call.object, closure)));
  call.add(
      call.onObject(store(code, named(lowering.unit.keyOf(target), make(Op::Function, ir::pointerType, 0)))));
  return call.done(call.object);
}

/// `std::get<N>`. A tuple is taken to hold its parts in order, each at its own alignment.
std::optional<Node> part(LibraryCall& call) {
  const TemplateArgumentList* chosen = call.site.callee->getTemplateSpecializationArgs();
  const auto* whole = dyn_cast_or_null<ClassTemplateSpecializationDecl>(call.typeOf(0)->getAsRecordDecl());
  if (!chosen || !whole || chosen->get(0).getKind() != TemplateArgument::Integral) return std::nullopt;
  const auto index = static_cast<std::size_t>(chosen->get(0).getAsIntegral().getZExtValue());
  const QualType result = call.site.expression->getType();
  if (whole->getName() == "array")
    return call.done(
        element(call.arguments[0], integer(static_cast<std::int64_t>(index)), call.function.bytesOf(result)));
  if (whole->getName() != "pair" && whole->getName() != "tuple") return std::nullopt;
  const auto given = whole->getTemplateArgs().asArray();
  const auto parts = whole->getName() == "tuple" ? given.front().getPackAsArray() : given;
  std::int64_t offset = 0;
  for (const auto [position, argument] : llvm::enumerate(parts.take_front(index + 1))) {
    const QualType type = argument.getAsType();
    if (type->isReferenceType()) return std::nullopt;
    offset = static_cast<std::int64_t>(
        llvm::alignTo(offset, call.function.context.getTypeAlignInChars(type).getAsAlign()));
    if (position < index) offset += call.function.unit.sizeOf(type);
  }
  return call.done(field(call.arguments[0], offset));
}

/// Whether it is a result of `std::bind` that runs the user's code, or reaches an object by `std::ref`.
bool bindsUserCode(const LibraryCall& call, QualType type) {
  const QualType bound = className(type) == "_Bind"          ? typeArgument(type, 0)
                         : className(type) == "_Bind_result" ? typeArgument(type, 1)
                                                             : QualType();
  const auto* signature = bound.isNull() ? nullptr : bound->getAs<FunctionProtoType>();
  const auto reaches = [&](QualType part) {
    return isCallable(call, part) || part->isMemberFunctionPointerType() ||
           className(part) == "reference_wrapper" || className(part) == "function";
  };
  return signature &&
         (reaches(signature->getReturnType()) || llvm::any_of(signature->param_types(), reaches));
}

} // namespace

std::optional<Node> wrapper(LibraryCall& call) {
  if (!call.inNamespace("std")) return std::nullopt;
  const bool handedOn = call.objectType.isNull() && call.size() > 1;
  if (call.name == "operator()" ? bindsUserCode(call, call.objectType)
                                : handedOn && bindsUserCode(call, call.typeOf(call.size() - 1)))
    call.add(call.function.gap(call.site.expression, "what a result of 'std::bind' calls is not followed"));
  if (className(call.objectType) == "function") return function(call);
  return call.name == "get" && call.objectType.isNull() && call.size() == 1 ? part(call) : std::nullopt;
}

} // namespace parcheck::lower::library
