// SYCL's library, known by the names in its specification, so that any implementation's headers will do.
#pragma once

#include "lower/library/library_call.h"

namespace parcheck::lower::sycl {

std::optional<Node> libraryCall(library::LibraryCall& call);
bool isLaunch(const clang::ASTContext& context, const clang::Stmt* statement);
/// A region that is not understood for each launch in a template as it is written.
Node launchesInPattern(FunctionLowering& function, const clang::Stmt* body);

// The rest is for this folder alone. Each model gives nothing for a call that it does not know.
std::optional<Node> indexSpace(library::LibraryCall& call);
std::optional<Node> memory(library::LibraryCall& call);
std::optional<Node> atomicReference(library::LibraryCall& call);
std::optional<Node> shortVector(library::LibraryCall& call);

/// The first integer among a class's template arguments; 1 where it has none.
int dimensionsOf(clang::QualType type);
bool isAccessor(clang::QualType type);
/// Whether one of the class's template arguments is an enumerator with one of these names.
bool hasTrait(clang::QualType type, std::initializer_list<llvm::StringRef> names);
/// The first argument of one of these classes.
std::optional<std::size_t> argumentOf(const library::LibraryCall& call,
                                      std::initializer_list<llvm::StringRef> classes);
Node globalId(int dimensions, int dimension);
/// A buffer's or accessor's first element.
Node dataOf(library::LibraryCall& call, const Node& handle);

/// An id or a range is one size_t for each dimension.
inline Node word(Node address, int index) { return field(std::move(address), 8 * std::int64_t{index}); }
inline Node loadWord(Node address, int index) { return load(word(std::move(address), index), ir::sizeType); }
inline Node size(std::int64_t value) { return integer(value, ir::sizeType); }
inline Node times(Node a, Node b) { return binary(Operator::Multiply, std::move(a), std::move(b)); }
inline Node plus(Node a, Node b) { return binary(Operator::Add, std::move(a), std::move(b)); }

} // namespace parcheck::lower::sycl
