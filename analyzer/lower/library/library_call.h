// One call of a library function, with its operands evaluated, and the shorthand that the models share.
#pragma once

#include "lower/function_lowering.h"

namespace parcheck::lower::library {

/// In a vector or string, after the pointer to its storage.
inline constexpr std::int64_t sizeOffset = 8;

/// The name of a class without its template arguments; empty for other types.
llvm::StringRef className(clang::QualType type);
/// A class template's argument; null where it has none or that is no type.
clang::QualType typeArgument(clang::QualType type, unsigned index);

class LibraryCall {
public:
  LibraryCall(FunctionLowering& function, const CallSite& site);

  FunctionLowering& function;
  const CallSite& site;
  std::string name;           ///< Without `__builtin_`; "operator[]"; empty for a constructor.
  clang::QualType objectType; ///< As the user wrote it, not the base that declares the method.
  const clang::Expr* objectExpression = nullptr;
  Node object; ///< The address of `*this`.
  llvm::SmallVector<const clang::Expr*, 4> expressions;
  Nodes arguments; ///< Cheap to copy. A reference or a record is an address.
  ir::Type type;   ///< Of the result; a pointer for a reference or a record.

  bool is(std::initializer_list<llvm::StringRef> names) const { return llvm::is_contained(names, name); }
  bool inNamespace(llvm::StringRef outermost) const;
  std::size_t size() const { return arguments.size(); }
  clang::QualType typeOf(std::size_t index) const { return expressions[index]->getType(); }
  /// The value of a scalar argument, whether it was passed by value or by reference.
  Node scalar(std::size_t index);
  /// Makes the first argument the object, for `begin(v)` and operators that are free functions.
  void treatAsMethod();

  /// Takes back the steps that `adding` adds, as one node.
  Node apart(llvm::function_ref<void()> adding);
  void add(Node step) { steps_.push_back(std::move(step)); }
  Node bind(Node value) { return function.bind(steps_, std::move(value)); }
  Node temporary(clang::QualType type) { return function.declare(steps_, "", type); }
  /// Gives an access the place of the call and the spelling of an operand.
  Node accessTo(const clang::Expr* operand, Node node) const;
  Node onObject(Node node) const { return accessTo(objectExpression, std::move(node)); }
  void touch(ir::TouchKind kind, const clang::Expr* operand, Node address, Node bytes);

  /// All the steps, and then the result.
  Node done(Node result);
  Node done() { return done(site.result ? *site.result : unknownResult()); }
  /// A result that is a pointer, a reference, or an iterator that holds the pointer.
  Node yieldPointer(Node pointer);
  /// A scalar result, put in a temporary if the function returns a reference.
  Node yieldScalar(Node value);
  /// Builds a record result from the arguments, one for each field.
  Node yieldFields();
  Node unknownResult() const;
  /// The result of a call that is not modelled, and may order accesses.
  Node unknownOrder(std::string reason);

private:
  Nodes steps_;
};

// Each gives nothing, and adds no step, for a call that it does not know.
std::optional<Node> cFunction(LibraryCall& call);
std::optional<Node> concurrency(LibraryCall& call);
std::optional<Node> container(LibraryCall& call);
std::optional<Node> iterator(LibraryCall& call);
std::optional<Node> algorithm(LibraryCall& call);
std::optional<Node> wrapper(LibraryCall& call);
/// Any other function, judged by the constness of what it is given.
Node bySignature(LibraryCall& call);

/// Builds an object at `place` with the constructor that the call's arguments choose, from `first` on. A base
/// is not `whole`.
void construct(LibraryCall& call, const Node& place, clang::QualType type, std::size_t first = 0,
               bool whole = true);
/// Whether building an object runs code of the user's.
bool hasConstructors(const LibraryCall& call, clang::QualType type);
/// What the end of a vector's or a `unique_ptr`'s life does to the user's objects in it.
std::optional<Node> destroyOwned(FunctionLowering& function, clang::QualType type, const Node& object,
                                 const clang::Stmt* where);

/// Whether it is a function, or a function object of the user's.
bool isCallable(const LibraryCall& call, clang::QualType type);
/// Whether it is a vector or string, which is modelled as a pointer to its storage and then a size.
bool isSequence(clang::QualType type);
/// The first element and the size of an argument that is an array, or a container of adjacent elements.
std::optional<std::pair<Node, Node>> elementsOf(LibraryCall& call, std::size_t index);
/// Whether it is an iterator or smart pointer, which is modelled as the pointer that it holds.
bool holdsPointer(clang::QualType type);
/// What a pointer, or a class that holds one, points to; null if its elements are not adjacent.
clang::QualType adjacentElement(clang::QualType type);
/// The pointer that an argument is or holds.
Node pointerIn(LibraryCall& call, std::size_t index);
inline Node somewhereIn(Node pointer) {
  return element(std::move(pointer), unknown(ir::longType), integer(1));
}
/// The atomic read-modify-write that a name such as "fetch_add" or "atomicMax" says; it yields the old value.
Node atomicUpdate(FunctionLowering& function, llvm::StringRef name, const clang::Expr* operand,
                  const Node& address, ir::Type type, Node value, Node scale = integer(1));

} // namespace parcheck::lower::library
