// Instantiates the kernels that only the SYCL library's own function bodies call, since those are skipped.
#pragma once

#include <vector>

namespace clang {
class FunctionDecl;
class Sema;
} // namespace clang

namespace parcheck::frontend {

/// `instantiations` are those that the unit has asked for, and may grow meanwhile.
void instantiateKernels(clang::Sema& sema, const std::vector<const clang::FunctionDecl*>& instantiations);

} // namespace parcheck::frontend
