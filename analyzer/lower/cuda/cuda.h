// CUDA's built-in variables, launches and library.
#pragma once

#include "lower/function_lowering.h"

namespace parcheck::lower::library {
class LibraryCall;
}

namespace parcheck::lower::cuda {

/// Whether it is a variable in the device's memory, and the function runs on the host.
bool isOutOfReach(const FunctionLowering& function, const clang::ValueDecl* variable);
/// `threadIdx.x` and its kin.
std::optional<Node> builtinValue(const clang::Expr* expression);
/// The address of a copy of `threadIdx` or its kin.
std::optional<Node> builtinObject(FunctionLowering& function, const clang::DeclRefExpr* name);
Node launch(FunctionLowering& function, const clang::CUDAKernelCallExpr* call);
std::optional<Node> libraryCall(library::LibraryCall& call);

} // namespace parcheck::lower::cuda
