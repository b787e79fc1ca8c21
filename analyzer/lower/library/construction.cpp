// The user's constructors and destructors that the library runs. No library body is read, so the constructor
// is chosen here, from the types of the arguments that are forwarded to it.
#include "lower/library/library_call.h"

namespace parcheck::lower::library {

using namespace clang;

namespace {

/// Nothing unless `base` is a base of `derived`.
std::optional<std::int64_t> offsetOfBase(const LibraryCall& call, QualType derived, QualType base) {
  if (ASTContext::hasSameUnqualifiedType(derived, base)) return 0;
  if (const CXXRecordDecl* record = derived->getAsCXXRecordDecl(); record && record->hasDefinition())
    for (const CXXBaseSpecifier& direct : record->bases())
      if (const auto offset = offsetOfBase(call, direct.getType(), base))
        return *offset + call.function.baseOffset(record, direct);
  return std::nullopt;
}

/// How far an argument is from its parameter; nothing for a conversion that is not followed.
std::optional<int> distance(const LibraryCall& call, const Expr* argument, QualType parameter) {
  const QualType given = argument->getType();
  const QualType wanted = parameter.getNonReferenceType();
  const bool changes = parameter->isLValueReferenceType() && !wanted.isConstQualified();
  if (ASTContext::hasSameUnqualifiedType(given, wanted)) {
    if (changes ? !argument->isLValue() || given.isConstQualified()
                : parameter->isRValueReferenceType() && argument->isLValue())
      return std::nullopt;
    return changes || parameter->isRValueReferenceType() ? 0 : 1;
  }
  if (parameter->isReferenceType() && offsetOfBase(call, given, wanted)) return 5;
  if (changes) return std::nullopt;
  if (wanted->isPointerType() && (given->isPointerType() || given->isArrayType())) {
    const bool same = ASTContext::hasSameUnqualifiedType(adjacentElement(given), wanted->getPointeeType());
    const bool first = offsetOfBase(call, adjacentElement(given), wanted->getPointeeType()) == 0;
    return same ? 2 : first || wanted->isVoidPointerType() ? std::optional(4) : std::nullopt;
  }
  if (wanted->isPointerType()) return given->isNullPtrType() ? std::optional(4) : std::nullopt;
  if (wanted->isArithmeticType() && (given->isArithmeticType() || given->isUnscopedEnumerationType()))
    return wanted->isIntegerType() == given->isIntegerType() ? 3 : 4;
  const bool fromText = className(wanted).starts_with("basic_string") && !adjacentElement(given).isNull();
  return (fromText || (className(wanted) == "function" && isCallable(call, given))) &&
                 call.function.unit.isLibrary(wanted->getAsRecordDecl())
             ? std::optional(8)
             : std::nullopt;
}

/// Null unless one constructor fits better than all the others.
const CXXConstructorDecl* choose(const LibraryCall& call, const CXXRecordDecl* record, std::size_t first) {
  const auto given = llvm::ArrayRef(call.expressions).drop_front(first);
  const CXXConstructorDecl* best = nullptr;
  int least = INT_MAX;
  for (const CXXConstructorDecl* candidate : record->ctors()) {
    if (candidate->isDeleted() || given.size() < candidate->getMinRequiredArguments() ||
        given.size() > candidate->getNumParams())
      continue;
    std::optional<int> total = 0;
    for (const auto [argument, parameter] : llvm::zip(given, candidate->parameters())) {
      const std::optional<int> one = distance(call, argument, parameter->getType());
      total = total && one ? std::optional(*total + *one) : std::nullopt;
    }
    if (!total || *total > least) continue;
    best = *total < least ? candidate : nullptr;
    least = *total;
  }
  return best;
}

void read(LibraryCall& call, std::size_t index) {
  if (call.expressions[index]->isGLValue())
    call.touch(ir::TouchKind::Read, call.expressions[index], call.arguments[index],
               call.function.bytesOf(call.typeOf(index)));
}

Node passed(LibraryCall& call, std::size_t index, QualType parameter) {
  const QualType given = call.typeOf(index);
  const QualType wanted = parameter.getNonReferenceType();
  const bool same = ASTContext::hasSameUnqualifiedType(given, wanted);
  const Expr* argument = call.expressions[index];
  if (same && argument->isGLValue() &&
      (parameter->isReferenceType() || (wanted->isRecordType() && argument->isXValue())))
    return call.arguments[index];
  if (const auto offset = offsetOfBase(call, given, wanted); offset && !same)
    return field(call.arguments[index], *offset);
  if (wanted->isRecordType()) {
    const Node copy = call.temporary(wanted);
    if (same && wanted.isTriviallyCopyableType(call.function.context))
      call.add(call.accessTo(
          argument, call.function.copy(copy, call.accessTo(argument, call.arguments[index]), wanted)));
    else
      read(call, index);
    return copy;
  }
  Node value = convert(given->isArrayType() ? call.arguments[index] : call.scalar(index),
                       call.function.unit.typeOf(wanted));
  if (!parameter->isReferenceType()) return value;
  const Node copy = call.temporary(wanted);
  call.add(store(copy, std::move(value)));
  return copy;
}

/// What a default constructor does that the compiler was never asked to write.
void constructParts(LibraryCall& call, const Node& place, const CXXRecordDecl* record) {
  FunctionLowering& function = call.function;
  for (const CXXBaseSpecifier& base : record->bases())
    if (hasConstructors(call, base.getType()))
      construct(call, field(place, function.baseOffset(record, base)), base.getType(), call.size(), false);
  for (const FieldDecl* member : record->fields()) {
    const Node part = field(place, function.offsetOf(member));
    const Expr* initializer = member->isBitField() ? nullptr : member->getInClassInitializer();
    if (initializer && initializer->isEvaluatable(function.context))
      call.add(function.initialize(part, member->getType(), initializer));
    else if (initializer && initializer->HasSideEffects(function.context) &&
             !member->getType()->isRecordType())
      call.add(function.gap(initializer, "this initializer of a member is not followed", {}, nodes(place)));
    else if (!initializer && hasConstructors(call, member->getType()))
      construct(call, part, member->getType(), call.size());
  }
}

} // namespace

bool hasConstructors(const LibraryCall& call, QualType type) {
  const CXXRecordDecl* record = type.isNull() ? nullptr : type->getAsCXXRecordDecl();
  call.function.unit.define(record);
  return record && record->hasDefinition() && !call.function.unit.isLibrary(record) &&
         (record->hasUserDeclaredConstructor() || !record->isTrivial());
}

void construct(LibraryCall& call, const Node& place, QualType type, std::size_t first, bool whole) {
  FunctionLowering& function = call.function;
  const CXXRecordDecl* record = type->getAsCXXRecordDecl()->getDefinition();
  const CXXConstructorDecl* constructor = choose(call, record, first);
  if (constructor && constructor->isUserProvided()) function.unit.define(constructor);
  const bool copies =
      call.size() == first + 1 && ASTContext::hasSameUnqualifiedType(call.typeOf(first), type);
  const bool plain =
      constructor && !constructor->hasBody() && keepsToItself(constructor->getTemplateInstantiationPattern());
  if (constructor && !plain &&
      (constructor->isUserProvided() || (constructor->hasBody() && !constructor->isTrivial()))) {
    Nodes arguments = nodes(place);
    for (const auto [index, parameter] : llvm::enumerate(constructor->parameters())) {
      const Expr* standard = first + index < call.size() || parameter->hasUninstantiatedDefaultArg()
                                 ? nullptr
                                 : parameter->getDefaultArg();
      arguments.push_back(first + index < call.size() ? passed(call, first + index, parameter->getType())
                          : standard                  ? function.argument({.arguments = standard}, 0)
                                                      : unknown(function.unit.typeOf(parameter->getType())));
    }
    call.add(function.callTo(constructor, std::move(arguments), call.site.expression));
  } else if (call.size() == first) {
    constructParts(call, place, record);
  } else if (plain || copies || record->isAggregate()) {
    for (std::size_t index = first; index < call.size(); ++index) read(call, index);
  } else {
    call.add(function.gap(call.site.expression, "which constructor '" + call.name + "' runs is not known", {},
                          call.arguments));
  }
  if (whole) call.add(function.built(place, type));
}

std::optional<Node> destroyOwned(FunctionLowering& function, QualType type, const Node& object,
                                 const Stmt* where) {
  const QualType held = typeArgument(type, 0);
  const bool single = className(type) == "unique_ptr" && className(typeArgument(type, 1)) == "default_delete";
  if (!single && !isSequence(type)) return std::nullopt;
  Nodes list;
  const Node first =
      function.bind(list, function.at(where, load(object, ir::pointerType, ir::LoadKind::Owned)));
  std::optional<Node> end =
      single ? function.destroyThrough(first, held, where) : function.destroy(first, held, where);
  if (!end) return std::nullopt;
  list.push_back(
      single ? std::move(*end)
             : function.repeat(
                   function.at(where, load(field(object, sizeOffset), ir::sizeType, ir::LoadKind::Size)),
                   [&](const Node& index) {
                     return function.destroy(element(first, index, function.bytesOf(held)), held, where)
                         .value_or(Node{});
                   }));
  return block(std::move(list));
}

} // namespace parcheck::lower::library
