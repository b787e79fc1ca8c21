// Buffers, accessors and unified shared memory. A buffer or an accessor is a pointer to a
// description that never changes, so that it fits in any implementation's class and its copies are alike.
#include "lower/sycl/sycl.h"

#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/StringSwitch.h>

namespace parcheck::lower::sycl {

using namespace clang;
using ir::TouchKind;
using library::className;
using library::LibraryCall;

namespace {

/// The words of a description. A buffer's has the first two parts alone.
namespace part {
constexpr int first = 0;  ///< The element with the index 0.
constexpr int range = 1;  ///< Three words.
constexpr int stride = 4; ///< In bytes, of all dimensions but the last.
constexpr int offset = 6; ///< Three words.
constexpr int base = 9;   ///< The buffer's first element.
constexpr int bytes = 10; ///< What it may reach: from `first` in one dimension, and otherwise from `base`.
constexpr int keeps = 11; ///< Whether it is without `no_init`.
constexpr int count = 12;
} // namespace part

bool saysNoInit(const Stmt* code) {
  const auto* expression = dyn_cast_or_null<Expr>(code);
  if (expression && llvm::is_contained({"no_init", "noinit"}, className(expression->getType()))) return true;
  const auto* name = dyn_cast_or_null<DeclRefExpr>(code);
  if (const auto* variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
      variable && className(variable->getType()) == "property_list")
    return !isa<ParmVarDecl>(variable) && saysNoInit(variable->getInit());
  return code && llvm::any_of(code->children(), saysNoInit);
}

/// A buffer or an accessor that exists already.
class Handle {
public:
  Handle(LibraryCall& call, const Expr* expression, QualType type, const Node& address)
      : name_(call.function.unit.spellingOf(expression)), dimensions_(std::max(dimensionsOf(type), 1)),
        unit_(call.function.unit.sizeOf(library::typeArgument(type, 0))),
        description_(call.bind(load(address, ir::pointerType, ir::LoadKind::Owned))) {}
  Handle(LibraryCall& call, std::size_t index)
      : Handle(call, call.expressions[index], call.typeOf(index), call.arguments[index]) {}

