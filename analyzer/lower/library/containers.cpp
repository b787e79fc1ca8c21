// Containers whose elements are adjacent. A vector is a pointer to storage that it owns, and then a size.
#include "lower/library/library_call.h"

namespace parcheck::lower::library {

using namespace clang;
using ir::TouchKind;

namespace {

constexpr std::int64_t bitsInWord = 64;

bool isView(QualType type) {
  return llvm::is_contained({"span", "basic_string_view", "initializer_list"}, className(type));
}

/// The offsets of the pointers that a copy of an object takes over as they are.
void listSharedPointers(const LibraryCall& call, QualType type, std::int64_t offset, Nodes& pointers) {
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (type->isPointerType() || className(type) == "shared_ptr")
    pointers.push_back(integer(offset));
  else if (record && record->hasDefinition() && !call.function.unit.isLibrary(record) && !record->isUnion() &&
           !record->hasUserDeclaredCopyConstructor())
    for (const FieldDecl* member : record->fields())
      listSharedPointers(call, member->getType(), offset + call.function.offsetOf(member), pointers);
}

/// A container, a view or an array, wherever it is.
class Sequence {
public:
  Sequence(LibraryCall& call, const Expr* expression, QualType type, Node address)
      : call_(call), expression_(expression), type_(type), address_(std::move(address)),
        element_(type->isArrayType() ? type->getAsArrayTypeUnsafe()->getElementType()
                                     : typeArgument(type, 0)) {}

  bool isFixed() const { return type_->isArrayType() || className(type_) == "array"; }
  bool packsBits() const { return className(type_) == "vector" && element_->isBooleanType(); }
  QualType elementType() const { return element_; }
  Node scale() const { return call_.function.bytesOf(element_); }
  Node bytes(Node count) const {
    return binary(Operator::Multiply, convert(std::move(count), ir::longType), scale());
  }

  Node data() const {
    if (isFixed()) return address_;
    const QualType allocator = typeArgument(type_, className(type_) == "basic_string" ? 2 : 1);
    const bool onHost =
        className(allocator) == "allocator" && allocator->getAsRecordDecl()->isInStdNamespace();
    return spelled(load(address_, ir::pointerType,
                        isView(type_) ? ir::LoadKind::Plain
                        : onHost      ? ir::LoadKind::Host
                                      : ir::LoadKind::Owned));
  }
  Node size() const {
    if (isFixed())
      return convert(binary(Operator::Divide, call_.function.bytesOf(type_), scale()), ir::sizeType);
    Node count = spelled(load(field(address_, sizeOffset), ir::sizeType, ir::LoadKind::Size));
    count.text += ".size()";
    return count;
  }
  Node at(Node index) const {
    if (packsBits())
      return element(data(),
                     binary(Operator::Divide, convert(std::move(index), ir::sizeType),
                            integer(bitsInWord, ir::sizeType)),
                     integer(bitsInWord / 8));
    return element(data(), std::move(index), scale());
  }

  void set(Node data, Node count) const {
    const Node pointer = call_.bind(std::move(data));
    const Node size = call_.bind(convert(std::move(count), ir::sizeType));
    call_.add(spelled(store(address_, pointer)));
    call_.add(spelled(store(field(address_, sizeOffset), size)));
  }
  /// Gives it new storage. Only a device vector's extent is followed, since nothing else is checked against
  /// it.
  void reallocate(const Node& count, std::optional<Node> fill = {}) const {
    const bool onDevice =
        className(type_) == "device_vector" || className(typeArgument(type_, 1)) == "usm_allocator";
    Node storage =
        call_.function.at(call_.site.expression, allocate(onDevice ? ir::Space::Device : ir::Space::Heap,
                                                          onDevice ? bytes(count) : unknown(ir::sizeType)));
    // An MPI call is checked against the size that the container has then, for which it needs an element's.
    if (!onDevice && !packsBits()) storage.kids.front().kids.push_back(scale());
    if (count.op == Op::Int && count.value == 0 && !onDevice) storage.kids.front().text = "empty";
    if (!call_.name.empty()) storage.text = call_.function.unit.spellingOf(expression_);
    if (fill && element_->isIntegerType()) storage.kids.push_back(std::move(*fill));
    set(std::move(storage), count);
  }
  /// Runs the user's default constructor for each element from number `kept` on.
  void constructAll(const Node& kept = integer(0)) const {
    if (!hasConstructors(call_, element_)) return;
    const Node first = call_.bind(at(kept));
    call_.add(call_.function.repeat(difference(size(), kept), [&](const Node& index) {
      return call_.apart([&] { construct(call_, element(first, index, scale()), element_, call_.size()); });
    }));
  }
  /// Each element becomes a copy of an argument, so that the pointers in all of them lead to the same places,
  /// and rows have one length.
  void shareAll(std::size_t argument, const Node& kept = integer(0)) const {
    if (className(element_) == "vector" && className(call_.typeOf(argument)) == "vector") {
      const Node length = call_.bind(
          Sequence(call_, call_.expressions[argument], element_, call_.arguments[argument]).size());
      const Node rows = call_.bind(at(kept));
      call_.add(call_.function.repeat(difference(size(), kept), [&](const Node& index) {
        return spelled(store(field(element(rows, index, scale()), sizeOffset), length));
      }));
    }
    Nodes pointers;
    listSharedPointers(call_, element_, 0, pointers);
    if (pointers.empty() || !call_.expressions[argument]->isGLValue()) return;
    const Node first = call_.bind(at(kept));
    for (const Node& offset : pointers) {
      const Node value = call_.bind(load(field(call_.arguments[argument], offset.value), ir::pointerType));
      call_.add(call_.function.repeat(difference(size(), kept), [&](const Node& index) {
        return spelled(store(field(element(first, index, scale()), offset.value), value));
      }));
    }
  }
  /// Gives the index of the new element.
  Node append(std::optional<Node> value) const {
    Node end =
        call_.bind(spelled(update(field(address_, sizeOffset),
                                  binary(Operator::Add, old(ir::sizeType), integer(1, ir::sizeType)), true)));
    call_.add(spelled(value && !packsBits() ? store(at(end), std::move(*value))
                                            : touch(TouchKind::Write, at(end), scale())));
    return end;
  }

private:
  Node spelled(Node node) const { return call_.accessTo(expression_, std::move(node)); }

