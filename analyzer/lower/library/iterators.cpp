// Iterators and smart pointers, each modelled as the pointer that it holds, and the algorithms over them.
#include "lower/library/library_call.h"

#include <llvm/ADT/StringSwitch.h>

namespace parcheck::lower::library {

using namespace clang;
using ir::TouchKind;

namespace {

bool isSmartPointer(QualType type) {
  return llvm::is_contained({"unique_ptr", "shared_ptr", "device_ptr", "multi_ptr", "reference_wrapper"},
                            className(type));
}
bool isInserter(QualType type) { return className(type).ends_with("insert_iterator"); }
bool isPointerLike(QualType type) {
  return holdsPointer(type) || (type->isPointerType() && !type->isFunctionPointerType());
}

Node stepOf(LibraryCall& call, QualType type) {
  const QualType element = adjacentElement(type);
  return element.isNull() ? unknown(ir::longType) : call.function.bytesOf(element);
}

/// Thrust works on the device's memory from the host's code.
void shareWithHost(LibraryCall& call, Node pointer) {
  const Node address = call.bind(std::move(pointer));
  call.add(make(Op::Copy, ir::pointerType, ir::CopyKind::Pin, address, address, integer(0)));
}

std::optional<Node> member(LibraryCall& call) {
  const auto kind = className(call.objectType) == "unique_ptr" ? ir::LoadKind::Owned : ir::LoadKind::Plain;
  const auto held = [&] { return call.onObject(load(call.object, ir::pointerType, kind)); };
  const auto step = [&](bool back) {
    Node size = stepOf(call, call.objectType);
    return back ? binary(Operator::Subtract, integer(0), std::move(size)) : size;
  };
  const bool fromPointer = call.size() >= 1 && isPointerLike(call.typeOf(0));
  if (isInserter(call.objectType) && call.name == "operator=") {
    call.touch(TouchKind::Write, call.objectExpression, held(), integer(16));
    return call.done(call.object);
  }
  if (call.name.empty() || call.is({"operator=", "reset"})) {
    if (!call.name.empty())
      call.add(
          destroyOwned(call.function, call.objectType, call.object, call.site.expression).value_or(Node{}));
    if (fromPointer && className(call.objectType) == "device_ptr") shareWithHost(call, pointerIn(call, 0));
    const bool refers = call.size() == 1 && call.expressions[0]->isLValue();
    call.add(call.onObject(store(call.object, fromPointer ? pointerIn(call, 0)
                                              : refers    ? call.arguments[0]
                                                          : integer(0, ir::pointerType))));
    return call.done(call.object);
  }
  if (call.name == "release" && call.type == ir::pointerType) {
    const Node pointer = call.bind(held());
    call.add(call.onObject(store(call.object, integer(0, ir::pointerType))));
    return call.done(pointer);
  }
  if (call.is({"operator*", "operator->", "get", "get_raw", "get_decorated", "base"}) &&
      call.type.kind == ir::TypeKind::Pointer)
    return isInserter(call.objectType) || (call.name == "base" && call.site.expression->isGLValue())
               ? call.done(call.object)
               : call.yieldPointer(held());
  if (isa<CXXConversionDecl>(call.site.callee)) return call.yieldPointer(held());
  if (call.is({"operator++", "operator--", "operator+=", "operator-=", "advance"})) {
    const bool byOne = call.is({"operator++", "operator--"});
    Node moved = element(old(ir::pointerType), byOne ? integer(1) : call.scalar(0),
                         step(call.name.find('-') != std::string::npos));
    const Node before = call.bind(call.onObject(update(call.object, std::move(moved), true)));
    return call.site.result ? call.yieldPointer(before) : call.done(call.object);
  }
  if (call.size() != 1) return std::nullopt;
  if (call.is({"operator[]", "operator+", "operator-", "next", "prev"}) && call.typeOf(0)->isIntegerType())
    return call.yieldPointer(element(held(), call.scalar(0), step(call.is({"operator-", "prev"}))));
  if (!fromPointer && !call.typeOf(0)->isNullPtrType()) return std::nullopt;
  Node other = fromPointer ? pointerIn(call, 0) : integer(0, ir::pointerType);
  if (call.name == "operator-")
    return call.done(binary(Operator::Divide, difference(held(), std::move(other)), step(false)));
  if (call.name == "distance")
    return call.done(binary(Operator::Divide, difference(std::move(other), held()), step(false)));
  const auto op = llvm::StringSwitch<std::optional<Operator>>(call.name)
                      .Case("operator==", Operator::Equal)
                      .Case("operator!=", Operator::NotEqual)
                      .Cases({"operator<", "operator>"}, Operator::Less)
                      .Cases({"operator<=", "operator>="}, Operator::LessEqual)
                      .Default(std::nullopt);
  if (op)
    return call.done(call.name.starts_with("operator>") ? binary(*op, std::move(other), held())
                                                        : binary(*op, held(), std::move(other)));
  if (call.name != "operator<=>") return std::nullopt;
  const Node distance = call.bind(difference(held(), std::move(other)));
  constexpr ir::Type order{ir::TypeKind::Signed, 1};
  return call.done(store(
      *call.site.result,
      select(binary(Operator::Less, distance, integer(0)), integer(-1, order),
             select(binary(Operator::Equal, distance, integer(0)), integer(0, order), integer(1, order)))));
}

/// A test of the result of `<=>` against zero.
std::optional<Node> orderingTest(LibraryCall& call) {
  if (call.size() != 2 || !className(call.typeOf(0)).ends_with("_ordering") ||
      !call.is({"operator<", "operator>", "operator<=", "operator>="}))
    return std::nullopt;
  Node order = load(call.arguments[0], {ir::TypeKind::Signed, 1});
  Node zero = integer(0, order.type);
  if (call.name.starts_with("operator>")) std::swap(order, zero);
  return call.done(binary(call.name.ends_with("=") ? Operator::LessEqual : Operator::Less, std::move(order),
                          std::move(zero)));
}

/// `make_unique` and `make_shared`.
Node makeOwned(LibraryCall& call) {
  FunctionLowering& function = call.function;
  const QualType type = typeArgument(call.site.expression->getType(), 0);
  const bool array = type->isIncompleteArrayType() && call.size() > 0;
  const QualType member = array ? adjacentElement(type) : type;
  const Node size = function.bytesOf(member);
  const Node count = array ? call.bind(convert(call.scalar(0), ir::longType)) : integer(1);
  const Node place = call.bind(
      function.at(call.site.expression, allocate(ir::Space::Heap, binary(Operator::Multiply, count, size))));
  if (hasConstructors(call, member) && array)
    call.add(function.repeat(count, [&](const Node& index) {
      return call.apart([&] { construct(call, element(place, index, size), member, call.size()); });
    }));
  else if (hasConstructors(call, member))
    construct(call, place, member);
  else if (member->isScalarType() && !array && call.size() == 1 && call.typeOf(0)->isScalarType())
    call.add(store(place, convert(call.scalar(0), function.unit.typeOf(member))));
  else
    for (std::size_t index = array ? 1 : 0; index < call.size(); ++index)
      if (call.expressions[index]->isGLValue())
        call.touch(TouchKind::Read, call.expressions[index], call.arguments[index],
                   function.bytesOf(call.typeOf(index)));
  return call.yieldPointer(place);
}

std::optional<Node> utility(LibraryCall& call) {
  FunctionLowering& function = call.function;
  if (call.size() == 1 &&
      call.is({"move", "forward", "addressof", "__addressof", "as_const", "move_if_noexcept"}))
    return call.done(call.arguments[0]);
  if (call.size() == 1 && call.is({"ref", "cref", "back_inserter", "front_inserter"}))
    return call.yieldPointer(call.arguments[0]);
  if (call.size() == 1 && call.is({"raw_pointer_cast", "device_pointer_cast", "to_address"})) {
    const Node pointer = call.bind(pointerIn(call, 0));
    if (call.name == "device_pointer_cast") shareWithHost(call, pointer);
    return call.yieldPointer(pointer);
  }
  if (call.name == "make_pair" ||
      (call.name.empty() && className(call.objectType) == "pair" && call.size() == 2))
    return call.yieldFields();
  if (call.is({"make_unique", "make_shared", "make_unique_for_overwrite"})) return makeOwned(call);
  if (call.name == "construct_at" && call.size() > 0 &&
      hasConstructors(call, call.typeOf(0)->getPointeeType())) {
    construct(call, call.arguments[0], call.typeOf(0)->getPointeeType(), 1);
    return call.done(call.arguments[0]);
  }
  if (!call.is({"swap", "iter_swap"}) || call.size() != 2 || !call.objectType.isNull())
    return orderingTest(call);
  const QualType type = call.name == "swap" ? call.typeOf(0) : adjacentElement(call.typeOf(0));
  if (type.isNull()) return std::nullopt;
  if (call.name == "iter_swap")
    call.arguments = nodes(call.bind(pointerIn(call, 0)), call.bind(pointerIn(call, 1)));
  const ir::Type scalar = holdsPointer(type) ? ir::pointerType : function.unit.typeOf(type);
  const auto move = [&](const Node& to, const Expr* target, const Node& from, const Expr* source) {
    call.add(call.accessTo(target, scalar.kind == ir::TypeKind::Record
                                       ? function.copy(to, call.accessTo(source, from), type)
                                       : store(to, call.accessTo(source, load(from, scalar)))));
  };
  const Node spare = call.temporary(type);
  move(spare, call.expressions[0], call.arguments[0], call.expressions[0]);
  move(call.arguments[0], call.expressions[0], call.arguments[1], call.expressions[1]);
  move(call.arguments[1], call.expressions[1], spare, call.expressions[0]);
  return call.done();
}

/// `merge` and the operations on sorted sets, which read two ranges and write a third.
std::optional<Node> merging(LibraryCall& call) {
  if ((call.name != "merge" && !call.name.starts_with("set_")) || call.size() != 5 ||
      !call.inNamespace("std") || llvm::any_of(call.expressions, [](const Expr* operand) {
        return adjacentElement(operand->getType()).isNull();
      }))
    return std::nullopt;
  Node count = integer(0);
  for (const std::size_t first : {0, 2}) {
    const Node start = call.bind(pointerIn(call, first));
    const Node bytes = call.bind(difference(pointerIn(call, first + 1), start));
    call.touch(TouchKind::Read, call.expressions[first], start, bytes);
    count = binary(Operator::Add, std::move(count),
                   binary(Operator::Divide, bytes, stepOf(call, call.typeOf(first))));
  }
  const Node output = call.bind(pointerIn(call, 4));
  call.touch(call.name == "merge" ? TouchKind::Write : TouchKind::MayWrite, call.expressions[4], output,
             binary(Operator::Multiply, std::move(count), stepOf(call, call.typeOf(4))));
  return call.yieldPointer(somewhereIn(output));
}

enum class Writes : std::uint8_t { Nothing, Range, Output, SomeOutput };

std::optional<Writes> writesOf(llvm::StringRef name) {
  return llvm::StringSwitch<std::optional<Writes>>(name)
      .Cases({"fill", "fill_n", "iota", "sequence", "generate", "generate_n", "sort", "stable_sort",
              "reverse", "shuffle", "unique", "remove", "remove_if"},
             Writes::Range)
      .Cases({"replace", "replace_if", "partition", "stable_partition", "make_heap", "push_heap", "pop_heap",
              "sort_heap", "uninitialized_fill"},
             Writes::Range)
      .Cases({"nth_element", "partial_sort", "rotate", "inplace_merge", "next_permutation",
              "prev_permutation", "random_shuffle"},
             Writes::Range)
      .Cases({"copy", "copy_n", "move", "transform", "partial_sum", "inclusive_scan", "exclusive_scan",
              "adjacent_difference", "reverse_copy", "uninitialized_copy"},
             Writes::Output)
      .Cases({"copy_if", "unique_copy", "remove_copy", "remove_copy_if"}, Writes::SomeOutput)
      .Cases({"accumulate", "reduce", "inner_product", "transform_reduce", "count", "count_if", "for_each",
              "for_each_n", "min_element", "max_element"},
             Writes::Nothing)
      .Cases({"find", "find_if", "find_if_not", "all_of", "any_of", "none_of", "lower_bound", "upper_bound",
              "binary_search", "is_sorted", "equal"},
             Writes::Nothing)
      .Default(std::nullopt);
}

/// The user's operator with which an algorithm compares elements when it is given no function for that.
const FunctionDecl* comparisonOf(const LibraryCall& call, QualType element) {
  const CXXRecordDecl* record = element.isNull() ? nullptr : element->getAsCXXRecordDecl();
  const bool orders = llvm::StringRef(call.name).contains("sort") || call.name.ends_with("_heap") ||
                      call.name.ends_with("_element") || call.name.ends_with("_bound") ||
                      call.name == "binary_search";
  if (!record || !record->hasDefinition() || call.function.unit.isLibrary(record) ||
      (!orders && !call.is({"find", "count", "equal", "unique", "remove", "replace"})) ||
      llvm::any_of(call.expressions,
                   [&](const Expr* operand) { return isCallable(call, operand->getType()); }))
    return nullptr;
  const DeclarationName name =
      call.function.context.DeclarationNames.getCXXOperatorName(orders ? OO_Less : OO_EqualEqual);
  const auto takesElement = [&](const ParmVarDecl* parameter) {
    return ASTContext::hasSameUnqualifiedType(parameter->getType().getNonReferenceType(), element);
  };
  for (const DeclContext* scope :
       {static_cast<const DeclContext*>(record), record->getEnclosingNamespaceContext()})
    for (const NamedDecl* found : scope->lookup(name))
      if (const auto* code = dyn_cast<FunctionDecl>(found);
          code && llvm::all_of(code->parameters(), takesElement)) {
        call.function.unit.define(code);
        if (code->hasBody()) return code;
      }
  return nullptr;
}

/// Compares each element with itself, which has the effects of any comparison.
void compareAll(LibraryCall& call, std::size_t first, const Node& start, const Node& count) {
  const QualType member = adjacentElement(call.typeOf(first));
  const FunctionDecl* code = comparisonOf(call, member);
  if (!code) return;
  call.add(call.function.repeat(count, [&](const Node& trip) {
    const Node place = element(start, trip, call.function.bytesOf(member));
    Nodes operands(2 - code->getNumParams(), place);
    for (const ParmVarDecl* parameter : code->parameters())
      operands.push_back(
          parameter->getType()->isReferenceType()
              ? place
              : call.function.copy(allocate(ir::Space::Stack, unknown(ir::sizeType)), place, member));
    return call.function.callTo(code, std::move(operands), call.site.expression);
  }));
}

} // namespace

bool holdsPointer(QualType type) {
  return isSmartPointer(type) || className(type).contains("iterator") || className(type) == "__wrap_iter";
}

QualType adjacentElement(QualType type) {
  if (type->isPointerType()) return type->getPointeeType();
  if (type->isArrayType()) return type->getAsArrayTypeUnsafe()->getElementType();
  const QualType first = typeArgument(type, 0);
  if (first.isNull()) return {};
  if (llvm::is_contained({"__normal_iterator", "normal_iterator", "__wrap_iter", "move_iterator"},
                         className(type)) ||
      first->isIncompleteArrayType())
    return adjacentElement(first);
  return isSmartPointer(type) || llvm::is_contained({"_Deque_iterator", "accessor_iterator"}, className(type))
             ? first
             : QualType();
}

Node pointerIn(LibraryCall& call, std::size_t index) {
  if (!call.typeOf(index)->isRecordType()) return call.scalar(index);
  return call.accessTo(call.expressions[index], load(call.arguments[index], ir::pointerType));
}

std::optional<Node> iterator(LibraryCall& call) {
  if (!call.inNamespace("std") && !call.inNamespace("thrust") && !call.inNamespace("sycl"))
    return std::nullopt;
  if (call.objectType.isNull() && call.size() == 2 && holdsPointer(call.typeOf(0)) &&
      (call.name.starts_with("operator") || call.is({"next", "prev", "advance", "distance"})))
    call.treatAsMethod();
  return !call.objectType.isNull() && holdsPointer(call.objectType) ? member(call) : utility(call);
}

std::optional<Node> algorithm(LibraryCall& call) {
  if (auto lowered = merging(call)) return lowered;
  const auto writes = writesOf(call.name);
  llvm::SmallVector<std::size_t> positions;
  for (std::size_t index = 0; index < call.size(); ++index)
    if (isPointerLike(call.typeOf(index)) && className(call.typeOf(index)) != "reference_wrapper")
      positions.push_back(index);
  const bool counted = call.name.ends_with("_n");
  if (!writes || !call.objectType.isNull() || (!call.inNamespace("std") && !call.inNamespace("thrust")) ||
      positions.size() < (counted ? 1 : 2))
    return std::nullopt;

  FunctionLowering& function = call.function;
  const std::size_t first = positions.front();
  const std::size_t last = *writes == Writes::Range && !counted ? positions.back() : first + 1;
  const Node start = call.bind(pointerIn(call, first));
  if (call.inNamespace("thrust") && className(call.typeOf(first)) != "__normal_iterator")
    shareWithHost(call, start);
  const Node step = call.bind(stepOf(call, call.typeOf(first)));
  const Node count =
      call.bind(counted ? convert(call.scalar(last), ir::longType)
                        : binary(Operator::Divide, difference(pointerIn(call, last), start), step));
  if (!counted)
    positions.erase(positions.begin() + 1,
                    *writes == Writes::Range ? positions.end() : positions.begin() + 2);

  const QualType member = adjacentElement(call.typeOf(first));
  if (call.is({"iota", "fill", "fill_n"}) && !member.isNull() &&
      (member->isIntegerType() || (member->isPointerType() && call.name != "iota"))) {
    const Node value = call.bind(
        convert(call.scalar(call.size() - 1), member->isPointerType() ? ir::pointerType : ir::longType));
    call.add(function.repeat(count, [&](const Node& index) {
      return call.accessTo(call.expressions[first],
                           store(element(start, index, step),
                                 convert(call.name == "iota" ? binary(Operator::Add, value, index) : value,
                                         function.unit.typeOf(member))));
    }));
    return call.site.result ? call.yieldPointer(somewhereIn(start)) : call.done();
  }
  compareAll(call, first, start, count);
  Node end = start;
  for (const std::size_t position : positions) {
    const bool written = *writes != Writes::Nothing && position == positions.back();
    const bool sure =
        !adjacentElement(call.typeOf(position)).isNull() && !(written && *writes == Writes::SomeOutput);
    end = call.bind(pointerIn(call, position));
    if (isInserter(call.typeOf(position)))
      call.touch(TouchKind::Write, call.expressions[position], end, integer(16));
    else if (!call.name.starts_with("for_each"))
      call.touch(written ? (sure ? TouchKind::Write : TouchKind::MayWrite)
                 : sure  ? TouchKind::Read
                         : TouchKind::MayRead,
                 call.expressions[position], end,
                 binary(Operator::Multiply, count, stepOf(call, call.typeOf(position))));
  }
  for (std::size_t index = last + 1; index < call.size(); ++index) {
    const QualType type = call.typeOf(index);
    if (call.name == "shuffle")
      call.touch(TouchKind::Write, call.expressions[index], call.arguments[index], function.bytesOf(type));
    if (className(type) == "reference_wrapper" && !typeArgument(type, 0).isConstQualified())
      call.touch(TouchKind::Write, call.expressions[index], pointerIn(call, index),
                 function.bytesOf(typeArgument(type, 0)));
    if (!isCallable(call, type)) continue;
    call.add(function.repeat(count, [&](const Node& trip) {
      return function.callBack(call.expressions[index], call.arguments[index], [&](QualType parameter) {
        const bool byAddress = parameter->isReferenceType() || parameter->isRecordType();
        if (!member.isNull() && !ASTContext::hasSameUnqualifiedType(parameter.getNonReferenceType(), member))
          return byAddress ? allocate(ir::Space::Stack, unknown(ir::sizeType))
                           : unknown(function.unit.typeOf(parameter));
        Node place = element(start, trip, step);
        if (parameter->isRecordType())
          return function.copy(allocate(ir::Space::Stack, unknown(ir::sizeType)), std::move(place),
                               parameter);
        return byAddress ? place
                         : call.accessTo(call.expressions[first],
                                         load(std::move(place), function.unit.typeOf(parameter)));
      });
    }));
  }
  return isPointerLike(call.site.expression->getType())
             ? call.yieldPointer(somewhereIn(*writes == Writes::Nothing ? start : end))
             : call.done();
}

} // namespace parcheck::lower::library
