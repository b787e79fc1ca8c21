// CUDA's built-in variables, launches and library.
#pragma once

#include "lower/function_lowering.h"

namespace parcheck::lower::library {
class LibraryCall;
}

namespace parcheck::lower::cuda {

/// Whether the variable is in the device's memory, and not managed.
bool isDeviceOnly(const clang::VarDecl* variable);
/// `threadIdx.x` and its kin.
std::optional<Node> builtinValue(const clang::Expr* expression);
/// The address of a copy of `threadIdx` or its kin.
std::optional<Node> builtinObject(FunctionLowering& function, const clang::DeclRefExpr* name);
Node launch(FunctionLowering& function, const clang::CUDAKernelCallExpr* call);
std::optional<Node> libraryCall(library::LibraryCall& call);

} // namespace parcheck::lower::cuda