  LibraryCall& call_;
  const Expr* expression_;
  QualType type_;
  Node address_;
  QualType element_;
};

bool isContiguous(QualType type) {
  return isSequence(type) || isView(type) || className(type) == "array" || type->isConstantArrayType();
}

/// Construction, assignment and `assign`.
Node replace(LibraryCall& call, const Sequence& self) {
  std::size_t count = call.size();
  while (count > 0 && (isa<CXXDefaultArgExpr>(call.expressions[count - 1]) ||
                       className(call.typeOf(count - 1)).ends_with("allocator")))
    --count;
  const bool view = isView(call.objectType);
  const bool ranged = count == 2 && (holdsPointer(call.typeOf(0)) || call.typeOf(0)->isPointerType());
  if (count == 1 && isContiguous(call.typeOf(0))) {
    const Sequence other(call, call.expressions[0], call.typeOf(0), call.arguments[0]);
    const Node size = call.bind(other.size());
    if (view ||
        (call.expressions[0]->isXValue() && className(call.typeOf(0)) == className(call.objectType))) {
      self.set(other.data(), size);
      if (!view) other.reallocate(integer(0));
    } else {
      const Node from = call.accessTo(call.expressions[0], call.bind(other.data()));
      self.reallocate(size);
      call.add(call.onObject(
          make(Op::Copy, ir::pointerType, ir::CopyKind::Plain, self.data(), from, self.bytes(size))));
    }
  } else if (ranged && !adjacentElement(call.typeOf(0)).isNull()) {
    const Node first = call.bind(pointerIn(call, 0));
    const Node step = call.function.bytesOf(adjacentElement(call.typeOf(0)));
    const Node size = call.bind(call.typeOf(1)->isIntegerType()
                                    ? call.scalar(1)
                                    : binary(Operator::Divide, difference(pointerIn(call, 1), first), step));
    if (!view)
      call.touch(TouchKind::Read, call.expressions[0], first,
                 binary(Operator::Multiply, convert(size, ir::longType), step));
    view ? self.set(first, size) : self.reallocate(size);
  } else if (count == 0) {
    self.reallocate(integer(0));
  } else if (call.typeOf(0)->isIntegerType() && call.name != "operator=" && !view &&
             className(call.objectType) != "valarray") {
    self.reallocate(call.scalar(0), count == 1                        ? integer(0)
                                    : call.typeOf(1)->isIntegerType() ? std::optional(call.scalar(1))
                                                                      : std::nullopt);
    count == 1 ? self.constructAll() : self.shareAll(1);
  } else {
    if (call.typeOf(0)->isPointerType())
      call.touch(TouchKind::MayRead, call.expressions[0], call.scalar(0), unknown(ir::sizeType));
    const Node size = call.bind(make(Op::Unknown, ir::sizeType, 1));
    view ? self.set(call.typeOf(0)->isPointerType() ? call.scalar(0) : unknown(ir::pointerType), size)
         : self.reallocate(size);
  }
  return call.done(call.object);
}

std::optional<Node> look(LibraryCall& call, const Sequence& self) {
  if (call.is({"size", "length", "ssize"})) return call.done(self.size());
  if (call.name == "empty") return call.done(binary(Operator::Equal, self.size(), integer(0, ir::sizeType)));
  if (call.is({"data", "c_str", "begin", "cbegin", "front"})) return call.yieldPointer(self.data());
  if (call.is({"end", "cend"})) return call.yieldPointer(self.at(self.size()));
  if (call.is({"rbegin", "rend"})) return call.yieldPointer(somewhereIn(self.data()));
  const bool indexed = call.is({"operator[]", "at"}) && call.size() == 1 && call.typeOf(0)->isIntegerType();
  if (!indexed && call.name != "back") return std::nullopt;
  Node place =
      self.at(indexed ? call.scalar(0) : binary(Operator::Subtract, self.size(), integer(1, ir::sizeType)));
  if (call.type != ir::boolType) return call.yieldPointer(std::move(place));
  return call.done(
      pure("bit", ir::boolType,
           nodes(call.function.access(call.site.expression, load(std::move(place), ir::sizeType)),
                 indexed ? call.scalar(0) : integer(0))));
}

std::optional<Node> change(LibraryCall& call, const Sequence& self) {
  if (call.name.empty() || call.is({"operator=", "assign"})) return replace(call, self);
  if (isView(call.objectType)) return std::nullopt;
  if (call.is({"push_back", "emplace_back"})) {
    const ir::Type type = call.function.unit.typeOf(self.elementType());
    const bool scalar =
        call.size() == 1 && type.kind != ir::TypeKind::Record && !call.typeOf(0)->isRecordType();
    const bool constructs = hasConstructors(call, self.elementType());
    for (std::size_t index = 0; index < call.size() && !scalar && !constructs; ++index)
      if (call.expressions[index]->isGLValue())
        call.touch(TouchKind::Read, call.expressions[index], call.arguments[index],
                   call.function.bytesOf(call.typeOf(index)));
    const Node index = self.append(scalar ? std::optional(convert(call.scalar(0), type)) : std::nullopt);
    if (constructs) construct(call, call.bind(self.at(index)), self.elementType());
    return call.type.kind == ir::TypeKind::Void ? call.done() : call.yieldPointer(self.at(index));
  }
  if (call.name == "swap" && call.size() == 1) {
    const Sequence other(call, call.expressions[0], call.typeOf(0), call.arguments[0]);
    const Node data = call.bind(self.data());
    const Node size = call.bind(self.size());
    self.set(other.data(), other.size());
    other.set(data, size);
  } else if (call.name == "resize") {
    const Node kept = call.bind(self.size());
    self.reallocate(call.scalar(0));
    call.size() == 1 ? self.constructAll(kept) : self.shareAll(1, kept);
  } else if (call.is({"clear", "reserve", "shrink_to_fit", "pop_back"})) {
    // Only an MPI request cares whether the storage will move.
    if (call.name == "reserve")
      call.touch(TouchKind::Read, call.objectExpression, call.object, named("reserve", integer(sizeOffset)));
    self.set(self.data(), call.name == "clear"
                              ? integer(0)
                              : binary(Operator::Subtract, self.size(),
                                       integer(call.name == "pop_back" ? 1 : 0, ir::sizeType)));
  } else {
    return std::nullopt;
  }
  return call.done();
}

/// The proxy for one element of a `vector<bool>`, which holds the address of the element's word.
Node bitReference(LibraryCall& call) {
  const Node word = load(call.object, ir::pointerType);
  if (isa<CXXConversionDecl>(call.site.callee))
    return call.done(sequence(call.onObject(load(word, ir::sizeType)), call.unknownResult()));
  call.add(call.onObject(update(word, unknown(ir::sizeType))));
  return call.done(call.object);
}

} // namespace

bool isSequence(QualType type) {
  return llvm::is_contained({"vector", "basic_string", "deque", "valarray", "device_vector", "host_vector"},
                            className(type)) &&
         !typeArgument(type, 0).isNull();
}

std::optional<std::pair<Node, Node>> elementsOf(LibraryCall& call, std::size_t index) {
  if (!isContiguous(call.typeOf(index))) return std::nullopt;
  const Sequence sequence(call, call.expressions[index], call.typeOf(index), call.arguments[index]);
  return std::pair(sequence.data(), sequence.size());
}

std::optional<Node> container(LibraryCall& call) {
  if (!call.inNamespace("std") && !call.inNamespace("thrust") && !call.inNamespace("sycl"))
    return std::nullopt;
  if (call.objectType.isNull() && call.size() >= 1 && isContiguous(call.typeOf(0)) &&
      call.is({"begin", "end", "cbegin", "cend", "size", "ssize", "data", "empty", "swap"}) &&
      (call.name != "swap" || isSequence(call.typeOf(0))))
    call.treatAsMethod();
  if (className(call.objectType) == "_Bit_reference" && !call.name.empty()) return bitReference(call);
  if (call.objectType.isNull() || !isContiguous(call.objectType)) return std::nullopt;
  const Sequence self(call, call.objectExpression, call.objectType, call.object);
  if (auto lowered = look(call, self)) return lowered;
  return self.isFixed() ? std::nullopt : change(call, self);
}

} // namespace parcheck::lower::library
