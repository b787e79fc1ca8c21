// OpenMP's clauses, each given to the leaf construct that it applies to.
#pragma once

#include "lower/sharing.h"

namespace clang {
class OMPExecutableDirective;
}

namespace parcheck::lower::openmp {

/// One list for each of `leaves`. The private copies are in effect when it returns.
std::vector<Nodes> leafClauses(FunctionLowering& function, SharingClauses& sharing,
                               const clang::OMPExecutableDirective* directive,
                               llvm::ArrayRef<ir::Construct> leaves);

/// The sinks and the source of a stand-alone `ordered`.
Nodes doacrossClauses(FunctionLowering& function, const clang::OMPExecutableDirective* directive);

} // namespace parcheck::lower::openmp
