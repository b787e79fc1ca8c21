// OpenACC's directives and runtime routines.
#pragma once

#include "lower/function_lowering.h"

namespace clang {
class OpenACCConstructStmt;
}

namespace parcheck::lower::library {
class LibraryCall;
}

namespace parcheck::lower::openacc {

Node lower(FunctionLowering& function, const clang::OpenACCConstructStmt* directive);
std::optional<Node> libraryCall(library::LibraryCall& call);

} // namespace parcheck::lower::openacc
