// MPI's calls and predefined objects, whichever library's header declares them.
#pragma once

#include "lower/library/library_call.h"

namespace parcheck::lower::mpi {

/// The handle that stands for the address of a library's object.
std::optional<Node> predefined(const clang::VarDecl* variable);
/// Evaluates the pointer. In a unit with MPI, it is also held against the buffers of unfinished requests.
Node deletion(FunctionLowering& function, const clang::CXXDeleteExpr* expression, const Node& pointer);
/// Gives nothing, and adds no step, for a function that is not MPI's.
std::optional<Node> libraryCall(library::LibraryCall& call);

} // namespace parcheck::lower::mpi