  int dimensions() const { return dimensions_; }
  Node pointer(int index = part::first) const {
    return load(word(description_, index), ir::pointerType, ir::LoadKind::Owned);
  }
  Node number(int index) const { return load(word(description_, index), ir::sizeType, ir::LoadKind::Size); }
  Node range(int dimension) const {
    return named(name_ + (dimensions_ == 1 ? ".size()" : ".get_range()[" + std::to_string(dimension) + "]"),
                 number(part::range + dimension));
  }
  Node stride(int dimension) const {
    return dimension + 1 >= dimensions_ ? size(unit_) : number(part::stride + dimension);
  }
  /// The elements in the dimensions from this one on.
  Node count(int from = 0) const {
    return from >= dimensions_ ? size(1) : times(range(from), count(from + 1));
  }
  Node bytes(int from = 0) const { return times(count(from), size(unit_)); }

private:
  std::string name_;
  int dimensions_;
  std::int64_t unit_;
  Node description_;
};

Node describe(LibraryCall& call) {
  const Node description =
      call.bind(named("description", allocate(ir::Space::Device, integer(8 * std::int64_t{part::count}))));
  call.add(store(*call.site.result, description));
  return description;
}

void require(LibraryCall& call, const Expr* expression, QualType type, const Node& address) {
  const Handle accessor(call, expression, type, address);
  const ir::ClauseKind mode = hasTrait(type, {"read"})                     ? ir::ClauseKind::MapTo
                              : hasTrait(type, {"write", "discard_write"}) ? ir::ClauseKind::MapFrom
                                                                           : ir::ClauseKind::MapToFrom;
  Node clause =
      make(Op::Clause, {}, mode, accessor.pointer(accessor.dimensions() == 1 ? part::first : part::base),
           accessor.number(part::bytes), accessor.number(part::keeps));
  if (hasTrait(type, {"atomic"})) clause.text = "atomic";
  call.add(make(Op::Directive, {}, ir::Construct::Require,
                call.function.at(call.site.expression, std::move(clause)), Node{}));
}

/// Fills a new description with new memory, of the shape of the call's range or else of `count` elements.
std::pair<Node, Node> allocateFor(LibraryCall& call, const Node& description, ir::Space space,
                                  const Node& count) {
  const auto shape = argumentOf(call, {"range"});
  Node bytes = convert(call.function.bytesOf(library::typeArgument(call.objectType, 0)), ir::sizeType);
  for (int dimension = std::max(dimensionsOf(call.objectType), 1); dimension-- > 0;) {
    const Node length =
        call.bind(shape ? loadWord(call.arguments[*shape], dimension) : convert(count, ir::sizeType));
    call.add(store(word(description, part::range + dimension), length));
    if (dimension < 2) call.add(store(word(description, part::stride + dimension), bytes));
    bytes = call.bind(times(length, std::move(bytes)));
  }
  const Node data =
      call.bind(named("memory", call.function.at(call.site.expression, allocate(space, bytes))));
  call.add(store(description, data));
  return {data, bytes};
}

Node makeBuffer(LibraryCall& call) {
  const Node description = describe(call);
  if (const auto origin = argumentOf(call, {"id"})) {
    const Handle parent(call, 0);
    Node data = parent.pointer();
    for (int dimension = 0; dimension < parent.dimensions(); ++dimension) {
      data =
          element(std::move(data), loadWord(call.arguments[*origin], dimension), parent.bytes(dimension + 1));
      call.add(store(word(description, part::range + dimension),
                     loadWord(call.arguments[*origin + 1], dimension)));
    }
    return call.done(store(description, std::move(data)));
  }
  std::optional<Node> host;
  Node count = make(Op::Unknown, ir::sizeType, 1);
  if (const auto elements = library::elementsOf(call, 0)) {
    std::tie(host, count) = *elements;
  } else if (call.typeOf(0)->isPointerType() || library::holdsPointer(call.typeOf(0))) {
    host = library::pointerIn(call, 0);
    if (!argumentOf(call, {"range"}) && !library::adjacentElement(call.typeOf(0)).isNull())
      count = binary(Operator::Divide, difference(library::pointerIn(call, 1), *host),
                     call.function.bytesOf(library::adjacentElement(call.typeOf(0))));
  }
  const auto [data, bytes] = allocateFor(call, description, ir::Space::Device, count);
  if (!host) return call.done();
  const Node from = call.bind(std::move(*host));
  call.add(call.accessTo(call.expressions[0],
                         make(Op::Copy, ir::pointerType, ir::CopyKind::Transfer, data, from, bytes)));
  // The host's memory is not to be used again until the buffer has written back to it.
  call.touch(TouchKind::MayWrite, call.expressions[0], from, bytes);
  return call.done();
}

Node makeAccessor(LibraryCall& call, const std::optional<Handle>& buffer) {
  const QualType type = call.site.expression->getType();
  const Node description = describe(call);
  const auto put = [&](int index, Node value) {
    call.add(store(word(description, index), std::move(value)));
  };
  const auto shape = argumentOf(call, {"range"});
  const auto origin = argumentOf(call, {"id"});
  if (buffer) {
    Node first = buffer->pointer();
    put(part::base, first);
    for (int dimension = 0; dimension < buffer->dimensions(); ++dimension) {
      const Node offset = call.bind(origin ? loadWord(call.arguments[*origin], dimension) : size(0));
      put(part::range + dimension,
          shape ? loadWord(call.arguments[*shape], dimension) : buffer->range(dimension));
      put(part::offset + dimension, offset);
      if (dimension < 2) put(part::stride + dimension, buffer->bytes(dimension + 1));
      first = element(std::move(first), offset, buffer->bytes(dimension + 1));
    }
    put(part::first, std::move(first));
    put(part::bytes, shape && buffer->dimensions() == 1
                         ? times(loadWord(call.arguments[*shape], 0), buffer->stride(0))
                         : buffer->bytes());
  } else {
    const auto [data, bytes] = allocateFor(call, description, ir::Space::Shared, size(1));
    put(part::base, data);
    put(part::bytes, bytes);
  }
  put(part::keeps, size(llvm::any_of(call.expressions, saysNoInit) ||
                                hasTrait(type, {"discard_write", "discard_read_write"})
                            ? 0
                            : 1));
  if (argumentOf(call, {"handler"})) require(call, call.site.expression, type, *call.site.result);
  return call.done();
}

/// Gives the element, or a proxy that holds its address and the next dimension's stride.
Node yieldElement(LibraryCall& call, Node address, Node nextStride) {
  if (className(call.site.expression->getType()).contains_insensitive("subscript"))
    call.add(store(word(*call.site.result, 1), std::move(nextStride)));
  if (call.site.result || call.site.expression->isGLValue()) return call.yieldPointer(std::move(address));
  return call.done(call.function.access(call.site.expression, load(std::move(address), call.type)));
}

std::optional<Node> handleMethod(LibraryCall& call) {
  const QualType result = call.site.expression->getType();
  if (call.is({"", "operator="}) && call.size() > 0 &&
      className(call.typeOf(0)) == className(call.objectType) && !argumentOf(call, {"id"})) {
    call.add(store(call.object, load(call.arguments[0], ir::pointerType, ir::LoadKind::Owned)));
    return call.done(call.object);
  }
  if (call.name.empty()) {
    if (!isAccessor(result)) return makeBuffer(call);
    if (argumentOf(call, {"buffer"})) return makeAccessor(call, Handle(call, 0));
    return argumentOf(call, {"handler"}) ? makeAccessor(call, std::nullopt) : call.done();
  }
  const Handle self(call, call.objectExpression, call.objectType, call.object);
  if (call.is({"get_access", "get_host_access"})) return makeAccessor(call, self);
  if (call.is({"size", "get_count"})) return call.done(self.count());
  if (call.is({"byte_size", "get_size"})) return call.done(self.bytes());
  if (call.name == "empty") return call.done(binary(Operator::Equal, self.count(), size(0)));
  if (call.is({"get_range", "get_offset"})) {
    for (int dimension = 0; dimension < self.dimensions(); ++dimension)
      call.add(store(word(*call.site.result, dimension), call.name == "get_range"
                                                             ? self.range(dimension)
                                                             : self.number(part::offset + dimension)));
    return call.done();
  }
  if (call.name == "reinterpret") {
    const Node description = describe(call);
    const auto shape = argumentOf(call, {"range"});
    for (int dimension = 0; dimension < dimensionsOf(result); ++dimension)
      call.add(store(word(description, part::range + dimension),
                     shape ? loadWord(call.arguments[*shape], dimension)
                     : dimensionsOf(result) > 1
                         ? self.range(dimension)
                         : binary(Operator::Divide, self.bytes(),
                                  size(call.function.unit.sizeOf(library::typeArgument(result, 0))))));
    return call.done(store(description, self.pointer()));
  }
  if (!isAccessor(call.objectType)) return call.name == "swap" ? std::nullopt : std::optional(call.done());

  if (call.is({"get_pointer", "get_multi_ptr"})) return call.yieldPointer(self.pointer(part::base));
  if (call.is({"begin", "cbegin"})) return call.yieldPointer(self.pointer());
  if (call.is({"end", "cend"})) return call.yieldPointer(element(self.pointer(), self.bytes(), integer(1)));
  if (call.name == "operator=") {
    call.touch(TouchKind::Write, call.objectExpression, self.pointer(), self.stride(0));
    return call.done(call.object);
  }
  if (call.name != "operator[]" && !isa<CXXConversionDecl>(call.site.callee))
    return call.done(call.function.gap(call.site.expression,
                                       "'" + call.name + "' of an accessor is not modelled", call.type));
  Node address = self.pointer();
  if (call.size() == 1 && !call.typeOf(0)->isRecordType())
    address = element(std::move(address), call.scalar(0), self.stride(0));
  for (int dimension = 0; call.size() == 1 && call.typeOf(0)->isRecordType() && dimension < self.dimensions();
       ++dimension)
    address = element(std::move(address),
                      className(call.typeOf(0)) == "item" ? globalId(self.dimensions(), dimension)
                                                          : loadWord(call.arguments[0], dimension),
                      self.stride(dimension));
  return yieldElement(call, std::move(address), self.stride(1));
}

Node subscript(LibraryCall& call) {
  // Of three dimensions, the last has the stride of the element.
  const auto* owner = cast<CXXMethodDecl>(call.site.callee)->getParent()->getDeclContext();
  const auto* accessor = dyn_cast<ClassTemplateSpecializationDecl>(owner);
  const QualType member =
      accessor ? accessor->getTemplateArgs()[0].getAsType() : library::typeArgument(call.objectType, 0);
  return yieldElement(call,
                      element(load(call.object, ir::pointerType), call.scalar(0), loadWord(call.object, 1)),
                      member.isNull() ? unknown(ir::sizeType) : size(call.function.unit.sizeOf(member)));
}

std::optional<Node> unifiedMemory(LibraryCall& call) {
  const bool aligned = call.name.starts_with("aligned_alloc");
  if ((!aligned && !call.name.starts_with("malloc") && call.name != "allocate") ||
      call.type != ir::pointerType || call.site.result)
    return std::nullopt;
  Node bytes = times(convert(call.scalar(aligned ? 1 : 0), ir::sizeType),
                     size(call.function.unit.sizeOf(call.site.expression->getType()->getPointeeType())));
  return call.done(call.function.at(call.site.expression, allocate(ir::Space::Device, std::move(bytes))));
}

} // namespace

bool isAccessor(QualType type) {
  return llvm::is_contained({"accessor", "local_accessor", "host_accessor"}, className(type));
}

bool hasTrait(QualType type, std::initializer_list<llvm::StringRef> names) {
  return llvm::any_of(
      cast<ClassTemplateSpecializationDecl>(type->getAsRecordDecl())->getTemplateArgs().asArray(),
      [&](const TemplateArgument& argument) {
        const EnumDecl* choices = argument.getKind() == TemplateArgument::Integral
                                      ? argument.getIntegralType()->getAsEnumDecl()
                                      : nullptr;
        return choices && llvm::any_of(choices->enumerators(), [&](const EnumConstantDecl* choice) {
                 return llvm::is_contained(names, choice->getName()) &&
                        llvm::APSInt::isSameValue(choice->getInitVal(), argument.getAsIntegral());
               });
      });
}

Node dataOf(LibraryCall& call, const Node& handle) {
  return load(call.bind(load(handle, ir::pointerType, ir::LoadKind::Owned)), ir::pointerType,
              ir::LoadKind::Owned);
}

std::optional<Node> memory(LibraryCall& call) {
  const llvm::StringRef kind = className(call.objectType);
  const llvm::StringRef first = kind.empty() && call.size() > 0 ? className(call.typeOf(0)) : kind;
  if (kind == "buffer" || isAccessor(call.objectType)) return handleMethod(call);
  if (kind.contains_insensitive("subscript") && call.name == "operator[]") return subscript(call);
  if (call.name == "require" && call.size() == 1 && isAccessor(call.typeOf(0)))
    return require(call, call.expressions[0], call.typeOf(0), call.arguments[0]), call.done();
  // The library gives each work-item's share of a reduction, and its output, a place of their own.
  if (first == "reducer" || first == "stream")
    return call.site.expression->isGLValue() ? call.done(kind.empty() ? call.arguments[0] : call.object)
                                             : call.done();
  const bool pointsInto = call.size() > 0 && (call.is({"reduction", "address_space_cast", "make_ptr"}) ||
                                              (kind == "multi_ptr" && isAccessor(call.typeOf(0))));
  if (pointsInto)
    return call.yieldPointer(className(call.typeOf(0)) == "buffer" || isAccessor(call.typeOf(0))
                                 ? dataOf(call, call.arguments[0])
                                 : library::pointerIn(call, 0));
  if (call.name.starts_with("group_local_memory"))
    return call.yieldPointer(call.function.at(
        call.site.expression, allocate(ir::Space::Shared, call.function.bytesOf(library::typeArgument(
                                                              call.site.expression->getType(), 0)))));
  if (call.name.starts_with("atomic_") && first == "atomic") {
    call.treatAsMethod();
    call.name.erase(0, std::strlen("atomic_"));
    return library::concurrency(call);
  }
  if (kind == "atomic_ref") return atomicReference(call);
  if (auto lowered = unifiedMemory(call)) return lowered;
  return shortVector(call);
}

} // namespace parcheck::lower::sycl
